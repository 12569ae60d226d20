import type { ComponentChildren } from "preact";
import { Swatch } from "../../charts/figure/Swatch.tsx";
import {
  describeCutOffs,
  describeUndecided,
  getCutOffFractions,
  getGoalKind,
  unprovedNote,
} from "../../engine/experiment/goal.ts";
import type { Curve, Medians, Outcome } from "../../engine/experiment/types.ts";
import type { RunResults } from "../../state/runner.ts";
import {
  formatCount,
  formatCountWithNoun,
  formatEstimate,
  formatNumber,
  formatPercent,
  formatRange,
} from "../../ui/format.ts";
import { type Display, getHorizonUnit, getMeasureTitle } from "./display.ts";
import { getHeavyTailedLabels, prefersMedians } from "./heavy-tails.ts";

interface FinalTableColumn {
  heading: string;
  /** Hidden on a narrow screen. */
  isOptional?: boolean;
  renderCell(outcome: Outcome): ComponentChildren;
}

function createColumns(results: RunResults, { measure, reference }: Display): FinalTableColumn[] {
  const { experiment, measures, primaryMeasure } = results.checked;
  const isPaired = reference !== undefined && reference === results.reference;
  const isPrimary = measure === primaryMeasure;
  const goal = isPrimary ? "regret" : getGoalKind(experiment);
  const isMedian = goal === "regret" && prefersMedians(results);
  const getFinalMean = (outcome: Outcome, name: string) => outcome.measures[name]?.mean.at(-1) ?? 0;
  const getCutOffFraction = (outcome: Outcome) => getCutOffFractions(outcome.measures)[0] ?? 0;
  const comparedMeasure = measure === "stopped" ? "samples" : measure;
  const columns: (FinalTableColumn | false)[] = [
    goal === "fixed-confidence" && {
      heading: "Mean samples",
      renderCell: (outcome) => (
        <>
          {getCutOffFraction(outcome) > 0 && "≥ "}
          <MeanCell
            curve={outcome.measures.samples}
            runs={getCutOffFraction(outcome) < 1 ? outcome.runs : 1}
          />
        </>
      ),
    },
    goal === "fixed-confidence" && {
      heading: "Cut off",
      renderCell: (outcome) => formatCount(Math.round(outcome.runs * getCutOffFraction(outcome))),
    },
    goal !== "regret" && {
      heading: "Wrong",
      renderCell: (outcome) => formatPercent(getFinalMean(outcome, "wrong")),
    },
    (goal === "fixed-budget" || measure === "simpleRegret") && {
      heading: "Simple regret",
      isOptional: isPaired,
      renderCell: ({ measures, runs }) => <MeanCell curve={measures.simpleRegret} runs={runs} />,
    },
    isMedian && {
      heading: `Median ${getMeasureTitle(primaryMeasure)}`,
      renderCell: (outcome) => <MedianCell medians={outcome.getMedians().primary} />,
    },
    goal === "regret" && {
      heading: `${isMedian ? "Mean" : "Final"} ${getMeasureTitle(primaryMeasure)}`,
      isOptional: isMedian && isPaired,
      renderCell: ({ primary, runs }) => <MeanCell curve={primary} runs={runs} />,
    },
    isPaired &&
      isMedian &&
      isPrimary && {
        heading: "Median difference",
        renderCell: (outcome) => <MedianCell medians={outcome.getMedians().difference} />,
      },
    isPaired &&
      !(isMedian && isPrimary) && {
        heading: isPrimary ? "Difference" : `Difference in ${getMeasureTitle(comparedMeasure)}`,
        renderCell: ({ differences, runs }) => (
          <MeanCell curve={differences?.[comparedMeasure]} runs={runs} />
        ),
      },
    goal === "regret" &&
      measures.includes("optimalPlays") && {
        heading: "Optimal plays",
        isOptional: isPaired || isMedian,
        renderCell: (outcome) =>
          formatPercent((outcome.measures.optimalPlays?.mean.at(-1) ?? 0) / experiment.horizon),
      },
    { heading: "Runs", isOptional: true, renderCell: ({ runs }) => formatCount(runs) },
  ];
  return columns.filter((column) => column !== false);
}

