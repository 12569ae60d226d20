// The Compare panel's display settings: a view, restricted to the options that the experiment
// supports.

import { catalogue } from "../../engine/catalogue/lookup.ts";
import type { MeasureKind } from "../../engine/catalogue/types.ts";
import {
  getDefaultMeasure,
  getGoalKind,
  isIndicator,
  isLevel,
} from "../../engine/experiment/goal.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { chartTypes, getReferenceIndex, scales, type View } from "../../engine/link/view.ts";
import { isPlan } from "../../families/finite/ab-plan.ts";
import type { RunResults } from "../../state/runner.ts";
import { capitalise, regretNames } from "../../ui/format.ts";
import { prefersMedians } from "./heavy-tails.ts";

export interface Display
  extends Pick<View, "measure" | "scale" | "logX" | "logY" | "lowerBound" | "guarantees"> {
  chart: Exclude<View["chart"], "plan">;
  reference?: number;
  /**
   * Unset if no worst case is available. `slopes` is likewise unset if reference slopes are
   * unavailable.
   */
  worst?: View["worst"];
  slopes?: boolean;
  /** Unset where medians cannot be drawn. */
  isMedian?: boolean;
  /** Set if the chart can show only one policy. */
  policy?: number;
}

export const chartNames: Record<View["chart"], string> = {
  mean: "Mean",
  quantiles: "Quantiles",
  runs: "Single runs",
  histogram: "Histogram",
  box: "Box plot",
  plan: "A/B plan",
};

export const scaleNames: Record<View["scale"], string> = {
  total: "Total",
  perRound: "In each round",
  average: "Average per round",
  perLog: "Over ln t",
  perLogSquared: "Over ln² t",
  slope: "Slope against ln t",
};

/** What the horizon counts: "round" or "episode". */
export function getHorizonUnit({ properties }: ValidatedExperiment): string {
  return properties.unit ?? "round";
}

/** The available charts, measures and scales, given the selected `chart` and `measure`. */
export function getAvailableOptions(
  validatedExperiment: ValidatedExperiment,
  chart: View["chart"],
  measure = "",
) {
  const { axes, measures, countedArms, experiment, primaryMeasure } = validatedExperiment;
  const hasStoppingRule = getGoalKind(experiment) === "fixed-confidence";
  const hasTest = experiment.policies.some(({ kind }) => kind === "ab-test");
  const curveMeasures = measures.filter((name) =>
    name === "undecided" ? hasTest : hasStoppingRule || (name !== "stopped" && name !== "samples"),
  );
  const perRunMeasures =
    hasStoppingRule && (chart === "histogram" || chart === "box")
      ? ["samples", primaryMeasure]
      : [primaryMeasure];
  const hasScales = chart === "mean" && !isLevel(measure) && measure !== "samples";
  const isScaleAvailable: Record<string, boolean> = {
    perRound: !axes,
    slope: !axes && measure === primaryMeasure,
  };
  return {
    charts: chartTypes.filter((type) =>
      type === "plan" ? isPlan(validatedExperiment) : !axes || type === "mean",
    ),
    measures:
      chart !== "mean"
        ? perRunMeasures
        : countedArms > 0 && !axes
          ? [...curveMeasures, "plays"]
          : curveMeasures,
    scales: scales.filter(
      (scale) => scale === "total" || (hasScales && (isScaleAvailable[scale] ?? true)),
    ),
  };
}

/** True if the chart is drawn from per-run traces. */
export function drawsTraces({ chart, scale, isMedian }: Display): boolean {
  return chart === "quantiles" || chart === "runs" || scale === "slope" || isMedian === true;
}

