// If a few runs dominate a mean, its confidence band is unreliable, so the page shows medians
// first.
import type { ComparisonResults } from "../../engine/execution/comparison.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";

type ExperimentResults = ComparisonResults & { checked: ValidatedExperiment };

// Minimum run count, since a smaller sample of any policy that sometimes fails would appear
// heavy-tailed.
const minRunCount = 200;

/**
 * For each policy, the fraction of entries that are heavy-tailed, at the horizon or over a sweep.
 */
function getHeavyTailedFractions({ checked, policies }: ExperimentResults): number[] {
  return policies.map(({ outcome }) => {
    if (
      !outcome ||
      (!checked.axes && outcome.runs < Math.min(minRunCount, checked.experiment.runs))
    )
      return 0;
    const flags = outcome.getMedians().isHeavyTailed.filter((flag) => flag >= 0);
    return flags.reduce((sum, flag) => sum + flag, 0) / Math.max(1, flags.length);
  });
}

export function getHeavyTailedLabels(results: ExperimentResults): string[] {
  const fractions = getHeavyTailedFractions(results);
  return results.checked.labels.filter((_, index) => (fractions[index] ?? 0) > 0);
}

export function prefersMedians(results: ExperimentResults): boolean {
  return getHeavyTailedFractions(results).some((fraction) => fraction >= 0.25);
}
