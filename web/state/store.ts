// Stores snapshots. The tab's storage backs reload, Back and Forward, and no other tab can write to
// it. The device's storage holds the list of recent experiments.

import { getEnvironmentKind } from "../engine/catalogue/lookup.ts";
import type { Engine } from "../engine/engine.ts";
import type { BlobStore } from "./blob-store.ts";
import { formatError } from "./display-names.ts";
import { generateId } from "./draft.ts";
import type { LabSnapshot } from "./lab-snapshot.ts";
import { LruStore } from "./lru-store.ts";
import { RecentStore, type SnapshotRecord } from "./recent.ts";
import { deserialiseSnapshot, serialiseSnapshot } from "./snapshot.ts";
import type { StoredBlob } from "./stored-schema.ts";
import { type StoredTabName, tabNameFormat, tabSnapshotFormat } from "./stored-schema.ts";

const maxTabRecords = 100;
// Retention time of an unreferenced blob, which another tab's history may still need.
const blobRetentionMs = 7 * 86_400_000;

export function createRecord(snapshot: LabSnapshot): {
  record: SnapshotRecord;
  parts: Map<string, StoredBlob>;
} {
  const { parts, ...serialisedFields } = serialiseSnapshot(snapshot);
  const { draft, validated, error, isUnedited } = snapshot;
  const record = {
    ...serialisedFields,
    parts: [...parts.keys()],
    savedAt: Date.now(),
    title: String(draft.title ?? ""),
    summary: `${getEnvironmentKind(validated.experiment.environment.kind).title}: ${validated.labels.join(", ")}`,
    problem: error && formatError(error, draft),
    isUnedited,
  };
  return { record, parts };
}

export interface StorageBackends {
  getTabStorage(): Storage;
  getDeviceStorage(): Storage;
  blobStore: BlobStore;
}

export class SnapshotStore {
  private readonly tabRecords: LruStore<SnapshotRecord>;
  private readonly recentRecords: RecentStore;
  /**
   * Holds this tab's id only between `onPageHide` and the next `onPageShow`, so that a duplicated
   * tab gets a new id.
   */
  private readonly tabIdStore: LruStore<StoredTabName>;
  private tabId?: string;
  private readonly blobStore: BlobStore;
  /** The keys of the blobs that are known to be in storage, and of those that this page wrote. */
  private readonly storedBlobKeys = new Set<string>();
  private readonly writtenBlobKeys = new Set<string>();
  /** For each key, the record that is waiting for its blobs to be stored. */
  private readonly pendingRecords = new Map<string, SnapshotRecord>();

  constructor({ getTabStorage, getDeviceStorage, blobStore }: StorageBackends) {
    this.tabRecords = new LruStore<SnapshotRecord>(getTabStorage, tabSnapshotFormat, maxTabRecords);
    this.recentRecords = new RecentStore(getDeviceStorage);
    this.tabIdStore = new LruStore(getTabStorage, tabNameFormat, 1);
    this.tabId = this.tabIdStore.get("name")?.name;
    this.blobStore = blobStore;
    this.onPageShow();
  }

  get isAllowed(): boolean {
    return this.tabRecords.isAvailable;
  }

  /** Call when the page is unloaded or enters the back-forward cache. */
  onPageHide(): void {
    if (this.tabId) this.tabIdStore.put("name", { name: this.tabId, savedAt: Date.now() });
  }

  /** Call when the page becomes visible, since another tab may have deleted blobs meanwhile. */
  onPageShow(): void {
    this.tabIdStore.remove("name");
    this.storedBlobKeys.clear();
  }

  /**
   * Returns whether `snapshot` was stored. The result is a promise only if blobs must be written
   * first.
   */
  save(key: string, snapshot: LabSnapshot, addsToRecent: boolean): boolean | Promise<boolean> {
    const { record, parts } = createRecord(snapshot);
    this.pendingRecords.set(key, record);
    if (addsToRecent) this.tabId ??= generateId();
    const writeRecord = (hasBlobs = true) => {
      if (this.pendingRecords.get(key) !== record) return false;
      this.pendingRecords.delete(key);
      const isInTab = hasBlobs && this.tabRecords.put(key, record);
      // An older copy must not be restored in place of the experiment in the URL.
      if (!isInTab) this.tabRecords.remove(key);
      const isOnDevice =
        !addsToRecent ||
        (hasBlobs &&
          this.recentRecords.put(`${this.tabId} ${key} ${snapshot.experimentId}`, record));
      return isInTab && isOnDevice;
    };
    if (record.parts.every((blobKey) => this.storedBlobKeys.has(blobKey))) return writeRecord();
    return this.putBlobs(parts).then(
      () => {
        const isWritten = writeRecord();
        void this.pruneBlobs((blobKey) => this.writtenBlobKeys.has(blobKey));
        return isWritten;
      },
      () => writeRecord(false),
    );
  }

  async load(key: string, engine: Engine): Promise<LabSnapshot | undefined> {
    const record = this.tabRecords.get(key);
    return record && this.readSnapshot(record, engine);
  }

  /** Returns the recent experiments, newest first. */
  listRecent(): SnapshotRecord[] {
    return this.recentRecords.list();
  }

  /** Opens the record under a new experiment id, since its original tab may still be open. */
  async reopen(record: SnapshotRecord, engine: Engine): Promise<LabSnapshot> {
    return { ...(await this.readSnapshot(record, engine)), experimentId: generateId() };
  }

  async clearRecent(): Promise<void> {
    this.recentRecords.clear();
    await this.pruneBlobs(() => true);
  }

  private async readSnapshot(
    { text, parts: blobKeys }: SnapshotRecord,
    engine: Engine,
  ): Promise<LabSnapshot> {
    const blobs = new Map<string, StoredBlob>();
    for (const key of blobKeys) {
      const blob = await this.blobStore.get(key);
      if (!blob)
        throw new Error("Its data is no longer in this browser's storage. Open its file again.");
      blobs.set(key, blob);
      this.storedBlobKeys.add(key);
    }
    return deserialiseSnapshot(text, blobs, engine);
  }

  private async putBlobs(blobs: Map<string, StoredBlob>): Promise<void> {
    await this.blobStore.put(blobs);
    for (const key of blobs.keys()) {
      this.storedBlobKeys.add(key);
      this.writtenBlobKeys.add(key);
    }
  }

  /**
   * Deletes the blobs that no record refers to, if they have expired or `canDelete` returns true.
   */
  private async pruneBlobs(canDelete: (blobKey: string) => boolean): Promise<void> {
    let referencedKeys: Set<string> | undefined;
    const listReferencedKeys = () =>
      [
        ...this.tabRecords.getAll(),
        ...this.recentRecords.list(),
        ...this.pendingRecords.values(),
      ].flatMap(({ parts }) => parts);
    await this.blobStore
      .prune((key, usedAt) => {
        referencedKeys ??= new Set(listReferencedKeys());
        const isExpired =
          !referencedKeys.has(key) && (canDelete(key) || usedAt < Date.now() - blobRetentionMs);
        if (isExpired) this.storedBlobKeys.delete(key);
        return isExpired;
      })
      .catch(() => {});
  }
}
