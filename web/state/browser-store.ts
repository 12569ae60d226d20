// The page's singleton Store, backed by the browser's storage.

import { effect, untracked } from "@preact/signals";
import { isCustomPolicy } from "../engine/experiment/groups.ts";
import { Autosaver } from "./autosaver.ts";
import { openIndexedDbBlobStore } from "./blob-store.ts";
import type { KindEntry } from "./draft.ts";
import type { Lab } from "./lab.ts";
import { SnapshotStore } from "./store.ts";

let store: SnapshotStore | undefined;

export function getBrowserStore(): SnapshotStore {
  if (store) return store;
  const newStore = new SnapshotStore({
    getTabStorage: () => sessionStorage,
    getDeviceStorage: () => localStorage,
    blobStore: openIndexedDbBlobStore("regret-lab"),
  });
  addEventListener("pagehide", () => newStore.onPageHide());
  addEventListener("pageshow", ({ persisted }) => persisted && newStore.onPageShow());
  document.addEventListener("visibilitychange", () => document.hidden || newStore.onPageShow());
  store = newStore;
  return newStore;
}

/**
 * Autosaves `lab` under `storageKey`. If there are unsaved changes and `shouldConfirmUnload`
 * returns true, the browser asks for confirmation before unloading. That is only a fallback: iOS
 * never asks, so every edit is stored immediately. Returns a function that stops autosaving.
 */
export function startAutosave(
  lab: Lab,
  storageKey: string,
  addsToRecent: boolean,
  shouldConfirmUnload: () => boolean,
): () => void {
  const autosaver = new Autosaver(lab, getBrowserStore(), storageKey, addsToRecent);
  const listenerController = new AbortController();
  const { signal } = listenerController;
  const onBeforeUnload = (event: BeforeUnloadEvent) => {
    if (!autosaver.hasUnsavedChanges || !shouldConfirmUnload()) return;
    event.preventDefault();
    // Chrome before 119 requires `returnValue`.
    event.returnValue = true;
  };
  addEventListener("beforeunload", onBeforeUnload, { signal });
  addEventListener("pagehide", () => autosaver.flushPendingSave(), { signal });
  document.addEventListener(
    "visibilitychange",
    () => (document.hidden ? autosaver.flushPendingSave() : autosaver.save()),
    { signal },
  );
  return () => {
    autosaver.stop();
    listenerController.abort();
  };
}

/**
 * Restores the reader's changes to a figure as an undoable step, and autosaves from the first
 * change. An unchanged figure writes nothing to its host's storage. Returns a function that stops
 * autosaving. `contentKey` identifies the figure's content, and `instanceId` distinguishes its
 * copies in one tab.
 */
export async function startFigureAutosave(
  lab: Lab,
  contentKey: string,
  instanceId: string,
  addsToRecent: boolean,
): Promise<() => void> {
  const initialSnapshot = lab.current.peek();
  const instanceKey = `${contentKey} ${instanceId}`;
  const loadSnapshot = (storedKey: string) =>
    getBrowserStore()
      .load(storedKey, lab.engine)
      .catch(() => undefined);
  // Storage format 1 has one record for all copies.
  const snapshot = (await loadSnapshot(instanceKey)) ?? (await loadSnapshot(contentKey));
  if (snapshot?.isUserOwned) lab.pushSnapshot(snapshot);
  else if (snapshot) lab.restoreEntry({ snapshot });
  lab.isStored.value = getBrowserStore().isAllowed;
  const getCustomCode = (policies: KindEntry[] = []) =>
    policies.filter(isCustomPolicy).map(({ code }) => code);
  const hasNewCode = () =>
    getCustomCode(lab.draft.peek()?.policies).some(
      (code) => !getCustomCode(initialSnapshot?.draft.policies).includes(code),
    );
  let stopAutosave: (() => void) | undefined;
  const disposeEffect = effect(() => {
    const currentSnapshot = lab.current.value;
    if (
      currentSnapshot?.draft !== initialSnapshot?.draft ||
      currentSnapshot?.viewState !== initialSnapshot?.viewState
    )
      stopAutosave ??= untracked(() => startAutosave(lab, instanceKey, addsToRecent, hasNewCode));
  });
  return () => {
    disposeEffect();
    stopAutosave?.();
  };
}
