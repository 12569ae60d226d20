// Runs an experiment, and evaluates claims about its results.

import type { DecisionRecord, MeasureName, Violation } from "#generated/results.ts";
import { catalogue } from "../catalogue/lookup.ts";
import type { Engine, RunOptions } from "../engine.ts";
import type { ClaimEvaluationOptions } from "../experiment/job.ts";
import type { ValidatedExperiment } from "../experiment/types.ts";
import type { PolicyReport, Report, Series } from "../report/report.ts";
import { type Claim, getClaimMeasure, getClaimPolicies, validateClaims } from "./claims.ts";
import { describeAgreement, describeDeviation, describeViolation } from "./decision-messages.ts";

export interface ClaimResult {
  claim: Claim;
  holds: boolean;
  /** A sentence that explains the result, with the measured values. */
  reason: string;
  /** The first choice that the reference could not have made. */
  violation?: Violation;
  /** The policies that the claim names. The claim does not hold if one of them failed. */
  policies: PolicyReport[];
}

export type ClaimEngine = Pick<
  Engine,
  "check" | "run" | "runForClaims" | "findDeviation" | "significance"
>;
export type ClaimRunOptions = Pick<RunOptions, "signal" | "onProgress"> &
  Pick<ClaimEvaluationOptions, "hasRunBudget">;

const formatValue = (value: number) => String(Number(value.toPrecision(4)));

function getSeriesEntry(series: Series | undefined, index = -1) {
  return {
    mean: series?.mean.at(index) ?? Number.NaN,
    stderr: series?.stderr.at(index) ?? Number.NaN,
  };
}

/**
 * Returns the policy with `label`, with its tie-breaking rule set to `ties`; undefined if it has no
 * such parameter.
 */
function withTieBreaking({ experiment, labels }: ValidatedExperiment, label: string, ties: string) {
  const policy = experiment.policies[labels.indexOf(label)];
  return policy && "ties" in policy ? { ...policy, ties, label: ties } : undefined;
}

/**
 * Returns the absolute effect of the tie-breaking rule on a policy's mean regret, at each recorded
 * round.
 */
async function measureTieEffect(
  engine: ClaimEngine,
  validatedExperiment: ValidatedExperiment,
  label: string,
  { signal }: ClaimRunOptions,
): Promise<number[]> {
  const policies = ["random", "first"].flatMap(
    (ties) => withTieBreaking(validatedExperiment, label, ties) ?? [],
  );
  if (policies.length === 0) return [];
  const tieExperiment = engine.check({ ...validatedExperiment.experiment, policies });
  const measures = tieExperiment.primaryMeasure === "regret" ? "regret" : "totals";
  const report = await engine.run(tieExperiment, { measures, reference: 0, signal });
  return report.policies[1]?.differences?.regret?.mean.map(Math.abs) ?? [];
}

/**
 * Tests the paired difference in regret at rounds horizon / 1, 2, 4 and 8. Returns the index of the
 * latest round at which it is significant.
 */
function findDifferenceIndex(
  { significance }: ClaimEngine,
  { rounds }: Report,
  { runs, differences }: PolicyReport,
  getTolerance: (index: number) => number,
): number | undefined {
  const horizon = rounds.at(-1) ?? 0;
  const testedIndices = [1, 2, 4, 8].map((divisor) =>
    rounds.findIndex((round) => round >= horizon / divisor),
  );
  return testedIndices.find((index) =>
    significance.isSignificantDifference(
      getSeriesEntry(differences?.regret, index),
      runs,
      getTolerance(index),
    ),
  );
}

