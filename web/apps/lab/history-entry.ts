// The state that the page stores in each entry of the browser's history.

import { generateId } from "../../state/draft.ts";
import { LruStore } from "../../state/lru-store.ts";
import { lastEntryFormat, type StoredHistoryEntry } from "../../state/stored-schema.ts";

export interface HistoryEntry {
  id: string;
  /**
   * Storage key of the lab's snapshot. For a lesson, the key of the lab that the reader came from.
   */
  key?: string;
  /** True if the entry is a sweep point that was opened from the previous entry. */
  isPoint?: boolean;
}

function toStoredEntry(entry: HistoryEntry): StoredHistoryEntry {
  return { id: entry.id, key: entry.key, isPoint: entry.isPoint };
}

function fromStoredEntry(storedEntry: StoredHistoryEntry): HistoryEntry {
  return { id: storedEntry.id, key: storedEntry.key, isPoint: storedEntry.isPoint };
}

export function getCurrentEntry(): HistoryEntry | undefined {
  return history.state?.id ? fromStoredEntry(history.state) : undefined;
}

/** Returns false if the browser rejects the write, as a sandboxed frame does for any URL. */
export function writeEntry(entry: Partial<HistoryEntry>, url?: string, isNew = false): boolean {
  try {
    const mergedEntry = { id: generateId(), ...(!isNew && getCurrentEntry()), ...entry };
    history[isNew ? "pushState" : "replaceState"](toStoredEntry(mergedEntry), "", url);
    return true;
  } catch {
    return false;
  }
}

/** Chrome loses an entry's state if its URL is rewritten during a reload. */
export function persistEntryAcrossReload(): void {
  const store = new LruStore(() => sessionStorage, lastEntryFormat, 1);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation?.type === "reload" && !getCurrentEntry()) {
    const storedEntry = store.get("last")?.entry;
    writeEntry(storedEntry ? fromStoredEntry(storedEntry) : {});
  }
  addEventListener("pagehide", () => {
    const entry = getCurrentEntry();
    store.put("last", { entry: entry && toStoredEntry(entry), savedAt: Date.now() });
  });
}
