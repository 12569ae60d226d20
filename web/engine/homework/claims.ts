// Claims that a lesson's figure or a homework check makes about an experiment. They refer to
// policies by label.

import type { ValidatedExperiment } from "../experiment/types.ts";
import { DocumentError } from "../util/errors.ts";
import { joinPath, readList, readNumber, readObject, readString } from "./fields.ts";

export type Claim =
  /** One policy's final `measure`, times `factor`, is clearly below another's. */
  | { lower: string; higher: string; factor: number; measure?: string }
  /**
   * The policy's regret and, unless `decisions` is false, its choices match those of `sameAs`, up
   * to sampling error, ties and `tolerance`.
   */
  | { policy: string; sameAs: string; tolerance: number; decisions?: false }
  /** The policy's mean final `measure`, by default regret, is at most `atMost`. */
  | { policy: string; atMost: number; measure?: string };

export const getClaimMeasure = (claim: Claim) => ("measure" in claim && claim.measure) || "regret";

/** Returns [key, label] for each key of the claim that names a policy. */
export const getClaimPolicies = (claim: Claim) =>
  Object.entries(claim).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string" && entry[0] !== "measure",
  );

/** The label of the student's policy in an experiment. */
export const submissionLabel = "Submission";

// With fewer runs, almost no difference would be statistically significant.
const minRunsForSameAs = 50;

function readClaim(path: string, value: unknown): Claim {
  const input = readObject(path, value);
  const readLabel = (key: string, defaultValue?: string) =>
    readString(joinPath(path, key), input[key] ?? defaultValue);
  const readBoundedNumber = (
    key: string,
    minValue: number,
    maxValue: number,
    defaultValue?: number,
  ) => readNumber(joinPath(path, key), input[key] ?? defaultValue, minValue, maxValue);
  const measure = input.measure === undefined ? {} : { measure: readLabel("measure") };
  if ("sameAs" in input) {
    readObject(path, value, ["policy", "sameAs", "tolerance", "decisions"]);
    const { decisions = true } = input;
    if (typeof decisions !== "boolean")
      throw new DocumentError(joinPath(path, "decisions"), "must be true or false");
    const tolerance = readBoundedNumber("tolerance", 0, 1, 0.02);
    return {
      policy: readLabel("policy", submissionLabel),
      sameAs: readLabel("sameAs"),
      tolerance,
      ...(!decisions && { decisions }),
    };
  }
  if ("atMost" in input) {
    readObject(path, value, ["policy", "atMost", "measure"]);
    return {
      policy: readLabel("policy", submissionLabel),
      atMost: readBoundedNumber("atMost", -1e15, 1e15),
      ...measure,
    };
  }
  if (!("lower" in input || "higher" in input))
    throw new DocumentError(path, "must have lower and higher, or sameAs, or atMost");
  readObject(path, value, ["lower", "higher", "factor", "measure"]);
  return {
    lower: readLabel("lower"),
    higher: readLabel("higher"),
    factor: readBoundedNumber("factor", 0, 1e9, 1),
    ...measure,
  };
}

/** Fills in the defaults. Throws DocumentError. */
export function readClaims(value: unknown, path = "claims", minCount = 0): Claim[] {
  return readList(path, value ?? (minCount > 0 ? undefined : []), readClaim, minCount);
}

/** Throws DocumentError unless the claims can be evaluated on this experiment. */
export function validateClaims(
  claims: Claim[],
  { labels, experiment, measures }: Pick<ValidatedExperiment, "labels" | "experiment" | "measures">,
  path = "claims",
): void {
  for (const [index, claim] of claims.entries()) {
    if (!measures.includes(getClaimMeasure(claim)))
      throw new DocumentError(`${path}[${index}].measure`, `must be one of ${measures.join(", ")}`);
    const claimPolicies = getClaimPolicies(claim);
    for (const [key, label] of claimPolicies) {
      if (labels.includes(label)) continue;
      const labelList = labels.map((validLabel) => `"${validLabel}"`).join(", ");
      throw new DocumentError(
        `${path}[${index}].${key}`,
        `must be one of ${labelList}, not "${label}"`,
      );
    }
    if (claimPolicies[0]?.[1] === claimPolicies[1]?.[1])
      throw new DocumentError(`${path}[${index}]`, "compares a policy with itself");
    if ("sameAs" in claim && (experiment.sweep || experiment.runs < minRunsForSameAs)) {
      throw new DocumentError(
        `${path}[${index}].sameAs`,
        `needs an experiment with at least ${minRunsForSameAs} runs, and no sweep`,
      );
    }
  }
}
