// Converts results to a chart's series and bounds.

import { getSeriesStyle } from "../../charts/drawing/series.ts";
import type { Bound, Series } from "../../charts/plots/curves.ts";
import { getArmPlaysName, getRateName } from "../../engine/execution/outcomes.ts";
import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { Curve, Outcome, TheoryBound } from "../../engine/experiment/types.ts";
import { formatArmName } from "../../state/display-names.ts";
import type { RunResults } from "../../state/runner.ts";
import { type Display, isProportion } from "./display.ts";

const getRounds = ({ points, checked }: RunResults) => points?.horizons ?? checked.rounds;

const divisors: Partial<Record<Display["scale"], (round: number) => number>> = {
  average: (round) => round,
  perLog: Math.log,
  perLogSquared: (round) => Math.log(round) ** 2,
};

/** Converts totals to the display's scale. Round 1 is NaN on a scale that divides by ln 1. */
function scaleValues(values: ArrayLike<number>, results: RunResults, { scale }: Display): number[] {
  return getRounds(results).map((round, index) => {
    const divisor = divisors[scale]?.(round) ?? 1;
    return divisor > 0 ? (values[index] ?? Number.NaN) / divisor : Number.NaN;
  });
}

function createLine(
  curve: Curve,
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
) {
  const y = scaleValues(curve.mean, results, display);
  const halfWidth = scaleValues(curve.halfWidth, results, display);
  if (!isProportion(display)) return { y, halfWidth };
  return { y, halfWidth: [], ranges: [runDistribution.computeProportionIntervals(y, halfWidth)] };
}

function createArmSeries(
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
): Series[] {
  const { checked, policies } = results;
  const measures = policies[display.policy ?? 0]?.outcome?.measures;
  return Array.from({ length: checked.countedArms }, (_, arm) => arm).flatMap((index): Series[] => {
    const curve = measures?.[getArmPlaysName(index)];
    if (!curve) return [];
    const label = formatArmName(checked, index);
    if (display.scale !== "perRound")
      return [{ index, label, ...createLine(curve, results, display, runDistribution) }];
    const { rounds } = checked;
    const y = curve.mean.map(
      (total, index) =>
        (total - (curve.mean[index - 1] ?? 0)) / ((rounds[index] ?? 1) - (rounds[index - 1] ?? 0)),
    );
    return [{ index, label, y, halfWidth: [] }];
  });
}

function createMedianLine(
  outcome: Outcome,
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
) {
  const { primary, difference } = outcome.getMedians();
  const referenceOutcome = results.policies[display.reference ?? -1]?.outcome;
  const medians = results.points
    ? referenceOutcome
      ? difference
      : primary
    : runDistribution.computeMedians(outcome, referenceOutcome);
  const [y = [], low = [], high = []] = [medians?.value, medians?.low, medians?.high].map(
    (values = new Float64Array()) => scaleValues(values, results, display),
  );
  return { y, halfWidth: [], ranges: [[low, high]] satisfies Series["ranges"] };
}

export function createMeanSeries(
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
): Series[] {
  const { measure, scale, reference } = display;
  if (measure === "plays") return createArmSeries(results, display, runDistribution);
  if (reference !== undefined && reference !== results.reference) return [];
  return results.policies.flatMap(({ label, outcome }, index): Series[] => {
    const curves = reference === undefined ? outcome?.measures : outcome?.differences;
    const curve = curves?.[scale === "perRound" ? getRateName(measure) : measure];
    if (!outcome || !curve) return [];
    if (scale === "slope") {
      const referenceOutcome = results.policies[reference ?? -1]?.outcome;
      return [
        {
          index,
          label,
          ...runDistribution.computeSlopes(outcome, results.checked.rounds, referenceOutcome),
        },
      ];
    }
    const line = display.isMedian
      ? createMedianLine(outcome, results, display, runDistribution)
      : createLine(curve, results, display, runDistribution);
    return [{ index, label, ...line }];
  });
}

/** The bounds that can be drawn on this display, whether or not they are switched on. */
export function getAvailableBounds(
  { checked, points }: RunResults,
  { chart, measure, scale, reference, isMedian }: Display,
): TheoryBound[] {
  // Against the round, the lower bound on the mean stopping time is drawn as a step in the fraction
  // stopped.
  const boundedMeasure =
    { realisedRegret: "regret", stopped: points ? "" : "samples" }[measure] ?? measure;
  if (
    chart !== "mean" ||
    isMedian ||
    scale === "perRound" ||
    reference !== undefined ||
    checked.axes?.y
  )
    return [];
  const variesMeans = checked.axes?.x.variables.some(({ path }) =>
    /^environment\.means(?!\.arms)/.test(path),
  );
  return (points ?? checked).bounds.filter(
    ({ side, constant, measure = "regret" }) =>
      measure === boundedMeasure &&
      (side !== "minimax" || variesMeans) &&
      (scale !== "slope" || constant !== undefined),
  );
}

export function getVisibleBounds(results: RunResults, display: Display): (Bound & TheoryBound)[] {
  return getAvailableBounds(results, display)
    .filter(({ policy }) => (policy === undefined ? display.lowerBound : display.guarantees))
    .map((bound, boundIndex) => {
      const values =
        display.scale === "slope" ? bound.values.map(() => bound.constant ?? 0) : bound.values;
      const line = { ...bound, y: scaleValues(values, results, display) };
      if (display.measure === "stopped") {
        const y = getRounds(results).map((round, index) =>
          Number(round >= (bound.values[index] ?? 0)),
        );
        return { ...line, y, label: `${bound.label} on the mean stopping time` };
      }
      if (bound.side === "lower") return { ...line, mustFit: true };
      if (bound.policy === undefined)
        return { ...line, dash: boundIndex === 0 ? undefined : "1.5 3" };
      const label = `${results.checked.labels[bound.policy]}: ${bound.label}`;
      return { ...line, label, colour: getSeriesStyle(bound.policy).colour, mustFit: true };
    });
}

/** Power laws that start at the lowest curve, for reading the curves' exponents. */
export function createReferenceSlopes(x: number[], series: Series[]): Bound[] {
  const initialValues = series.map(({ y }) => y[0] ?? 0).filter((value) => value > 0);
  if (initialValues.length === 0) return [];
  const minInitialValue = Math.min(...initialValues);
  return [
    { power: 0.5, label: "Slope 1/2", dash: "1.5 3" },
    { power: 1, label: "Slope 1", dash: "5 4" },
    { power: 1.5, label: "Slope 3/2", dash: "10 3 2 3" },
  ].map(({ power, ...line }) => ({
    ...line,
    y: x.map((value) => minInitialValue * (value / (x[0] ?? 1)) ** power),
  }));
}
