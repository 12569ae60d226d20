import type { RunSpecification, TheoryBound } from "../experiment/types.ts";

/** A sweep's per-point data, apart from the policies' outcomes. */
export class SweepPoints {
  readonly horizons: number[];
  /** NaN until the point has finished. */
  readonly runs: number[];
  /** The validation error of each invalid point, by point index. */
  readonly skipped = new Map<number, unknown>();
  /** Each bound, with the first point that has it and its index among that point's bounds. */
  private readonly boundEntries: { bound: TheoryBound; point: number; boundIndex: number }[] = [];

  constructor(private readonly pointCount: number) {
    this.horizons = this.createNanArray();
    this.runs = this.createNanArray();
  }

  /** The order does not depend on which point was validated first. */
  get bounds(): TheoryBound[] {
    return this.boundEntries
      .sort((a, b) => a.point - b.point || a.boundIndex - b.boundIndex)
      .map(({ bound }) => bound);
  }

  /**
   * `presentPolicyIndices` gives the index in the sweep's document of each of the point's policies.
   */
  recordPoint(
    pointIndex: number,
    { experiment, bounds }: RunSpecification,
    presentPolicyIndices: number[],
  ): void {
    this.horizons[pointIndex] = experiment.horizon;
    // A bound's constant holds only at one point, so it is dropped.
    for (const [boundIndex, { constant: _, ...pointBound }] of bounds.entries()) {
      const policyIndex =
        pointBound.policy === undefined ? undefined : presentPolicyIndices[pointBound.policy];
      const entry = this.boundEntries.find(
        ({ bound }) => bound.label === pointBound.label && bound.policy === policyIndex,
      );
      const values = entry?.bound.values ?? this.createNanArray();
      values[pointIndex] = pointBound.values[0] ?? Number.NaN;
      const bound = {
        ...pointBound,
        ...(policyIndex !== undefined && { policy: policyIndex }),
        values,
      };
      if (!entry) this.boundEntries.push({ bound, point: pointIndex, boundIndex });
      else if (pointIndex < entry.point)
        Object.assign(entry, { bound, point: pointIndex, boundIndex });
    }
  }

  private createNanArray(): number[] {
    return Array(this.pointCount).fill(Number.NaN);
  }
}
