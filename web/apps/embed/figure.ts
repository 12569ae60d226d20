import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { defaultOptions, type FigureOptions } from "../../engine/link/options.ts";
import { isAssignment } from "../../engine/link/saved-file.ts";
import type { View } from "../../engine/link/view.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import { toDocumentText } from "../../engine/wasm/large-tables.ts";
import { createResultsDisplay, drawsTraces } from "../../panels/compare/display.ts";
import type { OpenExercise } from "../../panels/exercise/Exercise.tsx";
import { startFigureAutosave } from "../../state/browser-store.ts";
import { Lab, type LabState } from "../../state/lab.ts";
import { hashText } from "../../state/snapshot.ts";
import { serialiseFigureSettings } from "../../state/stored-schema.ts";
import { getSharedEngine } from "./shared-engine.ts";

export interface FigureContent {
  /** A document, or its JSON text. */
  document: object | string;
  view?: View;
  options: FigureOptions;
  /**
   * Where the reader's changes are stored: in the tab by default, also in the recent list
   * ("recent"), or nowhere ("none").
   */
  persistence?: "recent" | "none";
  /**
   * Distinguishes the figure's stored changes from those of an identical figure in the same tab.
   */
  scope?: string;
  /**
   * True for the site's own figures, which run without confirmation regardless of estimated time.
   */
  isTrusted?: boolean;
  /** Overrides the document's seed. Stored changes restore their own seed. */
  seed?: number;
}

/**
 * Maps a content key to one signal for each copy of the figure. An aborted signal marks a free
 * index.
 */
const openCopies = new Map<string, AbortSignal[]>();

/** A lab embedded in another page. Its runner is active only while `isStarted` and `isOnScreen`. */
export class Figure {
  readonly lab = signal<Lab | undefined>(undefined);
  /** Set instead of `lab` if the document is an assignment. */
  readonly exercise = signal<OpenExercise | undefined>(undefined);
  readonly options = signal(defaultOptions);
  /** Error message, if the figure could not be opened. */
  readonly failure = signal<string | undefined>(undefined);
  /** The document's type, for error messages. */
  noun: "figure" | "assignment" = "figure";
  readonly isOnScreen = signal(false);
  readonly isStarted = signal(false);
  /** Becomes true the first time that the figure is both started and on screen. */
  readonly isDrawn = signal(false);

  readonly state = computed((): LabState => {
    if (this.failure.value !== undefined) return "error";
    if (this.exercise.value) return "done";
    return this.lab.value?.state.value ?? (this.isOnScreen.value ? "running" : "waiting");
  });

  private readonly lifetimeController = new AbortController();
  private stopAutosave?: () => void;
  private readonly disposeActivityEffect = effect(() => this.updateActivity());

  constructor(loadContent: () => FigureContent | Promise<FigureContent>) {
    this.open(loadContent).catch((error) => (this.failure.value = getErrorMessage(error)));
  }

  close(): void {
    this.lifetimeController.abort();
    this.disposeActivityEffect();
    this.stopAutosave?.();
    this.lab.peek()?.close();
  }

  private async open(loadContent: () => FigureContent | Promise<FigureContent>): Promise<void> {
    const {
      document,
      view,
      options,
      persistence,
      scope = "",
      isTrusted,
      seed,
    } = await loadContent();
    const contentKey = hashText(
      serialiseFigureSettings(location.pathname, view, options) + toDocumentText(document),
    );
    // Claims the copy index before any other await, so that copies have the same indices after a
    // reload.
    const instanceId =
      persistence === "none" ? undefined : `${scope}:${this.claimCopyIndex(contentKey)}`;
    const engine = await getSharedEngine(options.start === "auto" && this.isOnScreen.peek());
    if (isAssignment(document)) {
      this.noun = "assignment";
      const { openExercise } = await import("../../panels/exercise/Exercise.tsx");
      this.options.value = options;
      this.exercise.value = openExercise(engine, document);
      return;
    }
    const validatedExperiment = await engine.checkAsync(
      seed ? { ...asRecord(document), seed } : document,
    );
    const lab = new Lab(engine);
    lab.runner.setHidden(options.start !== "auto" || !this.isOnScreen.peek());
    lab.open(validatedExperiment, { view, isUserOwned: false, isTrusted });
    if (instanceId)
      this.stopAutosave = await startFigureAutosave(
        lab,
        contentKey,
        instanceId,
        persistence === "recent",
      );
    if (this.lifetimeController.signal.aborted) {
      this.stopAutosave?.();
      lab.close();
      return;
    }
    batch(() => {
      this.options.value = options;
      this.isStarted.value = options.start === "auto";
      this.lab.value = lab;
    });
  }

  private claimCopyIndex(contentKey: string): number {
    const copySignals = openCopies.get(contentKey) ?? [];
    const freeIndex = copySignals.findIndex(({ aborted }) => aborted);
    const copyIndex = freeIndex < 0 ? copySignals.length : freeIndex;
    copySignals[copyIndex] = this.lifetimeController.signal;
    openCopies.set(contentKey, copySignals);
    return copyIndex;
  }

  private updateActivity(): void {
    const runner = this.lab.value?.runner;
    const canRun = this.isStarted.value && this.isOnScreen.value;
    if (!runner) return;
    if (canRun) this.isDrawn.value = true;
    untracked(() => runner.setHidden(!canRun));
    if (!canRun) this.evictTraces();
  }

  /** Off screen, frees the per-run traces unless the current chart draws them. */
  private evictTraces(): void {
    const lab = this.lab.value;
    if (lab?.runner.phase.value !== "done") return;
    const { results } = lab.runner;
    if (results.value && !drawsTraces(createResultsDisplay(lab.view.value, results.value)))
      lab.runner.evictTraces();
  }
}
