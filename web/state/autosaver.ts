import { effect } from "@preact/signals";
import { isDeepEqual } from "./draft.ts";
import type { Lab } from "./lab.ts";
import type { LabSnapshot } from "./lab-snapshot.ts";
import type { SnapshotStore } from "./store.ts";

// Playing a run changes the watched round in every frame, so those saves are throttled.
const roundSaveIntervalMs = 300;

/** Stores a lab's state under one storage key, at each change. */
export class Autosaver {
  /** The snapshot last passed to the store, and the one that a reload would restore. */
  private submittedSnapshot?: LabSnapshot;
  private storedSnapshot?: LabSnapshot;
  private saveTimer?: ReturnType<typeof setTimeout>;
  private readonly disposeEffect: () => void;

  constructor(
    private readonly lab: Lab,
    private readonly store: SnapshotStore,
    private readonly key: string,
    /** Whether the user's own work is also added to the recent experiments. */
    private readonly addsToRecent: boolean,
  ) {
    this.disposeEffect = effect(() => {
      const snapshot = lab.current.value;
      if (!snapshot || lab.failure.value) return;
      const getSettingsExceptRound = ({ viewState, runControl }: LabSnapshot) => [
        { ...viewState, settings: { ...viewState.settings, round: 0 } },
        runControl,
      ];
      if (
        this.submittedSnapshot?.draft === snapshot.draft &&
        isDeepEqual(
          getSettingsExceptRound(snapshot),
          getSettingsExceptRound(this.submittedSnapshot),
        )
      )
        this.saveTimer ??= setTimeout(() => this.save(), roundSaveIntervalMs);
      else this.save();
    });
  }

  /** True if the user's current draft is not yet in storage. */
  get hasUnsavedChanges(): boolean {
    const snapshot = this.lab.current.peek();
    return snapshot?.isUserOwned === true && snapshot.draft !== this.storedSnapshot?.draft;
  }

  save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    const snapshot = this.lab.current.peek();
    if (!snapshot || this.lab.failure.peek()) return;
    this.submittedSnapshot = snapshot;
    const onSaved = (isStored: boolean) => {
      if (this.submittedSnapshot !== snapshot) return;
      this.lab.isStored.value = isStored;
      if (isStored) this.storedSnapshot = snapshot;
    };
    const saveResult = this.store.save(
      this.key,
      snapshot,
      this.addsToRecent && snapshot.isUserOwned,
    );
    if (typeof saveResult === "boolean") onSaved(saveResult);
    else void saveResult.then(onSaved);
  }

  flushPendingSave(): void {
    if (this.saveTimer) this.save();
  }

  stop(): void {
    this.flushPendingSave();
    this.disposeEffect();
  }
}
