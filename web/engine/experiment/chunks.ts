import type { Job } from "./job.ts";

/**
 * Returns the end of the chunk that starts at `firstRun`. Chunk sizes start at `minRunCount`, to
 * minimise the time to the first curve, and then double. The bounds depend only on the document,
 * never on workers or timing.
 */
export function computeChunkEnd(
  { experiment, relativeCost, detail }: Job,
  firstRun: number,
): number {
  const { horizon, runs } = experiment;
  const countRunsWithin = (workBudget: number) =>
    2 ** Math.floor(Math.log2(workBudget / (horizon * relativeCost)));
  const sixteenthOfRuns = 2 ** Math.floor(Math.log2(Math.max(1, runs / 16)));
  const maxRunCount = Math.max(
    countRunsWithin(2 ** 17),
    Math.min(sixteenthOfRuns, Math.max(16, countRunsWithin(2 ** 22))),
  );
  // A sweep point is not shown until all its runs finish, so its chunks can start larger.
  const minRunCount = Math.max(1, countRunsWithin(detail === "finals" ? 2 ** 21 : 2 ** 16));
  // Chunks shrink again towards the end, so that the workers finish together.
  const runCount = Math.max(
    minRunCount,
    Math.min(firstRun, maxRunCount, Math.ceil((runs - firstRun) / 32) * 8),
  );
  return Math.min(runs, firstRun + runCount);
}
