// Stores the lessons that are written or opened in this browser. No draft is ever evicted. A
// draft's text is in web storage, and its images are in a blob store, keyed by the hash of their
// content.

import { computed, signal } from "@preact/signals";
import type { BlobStore } from "../../state/blob-store.ts";
import { hashText } from "../../state/snapshot.ts";
import type { StoredLessonDraft } from "../../state/stored-schema.ts";
import { readSource } from "./load.ts";
import type { LessonSource } from "./types.ts";

export const draftPrefix = "regret-lab:lesson:";

interface DraftRecord extends Omit<LessonSource, "images"> {
  /**
   * Blob keys by image name. In memory, unused images are retained, since Undo may use them again.
   */
  imageKeys: Record<string, string>;
}

const mapEntries = <From, To>(
  record: Record<string, From>,
  mapValue: (value: From) => To | undefined,
): Record<string, To> =>
  Object.fromEntries(
    Object.entries(record).flatMap(([key, value]) => {
      const mappedValue = mapValue(value);
      return mappedValue === undefined ? [] : [[key, mappedValue]];
    }),
  );

/** True wherever `name` may be an image's file name in `text`, even in a comment. */
function mentionsFile(text: string, name: string): boolean {
  const unescapedText = text.replace(/\\(?=\W|_)/g, "").replace(/(%[\da-f]{2})+/gi, (escapes) => {
    const hexBytes = escapes.slice(1).split("%");
    return new TextDecoder().decode(Uint8Array.from(hexBytes, (byte) => Number.parseInt(byte, 16)));
  });
  const precedingTexts = [text, unescapedText].flatMap((textVariant) =>
    textVariant.split(name).slice(0, -1),
  );
  return precedingTexts.some((precedingText) => !/[\p{L}\p{N}-]$/u.test(precedingText.slice(-2)));
}

function removeUnusedImages(record: DraftRecord): DraftRecord {
  const usedEntries = Object.entries(record.imageKeys).filter(([name]) =>
    mentionsFile(record.text, name),
  );
  return { ...record, imageKeys: Object.fromEntries(usedEntries) };
}

export class DraftStore {
  private readonly records = signal<Record<string, DraftRecord>>({});
  /** The loaded images as data URLs, by key. */
  private readonly images = signal<Record<string, string>>({});
  /** Ids of the drafts that the browser failed to store. They are lost when the page closes. */
  readonly unsavedIds = signal<string[]>([]);
  /** Each source has only the images that loadImages() or save() has loaded. */
  readonly sources = computed(() =>
    mapEntries(
      this.records.value,
      ({ imageKeys, ...otherFields }): LessonSource => ({
        ...otherFields,
        images: mapEntries(imageKeys, (key) => this.images.value[key]),
      }),
    ),
  );

  /**
   * Keys of images that storage format 1 holds inline with the text. They stay inline until the
   * blob store has them.
   */
  private readonly inlineKeys = new Set<string>();
  /** Maps each draft's id to the keys of its images that are known to be in the blob store. */
  private readonly storedKeys = new Map<string, string[]>();
  private readonly openIds = new Set<string>();
  private pendingWriteCount = 0;

  constructor(
    /** Throws where storage is forbidden. */
    private readonly getStorage: () => Storage,
    private readonly blobs: BlobStore,
  ) {
    this.records.value = this.readRecords();
  }

  get hasUnsavedChanges(): boolean {
    return this.pendingWriteCount > 0 || this.unsavedIds.peek().length > 0;
  }

  /** Loads the edits of other tabs. */
  async reload(): Promise<void> {
    const [currentRecords, storedRecords] = [this.records.peek(), this.readRecords()];
    for (const [id, record] of Object.entries(storedRecords))
      record.imageKeys = { ...currentRecords[id]?.imageKeys, ...record.imageKeys };
    const unsavedEntries = Object.entries(currentRecords).filter(([id]) =>
      this.unsavedIds.peek().includes(id),
    );
    this.records.value = { ...storedRecords, ...Object.fromEntries(unsavedEntries) };
    this.storedKeys.clear();
    await Promise.all([...this.openIds].map((id) => this.loadImages(id)));
  }

  /** An image that the browser has evicted stays missing. */
  async loadImages(id: string): Promise<void> {
    this.openIds.add(id);
    for (const key of Object.values(this.records.peek()[id]?.imageKeys ?? {})) {
      if (key in this.images.peek()) continue;
      const dataUrl = await this.blobs.get(key).catch(() => undefined);
      if (typeof dataUrl === "string")
        this.images.value = { ...this.images.peek(), [key]: dataUrl };
    }
  }

  /** Returns the id of the draft with the given text, terms and images, if there is one. */
  findEqualDraft({ images, ...otherFields }: LessonSource): string | undefined {
    const serialiseRecord = (record: DraftRecord) => {
      const { text, terms, imageKeys } = removeUnusedImages(record);
      return JSON.stringify([text, terms, Object.entries(imageKeys).sort()]);
    };
    const expectedJson = serialiseRecord({
      ...otherFields,
      imageKeys: mapEntries(images, hashText),
    });
    return Object.entries(this.records.peek()).find(
      ([, record]) => serialiseRecord(record) === expectedJson,
    )?.[0];
  }

