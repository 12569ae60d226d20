import type { ValidatedExperiment } from "../experiment/types.ts";
import { type AssignmentCheck, buildCheckExperiment } from "./assignment.ts";
import {
  type ClaimEngine,
  type ClaimResult,
  type ClaimRunOptions,
  evaluateClaims,
} from "./claim-evaluation.ts";
import { submissionLabel } from "./claims.ts";
import type { Submission } from "./submission.ts";

export interface Grade {
  /** Whether every claim holds. A check gives all of its points or none. */
  passes: boolean;
  claimResults: ClaimResult[];
  /** The error that stopped the submission's code. */
  error?: string;
  log?: string;
  validated: ValidatedExperiment;
}

/**
 * Throws DocumentError if the submission is not a valid policy, and Error if another policy fails.
 */
export async function gradeSubmission(
  engine: ClaimEngine,
  check: AssignmentCheck,
  submission: Submission,
  options?: ClaimRunOptions,
): Promise<Grade> {
  const validatedExperiment = engine.check(buildCheckExperiment(check, submission));
  const claimResults = await evaluateClaims(engine, validatedExperiment, check.claims, {
    ...options,
    hasRunBudget: true,
  });
  const policies = claimResults.flatMap((result) => result.policies);
  const failedPolicy = policies.find(({ label, error }) => error && label !== submissionLabel);
  if (failedPolicy)
    throw new Error(`In "${check.name}", ${failedPolicy.label} stopped: ${failedPolicy.error}`);
  const { error, log } = policies.find(({ label }) => label === submissionLabel) ?? {};
  return {
    passes: claimResults.every(({ holds }) => holds),
    claimResults,
    error,
    log,
    validated: validatedExperiment,
  };
}

/** Rounds the sum to 12 significant digits, to remove floating-point error. */
export function sumPoints(points: number[]): number {
  return Number(points.reduce((sum, value) => sum + value, 0).toPrecision(12));
}
