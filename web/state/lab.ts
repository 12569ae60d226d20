import { batch, computed, signal } from "@preact/signals";
import type { Engine } from "../engine/engine.ts";
import { getPointExperiment } from "../engine/experiment/grid.ts";
import type { ValidatedExperiment } from "../engine/experiment/types.ts";
import { defaultView, type View } from "../engine/link/view.ts";
import { isLargeTable, serialiseForCore } from "../engine/wasm/large-tables.ts";
import { isLongDocument } from "../engine/workers/validation.ts";
import { formatError } from "./display-names.ts";
import {
  assignIds,
  type Draft,
  findPolicyIndex,
  formatPath,
  generateId,
  getPolicyId,
  idKey,
  type Path,
  parsePath,
  withValue,
} from "./draft.ts";
import { DraftReconciler } from "./draft-reconciler.ts";
import { UndoHistory, type UndoStacks } from "./history.ts";
import {
  type CodeHistory,
  createInitialSnapshot,
  createInvalidResult,
  createValidResult,
  type LabSnapshot,
  type OpenOptions,
  resolveView,
  type ValidationResult,
  withView,
  withWatchedPolicy,
} from "./lab-snapshot.ts";
import { withPointLabels, withQuotedValue } from "./labels.ts";
import { applyChoice, type MenuChoice, type MenuHistory } from "./menu-choice.ts";
import { describeSideEffects, type EditIntent } from "./notice.ts";
import { type RunControlState, Runner } from "./runner.ts";
import { getSweepVariables } from "./sweep.ts";

export type LabState = "running" | "done" | "waiting" | "error";

/** The state of one entry in the browser's history. */
export interface NavigationEntry {
  snapshot: LabSnapshot;
  stacks?: UndoStacks<LabSnapshot>;
}

/** The browser's history, if the lab is the page's only content. */
export interface NavigationHistory {
  /** Adds a history entry, and restores `entry` in the lab. */
  push(entry: NavigationEntry, isPoint: boolean): void;
  /** Goes back to the sweep. Returns false if the previous entry is not the sweep's. */
  goBack(): boolean;
}

interface EditOptions extends EditIntent {
  gesture?: string;
  menuHistory?: MenuHistory;
  codeHistories?: LabSnapshot["codeHistories"];
  isTyping?: boolean;
}

// Code is validated after `typingDebounceMs` without a keystroke, to avoid running incomplete code.
const typingDebounceMs = 500;

/** An approximate count. Large tables are shared between snapshots, so each counts as 1. */
function countNumbers(value: unknown): number {
  if (typeof value !== "object" || isLargeTable(value)) return 1;
  if (Array.isArray(value) && typeof value[0] !== "object") return value.length;
  return Object.values(value ?? {}).reduce((sum: number, child) => sum + countNumbers(child), 0);
}

/**
 * Returns the id of the policy to watch, if `draft` starts to sweep its parameter and sweeps none
 * of the watched policy's. A heat map shows only the watched policy.
 */
function findSweptPolicy(
  { draft: previousDraft, viewState }: LabSnapshot,
  draft: Draft,
): string | undefined {
  const listSweptPolicyIds = (sweptDraft: Draft) =>
    getSweepVariables(sweptDraft).flatMap(({ path }) => {
      const [root, policyIndex] = parsePath(path);
      return root === "policies" ? (getPolicyId(sweptDraft, Number(policyIndex)) ?? []) : [];
    });
  const [previousIds, sweptIds] = [listSweptPolicyIds(previousDraft), listSweptPolicyIds(draft)];
  const watchedId = getPolicyId(draft, resolveView(viewState, draft).policy);
  if (sweptIds.some((policyId) => policyId === watchedId)) return undefined;
  return sweptIds.find((policyId) => !previousIds.includes(policyId));
}

/**
 * One lab's state, which is independent of the surrounding page, so that several labs can share an
 * engine.
 */
export class Lab {
  private readonly snapshot = signal<LabSnapshot | undefined>(undefined);
  readonly history = new UndoHistory<LabSnapshot>(({ validated }) => countNumbers(validated));
  readonly runner: Runner;
  navigationHistory?: NavigationHistory;
  /** The number of documents that are being validated for open(). */
  private readonly pendingOpenCount = signal(0);
  private pendingValidation?: Promise<void>;
  private typingTimer?: ReturnType<typeof setTimeout>;
  private isClosed = false;
  /** The error that prevents any experiment from being shown. */
  readonly failure = signal<{ title: string; message: string } | undefined>(undefined);
  /** Describes the side effects of the last edit. Undo reverts that edit. */
  readonly notice = signal("");
  /** False if the browser failed to store the work. */
  readonly isStored = signal(true);

