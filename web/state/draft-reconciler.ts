// Reconciles a draft after a structural edit: removes what cannot run, and limits the running time.

import {
  filterApplicable,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../engine/catalogue/lookup.ts";
import type { Engine } from "../engine/engine.ts";
import { estimateSeconds } from "../engine/experiment/cost.ts";
import type { ValidatedExperiment } from "../engine/experiment/types.ts";
import { DocumentError } from "../engine/util/errors.ts";
import { serialiseForCore } from "../engine/wasm/large-tables.ts";
import { findParameter, findPolicyKind } from "./display-names.ts";
import {
  assignIds,
  type Draft,
  type DraftPolicy,
  findPolicyIndex,
  getValueAtPath,
  idKey,
  type KindEntry,
  parsePath,
  withValue,
} from "./draft.ts";
import { createValidResult } from "./lab-snapshot.ts";
import { roundDownToNiceNumber } from "./nice-numbers.ts";
import { withoutPolicy, withPaths, withPolicies, withVariables } from "./sweep.ts";

const maxSeconds = 5;
/**
 * An experiment whose estimate already exceeded `maxSeconds` may grow by this factor before it is
 * shortened.
 */
const maxSlowdown = 10;
/** With fewer than `minRunCount` runs, the horizon is shortened instead. */
const minRunCount = 20;
const maxCheapDraftLength = 250_000;

/**
 * True if the serialised draft exceeds `maxCheapDraftLength`, so that repeated validation would
 * block the page. Large tables do not count towards the length.
 */
export function isExpensiveToValidate(draft: Draft): boolean {
  return serialiseForCore(draft).length > maxCheapDraftLength;
}

/** Retains the policies and parameters that the catalogue allows on the draft's environment. */
export function withAllowedPolicies(draft: Draft): Draft {
  const environment = getEnvironmentKind(draft.environment.kind);
  const allowedPolicies = draft.policies.flatMap((policy) => {
    const policyKind = findPolicyKind(draft, policy);
    if (!policyKind) return [];
    const allowedKeys = [
      "kind",
      "label",
      ...filterApplicable(policyKind.parameters, environment).map(({ key }) => key),
    ];
    const disallowedKeys = Object.keys(policy).filter((key) => !allowedKeys.includes(key));
    return disallowedKeys.reduce(
      (filteredPolicy, key) => withValue(filteredPolicy, [key], undefined),
      policy,
    );
  });
  return withPolicies(draft, allowedPolicies);
}

/** Retains only the sweep variables whose targets still exist in the draft. */
function withValidVariables(draft: Draft): Draft {
  return withPaths(draft, (pathText) => {
    const path = parsePath(pathText);
    const target = findParameter(draft, path);
    const requiresValue = target?.subpath.length || pathText === "environment.arms";
    return target && !(requiresValue && getValueAtPath(draft, path) === undefined)
      ? pathText
      : undefined;
  });
}

export class DraftReconciler {
  private readonly resultCache = new WeakMap<Draft, ValidatedExperiment | DocumentError>();

  constructor(
    readonly engine: Engine,
    /** The validation state before the edit. */
    private readonly previous: { validated: ValidatedExperiment; error?: DocumentError },
  ) {}

  /** Returns the properties of `environment` by itself, or undefined if it is invalid. */
  getProperties(
    environment: KindEntry,
    goal?: KindEntry,
  ): ValidatedExperiment["properties"] | undefined {
    const policies = [
      { kind: getCompatiblePolicies(getEnvironmentKind(environment.kind))[0]?.kind ?? "" },
    ];
    const validation = this.validateDraft({ environment, policies, horizon: 1, goal });
    return validation instanceof DocumentError ? undefined : validation.properties;
  }

  makeDraftValid(draft: Draft): Draft {
    return this.repairDraft(draft, []).draft;
  }

  /** Returns undefined if `draft` is valid, or too expensive to validate. */
  findError(draft: Draft): DocumentError | undefined {
    const validation = isExpensiveToValidate(draft) ? undefined : this.validateDraft(draft);
    return validation instanceof DocumentError ? validation : undefined;
  }

  /** Applies `applyChange`, and adapts the rest of the draft to the policies that it adds. */
  applyStructuralEdit(
    draft: Draft,
    applyChange: (draft: Draft, reconciler: DraftReconciler) => Draft,
  ) {
    const changedDraft = assignIds(applyChange(draft, this));
    const addedPolicies = changedDraft.policies.filter(
      (policy) => findPolicyIndex(draft, policy[idKey]) < 0,
    );
    return { draft: this.reconcileDraft(changedDraft, addedPolicies), added: addedPolicies };
  }

  /**
   * Repairs the draft, and reduces its runs or horizon if its estimated time exceeds `maxSeconds`
   * or, if the previous estimate already did, `maxSlowdown` times that estimate.
   */
  reconcileDraft(inputDraft: Draft, addedPolicies: DraftPolicy[] = []): Draft {
    const { draft, validated } = this.repairDraft(inputDraft, addedPolicies);
    const previousSeconds = estimateSeconds(this.previous.validated);
    const wasLong = previousSeconds > maxSeconds;
    const estimatedSeconds = validated ? estimateSeconds(validated) : 0;
    const limitSeconds = wasLong ? maxSlowdown * previousSeconds : maxSeconds;
    // A policy that is added to a long experiment is meant to be compared on that experiment.
    if (estimatedSeconds <= limitSeconds || (wasLong && addedPolicies.length > 0)) return draft;
    const runCount =
      (Number(draft.runs) * Math.max(maxSeconds, previousSeconds)) / estimatedSeconds;
    if (runCount >= (wasLong ? minRunCount : 1) || addedPolicies.length > 0)
      return { ...draft, runs: roundDownToNiceNumber(Math.max(1, runCount)) };
    return this.withTimeLimitedHorizon({
      ...draft,
      runs: Math.min(Number(draft.runs), minRunCount),
    });
  }

  /** Time is not always proportional to the horizon, so each estimate is checked. */
  private withTimeLimitedHorizon(draft: Draft): Draft {
    const validation = this.validateDraft(draft);
    const estimatedSeconds = validation instanceof DocumentError ? 0 : estimateSeconds(validation);
    if (estimatedSeconds <= maxSeconds || draft.horizon === 1) return draft;
    const horizon = roundDownToNiceNumber(
      Math.max(1, (Number(draft.horizon) * maxSeconds) / estimatedSeconds),
    );
    const shorterDraft = { ...draft, horizon };
    return this.findError(shorterDraft) ? draft : this.withTimeLimitedHorizon(shorterDraft);
  }

  private validateDraft(draft: Draft): ValidatedExperiment | DocumentError {
    let validation = this.resultCache.get(draft);
    try {
      validation ??= this.engine.check(draft);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      validation = error;
    }
    this.resultCache.set(draft, validation);
    return validation;
  }

  private repairDraft(
    inputDraft: Draft,
    requiredPolicies: DraftPolicy[],
  ): { draft: Draft; validated?: ValidatedExperiment } {
    const [fallbackKind] = getCompatiblePolicies(getEnvironmentKind(inputDraft.environment.kind));
    let draft = withAllowedPolicies(assignIds(inputDraft));
    for (;;) {
      if (draft.policies.length === 0)
        draft = withPolicies(draft, [{ kind: fallbackKind?.kind ?? "" }]);
      draft = withValidVariables(draft);
      if (isExpensiveToValidate(draft)) return { draft };
      const validation = this.validateDraft(draft);
      if (!(validation instanceof DocumentError)) {
        const result = createValidResult(validation, draft);
        this.resultCache.set(result.draft, validation);
        return result;
      }
      const [root, policyIndex] = parsePath(validation.path);
      const policy = draft.policies[root === "policies" ? Number(policyIndex) : -1];
      const isOnlyFallback = draft.policies.length === 1 && policy?.kind === fallbackKind?.kind;
      const canDropPolicy =
        !isOnlyFallback &&
        requiredPolicies.every((requiredPolicy) => requiredPolicy[idKey] !== policy?.[idKey]);
      // An error that existed before the edit is left for the user to fix.
      const repairedDraft =
        validation.reason !== this.previous.error?.reason &&
        removeInvalidValue(draft, validation, canDropPolicy);
      if (!repairedDraft) return { draft };
      draft = repairedDraft;
    }
  }
}

/**
 * Returns the draft without the value that `error` refers to, or undefined if that value cannot be
 * removed.
 */
function removeInvalidValue(
  draft: Draft,
  error: DocumentError,
  canDropPolicy: boolean,
): Draft | undefined {
  const [root, secondSegment, thirdSegment] = parsePath(error.path);
  if (error.code === "too-few-rows" && Number(error.limit) < Number(draft.horizon))
    return { ...draft, horizon: error.limit };
  if (error.path === "goal.kind") return withValue(draft, ["goal"], undefined);
  if (root === "sweep") {
    const isInvalidVariable = (axis: string, index: number) =>
      (secondSegment ?? axis) === axis && (thirdSegment ?? index) === index;
    const filteredDraft = withVariables(draft, (variables, axis) =>
      variables.filter((_, index) => !isInvalidVariable(axis, index)),
    );
    return JSON.stringify(filteredDraft.sweep) === JSON.stringify(draft.sweep)
      ? undefined
      : filteredDraft;
  }
  if (root !== "policies" || typeof secondSegment !== "number") return undefined;
  const parameterPath = ["policies", secondSegment, thirdSegment ?? "kind"];
  if (parameterPath[2] !== "kind" && getValueAtPath(draft, parameterPath) !== undefined)
    return withValue(draft, parameterPath, undefined);
  return canDropPolicy ? withoutPolicy(draft, secondSegment) : undefined;
}
