// The JavaScript side of wasm/bindings.cpp.
import createModule from "#generated/core.cjs";
import { DocumentError, type ErrorDetails } from "../util/errors.ts";

type CoreResult<T> = { value: T } | { error: { path?: string; cause: string } & ErrorDetails };

/** A mean and its standard error. */
export interface SampleMean {
  mean: number;
  stderr: number;
}

export interface Chunk {
  testDecisions(tolerance: number): void;
  advance(budgetMs: number): CoreResult<number>;
  /** A DecisionRecord or null, as JSON. */
  decisions(): string;
  summary(): Float64Array;
  traces(policyIndex: number): Float32Array<ArrayBuffer>;
  finals(policyIndex: number): Float64Array;
  stops(policyIndex: number): Float64Array;
  log(policyIndex: number): string;
  delete(): void;
}

export interface Replay {
  seek(round: number, budgetMs: number): CoreResult<number>;
  frame(): CoreResult<string>;
  delete(): void;
}

export interface Core {
  catalogue(): string;
  /** BoundaryTypes, as JSON. */
  getBoundaryTypes(): string;
  check(document: string): CoreResult<string>;
  /** As one point of a sweep. */
  checkPoint(document: string): CoreResult<string>;
  /** With rowCount 0, clears all stored tables. */
  storeTable(id: number, rowCount: number, byColumns: Float64Array): CoreResult<true>;
  openChunk(
    document: string,
    firstRun: number,
    endRun: number,
    detail: number,
    reference: number,
  ): CoreResult<Chunk>;
  merge(earlierSummary: Float64Array, laterSummary: Float64Array): Float64Array;
  statistics(summary: Float64Array): {
    runs: number;
    mean: Float64Array;
    stderr: Float64Array;
    confidenceMultiple: number;
  };
  /**
   * Takes concatenated curves of `curveLength` values, and returns one curve per level,
   * concatenated.
   */
  quantiles(curves: Float32Array, curveLength: number, levels: number[]): Float64Array;
  /**
   * The median and the two ends of its 95% interval. `subtrahends` is empty, or is subtracted from
   * `values` pairwise.
   */
  median(values: Float64Array, subtrahends: Float64Array): Float64Array;
  /** As median(), for concatenated curves. Returns three concatenated curves. */
  medians(curves: Float32Array, subtrahends: Float32Array, curveLength: number): Float64Array;
  /**
   * For concatenated curves: the mean slope against ln t at each round, followed by the
   * half-widths.
   */
  slopes(curves: Float32Array, subtrahends: Float32Array, rounds: number[]): Float64Array;
  /** Returns all lower endpoints, followed by all upper endpoints. */
  computeProportionIntervals(means: ArrayLike<number>, halfWidths: ArrayLike<number>): Float64Array;
  /** Six statistics of the even-numbered and the odd-numbered runs. */
  halves(values: Float64Array): Float64Array;
  /**
   * Takes each instance's halves(), and returns the worst instance, its mean and the half-width.
   */
  worstCase(halves: number[]): Float64Array;
  isHeavyTailed(values: Float64Array): boolean;
  /** The lower whisker, the three quartiles and the upper whisker. */
  box(values: Float64Array): Float64Array;
  histogram(
    values: Float64Array,
    firstBinStart: number,
    binWidth: number,
    binCount: number,
  ): Float64Array;
  /** A Deviation or null, as JSON. */
  findDeviation(eventCounts: number[], horizon: number, tolerance: number): string;
  /** This and isSignificantDifference() call core/numeric/statistics/significance.hpp. */
  isSignificantlyLower(lower: SampleMean, higher: SampleMean, factor: number): boolean;
  isSignificantDifference(difference: SampleMean, runCount: number, tolerance: number): boolean;
  fitMeans(requestJson: string): CoreResult<Float64Array>;
  openReplay(document: string, policyIndex: number, runIndex: number): CoreResult<Replay>;
  /** Must be set before installInterpreter(). */
  interpreter?: { readonly compileMilliseconds: number; hasRunBudget: boolean };
  installInterpreter(): void;
  /** Handles a request from the custom code that is running. */
  _serve(requestCode: number, a: number, b: number): number;
  memoryBytes(): number;
}

export function unwrapResult<T>(result: CoreResult<T>): T {
  if ("value" in result) return result.value;
  const { path, cause, ...details } = result.error;
  throw path === undefined ? new Error(cause) : new DocumentError(path, cause, details);
}

export function instantiateCore(module: WebAssembly.Module): Promise<Core> {
  return new Promise((resolve, reject) => {
    createModule<Core>({
      instantiateWasm(imports, receiveInstance) {
        WebAssembly.instantiate(module, imports).then(receiveInstance).catch(reject);
      },
    }).then(resolve, reject);
  });
}