  /** The current snapshot, including the run control state. */
  readonly current = computed((): LabSnapshot | undefined => {
    const snapshot = this.snapshot.value;
    return snapshot && { ...snapshot, runControl: this.runner.runControl.value };
  });
  readonly draft = computed(() => this.snapshot.value?.draft);
  readonly validated = computed(() => this.snapshot.value?.validated);
  readonly error = computed(() => this.snapshot.value?.error);
  /** The error's message, with the form's display names. */
  readonly errorMessage = computed(() => {
    const [error, draft] = [this.error.value, this.draft.value];
    return error && draft && formatError(error, draft);
  });
  private readonly viewState = computed(() => this.snapshot.value?.viewState);
  /** The view settings, whose policy indices refer to the validated experiment. */
  readonly view = computed((): View => {
    const [viewState, validatedExperiment] = [this.viewState.value, this.validated.value];
    return viewState && validatedExperiment
      ? resolveView(viewState, validatedExperiment.experiment)
      : defaultView;
  });
  readonly isPoint = computed(() => this.snapshot.value?.parentSweep !== undefined);
  readonly isValidating = computed(
    () =>
      this.pendingOpenCount.value > 0 ||
      (this.snapshot.value?.isPending === true && !this.failure.value),
  );

  readonly state = computed((): LabState => {
    if (this.isValidating.value) return "running";
    if (this.failure.value || this.error.value || this.runner.hasErrors.value) return "error";
    const phase = this.runner.phase.value;
    return phase === "running" || phase === "done" ? phase : "waiting";
  });

  constructor(readonly engine: Engine) {
    this.runner = new Runner(engine);
  }

  /** Validates a document or its JSON text, for open(). Rejects with a DocumentError. */
  async validateDocument(document: object | string): Promise<ValidatedExperiment> {
    this.pendingOpenCount.value++;
    try {
      return await this.engine.checkAsync(document);
    } finally {
      this.pendingOpenCount.value--;
    }
  }

  /** Opens an experiment as an undoable step. A long run needs confirmation. */
  open(validatedExperiment: ValidatedExperiment, options?: OpenOptions): void {
    this.pushSnapshot(createInitialSnapshot(validatedExperiment, options));
  }

  /** Switches to `snapshot` as an undoable step. */
  pushSnapshot(snapshot: LabSnapshot): void {
    batch(() => {
      if (this.current.value) this.history.record(this.current.value);
      this.applySnapshot(snapshot, snapshot.runControl);
    });
  }

  /** Switches to `snapshot` in a new browser history entry or, in a figure, as an undoable step. */
  navigateTo(snapshot: LabSnapshot, isPoint = false): void {
    if (this.navigationHistory) this.navigationHistory.push({ snapshot }, isPoint);
    else this.pushSnapshot(snapshot);
  }

  /** The state that restoreEntry() takes. */
  get navigationEntry(): NavigationEntry | undefined {
    const snapshot = this.current.peek();
    return snapshot && { snapshot, stacks: this.history.stacks.peek() };
  }

  restoreEntry({ snapshot, stacks }: NavigationEntry): void {
    batch(() => {
      this.history.replace(stacks);
      this.applySnapshot(snapshot, snapshot.runControl);
    });
  }

  setFailure(title: string, message: string): void {
    this.runner.setHidden(true);
    this.failure.value = { title, message };
  }

  /** Clears the failure, and shows the previous experiment. */
  clearFailure(): void {
    if (this.snapshot.value) this.applySnapshot(this.snapshot.value);
  }

  /** Changes with the same `gesture` make one step of undo, until the gesture ends. */
  editDraft(applyChange: (draft: Draft) => Draft, gesture?: string, note?: string): void {
    const draft = this.draft.value;
    if (draft) this.commitDraft(applyChange(draft), { gesture, note });
  }

  setValue(path: Path, value: unknown): void {
    this.editDraft((draft) => withQuotedValue(draft, path, value), formatPath(path));
  }

