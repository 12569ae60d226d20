// Edits that change an experiment's goal.

import { catalogue } from "../../engine/catalogue/lookup.ts";
import { getKind } from "../../engine/util/json-access.ts";
import type { Draft } from "../../state/draft.ts";
import type { DraftReconciler } from "../../state/draft-reconciler.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import { roundUpToNiceNumber } from "../../state/nice-numbers.ts";
import { withPolicies } from "../../state/sweep.ts";

export const getDraftGoal = ({ goal }: Draft): string => getKind(goal) ?? "regret";

function getDefaultPolicies({ environment }: Draft, goal: string): string[] {
  if (goal === "fixed-budget") return ["sequential-halving", "round-robin"];
  return [environment.structure ? "game-tracking" : "track-and-stop", "round-robin"];
}

/**
 * Adds the default policies for `goal`. For fixed confidence, raises the horizon to about 80 times
 * the characteristic time, up to 1e6, so that few runs are truncated.
 */
function adaptToGoal(goal: string, draft: Draft, reconciler: DraftReconciler): Draft {
  const hasPolicy = (kind: string) => draft.policies.some((policy) => policy.kind === kind);
  const addedPolicies = getDefaultPolicies(draft, goal).flatMap((kind) =>
    hasPolicy(kind) ? [] : { kind },
  );
  const extendedDraft = withPolicies(
    draft,
    [...draft.policies, ...addedPolicies].slice(0, catalogue.limits.policies),
  );
  if (goal !== "fixed-confidence") return extendedDraft;
  const characteristicTime = reconciler.getProperties(draft.environment, { kind: goal })
    ?.identification?.characteristicTime;
  const horizon = Math.min(roundUpToNiceNumber(80 * (characteristicTime || 100)), 1e6);
  return { ...extendedDraft, horizon: Math.max(Number(draft.horizon) || 0, horizon) };
}

export function createGoalChoice(draft: Draft, to: string): MenuChoice {
  return {
    menu: "goal",
    from: getDraftGoal(draft),
    to,
    keys: ["goal"],
    hasDocumentKeys: true,
    ownsPolicies: true,
    viewKeys: ["measure", "lowerBound"],
    // Each goal starts with its default measure, and fixed confidence also shows its lower bound.
    initialView: { measure: "auto", ...(to === "fixed-confidence" && { lowerBound: true }) },
    createInitial: () => (to === "regret" ? {} : { goal: { kind: to } }),
    adapt: (inputDraft, reconciler, isFirst) =>
      isFirst && to !== "regret" ? adaptToGoal(to, inputDraft, reconciler) : inputDraft,
  };
}
