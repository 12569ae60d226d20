// Builds the notice that describes an edit's side effects.
import { getEnvironmentKind } from "../engine/catalogue/lookup.ts";
import { isCustomPolicy } from "../engine/experiment/groups.ts";
import { formatCount } from "../ui/format.ts";
import {
  findParameter,
  findPolicyKind,
  formatPathName,
  formatPolicyName,
} from "./display-names.ts";
import {
  type Draft,
  type DraftPolicy,
  findPolicyIndex,
  idKey,
  isDeepEqual,
  parsePath,
} from "./draft.ts";
import { type LabSnapshot, resolveView } from "./lab-snapshot.ts";
import { getSweepVariables } from "./sweep.ts";

function getLength(value: unknown): number | undefined {
  return Array.isArray(value) || typeof value === "string" ? value.length : undefined;
}

/** The user's intent in an edit. */
export interface EditIntent {
  /**
   * The edit changes more than the field that the user edited, so the notice lists all its effects.
   */
  isStructural?: boolean;
  /** The policies that the user added. */
  addedPolicies?: DraftPolicy[];
  /** Describes what the edit removes, if comparing the two drafts cannot show it. */
  note?: string;
}

const maxListedNames = 6;

function formatNameList(names: string[]): string {
  const omittedCount = names.length - maxListedNames;
  const listedNames =
    omittedCount > 1 ? [...names.slice(0, maxListedNames), `${omittedCount} more`] : names;
  return new Intl.ListFormat("en-GB").format(listedNames);
}

/**
 * Returns the names of the policies that only `draft` has. A policy that `otherDraft` has replaced
 * with an equal one is excluded.
 */
function findExclusivePolicies(draft: Draft, otherDraft: Draft): string[] {
  const replacements = otherDraft.policies.filter(
    (policy) => findPolicyIndex(draft, policy[idKey]) < 0,
  );
  return draft.policies.flatMap((policy, index) => {
    const isReplaced = replacements.some(
      (replacement) =>
        isDeepEqual(replacement, policy) &&
        findPolicyKind(otherDraft, replacement) === findPolicyKind(draft, policy),
    );
    return findPolicyIndex(otherDraft, policy[idKey]) < 0 && !isReplaced
      ? formatPolicyName(draft, index)
      : [];
  });
}

/**
 * Returns the names of the policies whose `kind` resolves to another family's algorithm in the new
 * environment.
 */
function findReinterpretedPolicies(oldDraft: Draft, newDraft: Draft): string[] {
  return oldDraft.policies.flatMap((policy, index) => {
    const kind = findPolicyKind(
      newDraft,
      newDraft.policies[findPolicyIndex(newDraft, policy[idKey])],
    );
    const isReinterpreted =
      kind && !isCustomPolicy(kind) && kind !== findPolicyKind(oldDraft, policy);
    return isReinterpreted ? formatPolicyName(oldDraft, index) : [];
  });
}

function describeRemovedSweeps(oldDraft: Draft, newDraft: Draft): string[] {
  const remainingIds = getSweepVariables(newDraft).map((variable) => variable[idKey]);
  return getSweepVariables(oldDraft)
    .filter((variable) => !remainingIds.includes(variable[idKey]))
    .map(({ path }) => `the sweep of ${formatPathName(oldDraft, parsePath(path))}`);
}

const getValueType = (value: unknown) => (Array.isArray(value) ? "list" : typeof value);

/**
 * Returns the names of the non-default settings that were removed, and of the settings that
 * changed.
 */
function diffSettings(oldDraft: Draft, newDraft: Draft, isPolicyAddition: boolean) {
  const isSameKind = oldDraft.environment.kind === newDraft.environment.kind;
  const entryPairs = [
    { path: ["environment"], old: oldDraft.environment, now: newDraft.environment },
    ...oldDraft.policies.map((oldEntry, index) => ({
      path: ["policies", index],
      old: oldEntry,
      now: newDraft.policies[findPolicyIndex(newDraft, oldEntry[idKey])] ?? oldEntry,
    })),
  ];
  const removedNames: string[] = [];
  const changedNames = isPolicyAddition && !isSameKind ? ["the kind of environment"] : [];
  for (const { path, old: oldEntry, now: newEntry } of entryPairs) {
    for (const key of Object.keys({ ...oldEntry, ...newEntry })) {
      const [oldValue, newValue] = [oldEntry[key], newEntry[key]];
      const parameter = findParameter(oldDraft, [...path, key])?.parameter;
      if (!parameter || isDeepEqual(oldValue, newValue)) continue;
      const name = formatPathName(oldDraft, [...path, key]);
      const wasDefault = [undefined, "auto", parameter.default].some(
        (defaultValue) => defaultValue === oldValue,
      );
      // A kind selected from a menu, or a change in the arm count, is a direct edit and not a side
      // effect.
      const isRequested = parameter.type === "kind" || getLength(oldValue) !== getLength(newValue);
      const isTruncated =
        Array.isArray(oldValue) && Array.isArray(newValue) && newValue.length < oldValue.length;
      if (isPolicyAddition && path[0] === "environment")
        changedNames.push(isTruncated ? `${name} (only the first ${newValue.length})` : name);
      else if (wasDefault) continue;
      else if (getValueType(oldValue) !== getValueType(newValue) || !isSameKind)
        removedNames.push(name);
      else if (!isRequested) changedNames.push(name);
    }
  }
  return { gone: removedNames, changed: changedNames };
}