  /**
   * As setValue(), but the draft is validated and run only after a pause in typing, or on
   * waitForValidation().
   */
  setTextDebounced(path: Path, text: string): void {
    const draft = this.draft.value;
    if (draft)
      this.commitDraft(withValue(draft, path, text), { gesture: formatPath(path), isTyping: true });
  }

  /** Commits `draft`, in which the code of the policy with id `policyId` has been replaced. */
  replaceCode(draft: Draft, policyId: string, history: CodeHistory, note?: string): void {
    const codeHistories = { ...this.snapshot.value?.codeHistories, [policyId]: history };
    this.commitDraft(draft, { codeHistories, note });
  }

  /**
   * Applies an edit to which the rest of the draft must be adapted, such as a new policy or arm.
   */
  applyStructuralEdit(applyChange: (draft: Draft, reconciler: DraftReconciler) => Draft): void {
    const snapshot = this.snapshot.value;
    if (!snapshot) return;
    const { draft, added } = new DraftReconciler(this.engine, snapshot).applyStructuralEdit(
      snapshot.draft,
      applyChange,
    );
    this.commitDraft(draft, { isStructural: true, addedPolicies: added });
  }

  /** Selects another option of a menu. Each option's previous state is restored. */
  selectOption(getChoice: (draft: Draft) => MenuChoice): void {
    const snapshot = this.snapshot.value;
    if (!snapshot) return;
    const reconciler = new DraftReconciler(this.engine, snapshot);
    const { draft, menuHistory, view } = applyChoice(
      snapshot,
      getChoice(snapshot.draft),
      reconciler,
    );
    batch(() => {
      this.commitDraft(draft, { menuHistory, isStructural: true });
      if (view) this.updateView(view);
    });
  }

