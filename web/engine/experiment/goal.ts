// Measures and notes that depend on an experiment's goal.
import { catalogue } from "../catalogue/lookup.ts";
import { formatCount, formatPercent } from "../util/text.ts";
import type { Experiment, ValidatedExperiment } from "./types.ts";

export const getGoalKind = ({ goal }: Pick<Experiment, "goal">) => goal?.kind ?? "regret";

/** Returns the measure that a chart shows by default. */
export const getDefaultMeasure = ({
  experiment,
  primaryMeasure,
}: Pick<ValidatedExperiment, "experiment" | "primaryMeasure">) =>
  ({ regret: primaryMeasure, "fixed-budget": "wrong", "fixed-confidence": "stopped" })[
    getGoalKind(experiment)
  ];

const getUnit = (measure: string) =>
  catalogue.measures.find(({ name }) => name === measure)?.unit ?? "";

/** True for a measure of the state at one round, such as "stopped", which has no per-round rate. */
export const isLevel = (measure: string) => ["level", "indicator"].includes(getUnit(measure));

/** True if the mean of `measure` is a probability. */
export const isIndicator = (measure: string) => ["indicator", "event"].includes(getUnit(measure));

type StoppingMeasures = Partial<Record<"stopped" | "undecided", { mean: ArrayLike<number> }>>;

/**
 * Returns the fraction of runs that the horizon cut off: at the horizon, or at each point of a
 * sweep. A test that ended undecided does not count as cut off.
 */
export function getCutOffFractions(
  { stopped, undecided }: StoppingMeasures = {},
  isSweep = false,
): number[] {
  const fractions = Array.from(stopped?.mean ?? [], (fraction, index) => {
    const remainder = 1 - fraction - (undecided?.mean[index] ?? 0);
    // The smallest true fraction, one run in 1e7, exceeds the tolerance of 1e-9 for rounding error.
    return remainder < 1e-9 ? 0 : remainder;
  });
  return fractions.slice(isSweep ? 0 : -1);
}

/** `fractions` are from getCutOffFractions(). */
export function describeCutOffs(policies: { label: string; fractions: number[] }[]): string[] {
  const descriptions = policies.flatMap(({ label, fractions }) => {
    const maxFraction = Math.max(0, ...fractions.filter(Number.isFinite));
    return maxFraction > 0
      ? `${fractions.length > 1 ? "up to " : ""}${formatPercent(maxFraction)} of the runs of ${label}`
      : [];
  });
  if (descriptions.length === 0) return [];
  const listedDescriptions =
    descriptions.length > 5
      ? [...descriptions.slice(0, 4), `some of ${formatCount(descriptions.length - 4)} more`]
      : descriptions;
  return [
    `The horizon cut off ${new Intl.ListFormat("en-GB").format(listedDescriptions)}.`,
    "Their mean samples is only a lower bound, and a run that is cut off gives its answer so far.",
  ];
}

export const unprovedNote =
  "The threshold is proved for normal rewards, and has no proof for these resampled outcomes.";

/**
 * Returns a note if the policy's own test ended with no winner in some runs. Does not apply to a
 * sweep.
 */
export function describeUndecided(label: string, { undecided }: StoppingMeasures = {}): string[] {
  const fraction = undecided?.mean[undecided.mean.length - 1] ?? 0;
  return fraction > 0
    ? [
        `${label} ended with no winner in ${formatPercent(fraction)} of its runs, and kept the control.`,
      ]
    : [];
}
