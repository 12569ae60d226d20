import { createCurvesFigure } from "../../charts/figure/figure.ts";
import type { Curves } from "../../charts/plots/curves.ts";
import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import { isLevel } from "../../engine/experiment/goal.ts";
import { roundUpToNiceNumber } from "../../state/nice-numbers.ts";
import type { RunResults } from "../../state/runner.ts";
import { formatAxisName } from "../../state/variables.ts";
import { capitalise, formatCountWithNoun, formatNumber } from "../../ui/format.ts";
import { type Display, formatAxisTitle, formatQuantityName, getHorizonUnit } from "./display.ts";
import type { FigureFactory } from "./export-figure.ts";
import { createMeanSeries, createReferenceSlopes, getVisibleBounds } from "./series.ts";

/**
 * Number of recorded rounds to draw. Once every run has stopped, only cumulative measures still
 * change.
 */
function countActiveRounds(
  { checked, policies }: RunResults,
  { measure }: Display,
): number | undefined {
  if (!isLevel(measure) && measure !== "samples") return undefined;
  const { rounds } = checked;
  const stopIndices = policies.flatMap(({ outcome }) =>
    outcome ? (outcome.measures.stopped?.mean.indexOf(1) ?? -1) : [],
  );
  if (stopIndices.length === 0 || stopIndices.includes(-1)) return undefined;
  const lastRound = roundUpToNiceNumber(rounds[Math.max(...stopIndices)] ?? 1);
  return rounds.filter((round) => round <= lastRound).length;
}

/** A measure's mean against the round, or against the one variable of a sweep. */
export function getMeanCurves(
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
): Curves {
  const { checked } = results;
  const axis = checked.axes?.x;
  const curves: Curves = {
    x: axis?.values ?? checked.rounds.slice(0, countActiveRounds(results, display)),
    xLabel: axis ? formatAxisName(checked, axis) : capitalise(getHorizonUnit(checked)),
    yLabel: formatAxisTitle(display, checked),
    series: createMeanSeries(results, display, runDistribution),
    bounds: getVisibleBounds(results, display),
    logX: axis?.isLog ?? display.logX,
    logY: display.logY,
    fitsBands: !results.isRunning,
    marksPoints: axis !== undefined,
    fitsData: display.measure === "reward" && display.scale === "average" && axis !== undefined,
  };
  if (display.slopes) curves.bounds.push(...createReferenceSlopes(curves.x, curves.series));
  return curves;
}

export const createMeanFigure: FigureFactory = (results, display, runDistribution) => {
  const { checked } = results;
  const axis = checked.axes?.x;
  const curves = getMeanCurves(results, display, runDistribution);
  const valueTexts = curves.series.map(({ label, y }) => {
    const finiteValues = Array.from(y).filter(Number.isFinite);
    if (finiteValues.length === 0) return `${label} has no value yet`;
    return axis
      ? `${label} from ${formatNumber(Math.min(...finiteValues))} to ${formatNumber(Math.max(...finiteValues))}`
      : `${label} ${formatNumber(finiteValues.at(-1) ?? 0)}`;
  });
  const referenceText =
    display.reference === undefined ? "" : ` minus that of ${checked.labels[display.reference]}`;
  const axisText = axis
    ? `${curves.xLabel}.`
    : `the ${getHorizonUnit(checked)}. After ${formatCountWithNoun(checked.experiment.horizon, getHorizonUnit(checked))}:`;
  return createCurvesFigure(
    curves,
    `${display.isMedian ? "Median" : "Mean"} ${formatQuantityName(display, checked, true)}${referenceText} against ${axisText} ${valueTexts.join(", ")}.`,
  );
};
