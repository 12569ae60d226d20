// Menus that replace one part of a draft: the environment, the form of its means, or its structure.
// Switching to another option and back restores the draft, as does browsing through the options.

import type { View } from "../engine/link/view.ts";
import { asRecord } from "../engine/util/json-access.ts";
import {
  type Draft,
  type DraftPolicy,
  findPolicyIndex,
  idKey,
  isDeepEqual,
  type KindEntry,
  withValue,
} from "./draft.ts";
import type { DraftReconciler } from "./draft-reconciler.ts";
import {
  getAxisVariables,
  getSweepVariables,
  withPaths,
  withPolicies,
  withVariables,
} from "./sweep.ts";

export interface MenuChoice {
  menu: string;
  from: string;
  to: string;
  /**
   * The environment keys in which the options differ. If omitted, each option is a complete setup.
   */
  keys?: string[];
  /** `keys` are top-level keys of the document, and not of the environment. */
  hasDocumentKeys?: boolean;
  /**
   * Returns the environment, or the values of `keys`, for an option that has never been selected.
   */
  createInitial(draft: Draft, reconciler: DraftReconciler): object;
  /** True if the option's saved environment is no longer usable. */
  isStale?(savedEnvironment: KindEntry): boolean;
  /**
   * Adapts the rest of the draft to the option. `history` contains the drafts that any menu has
   * saved.
   */
  adapt?(
    draft: Draft,
    reconciler: DraftReconciler,
    isFirstSelection: boolean,
    history?: Draft[],
  ): Draft;
  /** Each option has its own list of policies, so that removing one affects only that option. */
  ownsPolicies?: boolean;
  /** The view settings that are saved per option. */
  viewKeys?: (keyof View)[];
  /** The view changes that apply when the option is first selected. */
  initialView?: Partial<View>;
}

/**
 * The change that an option made to the rest of the draft, such as removing a policy or adjusting
 * the means.
 */
interface OptionEffect {
  from?: Draft;
  to: Draft;
  /** The settings in `viewKeys` at the time that the option was deselected. */
  view?: Partial<View>;
}

interface MenuState {
  draft: Draft;
  menuHistory: MenuHistory;
  viewState: { settings: View };
}

/**
 * Keyed by menu: the effect of its current option. Keyed by menu and option: that option's state
 * when it was deselected.
 */
export type MenuHistory = Record<string, OptionEffect>;

// The keys that an option may change, apart from the environment, the policies and the sweep.
const documentSettingKeys = ["horizon", "runs", "goal"];

const getHistoryKey = ({ environment }: Draft, { menu, keys }: MenuChoice) =>
  keys ? `${environment.kind} ${menu}` : menu;

/** Returns the saved state of the option `choice.to`, unless it is stale. */
export function findSavedOption(
  { draft, menuHistory }: MenuState,
  choice: MenuChoice,
): OptionEffect | undefined {
  const savedOption = menuHistory[`${getHistoryKey(draft, choice)}: ${choice.to}`];
  return savedOption && !choice.isStale?.(savedOption.to.environment) ? savedOption : undefined;
}

export function applyChoice(
  state: MenuState,
  choice: MenuChoice,
  reconciler: DraftReconciler,
): { draft: Draft; menuHistory: MenuHistory; view?: Partial<View> } {
  const { draft, menuHistory, viewState } = state;
  const {
    from,
    keys,
    hasDocumentKeys,
    createInitial,
    viewKeys,
    adapt = (unchangedDraft) => unchangedDraft,
  } = choice;
  const historyKey = getHistoryKey(draft, choice);
  const currentEffect = menuHistory[historyKey];
  const baseDraft = currentEffect?.from
    ? replayChanges(draft, currentEffect.to, currentEffect.from)
    : draft;
  const savedOption = findSavedOption(state, choice);
  const optionValues =
    (hasDocumentKeys ? savedOption?.to : savedOption?.to.environment) ??
    createInitial(baseDraft, reconciler);
  const withOption = (targetDraft: Draft): Draft =>
    hasDocumentKeys
      ? withKeys(targetDraft, optionValues, keys ?? [])
      : {
          ...targetDraft,
          environment: keys
            ? withKeys(targetDraft.environment, optionValues, keys)
            : (optionValues as KindEntry),
        };

  let chosenDraft: Draft;
  if (!savedOption) {
    // The current policies are retained if they can run, including those that the previous option
    // added.
    const startDraft = keys ? baseDraft : withMissingPolicies(baseDraft, draft);
    const history = [draft, ...Object.values(menuHistory).map((effect) => effect.to)];
    chosenDraft = reconciler.reconcileDraft(
      adapt(withOption(startDraft), reconciler, true, history),
    );
  } else if (!savedOption.from) {
    chosenDraft = { ...savedOption.to, title: draft.title, seed: draft.seed };
  } else {
    const originDraft = choice.ownsPolicies
      ? withOriginPolicies(savedOption.from, savedOption.to, baseDraft, currentEffect?.to)
      : savedOption.from;
    chosenDraft = withOption(replayChanges(baseDraft, originDraft, savedOption.to));
    if (!isDeepEqual(chosenDraft, savedOption.to))
      chosenDraft = reconciler.makeDraftValid(adapt(chosenDraft, reconciler, false));
  }
  // A restored complete setup is user-owned, so it is not recorded as an effect to revert.
  const effectOrigin = keys
    ? withOption(baseDraft)
    : savedOption
      ? undefined
      : withoutStaleVariables(withOption(baseDraft), chosenDraft);
  return {
    draft: chosenDraft,
    view: savedOption?.view ?? choice.initialView,
    menuHistory: {
      ...menuHistory,
      [`${historyKey}: ${from}`]: {
        from: keys && baseDraft,
        to: draft,
        view: viewKeys && withKeys({}, viewState.settings, viewKeys),
      },
      [historyKey]: { from: effectOrigin, to: chosenDraft },
    },
  };
}

