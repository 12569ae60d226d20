// The device's list of recent experiments. A record's key is its content's fingerprint, so the list
// has no duplicates, and one version never overwrites another. An owner is one experiment in one
// history entry of one tab. Each owner references one record, and a record is retained while it has
// an owner.

import { LruStore, type Timestamped } from "./lru-store.ts";
import { parseSnapshot } from "./snapshot.ts";
import { recentSnapshotFormat } from "./stored-schema.ts";

export const maxRecentCount = 30;
const maxOwnerCount = 20;

export interface SnapshotRecord extends Timestamped {
  text: string;
  parts: string[];
  fingerprint: string;
  title: string;
  /** The environment's title and the policies' labels. */
  summary: string;
  /** The validation error's message, if the draft is invalid. */
  problem?: string;
  isUnedited?: boolean;
}

export interface OwnedRecord extends SnapshotRecord {
  /**
   * Owner ids, oldest first. Absent in storage format 1, where the record's key is its only owner.
   */
  owners?: string[];
}

const countMenuStates = ({ text }: SnapshotRecord) =>
  Object.keys(parseSnapshot(text, () => []).menuHistory).length;

export class RecentStore {
  private readonly records: LruStore<OwnedRecord>;
  /** Caches the key of each owner's record, to avoid a storage scan at each edit. */
  private readonly ownedKeys = new Map<string, string | undefined>();

  constructor(getStorage: () => Storage) {
    this.records = new LruStore<OwnedRecord>(
      getStorage,
      recentSnapshotFormat,
      maxRecentCount,
      ({ isUnedited }) => (isUnedited ? 0 : 1),
    );
  }

  /** Returns the records, newest first. */
  list(): SnapshotRecord[] {
    this.migrateRecords();
    return this.records.getAll();
  }

  /**
   * Replaces the previous record of `ownerId` with `record`. Returns false if the storage rejects
   * the write.
   */
  put(ownerId: string, record: SnapshotRecord): boolean {
    if (!this.ownedKeys.has(ownerId)) {
      this.migrateRecords();
      const ownedRecord = this.records.getAll().find(({ owners }) => owners?.includes(ownerId));
      this.ownedKeys.set(ownerId, ownedRecord?.key);
    }
    const previousKey = this.ownedKeys.get(ownerId) ?? record.fingerprint;
    const previousRecord =
      previousKey === record.fingerprint ? undefined : this.records.get(previousKey);
    // Remove the previous record first, so that the new one does not evict another.
    if (previousRecord) this.removeOwner(previousRecord, ownerId);
    const isStored = this.addOwner(record, ownerId);
    if (isStored) this.ownedKeys.set(ownerId, record.fingerprint);
    else if (previousRecord) this.records.put(previousKey, previousRecord);
    return isStored;
  }

  clear(): void {
    for (const { key } of this.records.getAll()) this.records.remove(key);
  }

  private addOwner(record: SnapshotRecord, ownerId: string): boolean {
    const existingRecord = this.records.get(record.fingerprint);
    const otherOwners = existingRecord?.owners?.filter((otherId) => otherId !== ownerId) ?? [];
    // At `maxOwnerCount`, the oldest owners are merged into the id "", which never releases the
    // record.
    const owners =
      otherOwners.length < maxOwnerCount
        ? [...otherOwners, ownerId]
        : ["", ...otherOwners.slice(2), ownerId];
    if (!existingRecord || otherOwners.length === 0)
      return this.records.put(record.fingerprint, { ...record, owners });
    // A draft from a link lacks its author's menu history, so retain the record with more menu
    // states.
    const retainedRecord =
      countMenuStates(existingRecord) > countMenuStates(record) ? existingRecord : record;
    const isUnedited = existingRecord.isUnedited && record.isUnedited;
    const { savedAt } = record;
    return this.records.put(record.fingerprint, { ...retainedRecord, savedAt, isUnedited, owners });
  }

  private removeOwner(record: OwnedRecord, ownerId: string): void {
    const owners = record.owners?.filter((otherId) => otherId !== ownerId) ?? [];
    if (owners.length > 0) this.records.put(record.fingerprint, { ...record, owners });
    else this.records.remove(record.fingerprint);
  }

  /** Re-keys each record of storage format 1 by its fingerprint, oldest first. */
  private migrateRecords(): void {
    for (const { key, ...record } of this.records.getAll().reverse()) {
      if (record.owners) continue;
      this.records.remove(key);
      if (!this.addOwner(record, key)) this.records.put(key, record);
    }
  }
}
