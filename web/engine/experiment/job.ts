import type { detailLevels } from "#generated/enums.ts";
import type { Language } from "../interpreter/languages.ts";
import { serialiseForCore } from "../wasm/large-tables.ts";
import { estimateRunSeconds } from "./cost.ts";
import { getLanguages } from "./groups.ts";
import type { RunSpecification, ValidatedExperiment } from "./types.ts";

/** What to record. A sweep records totals at the horizon, whatever `measures` says. */
export interface RecordingOptions {
  /** "totals" if omitted. "regret" records only the primary measure. "all" adds rates per round, each arm's plays, quantiles and single runs. */
  measures?: "regret" | "totals" | "all";
  /** The policy, counted from 0, against which the others' paired differences are recorded. */
  reference?: number;
}

/** Options for running custom code when claims are evaluated. */
export interface ClaimEvaluationOptions {
  /** Whether each run's total work is limited too, as in an exercise and in marking. */
  hasRunBudget?: boolean;
  /** If given, the code's decisions are tested against the reference, with this tolerance. */
  decisionTolerance?: number;
}

/** A subset of an experiment's policies that run together. */
export interface Job
  extends Pick<
    RunSpecification,
    "experiment" | "relativeCost" | "measures" | "primaryMeasure" | "countedArms"
  > {
  /** Builds the document on demand, so that many jobs share one copy of a long environment. */
  getDocument(): string;
  /** The estimated memory for one run. */
  bytesPerRun: number;
  detail: keyof typeof detailLevels;
  reference?: number;
  evaluationOptions?: ClaimEvaluationOptions;
  policyCount: number;
  languages: Language[];
  /** The number of recorded rounds. */
  recordedRoundCount: number;
  /**
   * The estimated time for one run. Set if runs skip ahead or stop early, so that rounds do not
   * measure progress.
   */
  millisecondsPerRun?: number;
}

const environmentTexts = new WeakMap<object, string>();

/** Returns `{"environment": ...}` as JSON, without `names`. */
export function serialiseEnvironment({ experiment: { environment } }: RunSpecification): string {
  const text =
    environmentTexts.get(environment) ??
    serialiseForCore({ environment: { ...environment, names: undefined } });
  environmentTexts.set(environment, text);
  return text;
}

/**
 * Returns the document without its environment, for the policies at `policyIndices` only, and
 * without the fields that cannot affect their results.
 */
export function serialiseSettings(
  { experiment }: RunSpecification,
  policyIndices: number[],
): string {
  return JSON.stringify({
    ...experiment,
    title: undefined,
    sweep: undefined,
    environment: undefined,
    policies: policyIndices.map((policyIndex) => ({
      ...experiment.policies[policyIndex],
      label: undefined,
    })),
  });
}

export function serialiseJobDocument(
  specification: RunSpecification,
  policyIndices: number[],
): string {
  return `${serialiseEnvironment(specification).slice(0, -1)},${serialiseSettings(specification, policyIndices).slice(1)}`;
}

const getMaxOverPolicies = (values: number[], policyIndices: number[]) =>
  Math.max(...policyIndices.map((policyIndex) => values[policyIndex] ?? 0));

/** Returns undefined if all policies at `policyIndices` simulate every round up to the horizon. */
function estimateRunMilliseconds(
  validatedExperiment: ValidatedExperiment,
  policyIndices: number[],
): number | undefined {
  const { policyRounds, experiment } = validatedExperiment;
  if (policyIndices.every((policyIndex) => policyRounds[policyIndex] === experiment.horizon))
    return undefined;
  return policyIndices.reduce(
    (sum, policyIndex) => sum + 1000 * estimateRunSeconds(validatedExperiment, policyIndex),
    0,
  );
}

/**
 * Identifies how the runs of the policies at `policyIndices` are partitioned into chunks and run
 * batches, which determines the rounding of the results.
 */
export function getPartitionKey(
  { policyRelativeCosts, policyBatchSizes }: RunSpecification,
  policyIndices: number[],
): string {
  const runBatchSize = Math.min(
    ...policyIndices.map((policyIndex) => policyBatchSizes[policyIndex] ?? 1),
  );
  return `${getMaxOverPolicies(policyRelativeCosts, policyIndices)} ${runBatchSize}`;
}

export function createJob(
  specification: RunSpecification | ValidatedExperiment,
  policyIndices: number[],
  detail: Job["detail"],
  referenceIndex?: number,
  evaluationOptions?: ClaimEvaluationOptions,
): Job {
  const {
    experiment,
    relativeCost,
    policyRelativeCosts,
    policyBytes,
    measures,
    countedArms,
    rounds,
  } = specification;
  return {
    experiment,
    relativeCost: relativeCost * getMaxOverPolicies(policyRelativeCosts, policyIndices),
    measures: detail === "primary" ? [specification.primaryMeasure] : measures,
    primaryMeasure: specification.primaryMeasure,
    countedArms,
    getDocument: () => serialiseJobDocument(specification, policyIndices),
    bytesPerRun: getMaxOverPolicies(policyBytes, policyIndices),
    detail,
    reference: referenceIndex,
    evaluationOptions,
    policyCount: policyIndices.length,
    languages: getLanguages(experiment, policyIndices),
    recordedRoundCount: rounds.length,
    millisecondsPerRun:
      "policyRounds" in specification
        ? estimateRunMilliseconds(specification, policyIndices)
        : undefined,
  };
}
