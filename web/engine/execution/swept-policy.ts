import { countPoints, getPointCoordinates } from "../experiment/grid.ts";
import { serialiseEnvironment, serialiseSettings } from "../experiment/job.ts";
import type { Axes, Curve, Outcome, ValidatedExperiment } from "../experiment/types.ts";
import { parsePath } from "../util/path.ts";

/** A cached result, which is stored in `outcome` at index `point`. */
interface CacheEntry {
  point: number;
  /** From getPartitionKey(). */
  partitionKey: string;
  /** Stored only for a sweep's first point. */
  log?: string;
}

const curveFields = ["mean", "stderr", "halfWidth"] as const;

/**
 * One policy's results over the points of a sweep. Each result is cached under its inputs, so it is
 * reused for other points, and later sweeps, that differ only in other policies.
 */
export class SweptPolicy {
  readonly outcome: Outcome;
  private readonly environment: string;
  private readonly settings: string;
  /** The sweep variables that affect the experiment, this policy or its reference. */
  private readonly variables: { axis: number; values: Set<number> }[] = [];
  /** Keyed by the values of `variables`. */
  private readonly cache = new Map<string, CacheEntry>();

  constructor(
    validatedExperiment: ValidatedExperiment,
    private readonly axes: Axes,
    policyIndex: number,
    referenceIndex: number | undefined,
  ) {
    const involvedPolicies = [...new Set([policyIndex, referenceIndex ?? policyIndex])];
    const paths: unknown[] = [];
    for (const [axisIndex, axisDefinition] of [axes.x, axes.y].entries()) {
      for (const { path, values } of axisDefinition?.variables ?? []) {
        const [root, index, ...remainingPath] = parsePath(path);
        const involvedIndex = involvedPolicies.indexOf(Number(index));
        if (root === "policies" && involvedIndex < 0) continue;
        paths.push(root === "policies" ? [involvedIndex, remainingPath] : path);
        this.variables.push({ axis: axisIndex, values: new Set(values) });
      }
    }
    this.environment = serialiseEnvironment(validatedExperiment);
    this.settings =
      JSON.stringify(paths) + serialiseSettings(validatedExperiment, involvedPolicies);
    const createNanArray = () => new Float64Array(countPoints(axes)).fill(Number.NaN);
    const createCurves = () =>
      Object.fromEntries(
        validatedExperiment.measures.map((name) => [
          name,
          { mean: createNanArray(), stderr: createNanArray(), halfWidth: createNanArray() },
        ]),
      );
    const createMedians = () => ({
      value: createNanArray(),
      low: createNanArray(),
      high: createNanArray(),
    });
    const medians = {
      primary: createMedians(),
      difference: involvedPolicies.length > 1 ? createMedians() : undefined,
      isHeavyTailed: createNanArray(),
      halves: new Float64Array(6 * countPoints(axes)).fill(Number.NaN),
    };
    const measures = createCurves();
    this.outcome = {
      runs: 0,
      measures,
      primary: measures[validatedExperiment.primaryMeasure] as Curve,
      differences: involvedPolicies.length > 1 ? createCurves() : undefined,
      getMedians: () => medians,
      perRunRegret: [],
    };
  }

  /** Copies from `earlierPolicies` the results that are still valid. */
  inheritResults(earlierPolicies: SweptPolicy[]): void {
    const sourcePolicy = earlierPolicies.find(
      (earlierPolicy) =>
        earlierPolicy.settings === this.settings && earlierPolicy.environment === this.environment,
    );
    if (!sourcePolicy) return;
    for (let pointIndex = 0; pointIndex < countPoints(this.axes); pointIndex++) {
      const entry = sourcePolicy.cache.get(this.getCacheKey(pointIndex));
      if (entry)
        this.storeResult({ ...entry, point: pointIndex }, sourcePolicy.outcome, entry.point);
    }
  }

  /** Fills in the result at `pointIndex` if it is cached, and returns the cache entry. */
  restoreCachedResult(
    pointIndex: number,
    partitionKey: string,
    runCount: number,
  ): CacheEntry | undefined {
    const entry = this.cache.get(this.getCacheKey(pointIndex));
    if (entry?.partitionKey !== partitionKey) return undefined;
    this.outcome.runs = Math.max(this.outcome.runs, runCount);
    copyPointResult(this.outcome, entry.point, this.outcome, pointIndex);
    return entry;
  }

  recordResult(entry: CacheEntry, outcome: Outcome): void {
    this.outcome.runs = Math.max(this.outcome.runs, outcome.runs);
    this.storeResult(entry, outcome, 0);
  }

  erasePoint(pointIndex: number): void {
    const key = this.getCacheKey(pointIndex);
    if (this.cache.get(key)?.point === pointIndex) this.cache.delete(key);
    copyPointResult(undefined, 0, this.outcome, pointIndex);
  }

  /** The result is at `sourceIndex` in the curves of `outcome`. */
  private storeResult(entry: CacheEntry, outcome: Outcome, sourceIndex: number): void {
    const key = this.getCacheKey(entry.point);
    this.cache.set(key, { ...entry, log: entry.log ?? this.cache.get(key)?.log });
    copyPointResult(outcome, sourceIndex, this.outcome, entry.point);
  }

  /** A policy is absent at a point whose coordinate is not in that policy's swept range. */
  private getCacheKey(pointIndex: number): string {
    const coordinates = getPointCoordinates(this.axes, pointIndex);
    return this.variables
      .map(({ axis, values }) =>
        values.has(coordinates[axis] ?? 0) ? coordinates[axis] : "absent",
      )
      .join();
  }
}

function copyPointResult(
  sourceOutcome: Outcome | undefined,
  sourceIndex: number,
  targetOutcome: Outcome,
  pointIndex: number,
): void {
  const [sourceMedians, targetMedians] = [sourceOutcome?.getMedians(), targetOutcome.getMedians()];
  targetMedians.isHeavyTailed[pointIndex] = sourceMedians?.isHeavyTailed[sourceIndex] ?? Number.NaN;
  for (let offset = 0; offset < 6; offset++)
    targetMedians.halves[6 * pointIndex + offset] =
      sourceMedians?.halves[6 * sourceIndex + offset] ?? Number.NaN;
  for (const kind of ["primary", "difference"] as const) {
    for (const field of ["value", "low", "high"] as const) {
      const cells = targetMedians[kind]?.[field];
      if (cells) cells[pointIndex] = sourceMedians?.[kind]?.[field][sourceIndex] ?? Number.NaN;
    }
  }
  for (const kind of ["measures", "differences"] as const) {
    for (const [name, curve] of Object.entries(targetOutcome[kind] ?? {})) {
      for (const field of curveFields)
        if (curve)
          curve[field][pointIndex] =
            sourceOutcome?.[kind]?.[name]?.[field][sourceIndex] ?? Number.NaN;
    }
  }
}