  /** Resolves to the experiment once every edit so far has been validated. */
  async waitForValidation(): Promise<ValidatedExperiment | undefined> {
    this.startPendingValidation();
    await this.pendingValidation;
    return this.validated.value;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.typingTimer);
    this.runner.cancel();
  }

  moveInHistory(direction: "undo" | "redo"): void {
    const currentSnapshot = this.current.value;
    batch(() => {
      const targetSnapshot = currentSnapshot && this.history.move(direction, currentSnapshot);
      // Within one experiment, Undo does not change the paused or cancelled state.
      if (targetSnapshot)
        this.applySnapshot(
          targetSnapshot,
          targetSnapshot.experimentId === currentSnapshot.experimentId
            ? undefined
            : targetSnapshot.runControl,
        );
    });
  }

  updateView(viewChanges: Partial<View>): void {
    const snapshot = this.snapshot.value;
    if (!snapshot) return;
    const viewState = withView(snapshot.viewState, viewChanges, snapshot.validated.experiment);
    this.applySnapshot({ ...snapshot, viewState }, undefined, this.notice.value);
  }

  /** Opens one point of the sweep as an experiment of its own. */
  async openPoint(pointIndex: number): Promise<void> {
    const sweepExperiment = this.validated.value;
    if (!sweepExperiment?.axes || this.runner.results.value?.points?.skipped.has(pointIndex))
      return;
    const { experiment: pointExperiment, presentPolicies } = getPointExperiment(
      sweepExperiment.experiment,
      sweepExperiment.axes,
      pointIndex,
    );
    const experiment = withPointLabels(
      sweepExperiment.experiment,
      pointExperiment,
      presentPolicies,
    );
    // The point may be invalid, if the sweep has not reached it yet.
    const validatedExperiment = await this.validateDocument(experiment).catch(() => undefined);
    const parentSweep = this.current.value;
    if (!validatedExperiment || parentSweep?.validated !== sweepExperiment) return;
    const validation = createValidResult(validatedExperiment, experiment);
    const snapshot = {
      ...parentSweep,
      ...validation,
      experimentId: generateId(),
      menuHistory: {},
      runControl: {},
      isUserOwned: false,
      parentSweep,
    };
    this.navigateTo(snapshot, true);
  }

  /** Returns from a point to its sweep. */
  returnToSweep(): void {
    const parentSweep = this.snapshot.value?.parentSweep;
    if (parentSweep && !this.navigationHistory?.goBack()) this.pushSnapshot(parentSweep);
  }

  private commitDraft(changedDraft: Draft, { gesture, isTyping, ...options }: EditOptions): void {
    const currentSnapshot = this.current.value;
    if (!currentSnapshot) return;
    const draft = assignIds(changedDraft);
    const serialisedDraft = serialiseForCore(draft);
    if (serialisedDraft === serialiseForCore(currentSnapshot.draft)) return;
    const validation =
      isTyping || isLongDocument(serialisedDraft)
        ? { draft, isPending: true }
        : this.validateDraft(draft, currentSnapshot);
    // A policy that appears for the first time becomes the watched policy.
    const earlierDrafts = [
      currentSnapshot.draft,
      ...Object.values(currentSnapshot.menuHistory).map(({ to }) => to),
    ];
    const addedPolicy = draft.policies.find((policy) =>
      earlierDrafts.every((earlierDraft) => findPolicyIndex(earlierDraft, policy[idKey]) < 0),
    );
    const viewState = withWatchedPolicy(
      currentSnapshot.viewState,
      addedPolicy?.[idKey] ?? findSweptPolicy(currentSnapshot, draft),
    );
    const {
      menuHistory = currentSnapshot.menuHistory,
      codeHistories = currentSnapshot.codeHistories,
    } = options;
    const ownership = { isUserOwned: true, isUnedited: undefined };
    const snapshot = {
      ...currentSnapshot,
      ...validation,
      viewState,
      menuHistory,
      codeHistories,
      ...ownership,
    };
    clearTimeout(this.typingTimer);
    this.typingTimer = isTyping
      ? setTimeout(() => this.startPendingValidation(), typingDebounceMs)
      : undefined;
    batch(() => {
      const isNewUndoStep = this.history.record(currentSnapshot, gesture);
      const notice = describeSideEffects(currentSnapshot, snapshot.draft, options);
      this.applySnapshot(snapshot, undefined, notice || (isNewUndoStep ? "" : this.notice.value));
    });
  }

  private validateDraft(draft: Draft, { validated }: LabSnapshot): ValidationResult {
    try {
      return createValidResult(this.engine.check(draft), draft);
    } catch (error) {
      return createInvalidResult(draft, validated, error);
    }
  }

  private applySnapshot(snapshot: LabSnapshot, runControl?: RunControlState, notice = ""): void {
    const previousSnapshot = this.snapshot.peek();
    const { validated, viewState } = snapshot;
    batch(() => {
      this.snapshot.value = snapshot;
      this.notice.value = notice;
      if (
        runControl ||
        validated !== previousSnapshot?.validated ||
        viewState.referenceId !== previousSnapshot.viewState.referenceId
      ) {
        const hasReference = findPolicyIndex(validated.experiment, viewState.referenceId) >= 0;
        this.runner.run(validated, hasReference ? viewState.referenceId : undefined, runControl);
      }
      if (this.failure.peek()) this.runner.setHidden(false);
      this.failure.value = undefined;
    });
    if (!this.typingTimer) this.startPendingValidation();
  }

  private startPendingValidation(): void {
    clearTimeout(this.typingTimer);
    this.typingTimer = undefined;
    if (this.snapshot.peek()?.isPending) this.pendingValidation ??= this.validatePendingDrafts();
  }

  /** Validates one draft at a time, and skips those that were replaced meanwhile. */
  private async validatePendingDrafts(): Promise<void> {
    try {
      for (
        let snapshot = this.snapshot.peek();
        snapshot?.isPending;
        snapshot = this.snapshot.peek()
      ) {
        const { draft, validated } = snapshot;
        const validation = await this.engine.checkAsync(draft).then(
          (validatedExperiment) => createValidResult(validatedExperiment, draft),
          (error) => createInvalidResult(draft, validated, error),
        );
        const latestSnapshot = this.snapshot.peek();
        if (this.isClosed || this.failure.peek() || this.typingTimer) return;
        const notice = this.notice.peek();
        if (latestSnapshot?.draft === draft)
          this.applySnapshot({ ...latestSnapshot, ...validation }, undefined, notice);
        // Show the intermediate result, so that the charts update during a long drag.
        else if (latestSnapshot?.isPending && latestSnapshot.experimentId === snapshot.experimentId)
          this.applySnapshot(
            { ...latestSnapshot, validated: validation.validated },
            undefined,
            notice,
          );
      }
    } finally {
      this.pendingValidation = undefined;
    }
  }
}