/** Appends the policies of `sourceDraft` that `draft` lacks. */
function withMissingPolicies(draft: Draft, sourceDraft: Draft): Draft {
  const missingPolicies = sourceDraft.policies.filter(
    (policy) => findPolicyIndex(draft, policy[idKey]) < 0,
  );
  return withPolicies(draft, [...draft.policies, ...missingPolicies]);
}

/**
 * Returns `originDraft` with policies such that replaying its change to `targetDraft` on
 * `currentDraft` gives the policies of `targetDraft`, plus those added to `currentDraft` since
 * `draftAtSelection`.
 */
function withOriginPolicies(
  originDraft: Draft,
  targetDraft: Draft,
  currentDraft: Draft,
  draftAtSelection = currentDraft,
): Draft {
  const findPolicy = (draft: Draft, policy: DraftPolicy) =>
    draft.policies[findPolicyIndex(draft, policy[idKey])];
  const policies = currentDraft.policies.flatMap((policy) => {
    const targetPolicy = findPolicy(targetDraft, policy);
    if (targetPolicy) return findPolicy(originDraft, policy) ?? targetPolicy;
    return findPolicy(draftAtSelection, policy) ? policy : [];
  });
  return withPolicies(originDraft, policies);
}

/**
 * Drops the sweep variables of the old environment, so that they are not restored onto another
 * environment's arms.
 */
function withoutStaleVariables(draft: Draft, chosenDraft: Draft): Draft {
  const remainingPaths = getSweepVariables(chosenDraft).map(({ path }) => path);
  return withPaths(draft, (path) =>
    !path.startsWith("environment") || remainingPaths.includes(path) ? path : undefined,
  );
}

/** Copies `keys` from `source` to `target`. A key that `source` lacks is removed. */
function withKeys<T extends object>(target: T, source: object, keys: string[]): T {
  return keys.reduce((result, key) => withValue(result, [key], asRecord(source)[key]), target);
}

/**
 * Three-way merge: applies the changes from `from` to `to` to `currentDraft`, except where
 * `currentDraft` has its own changes.
 */
function replayChanges(currentDraft: Draft, from: Draft, to: Draft): Draft {
  const getUnchangedKeys = (currentValue: object, originalValue: object, keys: string[]) =>
    keys.filter((key) => isDeepEqual(asRecord(currentValue)[key], asRecord(originalValue)[key]));
  const mergeEntry = (currentValue: KindEntry, oldEntry: KindEntry, newEntry: KindEntry) =>
    currentValue.kind === oldEntry.kind
      ? withKeys(
          currentValue,
          newEntry,
          getUnchangedKeys(currentValue, oldEntry, Object.keys({ ...newEntry, ...oldEntry })),
        )
      : currentValue;
  const findPolicy = (draft: Draft, policy: DraftPolicy) =>
    draft.policies[findPolicyIndex(draft, policy[idKey])];

  const policies = currentDraft.policies.flatMap((policy) => {
    const [oldPolicy, newPolicy] = [findPolicy(from, policy), findPolicy(to, policy)];
    if (oldPolicy && newPolicy) return mergeEntry(policy, oldPolicy, newPolicy);
    return isDeepEqual(policy, oldPolicy) ? [] : policy;
  });
  for (const [index, policy] of to.policies.entries())
    if (!findPolicy(from, policy) && !findPolicy(currentDraft, policy))
      policies.splice(index, 0, policy);

  const environment = mergeEntry(currentDraft.environment, from.environment, to.environment);
  const mergedDraft = withPolicies(
    withKeys(
      { ...currentDraft, environment },
      to,
      getUnchangedKeys(currentDraft, from, documentSettingKeys),
    ),
    policies.length > 0 ? policies : currentDraft.policies,
  );
  const [fromDraft, toDraft] = [from, to].map((draft) =>
    withPolicies(draft, mergedDraft.policies),
  ) as [Draft, Draft];
  if (isDeepEqual(mergedDraft.sweep, fromDraft.sweep))
    return withValue(mergedDraft, ["sweep"], toDraft.sweep);
  const isNewVariable = ({ path }: { path: string }) =>
    ![fromDraft, mergedDraft].some((draft) =>
      getSweepVariables(draft).some((variable) => variable.path === path),
    );
  // An axis that the user has since filled is left unchanged.
  return withVariables(mergedDraft, (variables, axis) =>
    variables.length > 0 ? variables : getAxisVariables(toDraft, axis).filter(isNewVariable),
  );
}
