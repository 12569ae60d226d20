// Describes how much of an experiment has been computed. Every chart and export of partial results
// includes this.
import { countPoints, getPointPolicies } from "../../engine/experiment/grid.ts";
import type { RunResults } from "../../state/runner.ts";
import { formatCount, formatCountWithNoun } from "../../ui/format.ts";

/** Formats the range of `counts`, such as "128 to 512". */
export function formatCountRange(counts: number[]): string {
  return [...new Set([Math.min(...counts), Math.max(...counts)])].map(formatCount).join(" to ");
}

/**
 * True if the sweep point `pointIndex` has no value yet for `selectedIndex`, or for some policy if
 * that is omitted.
 */
export function isPointPending(
  results: RunResults,
  pointIndex: number,
  selectedIndex?: number,
): boolean {
  const { checked, policies, points } = results;
  if (!checked.axes || points?.skipped.has(pointIndex)) return false;
  const isMissing = (policyIndex: number) =>
    Number.isNaN(
      policies[policyIndex]?.outcome?.measures[checked.primaryMeasure]?.mean[pointIndex],
    );
  const missingPolicies = (
    selectedIndex === undefined ? [...policies.keys()] : [selectedIndex]
  ).filter(isMissing);
  if (missingPolicies.length === 0) return false;
  const presentPolicies = getPointPolicies(checked.experiment, checked.axes, pointIndex);
  return missingPolicies.some((index) => presentPolicies.includes(index));
}

/**
 * Formats as "2 of 121 points" or "128 to 512 of 1,000 runs". Undefined once the results are
 * complete.
 */
export function describePartialResults(
  results: RunResults,
  policyIndex?: number,
): string | undefined {
  const { axes, experiment } = results.checked;
  if (axes) {
    const pointIndices = Array.from({ length: countPoints(axes) }, (_, pointIndex) => pointIndex);
    const doneCount = pointIndices.filter(
      (pointIndex) => !isPointPending(results, pointIndex, policyIndex),
    ).length;
    return doneCount < pointIndices.length
      ? `${formatCount(doneCount)} of ${formatCountWithNoun(pointIndices.length, "point")}`
      : undefined;
  }
  const runCounts = results.policies
    .filter((_, index) => index === (policyIndex ?? index))
    .map(({ outcome }) => outcome?.runs ?? 0);
  return Math.min(...runCounts) < experiment.runs
    ? `${formatCountRange(runCounts)} of ${formatCountWithNoun(experiment.runs, "run")}`
    : undefined;
}
