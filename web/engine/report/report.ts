import type { MeasureName } from "#generated/results.ts";
import type { ComparisonResults } from "../execution/comparison.ts";
import {
  getFinalValues,
  quantileLevels,
  type RunDistribution,
  type WorstCase,
} from "../execution/run-distribution.ts";
import { getEstimates } from "../experiment/estimates.ts";
import { getCutOffFractions, getGoalKind } from "../experiment/goal.ts";
import { getLinesAlongAxis, getPointCoordinates } from "../experiment/grid.ts";
import type {
  Axes,
  FinalMedians,
  FullExperiment,
  IdentificationBound,
  LowerBound,
  MeanEstimate,
  Medians,
  Outcome,
  TheoryBound,
  ValidatedExperiment,
} from "../experiment/types.ts";
import { getErrorMessage } from "../util/errors.ts";

/** In a sweep, NaN (null in JSON) marks a point that has no value. */
export interface Series {
  mean: number[];
  stderr: number[];
}

/** At the horizon: one entry, or one for each point of a sweep. */
export interface Median {
  value: number[];
  /** The endpoints of the median's 95% interval. */
  low: number[];
  high: number[];
}

export interface Measures extends Partial<Record<MeasureName, Series>> {
  [rate: `${string}PerRound`]: Series | undefined;
  [arm: `arm${number}Plays`]: Series | undefined;
}

export interface PolicyReport extends Measures {
  label: string;
  /** Why the policy stopped. Its measures then cover only the runs before that, if any. */
  error?: string;
  /** The output of the policy's custom code in the first run, or in the run that failed. */
  log?: string;
  runs: number;
  /** The policy's measures minus the reference's, paired run by run. */
  differences?: Measures;
  /** The resolved value of each "auto" parameter. */
  resolved?: Record<string, number | string>;
  /** Describes a parameter in the document that is misspecified for the environment. */
  warning?: string;
  /**
   * Medians of the primary measure, and of its difference from the reference's. Prefer them to the
   * mean where `heavyTailed` is true.
   */
  medians?: Partial<Record<MeasureName, Median>> & { difference?: Median; heavyTailed: boolean[] };
  /** Quantiles of the primary measure over the first `runs` runs: a curve for each level. */
  quantiles?: { runs: number; levels: number[]; curves: number[][] };
  /** The primary measure at the horizon of each run, up to the first 100,000. */
  finals?: number[];
  /** In a sweep: the worst case over each axis, for each value of the other. */
  worstCase?: Partial<Record<"x" | "y", (WorstCase | null)[]>>;
  /** Under a fixed confidence: how many runs had not ended by the horizon, at each point of any sweep. */
  cutOff?: number[];
  /** The stopping time of each run in `finals`; null if it was cut off. */
  stops?: (number | null)[];
}

/** The results of an experiment, as plain JSON. */
export interface Report {
  /** Only in the page's export of unfinished work: how much was done, such as "2 of 121 points". */
  partial?: string;
  experiment: FullExperiment;
  /** The round of each entry of a series. In a sweep the entries are points, each at its horizon. */
  rounds: number[];
  /** Against the best mean ("pseudo"), the best fixed action in hindsight, or the best average cost ("excess"). Absent if there is no regret. */
  regretKind?: ValidatedExperiment["properties"]["regretKind"];
  /** The measure of medians, quantiles, finals and worst cases. Absent if it is regret. */
  primaryMeasure?: MeasureName;
  /** The unit of the horizon, if it is not rounds. */
  unit?: string;
  /** The label of the reference policy for paired differences. */
  reference?: string;
  sweep?: {
    axes: Axes;
    /** For an invalid point, `skipped` is the validation error. */
    points: { x: number; y?: number; runs: number; skipped?: string }[];
  };
  policies: PolicyReport[];
  /** Under a best-arm identification goal, it also includes the identification bound. */
  lowerBound?: LowerBound & Partial<IdentificationBound>;
  /** The "proved" threshold has no proof for these rewards. */
  unproved?: true;
  /**
   * For the first 50 arms, if the means are estimates from data, which the runs treat as the true
   * means.
   */
  estimates?: MeanEstimate[];
  bounds: TheoryBound[];
}