/** Returns "" if the edit has no side effects. */
export function describeSideEffects(
  { draft: oldDraft, viewState }: LabSnapshot,
  newDraft: Draft,
  { isStructural, addedPolicies = [], note }: EditIntent,
): string {
  const settingsDiff = isStructural
    ? diffSettings(oldDraft, newDraft, addedPolicies.length > 0)
    : undefined;
  const removedPolicyNames = findExclusivePolicies(oldDraft, newDraft);
  const isSweepEdit = isDeepEqual(
    { ...oldDraft, sweep: undefined },
    { ...newDraft, sweep: undefined },
  );
  const removedSweeps = isSweepEdit ? [] : describeRemovedSweeps(oldDraft, newDraft);
  const isGoalRemoved =
    isStructural &&
    oldDraft.goal &&
    !newDraft.goal &&
    !isDeepEqual(oldDraft.environment, newDraft.environment);
  const removedItems = [
    ...removedPolicyNames,
    ...removedSweeps,
    ...(isGoalRemoved ? ["the goal of finding the best arm"] : []),
    ...(settingsDiff?.gone ?? []),
  ];
  const addedPolicyNames =
    isStructural && addedPolicies.length === 0 ? findExclusivePolicies(newDraft, oldDraft) : [];
  const isEnvironmentSwitch =
    oldDraft.environment.kind !== newDraft.environment.kind && addedPolicies.length === 0;
  const { reference, policy } = resolveView(viewState, oldDraft);
  const isRemovedPolicy = (policyIndex: number) =>
    policyIndex >= 0 && findPolicyIndex(newDraft, oldDraft.policies[policyIndex]?.[idKey]) < 0;
  const formatListSentence = (verb: string, names: string[] = []) =>
    names.length > 0 && `${verb}: ${formatNameList(names)}.`;
  const describeCountChange = (key: string, name: string, reason = "") => {
    const [oldCount, newCount] = [oldDraft[key], newDraft[key]];
    if (
      !isStructural ||
      typeof oldCount !== "number" ||
      typeof newCount !== "number" ||
      oldCount === newCount
    )
      return "";
    return `${name} went from ${formatCount(oldCount)} to ${formatCount(newCount)}${newCount < oldCount ? reason : ""}.`;
  };
  // Policy 0 is watched by default, so it is reported only if the user selected it.
  const isExplicitlyWatched = policy > 0 || viewState.watchedIds.length > 1;
  const environmentSwitchPrefix = `Set aside with ${getEnvironmentKind(oldDraft.environment.kind).title}`;
  return [
    note,
    formatListSentence(
      isEnvironmentSwitch ? environmentSwitchPrefix : isStructural ? "Set aside" : "Removed",
      removedItems,
    ),
    isRemovedPolicy(reference) &&
      `${formatPolicyName(oldDraft, reference)} is no longer the reference.`,
    !isStructural &&
      isExplicitlyWatched &&
      isRemovedPolicy(policy) &&
      `${formatPolicyName(oldDraft, policy)} is no longer watched.`,
    formatListSentence("Added", addedPolicyNames),
    formatListSentence(
      `Replaced by the version for ${getEnvironmentKind(newDraft.environment.kind).title}`,
      findReinterpretedPolicies(oldDraft, newDraft),
    ),
    formatListSentence("Changed to fit", settingsDiff?.changed),
    describeCountChange("horizon", "The horizon"),
    describeCountChange("runs", "Runs", ", to keep the wait short"),
  ]
    .filter(Boolean)
    .join(" ");
}
