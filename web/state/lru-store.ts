import type { RecordFormat } from "./stored-schema.ts";

export interface Timestamped {
  savedAt: number;
}

/**
 * Records under one prefix of web storage. When over `maxEntries` or the storage quota, evicts by
 * lowest priority, then oldest `savedAt`.
 */
export class LruStore<T extends Timestamped> {
  constructor(
    /** Throws where storage is forbidden, as in a sandboxed frame. */
    private readonly getStorage: () => Storage,
    private readonly format: RecordFormat<T>,
    private readonly maxEntries: number,
    private readonly getPriority: (record: T) => number = () => 0,
  ) {}

  get isAvailable(): boolean {
    try {
      return Boolean(this.getStorage());
    } catch {
      return false;
    }
  }

  get(key: string): T | undefined {
    try {
      return this.format.deserialise(this.getStorage().getItem(this.format.prefix + key) ?? "");
    } catch {
      return undefined;
    }
  }

  /** Returns all records, newest first. */
  getAll(): (T & { key: string })[] {
    return this.listKeys()
      .flatMap((key) => {
        const record = this.get(key);
        return record ? { ...record, key } : [];
      })
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  /**
   * Returns false if the storage is forbidden, or its quota is too small even for this record
   * alone.
   */
  put(key: string, record: T): boolean {
    const listOtherRecords = () =>
      this.getAll()
        .filter((otherRecord) => otherRecord.key !== key)
        .sort((a, b) => this.getPriority(b) - this.getPriority(a));
    if (this.write(key, this.format.serialise(record))) {
      if (this.listKeys().length > this.maxEntries)
        for (const oldRecord of listOtherRecords().slice(this.maxEntries - 1))
          this.remove(oldRecord.key);
      return true;
    }
    const evictedRecords: (T & { key: string })[] = [];
    for (const oldRecord of listOtherRecords().reverse()) {
      this.remove(oldRecord.key);
      evictedRecords.push(oldRecord);
      if (this.write(key, this.format.serialise(record))) return true;
    }
    for (const evictedRecord of evictedRecords)
      this.write(evictedRecord.key, this.format.serialise(evictedRecord));
    return false;
  }

  remove(key: string): void {
    this.write(key, undefined);
  }

  private listKeys(): string[] {
    try {
      const storage = this.getStorage();
      return Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")
        .filter((key) => key.startsWith(this.format.prefix))
        .map((key) => key.slice(this.format.prefix.length));
    } catch {
      return [];
    }
  }

  private write(key: string, text: string | undefined): boolean {
    try {
      if (text === undefined) this.getStorage().removeItem(this.format.prefix + key);
      else this.getStorage().setItem(this.format.prefix + key, text);
      return true;
    } catch {
      return false;
    }
  }
}
