// Estimates the elapsed fraction of a chunk's total time, which differs from the fraction of its
// rounds.

/** The state after a slice: the fraction of rounds completed, and the time that they took. */
export interface ProgressSample {
  progress: number;
  elapsedMs: number;
}

/**
 * The first slice includes setup, so only later slices give a rate. A skip-ahead run spends much of
 * its time on the first rounds, so the total time is capped at max(`estimatedMs`, 2 × elapsed
 * time).
 */
export function estimateTimeFraction(
  firstSample: ProgressSample,
  lastSample: ProgressSample,
  estimatedMs = Number.POSITIVE_INFINITY,
): number {
  const { progress, elapsedMs } = lastSample;
  if (progress <= firstSample.progress || elapsedMs === 0) return 0;
  const msPerUnitProgress = (elapsedMs - firstSample.elapsedMs) / (progress - firstSample.progress);
  return (
    elapsedMs /
    Math.min(elapsedMs + msPerUnitProgress * (1 - progress), Math.max(estimatedMs, 2 * elapsedMs))
  );
}
