import type { Experiment } from "#generated/document.ts";
import type {
  FullExperiment,
  RunSpecification,
  ScenarioProperties,
  ValidatedExperiment,
} from "#generated/results.ts";

export type { Experiment, FullExperiment, RunSpecification, ValidatedExperiment };

export type LowerBound = NonNullable<ScenarioProperties["lowerBound"]>;

/** The lower bound for best-arm identification. */
export type IdentificationBound = NonNullable<ScenarioProperties["identification"]>;

/** An arm's mean as an estimate from `count` observations. */
export type MeanEstimate = NonNullable<ScenarioProperties["estimates"]>[number];

/** A theoretical bound, as core/catalogue/family.hpp declares it. */
export type TheoryBound = RunSpecification["bounds"][number];

export type Axes = NonNullable<ValidatedExperiment["axes"]>;

/** One axis of a sweep. `values` is the union of its variables' values, in ascending order. */
export type Axis = Axes["x"];

/** One measure at each recorded round; or at each point of a sweep, with NaN where it has none. */
export interface Curve {
  mean: Float64Array;
  stderr: Float64Array;
  /** The half-width of the 95% interval. */
  halfWidth: Float64Array;
}

/** The primary measure of each retained run, at each recorded round and at the horizon. */
export interface PerRunRegret {
  traces: Float32Array<ArrayBuffer>;
  finals: Float64Array;
  /** Under a stopping rule, each run's stopping time, or Infinity if the horizon cut it off. */
  stops: Float64Array;
}

/** Medians and their 95% intervals. */
export interface Medians {
  value: Float64Array;
  low: Float64Array;
  high: Float64Array;
}

/** Medians of the primary measure at the horizon: one entry, or one for each point of a sweep. */
export interface FinalMedians {
  primary: Medians;
  /** Medians of the per-run differences from the reference. */
  difference?: Medians;
  /** 1 where the primary measure is heavy-tailed, so that outlier runs dominate its mean. */
  isHeavyTailed: Float64Array;
  /** Six numbers for each entry, from which the core finds a worst case. */
  halves: Float64Array;
}

/** One policy's statistics over the runs that have finished. */
export interface Outcome {
  runs: number;
  /** Totals such as `regret`; with every measure, also `regretPerRound` and `arm1Plays`. */
  measures: Partial<Record<string, Curve>>;
  /** The entry of `measures` for the scenario's primary measure. */
  primary: Curve;
  /** This policy's measures minus the reference's, paired run by run. */
  differences?: Partial<Record<string, Curve>>;
  getMedians(): FinalMedians;
  /** One entry per chunk, in run order. There are no traces unless every measure is recorded. */
  perRunRegret: PerRunRegret[];
}
