import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { drawProgressBars } from "../../charts/plots/progress-bars.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { formatCount, formatNumber, formatPercent, getDigitsForRange } from "../../ui/format.ts";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

const maxBarCount = 20;
const maxFeatureCount = 6;

/** `estimates` and `scores` may be empty, depending on the policy. */
export function ContextualView({
  frame,
  validated,
  colour,
  showsTruth,
}: ViewProps<FrameOf<"contextual">>) {
  const { round, row, features, label, arm, earned, labelCounts, estimates, scores } = frame;
  const {
    names,
    features: featureNames,
    synthetic,
  } = asMergedUnion(validated.experiment.environment);
  const getLabelName = useCallback(
    (index: number): string => names?.[index] || `Label ${index + 1}`,
    [names],
  );
  const significantDigits = getDigitsForRange(scores);
  const decimalCount = significantDigits > 3 ? significantDigits : 2;
  const drawChart = useCallback(
    (viewport: Viewport) => {
      const scale = Math.max(1, ...scores);
      const minShownScore =
        [...scores].sort((a, b) => b - a)[maxBarCount - 1] ?? Number.NEGATIVE_INFINITY;
      const rows = scores.map((score, index) => ({
        name: getLabelName(index),
        value: Math.max(0, estimates[index] ?? 0),
        target: Math.max(0, score),
        scale,
        text: `${showsTruth && index === label ? "✓ " : ""}score ${score.toFixed(decimalCount)}`,
        isMarked: index === arm,
        isHigh: score >= minShownScore,
      }));
      return drawProgressBars(
        rows.filter(({ isHigh }) => isHigh).slice(0, maxBarCount),
        colour,
        viewport,
      );
    },
    [scores, estimates, getLabelName, label, arm, colour, showsTruth],
  );
  const featureTexts = features
    .slice(0, maxFeatureCount)
    .map(
      (value, index) =>
        `${featureNames?.[index] || `feature ${index + 1}`} = ${Number.isInteger(value) ? formatCount(value) : formatNumber(value)}`,
    );
  return (
    <>
      <p class="story">
        Round {formatCount(round)} shows {synthetic && "synthetic "}example {formatCount(row + 1)}:{" "}
        {featureTexts.join(", ")}
        {features.length > maxFeatureCount && " and more"}. The policy plays{" "}
        <b>{getLabelName(arm)}</b>, which is <b>{arm === label ? "right" : "wrong"}</b>
        {showsTruth && arm !== label && `: it was ${getLabelName(label)}`}.
      </p>
      {scores.length > 0 && (
        <Column>
          <Chart
            draw={drawChart}
            summary={`Round ${formatCount(round)} plays ${getLabelName(arm)}.`}
            getTable={() => ({
              columns: ["Arm", "Prediction", "Score"],
              rows: scores.map((score, index) => [
                getLabelName(index),
                formatNumber(estimates[index] ?? 0, significantDigits),
                formatNumber(score, significantDigits),
              ]),
            })}
          />
        </Column>
      )}
      <p class="footnote">
        {scores.length > 0 && "Bars are predicted rewards, and ticks are scores. "}
        {scores.length > maxBarCount && `These ${maxBarCount} score highest; the table has all. `}
        Right so far: {formatPercent(earned / round)}, against{" "}
        {formatPercent(Math.max(...labelCounts) / round)} for the best fixed arm.
      </p>
    </>
  );
}