function toPlainMeasures(curves: Outcome["differences"] = {}): Measures {
  return Object.fromEntries(
    Object.entries(curves).map(([name, curve]) => [
      name,
      curve && { mean: [...curve.mean], stderr: [...curve.stderr] },
    ]),
  );
}

function toPlainMedians(
  { primary, difference, isHeavyTailed }: FinalMedians,
  primaryMeasure: MeasureName,
): PolicyReport["medians"] {
  const toArrays = ({ value, low, high }: Medians) => ({
    value: [...value],
    low: [...low],
    high: [...high],
  });
  return {
    [primaryMeasure]: toArrays(primary),
    ...(difference && { difference: toArrays(difference) }),
    heavyTailed: Array.from(isHeavyTailed, (flag) => flag === 1),
  };
}

export function buildReport(
  {
    checked: validatedExperiment,
    policies,
    reference,
    points,
  }: ComparisonResults & { checked: ValidatedExperiment },
  runDistribution: RunDistribution,
): Report {
  const { experiment, axes, properties, labels, primaryMeasure } = validatedExperiment;
  const sweep = axes &&
    points && {
      axes,
      points: points.runs.map((runCount, pointIndex) => {
        const [x = 0, y] = getPointCoordinates(axes, pointIndex);
        const skipReason =
          points.skipped.has(pointIndex) && getErrorMessage(points.skipped.get(pointIndex));
        return {
          x,
          ...(y !== undefined && { y }),
          runs: runCount || 0,
          ...(skipReason && { skipped: skipReason }),
        };
      }),
    };
  const estimates = getEstimates(validatedExperiment);
  const hasStoppingRule = getGoalKind(experiment) === "fixed-confidence";
  const countCutOffRuns = ({ measures, runs }: Outcome) =>
    getCutOffFractions(measures, sweep !== undefined).map((fraction, index) =>
      Math.round(fraction * (points?.runs[index] ?? runs)),
    );
  return {
    experiment,
    rounds: points?.horizons ?? validatedExperiment.rounds,
    ...(properties.regretKind && { regretKind: properties.regretKind }),
    ...(primaryMeasure !== "regret" && { primaryMeasure }),
    ...(properties.unit && { unit: properties.unit }),
    ...(reference !== undefined && { reference: labels[reference] }),
    ...(sweep && { sweep }),
    policies: policies.map(({ label, outcome, error, log }, index) => ({
      label,
      ...(error && { error }),
      ...(log && { log }),
      runs: outcome?.runs ?? 0,
      ...(!sweep && validatedExperiment.diagnostics[index]),
      ...toPlainMeasures(outcome?.measures),
      ...(outcome && { medians: toPlainMedians(outcome.getMedians(), primaryMeasure) }),
      ...(outcome &&
        axes && {
          worstCase: Object.fromEntries(
            (axes.y ? (["x", "y"] as const) : (["x"] as const)).map((axis) => [
              axis,
              getLinesAlongAxis(axes, axis).map(
                (pointIndices) => runDistribution.findWorstCase(outcome, pointIndices) ?? null,
              ),
            ]),
          ),
        }),
      ...(outcome?.differences && { differences: toPlainMeasures(outcome.differences) }),
      ...(outcome?.perRunRegret[0]?.traces.length && {
        quantiles: { levels: quantileLevels, ...runDistribution.computeQuantiles(outcome) },
        finals: Array.from(getFinalValues(outcome)),
        ...(hasStoppingRule && {
          stops: Array.from(getFinalValues(outcome, "stops"), (stoppingTime) =>
            Number.isFinite(stoppingTime) ? stoppingTime : null,
          ),
        }),
      }),
      ...(hasStoppingRule &&
        outcome?.measures.stopped && {
          cutOff: countCutOffRuns(outcome),
        }),
    })),
    ...(properties.lowerBound &&
      (!hasStoppingRule || properties.identification) &&
      !sweep && { lowerBound: { ...properties.lowerBound, ...properties.identification } }),
    ...(properties.isUnproved && { unproved: true }),
    ...(estimates && { estimates }),
    bounds: (points ?? validatedExperiment).bounds,
  };
}
