// Serialises a LabSnapshot as text. Large tables, and lists whose JSON exceeds `maxInlineLength`,
// are stored separately as blobs.

import type { Engine } from "../engine/engine.ts";
import { readView } from "../engine/link/view.ts";
import {
  findReferencedTables,
  isLargeTable,
  restoreTable,
  serialiseForCore,
} from "../engine/wasm/large-tables.ts";
import { type Draft, idKey } from "./draft.ts";
import {
  createInvalidResult,
  createValidResult,
  type LabSnapshot,
  type SavedCode,
} from "./lab-snapshot.ts";
import type { StoredBlob } from "./stored-schema.ts";
import { fromStoredSnapshot, type StoredSnapshot, toStoredSnapshot } from "./stored-schema.ts";

const maxInlineLength = 30_000;

export interface SerialisableSnapshot
  extends Omit<LabSnapshot, "validated" | "error" | "isPending" | "parentSweep"> {
  /** The last valid experiment, if the draft may be invalid. */
  lastValidExperiment?: Draft;
  sweep?: SerialisableSnapshot;
}

/** Two 32-bit multiplicative hashes, concatenated. */
export function hashText(text: string): string {
  let [a, b] = [text.length, 1];
  for (let index = 0; index < text.length; index++) {
    a = Math.imul(a ^ text.charCodeAt(index), 0x01000193);
    b = Math.imul(b ^ (b >>> 15) ^ text.charCodeAt(index), 0x2c1b3c6d);
  }
  return [a, b].map((hashValue) => (hashValue >>> 0).toString(36)).join("-");
}

const blobCache = new WeakMap<unknown[], [string, StoredBlob] | []>();

function createBlobEntry(list: unknown[]): [string, StoredBlob] | [] {
  const [table] = isLargeTable(list)
    ? findReferencedTables(serialiseForCore({ environment: { table: list } }))
    : [];
  if (table)
    return [`${table.id}`, { id: table.id, length: list.length, byColumns: table.byColumns }];
  const listJson = JSON.stringify(list);
  return listJson.length > maxInlineLength ? [hashText(listJson), listJson] : [];
}

function toSerialisableSnapshot({
  validated,
  error,
  isPending,
  parentSweep,
  ...fields
}: LabSnapshot): SerialisableSnapshot {
  const lastValidExperiment = error || isPending ? validated.experiment : undefined;
  return {
    ...fields,
    lastValidExperiment,
    sweep: parentSweep && toSerialisableSnapshot(parentSweep),
  };
}

/** Returns the saved code versions of the draft's policies, apart from those in their editors. */
export function listSavedCode({
  draft,
  codeHistories = {},
}: Pick<LabSnapshot, "draft" | "codeHistories">): SavedCode[] {
  return draft.policies.flatMap((policy) => codeHistories[policy[idKey] ?? ""]?.saved ?? []);
}

/** `fingerprint` is the same for equal drafts with equal saved code. */
export function serialiseSnapshot(snapshot: LabSnapshot) {
  const parts = new Map<string, StoredBlob>();
  const serialiseValue = (root: object, includesIds: boolean) =>
    JSON.stringify(root, (key, value) => {
      if (value?.[idKey]) return includesIds ? { ...value, "#": value[idKey] } : value;
      if (!Array.isArray(value) || key === "policies" || value.length < 10) return value;
      const blobEntry = blobCache.get(value) ?? createBlobEntry(value);
      blobCache.set(value, blobEntry);
      if (blobEntry.length === 0) return value;
      parts.set(...blobEntry);
      return { "@": blobEntry[0] };
    });
  return {
    text: serialiseValue(toStoredSnapshot(toSerialisableSnapshot(snapshot)), true),
    fingerprint: hashText(
      [
        serialiseValue(snapshot.draft, false),
        ...listSavedCode(snapshot).map(({ code }) => code),
      ].join("\n"),
    ),
    parts,
  };
}

/** Rejects with a DocumentError if even the last valid experiment fails validation. */
export function deserialiseSnapshot(
  text: string,
  blobs: Map<string, StoredBlob>,
  engine: Engine,
): Promise<LabSnapshot> {
  const decodeBlob = (blob?: StoredBlob) =>
    typeof blob === "object"
      ? restoreTable(blob.id, blob.length, blob.byColumns).rows
      : JSON.parse(blob ?? "");
  const restoreSnapshot = async ({
    lastValidExperiment,
    sweep,
    ...fields
  }: SerialisableSnapshot): Promise<LabSnapshot> => {
    const validateDraft = async (draft: Draft) =>
      createValidResult(await engine.checkAsync(draft), draft);
    const validation = await validateDraft(fields.draft).catch(async (error) => {
      if (!lastValidExperiment) throw error;
      return createInvalidResult(
        fields.draft,
        (await validateDraft(lastValidExperiment)).validated,
        error,
      );
    });
    return {
      ...fields,
      ...validation,
      viewState: { ...fields.viewState, settings: readView(fields.viewState.settings) },
      runControl: {
        ...fields.runControl,
        confirmsLongRuns: fields.runControl.confirmsLongRuns !== false || !fields.isUnedited,
      },
      parentSweep: sweep && (await restoreSnapshot(sweep)),
    };
  };
  return restoreSnapshot(parseSnapshot(text, (key) => decodeBlob(blobs.get(key))));
}

/**
 * Parses the snapshot in `text` without validating it. `getList` supplies each list that is stored
 * as a blob.
 */
export function parseSnapshot(
  text: string,
  getList: (key: string) => unknown,
): SerialisableSnapshot {
  const storedSnapshot: StoredSnapshot = JSON.parse(text, (_, value) => {
    if (value?.["@"]) return getList(value["@"]);
    if (!value?.["#"]) return value;
    const { "#": itemId, ...policy } = value;
    return { ...policy, [idKey]: itemId };
  });
  return fromStoredSnapshot(storedSnapshot);
}