export function createDisplay(
  view: View,
  validatedExperiment: ValidatedExperiment,
  hasHeavyTails = false,
): Display {
  const chart =
    view.chart !== "plan" &&
    getAvailableOptions(validatedExperiment, "mean").charts.includes(view.chart)
      ? view.chart
      : "mean";
  const isMean = chart === "mean";
  const { measures } = getAvailableOptions(validatedExperiment, chart);
  // In a sweep, every run has stopped or been cut off.
  const defaultMeasure = getDefaultMeasure(validatedExperiment).replace(
    "stopped",
    validatedExperiment.axes ? "samples" : "$&",
  );
  const measure =
    [view.measure, defaultMeasure].find((name) => measures.includes(name)) ?? measures[0] ?? "";
  const { axes } = validatedExperiment;
  const hasWorstCase = axes && measure === "regret";
  const worstCaseAxis = hasWorstCase
    ? view.worst && axes[view.worst]
      ? view.worst
      : ""
    : undefined;
  const isScaled =
    !worstCaseAxis &&
    getAvailableOptions(validatedExperiment, chart, measure).scales.includes(view.scale);
  const scale = isScaled ? view.scale : "total";
  const policyCount = validatedExperiment.labels.length;
  const referenceIndex =
    isMean && measure !== "plays" && !worstCaseAxis
      ? getReferenceIndex(view, policyCount)
      : undefined;
  const requestedPolicyIndex = Math.min(view.policy, policyCount - 1);
  const policyIndex =
    measure === "plays" || (axes?.y && !worstCaseAxis)
      ? requestedPolicyIndex === referenceIndex
        ? Number(requestedPolicyIndex === 0)
        : requestedPolicyIndex
      : undefined;
  const { logX, lowerBound, guarantees } = view;
  const hasMedians =
    isMean &&
    measure === validatedExperiment.primaryMeasure &&
    scale !== "perRound" &&
    scale !== "slope" &&
    !worstCaseAxis;
  const logY = view.logY && referenceIndex === undefined;
  const horizontalAxis = axes?.y
    ? worstCaseAxis
      ? axes[worstCaseAxis === "x" ? "y" : "x"]
      : undefined
    : axes?.x;
  const isMedianAvailable = hasMedians && (hasHeavyTails || view.centre === "median");
  // `logY` is off with a reference, since a difference may be negative.
  return {
    isMedian: isMedianAvailable ? view.centre !== "mean" : undefined,
    chart,
    measure,
    scale,
    reference: referenceIndex,
    policy: policyIndex,
    logX,
    logY,
    worst: worstCaseAxis,
    slopes: horizontalAxis?.isLog && logY ? view.slopes : undefined,
    lowerBound,
    guarantees,
  };
}

/**
 * Like createDisplay(), but uses `results`. A reference policy that has failed gives no
 * differences, so it is cleared.
 */
export function createResultsDisplay(view: View, results: RunResults): Display {
  const hasReferenceFailed = results.policies[view.reference]?.error !== undefined;
  const effectiveView = hasReferenceFailed ? { ...view, reference: -1 } : view;
  return createDisplay(effectiveView, results.checked, prefersMedians(results));
}

// The page treats the play counts of all arms as one measure.
const playsMeasure: MeasureKind = { name: "plays", title: "plays of each arm", unit: "count" };
const findMeasure = (measure: string) =>
  catalogue.measures.find(({ name }) => name === measure) ?? playsMeasure;

export const getMeasureTitle = (measure: string) => findMeasure(measure).title;

/** True if the quantity is a probability or a fraction of rounds, and so lies in [0, 1]. */
export function isProportion({ measure, scale, reference }: Display): boolean {
  const isFraction =
    findMeasure(measure).unit === "count" && ["perRound", "average"].includes(scale);
  return reference === undefined && (isFraction || (isIndicator(measure) && scale === "total"));
}

/**
 * Formats a name such as "pseudo-regret over ln t". With `namesRegretKind`, the name includes the
 * kind of regret.
 */
export function formatQuantityName(
  { chart, measure, scale, worst }: Display,
  { properties, axes }: ValidatedExperiment,
  namesRegretKind = false,
): string {
  const name =
    namesRegretKind && measure === "regret" && properties.regretKind
      ? regretNames[properties.regretKind]
      : getMeasureTitle(measure);
  if (measure === "samples" && chart !== "mean") return "stopping time";
  if (worst && axes?.y) return `worst-case ${name}`;
  const isFraction = findMeasure(measure).unit === "count";
  const unit = properties.unit ?? "round";
  const t = axes ? "n" : "t";
  return {
    total: name,
    perRound: isFraction ? `share of ${name}` : `${name} per ${unit}`,
    average: isFraction ? `share of ${name} so far` : `average ${name} per ${unit}`,
    perLog: `${name} over ln ${t}`,
    perLogSquared: `${name} over ln² ${t}`,
    slope: `slope of ${name} against ln t`,
  }[scale];
}

/** Title of the quantity's axis. */
export function formatAxisTitle(
  display: Display,
  validatedExperiment: ValidatedExperiment,
): string {
  const name = `${display.isMedian ? "median " : ""}${formatQuantityName(display, validatedExperiment)}`;
  const referenceLabel = validatedExperiment.labels[display.reference ?? -1];
  return capitalise(referenceLabel === undefined ? name : `${name} minus ${referenceLabel}`);
}
