import type { FinalMedians, Medians, Outcome, PerRunRegret } from "../experiment/types.ts";
import type { Core } from "../wasm/core.ts";

export const quantileLevels = [0.05, 0.25, 0.5, 0.75, 0.95];

/** The primary measure of the first runs, at each recorded round. */
export function getTraces({ perRunRegret, primary }: Outcome): Float32Array[] {
  const { length } = primary.mean;
  return perRunRegret.flatMap(({ traces }) =>
    Array.from({ length: traces.length / length }, (_, runIndex) =>
      traces.subarray(runIndex * length, (runIndex + 1) * length),
    ),
  );
}

function concatenateArrays<FloatArray extends Float32Array | Float64Array>(
  ArrayConstructor: new (length: number) => FloatArray,
  arrays: FloatArray[],
): FloatArray {
  const concatenatedArray = new ArrayConstructor(
    arrays.reduce((sum, { length }) => sum + length, 0),
  );
  let offset = 0;
  for (const array of arrays) {
    concatenatedArray.set(array, offset);
    offset += array.length;
  }
  return concatenatedArray;
}

/** The primary measure of the first runs at the horizon, or their stopping times. */
export function getFinalValues(
  { perRunRegret }: Pick<Outcome, "perRunRegret">,
  field: "finals" | "stops" = "finals",
): Float64Array {
  return concatenateArrays<Float64Array>(
    Float64Array,
    perRunRegret.map((chunk) => chunk[field]),
  );
}

const concatenateTraces = (perRunRegret: PerRunRegret[] = []) =>
  concatenateArrays<Float32Array>(
    Float32Array,
    perRunRegret.map(({ traces }) => traces),
  );

function getPairedTraces(outcome: Outcome, reference?: Outcome): [Float32Array, Float32Array] {
  const [policyTraces, referenceTraces] = [
    concatenateTraces(outcome.perRunRegret),
    concatenateTraces(reference?.perRunRegret),
  ];
  const commonLength = reference
    ? Math.min(policyTraces.length, referenceTraces.length)
    : policyTraces.length;
  return [policyTraces.subarray(0, commonLength), referenceTraces.subarray(0, commonLength)];
}

/**
 * The maximum mean of the primary measure over a set of sweep points, estimated without
 * maximisation bias.
 */
export interface WorstCase {
  point: number;
  mean: number;
  /** The half-width of the mean's 95% interval. */
  halfWidth: number;
}

function unpackMedians(packedMedians: Float64Array): Medians {
  const getSection = (index: number) =>
    packedMedians.subarray(
      (index * packedMedians.length) / 3,
      ((index + 1) * packedMedians.length) / 3,
    );
  return { value: getSection(0), low: getSection(1), high: getSection(2) };
}

// Keyed by the last chunk that they cover, so that a redraw does not sort again.
const medianCache = new WeakMap<PerRunRegret, FinalMedians>();

export function computeFinalMedians(
  core: Core,
  perRunRegret: PerRunRegret[],
  referenceRegret?: PerRunRegret[],
): FinalMedians {
  const lastChunk = perRunRegret.at(-1) as PerRunRegret;
  const cachedMedians = medianCache.get(lastChunk);
  if (cachedMedians) return cachedMedians;
  const finalValues = getFinalValues({ perRunRegret });
  const medians = {
    primary: unpackMedians(core.median(finalValues, new Float64Array())),
    difference:
      referenceRegret &&
      unpackMedians(core.median(finalValues, getFinalValues({ perRunRegret: referenceRegret }))),
    isHeavyTailed: Float64Array.of(Number(core.isHeavyTailed(finalValues))),
    halves: core.halves(finalValues),
  };
  medianCache.set(lastChunk, medians);
  return medians;
}

/** The distribution of the primary measure over the retained runs. */
export class RunDistribution {
  private readonly quantileCache = new WeakMap<object, { runs: number; curves: number[][] }>();

  constructor(private readonly core: Core) {}

  /** A curve for each of the quantileLevels. */
  computeQuantiles(outcome: Outcome): { runs: number; curves: number[][] } {
    const { length } = outcome.primary.mean;
    const runCount = outcome.perRunRegret.reduce(
      (sum, { traces }) => sum + traces.length / length,
      0,
    );
    const cacheKey = outcome.perRunRegret[0] ?? outcome;
    const cachedQuantiles = this.quantileCache.get(cacheKey);
    if (cachedQuantiles?.runs === runCount) return cachedQuantiles;
    const packedQuantiles = this.core.quantiles(
      concatenateTraces(outcome.perRunRegret),
      length,
      quantileLevels,
    );
    const quantileCurves = {
      runs: runCount,
      curves: quantileLevels.map((_, levelIndex) => [
        ...packedQuantiles.subarray(levelIndex * length, (levelIndex + 1) * length),
      ]),
    };
    this.quantileCache.set(cacheKey, quantileCurves);
    return quantileCurves;
  }

  /** Returns the medians at each recorded round, over the runs that both outcomes have retained. */
  computeMedians(outcome: Outcome, reference?: Outcome): Medians {
    const { length } = outcome.primary.mean;
    return unpackMedians(this.core.medians(...getPairedTraces(outcome, reference), length));
  }

  /** Returns the slopes of the mean against ln t, over the runs that both outcomes have retained. */
  computeSlopes(outcome: Outcome, rounds: number[], reference?: Outcome) {
    const packedSlopes = this.core.slopes(...getPairedTraces(outcome, reference), rounds);
    return {
      y: packedSlopes.subarray(0, rounds.length),
      halfWidth: packedSlopes.subarray(rounds.length),
    };
  }

  /**
   * Returns the worst case among the finished sweep points in `pointIndices`, or undefined if none
   * has finished.
   */
  findWorstCase(outcome: Outcome, pointIndices: number[]): WorstCase | undefined {
    const { halves } = outcome.getMedians();
    const finishedPoints = pointIndices.filter(
      (pointIndex) => !Number.isNaN(halves[6 * pointIndex]),
    );
    if (finishedPoints.length === 0) return undefined;
    const packedHalves = finishedPoints.flatMap((pointIndex) => [
      ...halves.subarray(6 * pointIndex, 6 * pointIndex + 6),
    ]);
    const [worstIndex = 0, mean = 0, halfWidth = 0] = this.core.worstCase(packedHalves);
    return { point: finishedPoints[worstIndex] ?? 0, mean, halfWidth };
  }

  /** The lower and upper ends of Wilson intervals, for means of values in [0, 1]. */
  computeProportionIntervals(
    means: ArrayLike<number>,
    halfWidths: ArrayLike<number>,
  ): [Float64Array, Float64Array] {
    const endpoints = this.core.computeProportionIntervals(means, halfWidths);
    return [endpoints.subarray(0, means.length), endpoints.subarray(means.length)];
  }

  computeMedian(values: Float64Array): number {
    return this.core.median(values, new Float64Array())[0] ?? Number.NaN;
  }

  computeBoxPlot(finalValues: Float64Array) {
    const [low = 0, lowerQuartile = 0, median = 0, upperQuartile = 0, high = 0] =
      this.core.box(finalValues);
    return { low, lowerQuartile, median, upperQuartile, high };
  }

  /** Returns the fraction of the runs in each bin. */
  computeHistogram(
    finalValues: Float64Array,
    firstBinStart: number,
    binWidth: number,
    binCount: number,
  ): Float64Array {
    return this.core.histogram(finalValues, firstBinStart, binWidth, binCount);
  }
}
