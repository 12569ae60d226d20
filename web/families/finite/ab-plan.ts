// An A/B plan is an ordinary experiment in which a day is a batch and a visitor is a round.

import type { Engine } from "../../engine/engine.ts";
import { getGoalKind } from "../../engine/experiment/goal.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { asArray, asMergedUnion } from "../../engine/util/json-access.ts";
import type { Draft } from "../../state/draft.ts";
import { roundDownToNiceNumber, roundUpToNiceNumber } from "../../state/nice-numbers.ts";

export const maxVariantCount = 26;
export const maxVisitorCount = 1e9;
const maxDayCount = 730;
// Limit on horizon × runs for one policy, which bounds the plan's running time.
const maxTotalRounds = 1e8;

const fixedSizeTest = { kind: "ab-test", power: 0.8 };
const designs = [
  { ...fixedSizeTest, label: "Fixed-size test" },
  { ...fixedSizeTest, looks: "auto", label: "Same test, daily peeking" },
  { kind: "round-robin", label: "Sequential test" },
  { kind: "thompson", label: "Thompson sampling" },
];

export function isPlan({ experiment, axes }: ValidatedExperiment): boolean {
  const { kind, means, batch, structure } = experiment.environment as Draft["environment"];
  const isListed =
    Array.isArray(means) && asArray(means).length >= 2 && means.length <= maxVariantCount;
  return (
    kind === "bernoulli" &&
    isListed &&
    Boolean(batch) &&
    !structure &&
    !axes &&
    getGoalKind(experiment) === "fixed-confidence"
  );
}

/**
 * Days needed by a sequential test: about five times the fixed sample size. Undefined if the draft
 * is invalid.
 */
export function getDefaultDayCount(engine: Engine, { environment }: Draft): number | undefined {
  try {
    const { diagnostics } = engine.check({
      environment,
      policies: [fixedSizeTest],
      horizon: maxVisitorCount,
    });
    const sampleSize = Number(diagnostics[0]?.resolved.size);
    const dailyVisitors = Number(environment.batch);
    const dayCount =
      sampleSize === maxVisitorCount
        ? 100
        : Math.ceil(roundUpToNiceNumber(5 * sampleSize) / dailyVisitors);
    return Math.max(
      1,
      Math.min(Math.max(dayCount, 7), maxDayCount, Math.floor(maxTotalRounds / 20 / dailyVisitors)),
    );
  } catch (error) {
    if (error instanceof DocumentError) return undefined;
    throw error;
  }
}

export function withDayCount(draft: Draft, dayCount: number): Draft {
  const horizon = dayCount * Number(draft.environment.batch);
  return {
    ...draft,
    horizon,
    runs: Math.max(20, Math.min(1000, roundDownToNiceNumber(maxTotalRounds / horizon))),
  };
}

/** Creates a plan, with the rates of `source` if they were observed. */
export function createInitialPlan(engine: Engine, source?: ValidatedExperiment): Draft {
  const { means, names, trials } = source ? asMergedUnion(source.experiment.environment) : {};
  const isObserved = source?.properties.observedArms !== undefined && asArray(means).length >= 2;
  const variants = isObserved
    ? { means, names, trials }
    : { means: [0.05, 0.06], names: ["A", "B"] };
  const draft = {
    title: "A/B test plan",
    environment: { kind: "bernoulli", ...variants, batch: 1000 },
    goal: { kind: "fixed-confidence" },
    policies: designs,
  };
  return withDayCount(draft, getDefaultDayCount(engine, draft) ?? 100);
}

/**
 * The same designs and sample sizes under the null hypothesis: every variant has the first
 * variant's rate.
 */
export function withEqualVariants({
  experiment,
  properties,
  diagnostics,
}: ValidatedExperiment): object {
  const means = properties.means?.map(() => properties.means?.[0]);
  const policies = experiment.policies.map((policy, index) =>
    policy.kind === "ab-test"
      ? { ...policy, size: diagnostics[index]?.resolved.size ?? policy.size }
      : policy,
  );
  return {
    ...experiment,
    environment: { ...experiment.environment, means, trials: undefined },
    policies,
  };
}
