// Validates a menu's entries: each entry's edit is applied to a copy of the draft, and the core's
// error, if there is one, is the reason for disabling that entry.
import { DocumentError } from "../engine/util/errors.ts";
import { formatError } from "./display-names.ts";
import type { Draft } from "./draft.ts";
import { DraftReconciler, isExpensiveToValidate } from "./draft-reconciler.ts";
import type { Lab } from "./lab.ts";
import type { LabSnapshot } from "./lab-snapshot.ts";
import { applyChoice, findSavedOption, type MenuChoice } from "./menu-choice.ts";

/**
 * Returns the error message for the draft that `applyChange` returns, or undefined if it is valid.
 * No edit is rejected while the lab's draft is itself invalid, since any edit may help to repair
 * it.
 */
export function findEditError(
  lab: Lab,
  applyChange: (draft: Draft, reconciler: DraftReconciler, snapshot: LabSnapshot) => Draft,
): string | undefined {
  const snapshot = lab.current.peek();
  if (!snapshot || snapshot.error || snapshot.isPending || isExpensiveToValidate(snapshot.draft))
    return undefined;
  const reconciler = new DraftReconciler(lab.engine, snapshot);
  const changedDraft = applyChange(snapshot.draft, reconciler, snapshot);
  const error = reconciler.findError(changedDraft);
  return error instanceof DocumentError ? formatError(error, changedDraft) : undefined;
}

/** As findEditError(), for an edit by lab.applyStructuralEdit(). */
export function findStructuralEditError(
  lab: Lab,
  applyChange: (draft: Draft, reconciler: DraftReconciler) => Draft,
) {
  return findEditError(
    lab,
    (draft, reconciler) => reconciler.applyStructuralEdit(draft, applyChange).draft,
  );
}

/**
 * As findEditError(), for lab.selectOption(). An option that the user left with an error remains
 * enabled, since it holds their work.
 */
export function findChoiceError(lab: Lab, getChoice: (draft: Draft) => MenuChoice) {
  return findEditError(lab, (draft, reconciler, snapshot) => {
    const choice = getChoice(draft);
    const rememberedOption = findSavedOption(snapshot, choice);
    const isAlwaysEnabled =
      choice.to === choice.from || (rememberedOption && reconciler.findError(rememberedOption.to));
    return isAlwaysEnabled ? draft : applyChoice(snapshot, choice, reconciler).draft;
  });
}
