// Watch view of best-arm identification in one run.

import { useCallback, useMemo } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { CurvesChart } from "../../charts/components/CurvesChart.tsx";
import type { Curves } from "../../charts/plots/curves.ts";
import { drawProgressBars, type ProgressRow } from "../../charts/plots/progress-bars.ts";
import { getFinalValues } from "../../engine/execution/run-distribution.ts";
import { getGoalKind } from "../../engine/experiment/goal.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { Column } from "../../families/shared/Column.tsx";
import type { ViewProps } from "../../families/shared/page.ts";
import { useLab } from "../../state/context.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatPercent } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";

type SearchFrame = Pick<FrameOf<"arms">, "search" | "arms" | "round">;
type SearchState = NonNullable<SearchFrame["search"]>;
type Props = Omit<ViewProps, "frame"> & { frame: SearchFrame; search: SearchState };

// On a slide, the pull fractions of more arms than this need a separate column.
const maxStackedRows = 8;

const getCompetitorName = (validatedExperiment: ValidatedExperiment, arm?: number) =>
  arm === undefined ? "All other arms" : formatArmName(validatedExperiment, arm);

function createEvidenceCurves(
  { rounds, thresholds, curves }: SearchState,
  validatedExperiment: ValidatedExperiment,
  hasStoppingRule: boolean,
): Curves {
  // Cap the evidence at twice the maximum threshold, since an arm with a large gap would compress
  // the other curves.
  const maxEvidence = hasStoppingRule ? 2 * Math.max(...thresholds) : Number.POSITIVE_INFINITY;
  return {
    x: rounds,
    xLabel: "Round",
    yLabel: "Evidence",
    series: curves.map(({ arm, evidence }) => ({
      index: arm ?? 0,
      label: `Against ${arm === undefined ? "all other arms" : formatArmName(validatedExperiment, arm)}`,
      y: evidence.map((value) => Math.min(value, maxEvidence)),
      halfWidth: [],
    })),
    bounds: hasStoppingRule
      ? [{ label: "Threshold, for the closest competing arm", y: thresholds, mustFit: true }]
      : [],
    logX: false,
    logY: false,
  };
}

function createFractionRows({ search, frame, validated, showsTruth }: Props): ProgressRow[] {
  const optimalFractions = showsTruth ? search.optimalShares : undefined;
  const scale = 1.05 * Math.max(...search.shares, ...(optimalFractions ?? []), 1e-9);
  return frame.arms.map(({ arm }, index) => {
    const [value = 0, target] = [search.shares[index], optimalFractions?.[index]];
    const isEliminated = search.eliminated.includes(arm);
    return {
      name: formatArmName(validated, arm),
      value,
      target,
      text:
        formatPercent(value) +
        (isEliminated ? ", eliminated" : target === undefined ? "" : ` / ${formatPercent(target)}`),
      scale,
      isMarked: !isEliminated,
    };
  });
}

export function Search(props: Props) {
  const { search, frame, validated, colour, showsTruth } = props;
  const hasStoppingRule = getGoalKind(validated.experiment) === "fixed-confidence";
  const curves = useMemo(
    () => createEvidenceCurves(search, validated, hasStoppingRule),
    [search, validated, hasStoppingRule],
  );
  const rows = useMemo(
    () => createFractionRows({ search, frame, validated, colour, showsTruth }),
    [search, frame, validated, colour, showsTruth],
  );
  const drawChart = useCallback(
    (viewport: Viewport) => drawProgressBars(rows, colour, viewport),
    [rows, colour],
  );
  const evidenceTexts = search.curves.map(
    ({ arm, evidence, threshold }) =>
      `${getCompetitorName(validated, arm)} ${formatNumber(evidence.at(-1) ?? 0)}${hasStoppingRule ? ` of ${formatNumber(threshold)}` : ""}`,
  );
  const evidenceChart = curves.series.length > 0 && (
    <div class="search">
      <CurvesChart
        curves={curves}
        summary={`Evidence against each competing arm: ${evidenceTexts.join(", ")}.`}
      />
    </div>
  );
  const fractionsChart = (
    <>
      <h3 class="picture-title">
        Fraction of pulls{rows[0]?.target !== undefined && " / optimal (tick)"}
      </h3>
      <Chart
        draw={drawChart}
        weight={0.2 + rows.length / 20}
        summary={`Shares of the pulls. ${rows.map(({ name, text }) => `${name}: ${text}.`).join(" ")}`}
        getTable={() => ({
          columns: ["Arm", "Share of the pulls, and the optimal one"],
          rows: rows.map(({ name, text }) => [name, text]),
        })}
      />
    </>
  );
  return (
    <>
      <SearchStatus {...props} hasStoppingRule={hasStoppingRule} />
      {rows.length <= maxStackedRows ? (
        <Column>
          {evidenceChart}
          {fractionsChart}
        </Column>
      ) : (
        <>
          {evidenceChart && <Column>{evidenceChart}</Column>}
          <Column>{fractionsChart}</Column>
        </>
      )}
      <p class="footnote">
        <Term name="evidence">Evidence</Term> is for the leader of that round
        {hasStoppingRule && ", and is drawn up to twice the threshold"}.{" "}
        {search.hasOwnRule && "This policy stops by its own rule, and not at that threshold. "}
        Bars are shares of the pulls
        {frame.arms[0]?.pending !== undefined && " whose rewards have arrived"}
        {rows[0]?.target !== undefined && ", and ticks the optimal ones for the true means"}.
      </p>
    </>
  );
}

function SearchStatus({
  search,
  frame,
  validated,
  showsTruth,
  hasStoppingRule,
}: Props & { hasStoppingRule: boolean }) {
  const lab = useLab();
  const { policy, run } = lab.view.value;
  const results = lab.runner.results.value;
  const outcome =
    results?.checked === validated && !validated.axes
      ? results.policies[policy]?.outcome
      : undefined;
  const { stoppedAt, recommended, isRight } = search;
  const stopRound = stoppedAt ?? (outcome && getFinalValues(outcome, "stops")[run]);
  const isOver = stoppedAt !== undefined || frame.round === validated.experiment.horizon;
  const recommendedArmLabel = <b>{formatArmName(validated, recommended)}</b>;
  return (
    <div class="row spread">
      <p class="story">
        <b class="badge" data-on={isOver}>
          {stoppedAt !== undefined
            ? `${search.isUndecided ? "Ended with no winner" : "Stopped"} in round ${formatCount(stoppedAt)}`
            : !isOver
              ? "Searching"
              : hasStoppingRule
                ? "Cut off by the horizon"
                : "Budget spent"}
        </b>{" "}
        {isOver ? (
          <>
            It {search.isUndecided ? "keeps" : "answers"} {recommendedArmLabel}
            {showsTruth && `, which is ${isRight ? "right" : "wrong"}`}.
          </>
        ) : (
          <>Its answer so far is {recommendedArmLabel}.</>
        )}
      </p>
      {stopRound !== undefined && Number.isFinite(stopRound) && stopRound !== frame.round && (
        <button type="button" onClick={() => lab.updateView({ round: stopRound })}>
          Go to the stop
        </button>
      )}
    </div>
  );
}
