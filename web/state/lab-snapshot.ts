// A lab's whole state at one moment, as held by undo, the browser's history and storage.

import type { ValidatedExperiment } from "../engine/experiment/types.ts";
import type { Language } from "../engine/interpreter/languages.ts";
import { defaultView, type View } from "../engine/link/view.ts";
import { DocumentError } from "../engine/util/errors.ts";
import { assignIds, type Draft, findPolicyIndex, generateId, getPolicyId } from "./draft.ts";
import { getDisplayLabels } from "./labels.ts";
import type { MenuHistory } from "./menu-choice.ts";
import type { RunControlState } from "./runner.ts";

/**
 * A view that refers to policies by id, so that a policy that is removed and restored regains its
 * role.
 */
export interface ViewState {
  settings: View;
  referenceId?: string;
  /** The most recently selected is first. */
  watchedIds: string[];
}

/** A user's code that another language or a template displaced from its editor. */
export interface SavedCode {
  language: Language;
  /** The name of the template that it started from. */
  template: string;
  code: string;
  parameters: Record<string, unknown>;
  /** The code was in its language's tab when the user left that tab. */
  isOpenInTab: boolean;
}

export interface CodeHistory {
  /** The name of the template that the editor's code started from. */
  template: string;
  /** The most recent is first. */
  saved: SavedCode[];
}

export interface LabSnapshot {
  /** Identifies one opened experiment, through all its edits. */
  experimentId: string;
  draft: Draft;
  /** The last valid experiment, up to and including the draft. */
  validated: ValidatedExperiment;
  error?: DocumentError;
  /** The draft has not been validated yet. */
  isPending?: boolean;
  viewState: ViewState;
  menuHistory: MenuHistory;
  /** Keyed by the id of a custom policy. */
  codeHistories?: Record<string, CodeHistory>;
  /**
   * The run control state when the snapshot was taken. The results are recomputed from the other
   * fields.
   */
  runControl: RunControlState;
  /** The experiment is the user's own, and is listed among the recent experiments. */
  isUserOwned: boolean;
  /**
   * The experiment is unchanged from its link or file, so it is evicted first from the recent
   * experiments.
   */
  isUnedited?: boolean;
  /** The sweep of which this experiment is a point. */
  parentSweep?: LabSnapshot;
}

export type ValidationResult = Pick<LabSnapshot, "draft" | "validated" | "error" | "isPending">;

/** The new draft is the core's copy, with defaults filled in, and with the ids of `sourceDraft`. */
export function createValidResult(
  coreResult: ValidatedExperiment,
  sourceDraft?: Draft,
): ValidationResult {
  const draft = assignIds(coreResult.experiment, sourceDraft);
  const validatedExperiment = {
    ...coreResult,
    labels: getDisplayLabels(draft, coreResult.formLabels),
    experiment: draft as ValidatedExperiment["experiment"],
  };
  return { draft, validated: validatedExperiment, error: undefined, isPending: false };
}

export function createInvalidResult(
  draft: Draft,
  validatedExperiment: ValidatedExperiment,
  error: unknown,
): ValidationResult {
  if (!(error instanceof DocumentError)) throw error;
  return { draft, validated: validatedExperiment, error, isPending: false };
}

export interface OpenOptions {
  view?: View;
  isUserOwned?: boolean;
  /**
   * The experiment is part of the site, such as the start page or a published lesson, and runs
   * without confirmation.
   */
  isTrusted?: boolean;
}

export function createInitialSnapshot(
  validatedExperiment: ValidatedExperiment,
  { view = defaultView, isUserOwned = true, isTrusted = false }: OpenOptions = {},
): LabSnapshot {
  const validation = createValidResult(validatedExperiment);
  const viewState = withView({ settings: view, watchedIds: [] }, view, validation.draft);
  const runControl = { confirmsLongRuns: !isTrusted };
  return {
    ...validation,
    experimentId: generateId(),
    viewState,
    menuHistory: {},
    runControl,
    isUserOwned,
    isUnedited: true,
  };
}

/** Converts the policy ids in a ViewState to their indices in `experiment`. */
export function resolveView(
  { settings, referenceId, watchedIds }: ViewState,
  experiment: Draft,
): View {
  const policyIndex =
    watchedIds
      .map((policyId) => findPolicyIndex(experiment, policyId))
      .find((index) => index >= 0) ?? 0;
  return { ...settings, policy: policyIndex, reference: findPolicyIndex(experiment, referenceId) };
}

export function withWatchedPolicy(viewState: ViewState, policyId: string | undefined): ViewState {
  if (policyId === undefined) return viewState;
  return {
    ...viewState,
    watchedIds: [policyId, ...viewState.watchedIds.filter((otherId) => otherId !== policyId)],
  };
}

export function withView(
  viewState: ViewState,
  viewChanges: Partial<View>,
  experiment: Draft,
): ViewState {
  const { policy, reference } = viewChanges;
  const lastIndex = experiment.policies.length - 1;
  return {
    ...withWatchedPolicy(viewState, getPolicyId(experiment, Math.min(policy ?? -1, lastIndex))),
    settings: { ...viewState.settings, ...viewChanges },
    referenceId:
      reference === undefined ? viewState.referenceId : getPolicyId(experiment, reference),
  };
}
