import { Swatch } from "../../charts/figure/Swatch.tsx";
import { getFinalValues } from "../../engine/execution/run-distribution.ts";
import type { Outcome, ValidatedExperiment } from "../../engine/experiment/types.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { useLab } from "../../state/context.ts";
import type { RunResults } from "../../state/runner.ts";
import { formatCount, formatCountWithNoun, formatPercent } from "../../ui/format.ts";

export const getDailyVisitors = ({ experiment }: ValidatedExperiment): number =>
  asMergedUnion(experiment.environment).batch ?? 1;

function describeDesign(validatedExperiment: ValidatedExperiment, policyIndex: number): string {
  const policy = validatedExperiment.experiment.policies[policyIndex];
  if (policy?.kind === "thompson")
    return "Sends each day's visitors mostly to the likely winner. It stops on the sequential test's evidence, which it gathers slowly.";
  if (policy?.kind === "round-robin")
    return "Splits visitors evenly, and stops once the evidence is strong enough to allow for looking every day.";
  if (policy?.kind !== "ab-test") return "";
  const sampleSize = Number(
    validatedExperiment.diagnostics[policyIndex]?.resolved.size ?? policy.size,
  );
  const dayCountText = formatCountWithNoun(
    Math.ceil(sampleSize / getDailyVisitors(validatedExperiment)),
    "day",
  );
  if (policy.looks !== 1) return `Stops at the first significant result within ${dayCountText}.`;
  const isShort =
    policy.power !== undefined && sampleSize === validatedExperiment.experiment.horizon;
  const powerText =
    policy.power === undefined
      ? ""
      : isShort
        ? `, which may be too few for ${formatPercent(policy.power)} power`
        : `, as ${Math.round(100 * policy.power)}% power needs`;
  return `Tests once, after ${dayCountText} and ${formatCount(sampleSize)} visitors${powerText}.`;
}

const metricDescriptions = [
  ["Decides in", "Half of all tests name a winner within this time."],
  ["Finds the winner", "It stops and names the best variant."],
  ["Wrong winner", "It stops and names another."],
  ["False alarm", "It names a winner although all variants are equal."],
  [
    "Ends on the best",
    "The variant that is in use or ahead on the last day is the best, whether or not it was named.",
  ],
  [
    "Conversions lost",
    "Against showing everyone the best variant, over all the days. After a decision everyone sees the winner, and after a test with none, the first variant.",
  ],
];

/** `nullResults` are the results of the same experiment with equal variants. */
export function Designs({
  results,
  nullResults,
}: {
  results: RunResults;
  nullResults?: RunResults;
}) {
  const { runDistribution } = useLab().engine;
  const { checked, policies } = results;
  const hasWinner = checked.properties.identification !== undefined;
  const renderValue = ({ runs }: Outcome, text: string, marginText: string) => (
    <>
      <b>{text}</b> <span class="muted">{runs > 1 ? marginText : "in 1 run"}</span>
    </>
  );
  function renderProbability(outcome: Outcome | undefined, measure: string, isComplement = false) {
    const { mean, halfWidth } = outcome?.measures[measure] ?? {};
    const fraction = mean?.at(-1);
    if (!outcome || fraction === undefined) return "…";
    const value = isComplement ? 1 - fraction : fraction;
    const intervalEnds = runDistribution.computeProportionIntervals(
      [value],
      [halfWidth?.at(-1) ?? 0],
    );
    const [lowText, highText] = intervalEnds.map(([end = 0]) => (100 * end).toFixed(1));
    return (
      <data value={fraction}>
        {renderValue(outcome, formatPercent(value), `(${lowText} to ${highText})`)}
      </data>
    );
  }
  function renderMetrics(outcome: Outcome, policyIndex: number) {
    const medianStopRound = runDistribution.computeMedian(getFinalValues(outcome, "stops"));
    const decidedFraction = outcome.measures.stopped?.mean.at(-1) ?? 0;
    const { mean, halfWidth } = outcome.primary;
    const renderWinnerMetric = (measure: string, isComplement?: boolean) =>
      hasWinner ? renderProbability(outcome, measure, isComplement) : "no winner";
    return [
      Number.isFinite(medianStopRound) && decidedFraction > 0.5 ? (
        <b>{formatCountWithNoun(Math.ceil(medianStopRound / getDailyVisitors(checked)), "day")}</b>
      ) : (
        "usually not"
      ),
      renderWinnerMetric("rightStop"),
      renderWinnerMetric("wrongStop"),
      renderProbability(nullResults?.policies[policyIndex]?.outcome, "stopped"),
      renderWinnerMetric("wrong", true),
      renderValue(
        outcome,
        formatCount(mean.at(-1) ?? 0),
        `±${formatCount(Math.ceil(halfWidth.at(-1) ?? 0))}`,
      ),
    ];
  }
  return (
    <>
      <ul class="designs">
        {policies.map(({ label, outcome, error }, index) => (
          <li key={index}>
            <h3 class="named">
              <Swatch index={index} />
              {label}
            </h3>
            <p class="muted">{describeDesign(checked, index)}</p>
            {error && <p class="stopped">Stopped: {error}</p>}
            <dl>
              {(outcome ? renderMetrics(outcome, index) : metricDescriptions.map(() => "…")).map(
                (metric, metricIndex) => (
                  <div key={metricIndex}>
                    <dt>{metricDescriptions[metricIndex]?.[0]}</dt>
                    <dd>{metric}</dd>
                  </div>
                ),
              )}
            </dl>
          </li>
        ))}
      </ul>
      <p class="footnote">
        {metricDescriptions.map(([name, meaning]) => (
          <span key={name}>
            <b>{name}:</b> {meaning}{" "}
          </span>
        ))}
      </p>
    </>
  );
}