  /** Returns `name`, or a numbered variant if a different image already has that name. */
  chooseImageName(id: string, name: string, dataUrl: string): string {
    const [imageKeys = {}, key] = [this.records.peek()[id]?.imageKeys, hashText(dataUrl)];
    let candidateName = name;
    for (let suffix = 2; (imageKeys[candidateName] ?? key) !== key; suffix++)
      candidateName = name.replace(/(?=\.\w+$)/, `-${suffix}`);
    return candidateName;
  }

  /** Stores the text synchronously. `images` are merged into the draft's existing images. */
  save(id: string, { images = {}, ...change }: Partial<LessonSource>): Promise<void> {
    const previousRecord = this.records.peek()[id] ?? { text: "", terms: {}, imageKeys: {} };
    const imageKeys = { ...previousRecord.imageKeys, ...this.cacheImages(images) };
    this.records.value = {
      ...this.records.peek(),
      [id]: { ...previousRecord, ...change, imageKeys },
    };
    return this.persistDraft(id);
  }

  remove(id: string): Promise<void> {
    const { [id]: _, ...remainingRecords } = this.records.peek();
    this.records.value = remainingRecords;
    return this.persistDraft(id);
  }

  private cacheImages(images: LessonSource["images"]): DraftRecord["imageKeys"] {
    return mapEntries(images, (dataUrl) => {
      const key = hashText(dataUrl);
      this.images.value = { ...this.images.peek(), [key]: dataUrl };
      return key;
    });
  }

  /**
   * Writes the record before the images, so that another tab does not prune the new images as
   * unused.
   */
  private async persistDraft(id: string): Promise<void> {
    const record = this.records.peek()[id];
    const usedKeys = Object.values(record ? removeUnusedImages(record).imageKeys : {});
    const storedKeys = this.storedKeys.get(id);
    const isWritten = this.writeRecord(id);
    if (storedKeys?.join() === usedKeys.join()) return this.setUnsaved(id, !isWritten);
    if (!isWritten) this.setUnsaved(id, true);
    this.storedKeys.delete(id);
    const addedImages = Object.entries(this.images.peek()).filter(
      ([key]) => usedKeys.includes(key) && !storedKeys?.includes(key),
    );
    const hasImages = addedImages.length === 0 || (await this.putImages(new Map(addedImages)));
    // A later call has superseded this one.
    if (this.records.peek()[id] !== record) return;
    if (hasImages) this.storedKeys.set(id, usedKeys);
    this.setUnsaved(id, !(this.writeRecord(id) && hasImages));
    await this.pruneImages();
  }

  private async putImages(images: Map<string, string>): Promise<boolean> {
    this.pendingWriteCount++;
    try {
      await this.blobs.put(images);
      for (const key of images.keys()) this.inlineKeys.delete(key);
      return true;
    } catch {
      return false;
    } finally {
      this.pendingWriteCount--;
    }
  }

  private async pruneImages(): Promise<void> {
    let neededKeys: string[] | undefined;
    const listNeededKeys = () =>
      [this.readRecords(), mapEntries(this.records.peek(), removeUnusedImages)]
        .flatMap((records) => Object.values(records))
        .flatMap(({ imageKeys }) => Object.values(imageKeys));
    await this.blobs
      .prune((key) => {
        neededKeys ??= listNeededKeys();
        return !neededKeys.includes(key);
      })
      .catch(() => {});
  }

  private setUnsaved(id: string, isUnsaved: boolean): void {
    const otherIds = this.unsavedIds.peek().filter((otherId) => otherId !== id);
    this.unsavedIds.value = isUnsaved && id in this.records.peek() ? [...otherIds, id] : otherIds;
  }

  private writeRecord(id: string): boolean {
    const record = this.records.peek()[id];
    try {
      if (!record) {
        this.getStorage().removeItem(draftPrefix + id);
        return true;
      }
      const prunedRecord = removeUnusedImages(record);
      const images = mapEntries(prunedRecord.imageKeys, (key) =>
        this.inlineKeys.has(key) ? this.images.peek()[key] : undefined,
      );
      const storedDraft: StoredLessonDraft = {
        text: prunedRecord.text,
        terms: prunedRecord.terms,
        imageKeys: prunedRecord.imageKeys,
        images,
      };
      this.getStorage().setItem(draftPrefix + id, JSON.stringify(storedDraft));
      return true;
    } catch {
      return false;
    }
  }

  private readRecords(): Record<string, DraftRecord> {
    const records: Record<string, DraftRecord> = {};
    for (const key of this.listStorageKeys()) {
      try {
        const storedDraft: StoredLessonDraft = JSON.parse(this.getStorage().getItem(key) ?? "");
        const { images, ...otherFields } = readSource(storedDraft);
        const inlineImageKeys = this.cacheImages(images);
        for (const imageKey of Object.values(inlineImageKeys)) this.inlineKeys.add(imageKey);
        const imageKeys = { ...storedDraft.imageKeys, ...inlineImageKeys };
        records[key.slice(draftPrefix.length)] = { ...otherFields, imageKeys };
      } catch {
        // One unreadable record must not hide the others.
      }
    }
    return records;
  }

  private listStorageKeys(): string[] {
    try {
      const storage = this.getStorage();
      const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
      return keys.filter((key) => key.startsWith(draftPrefix));
    } catch {
      return [];
    }
  }
}
