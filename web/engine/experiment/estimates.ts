// Means that were estimated from imported data. A simulation treats them as the true means, so its
// error bars exclude their uncertainty.
import { formatCount, formatNumber } from "../util/text.ts";
import type { FullExperiment, MeanEstimate, ValidatedExperiment } from "./types.ts";

export const estimatesNote =
  "These results take the estimated means as true. Their error bars cover the simulation's noise, and not the uncertainty of the estimates.";

/** Returns undefined if a sweep replaces the means. */
export function getEstimates({
  properties,
  axes,
}: ValidatedExperiment): MeanEstimate[] | undefined {
  const variables = [axes?.x, axes?.y].flatMap((axis) => axis?.variables ?? []);
  const sweepsMeans = variables.some(({ path }) => path.startsWith("environment.means"));
  return sweepsMeans ? undefined : properties.estimates;
}

/** The headings, and a row of text for each arm. */
export function formatEstimates(estimates: MeanEstimate[], experiment: FullExperiment): string[][] {
  const { names } = experiment.environment as { names?: string[] };
  const rows = estimates.map(({ count: observationCount, mean, low, high }, index) => {
    const hasInterval = low !== undefined && high !== undefined;
    // Two significant digits of the interval's width.
    const magnitudeGap = hasInterval ? Math.log10(Math.abs(mean) / (high - low)) : 0;
    const digitCount = Math.min(
      12,
      Math.max(3, 2 + Math.ceil(Number.isFinite(magnitudeGap) ? magnitudeGap : 0)),
    );
    return [
      names?.[index] || `Arm ${index + 1}`,
      observationCount > 0 ? formatCount(observationCount) : "-",
      formatNumber(mean, digitCount),
      hasInterval ? `${formatNumber(low, digitCount)} to ${formatNumber(high, digitCount)}` : "-",
    ];
  });
  return [["Arm", "Observations", "Estimate", "95% interval"], ...rows];
}