export function FinalTable({ results, display }: { results: RunResults; display: Display }) {
  const { experiment, axes, properties } = results.checked;
  const goal = getGoalKind(experiment);
  const heavyTailedLabels =
    goal === "regret" || display.measure === results.checked.primaryMeasure
      ? getHeavyTailedLabels(results)
      : [];
  const isSweep = axes !== undefined;
  const cutOffFractions = results.policies.map(({ label, outcome }) => ({
    label,
    fractions: getCutOffFractions(outcome?.measures, isSweep),
  }));
  const notes = goal === "fixed-confidence" ? describeCutOffs(cutOffFractions) : [];
  for (const { label, outcome } of isSweep ? [] : results.policies)
    notes.push(...describeUndecided(label, outcome?.measures));
  if (properties.isUnproved) notes.push(unprovedNote);
  return (
    <>
      {isSweep ? (
        results.policies
          .filter(({ error }) => error)
          .map(({ label, error }) => (
            <p key={label} class="notice bad">
              {label} stopped: {error}
            </p>
          ))
      ) : (
        <div class="finals-container">
          <FinalValuesTable results={results} columns={createColumns(results, display)} />
        </div>
      )}
      {notes.length > 0 && <p class="muted">{notes.join(" ")}</p>}
      {heavyTailedLabels.length > 0 && (
        <p class="muted">
          {isSweep ? "At some points, a" : "A"} few runs carry the mean of{" "}
          {heavyTailedLabels.join(", ")}. Such a mean changes greatly with the seed, and its band is
          too narrow. A median is steady, but says nothing of those runs.
        </p>
      )}
    </>
  );
}

function FinalValuesTable({
  results,
  columns,
}: {
  results: RunResults;
  columns: FinalTableColumn[];
}) {
  const getColumnClass = ({ isOptional }: FinalTableColumn) =>
    isOptional ? "optional" : undefined;
  return (
    <table class="finals">
      <caption class="unseen">
        Final values, after{" "}
        {formatCountWithNoun(results.checked.experiment.horizon, getHorizonUnit(results.checked))}
      </caption>
      <thead>
        <tr>
          <th scope="col">Policy</th>
          {columns.map((column) => (
            <th key={column.heading} scope="col" class={getColumnClass(column)}>
              {column.heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {results.policies.map(({ label, outcome, error }, index) => (
          <tr key={index}>
            <th scope="row">
              <span class="named">
                <Swatch index={index} />
                <span>
                  {label}
                  <DivergenceCount outcome={outcome} />
                </span>
              </span>
            </th>
            {error || !outcome ? (
              <td colSpan={columns.length} class={error ? "stopped" : "muted"}>
                {error ? `Stopped: ${error}` : "No runs finished yet"}
              </td>
            ) : (
              columns.map((column) => (
                <td key={column.heading} class={getColumnClass(column)}>
                  {column.renderCell(outcome)}
                </td>
              ))
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function DivergenceCount({ outcome }: { outcome?: Outcome }) {
  const fraction = outcome?.measures.blowUps?.mean.at(-1);
  return outcome && fraction ? (
    <span class="stopped">
      {" "}
      blew up in {formatCountWithNoun(Math.round(fraction * outcome.runs), "run")}
    </span>
  ) : null;
}

function MeanCell({ curve, runs }: { curve?: Curve; runs: number }) {
  if (!curve) return <span class="muted">reference</span>;
  const finalMean = curve.mean.at(-1) ?? 0;
  const [meanText, halfWidthText] = formatEstimate(finalMean, curve.halfWidth.at(-1) ?? 0);
  return (
    <>
      <data value={finalMean}>{meanText}</data>
      {runs > 1 && <span class="muted"> ± {halfWidthText}</span>}
    </>
  );
}

function MedianCell({ medians }: { medians?: Medians }) {
  if (!medians) return <span class="muted">reference</span>;
  const [value = 0, low = 0, high = 0] = [medians.value[0], medians.low[0], medians.high[0]];
  return (
    <>
      <data value={value}>{formatNumber(value, 4)}</data>
      <span class="muted"> ({formatRange(low, high)})</span>
    </>
  );
}