/** Throws DocumentError if a claim is invalid for the experiment. */
export async function evaluateClaims(
  engine: ClaimEngine,
  validatedExperiment: ValidatedExperiment,
  claims: Claim[],
  options: ClaimRunOptions = {},
): Promise<ClaimResult[]> {
  validateClaims(claims, validatedExperiment);
  const { hasRunBudget, ...runOptions } = options;
  const measures = claims.every(
    (claim) => getClaimMeasure(claim) === validatedExperiment.primaryMeasure,
  )
    ? "regret"
    : "totals";
  const resultCache = new Map<string, Awaited<ReturnType<ClaimEngine["runForClaims"]>>>();

  /** A claim without `sameAs` reuses the run of the first claim that has it. */
  async function runForClaim(claim: Claim) {
    const sameAsClaim = [claim, ...claims].find((candidate) => "sameAs" in candidate);
    const referenceIndex = sameAsClaim && validatedExperiment.labels.indexOf(sameAsClaim.sameAs);
    const decisionTolerance = sameAsClaim?.decisions === false ? undefined : sameAsClaim?.tolerance;
    const cacheKey = `${referenceIndex} ${decisionTolerance}`;
    const result =
      resultCache.get(cacheKey) ??
      (await engine.runForClaims(
        validatedExperiment,
        { ...runOptions, measures, reference: referenceIndex },
        { hasRunBudget, decisionTolerance },
      ));
    resultCache.set(cacheKey, result);
    return result;
  }

  async function evaluateClaim(claim: Claim, report: Report, decisions: DecisionRecord[][]) {
    const getPolicyReport = (label: string) =>
      report.policies[validatedExperiment.labels.indexOf(label)] as PolicyReport;
    const measure = getClaimMeasure(claim) as MeasureName;
    const { title } = catalogue.measures.find(({ name }) => name === measure) ?? {};
    const getMeasureEntry = (label: string, index?: number) =>
      getSeriesEntry(getPolicyReport(label)[measure], index);

    if ("atMost" in claim) {
      const { mean } = getMeasureEntry(claim.policy);
      const holds = mean <= claim.atMost;
      const relationText = holds ? "within" : "above";
      return {
        holds,
        reason: `${claim.policy} has ${title} ${formatValue(mean)}, which is ${relationText} the limit of ${claim.atMost}.`,
      };
    }

    if ("lower" in claim) {
      const { lower, higher, factor } = claim;
      const [lowerEntry, higherEntry] = [getMeasureEntry(lower), getMeasureEntry(higher)];
      const holds = engine.significance.isSignificantlyLower(lowerEntry, higherEntry, factor);
      const factorText = factor === 1 ? "which" : `and ${factor} times that`;
      return {
        holds,
        reason: `${lower} has ${title} ${formatValue(lowerEntry.mean)}, ${factorText} is ${holds ? "" : "not "}clearly below the ${formatValue(higherEntry.mean)} of ${higher}.`,
      };
    }

    const { policy, sameAs, tolerance } = claim;
    const context = { policy, reference: sameAs, unit: report.unit ?? "round" };
    const records = decisions[validatedExperiment.labels.indexOf(policy)] ?? [];
    const violation = records.find((record) => record.violation)?.violation;
    if (violation)
      return { holds: false, reason: describeViolation(violation, context), violation };
    const deviation = engine.findDeviation(
      records,
      validatedExperiment.experiment.horizon,
      tolerance,
    );
    if (deviation) return { holds: false, reason: describeDeviation(deviation, context) };

    const tieEffects = await measureTieEffect(engine, validatedExperiment, sameAs, options);
    const getTolerance = (index: number) =>
      (tolerance + 1e-9) * Math.abs(getMeasureEntry(sameAs, index).mean) + (tieEffects[index] ?? 0);
    const differenceIndex = findDifferenceIndex(
      engine,
      report,
      getPolicyReport(policy),
      getTolerance,
    );
    const [policyRegret, referenceRegret] = [policy, sameAs].map((label) =>
      formatValue(getMeasureEntry(label, differenceIndex).mean),
    );
    const regretSummary = `By ${context.unit} ${report.rounds.at(differenceIndex ?? -1)}, ${policy} has regret ${policyRegret} and ${sameAs} has ${referenceRegret}.`;
    if (differenceIndex !== undefined)
      return {
        holds: false,
        reason: `${regretSummary} Sampling error and ties do not explain that.`,
      };
    const sumRecords = (key: "testedCount" | "randomCount") =>
      records.reduce((total, record) => total + record[key], 0);
    const agreementText =
      sumRecords("testedCount") > 0
        ? describeAgreement(sumRecords("testedCount"), sumRecords("randomCount"), context)
        : "Only regret was compared, and that difference may be due to sampling error or ties.";
    return { holds: true, reason: `${regretSummary} ${agreementText}` };
  }

  const claimResults: ClaimResult[] = [];
  for (const claim of claims) {
    const { report, decisions } = await runForClaim(claim);
    const policies = report.policies.filter(({ label }) =>
      getClaimPolicies(claim).some(([, claimLabel]) => claimLabel === label),
    );
    const failedPolicy = policies.find(({ error }) => error !== undefined);
    const evaluation = failedPolicy
      ? { holds: false, reason: `${failedPolicy.label} stopped: ${failedPolicy.error}` }
      : await evaluateClaim(claim, report, decisions);
    claimResults.push({ claim, policies, ...evaluation });
  }
  return claimResults;
}
