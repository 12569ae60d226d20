import { formatCountWithNoun, formatNumber } from "../../ui/format.ts";

const maxBarCount = 100;

/**
 * Bar chart of generated means. Above `maxBarCount` arms, each bar shows the maximum of a group of
 * adjacent arms.
 */
export function MeansPreview({ means }: { means: number[] }) {
  const armsPerBar = Math.ceil(means.length / maxBarCount);
  const barValues = Array.from({ length: Math.ceil(means.length / armsPerBar) }, (_, barIndex) =>
    Math.max(...means.slice(barIndex * armsPerBar, (barIndex + 1) * armsPerBar)),
  );
  const minMean = means.reduce((a, b) => Math.min(a, b));
  const maxMean = Math.max(...barValues);
  const baseline = Math.min(0, minMean);
  const getRelativeHeight = (mean: number) =>
    maxMean > baseline ? (mean - baseline) / (maxMean - baseline) : 0;
  return (
    <div
      class="means-preview"
      role="img"
      aria-label={`${formatCountWithNoun(means.length, "mean")}, from ${formatNumber(minMean)} to ${formatNumber(maxMean)}`}
    >
      {barValues.map((mean, barIndex) => (
        <span
          key={barIndex}
          class={mean === maxMean ? "best" : undefined}
          style={{ height: `${4 + 96 * getRelativeHeight(mean)}%` }}
        />
      ))}
    </div>
  );
}
