// The format of the page's data in browser storage. Released pages have written these keys, so no
// key prefix and no property of a `Stored*` type may be renamed. In-memory types are converted
// field by field, never by a spread. Documents, views and assignments are public formats of their
// own, and are embedded unchanged. tests/engine/stored-schema.test.ts pins every key.
import type { FigureOptions } from "../engine/link/options.ts";
import type { View } from "../engine/link/view.ts";
import type { Draft } from "./draft.ts";
import type { CodeHistory, SavedCode, ViewState } from "./lab-snapshot.ts";
import type { MenuHistory } from "./menu-choice.ts";
import type { OwnedRecord } from "./recent.ts";
import type { RunControlState } from "./runner.ts";
import type { SerialisableSnapshot } from "./snapshot.ts";

/** Requires the optional keys of `T` too, so that a conversion that omits one does not compile. */
type AllFields<T> = { [Key in keyof Required<T>]: T[Key] };

function mapValues<From, To>(
  record: Record<string, From>,
  convertValue: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key, convertValue(value)]),
  );
}

// A lab's snapshot. In its JSON, "#" holds the id of a policy or a swept variable, and
// {"@": key} replaces a list that is stored as a blob.

export interface StoredSnapshot {
  work: string;
  draft: Draft;
  good?: Draft;
  look: StoredViewState;
  memory: Record<string, StoredMenuEffect>;
  codeHistories?: Record<string, StoredCodeHistory>;
  stance: StoredRunControl;
  isOwn: boolean;
  isUnedited?: boolean;
  sweep?: StoredSnapshot;
}

interface StoredViewState {
  settings: View;
  reference?: string;
  watched: string[];
}

interface StoredMenuEffect {
  from?: Draft;
  to: Draft;
  view?: Partial<View>;
}

interface StoredCodeHistory {
  template: string;
  saved: StoredSavedCode[];
}

interface StoredSavedCode {
  language: "javascript" | "python";
  template: string;
  code: string;
  parameters: Record<string, unknown>;
  isOpenInTab: boolean;
}

interface StoredRunControl {
  hold?: "paused" | "cancelled";
  mayWait?: boolean;
  paired?: string;
}

export function toStoredSnapshot(snapshot: SerialisableSnapshot): AllFields<StoredSnapshot> {
  return {
    work: snapshot.experimentId,
    draft: snapshot.draft,
    good: snapshot.lastValidExperiment,
    look: toStoredViewState(snapshot.viewState),
    memory: mapValues(snapshot.menuHistory, toStoredMenuEffect),
    codeHistories: snapshot.codeHistories && mapValues(snapshot.codeHistories, toStoredCodeHistory),
    stance: toStoredRunControl(snapshot.runControl),
    isOwn: snapshot.isUserOwned,
    isUnedited: snapshot.isUnedited,
    sweep: snapshot.sweep && toStoredSnapshot(snapshot.sweep),
  };
}

export function fromStoredSnapshot(
  storedSnapshot: StoredSnapshot,
): AllFields<SerialisableSnapshot> {
  return {
    experimentId: storedSnapshot.work,
    draft: storedSnapshot.draft,
    lastValidExperiment: storedSnapshot.good,
    viewState: fromStoredViewState(storedSnapshot.look),
    menuHistory: mapValues(storedSnapshot.memory, fromStoredMenuEffect),
    codeHistories:
      storedSnapshot.codeHistories &&
      mapValues(storedSnapshot.codeHistories, fromStoredCodeHistory),
    runControl: fromStoredRunControl(storedSnapshot.stance),
    isUserOwned: storedSnapshot.isOwn,
    isUnedited: storedSnapshot.isUnedited,
    sweep: storedSnapshot.sweep && fromStoredSnapshot(storedSnapshot.sweep),
  };
}

function toStoredViewState(viewState: ViewState): AllFields<StoredViewState> {
  return {
    settings: viewState.settings,
    reference: viewState.referenceId,
    watched: viewState.watchedIds,
  };
}

function fromStoredViewState(storedView: StoredViewState): AllFields<ViewState> {
  return {
    settings: storedView.settings,
    referenceId: storedView.reference,
    watchedIds: storedView.watched,
  };
}

function toStoredMenuEffect(effect: MenuHistory[string]): AllFields<StoredMenuEffect> {
  return { from: effect.from, to: effect.to, view: effect.view };
}

function fromStoredMenuEffect(storedEffect: StoredMenuEffect): AllFields<MenuHistory[string]> {
  return { from: storedEffect.from, to: storedEffect.to, view: storedEffect.view };
}

function toStoredCodeHistory(history: CodeHistory): AllFields<StoredCodeHistory> {
  return { template: history.template, saved: history.saved.map(toStoredSavedCode) };
}

function fromStoredCodeHistory(storedHistory: StoredCodeHistory): AllFields<CodeHistory> {
  // If `saved` is a blob that the reader has not loaded, it is a placeholder and not an array.
  return {
    template: storedHistory.template,
    saved: [storedHistory.saved].flat().map(fromStoredSavedCode),
  };
}

function toStoredSavedCode(savedCode: SavedCode): AllFields<StoredSavedCode> {
  return {
    language: savedCode.language,
    template: savedCode.template,
    code: savedCode.code,
    parameters: savedCode.parameters,
    isOpenInTab: savedCode.isOpenInTab,
  };
}

function fromStoredSavedCode(storedCode: StoredSavedCode): AllFields<SavedCode> {
  return {
    language: storedCode.language,
    template: storedCode.template,
    code: storedCode.code,
    parameters: storedCode.parameters,
    isOpenInTab: storedCode.isOpenInTab,
  };
}

function toStoredRunControl(runControl: RunControlState): AllFields<StoredRunControl> {
  return {
    hold: runControl.suspension,
    mayWait: runControl.confirmsLongRuns,
    paired: runControl.pairedReferenceId,
  };
}

function fromStoredRunControl(storedControl: StoredRunControl): AllFields<RunControlState> {
  return {
    suspension: storedControl.hold,
    confirmsLongRuns: storedControl.mayWait,
    pairedReferenceId: storedControl.paired,
  };
}

// Records in web storage.

/** The key prefix of one type of record, and the conversions between `T` and its JSON text. */
export interface RecordFormat<T> {
  prefix: string;
  serialise(record: T): string;
  deserialise(json: string): T;
}

/** Creates the format of records whose in-memory type is their `Stored*` type. */
function createIdentityFormat<StoredRecord>(prefix: string): RecordFormat<StoredRecord> {
  return { prefix, serialise: JSON.stringify, deserialise: JSON.parse };
}

interface StoredSnapshotRecord {
  /** The JSON of a `StoredSnapshot`. */
  text: string;
  /** The keys of the blobs that `text` refers to. */
  parts: string[];
  fingerprint: string;
  title: string;
  summary: string;
  problem?: string;
  isUnedited?: boolean;
  savedAt: number;
  /** Present only in the records of recent experiments. */
  owners?: string[];
}

function serialiseSnapshotRecord(record: OwnedRecord): string {
  const storedRecord: AllFields<StoredSnapshotRecord> = {
    text: record.text,
    parts: record.parts,
    fingerprint: record.fingerprint,
    title: record.title,
    summary: record.summary,
    problem: record.problem,
    isUnedited: record.isUnedited,
    savedAt: record.savedAt,
    owners: record.owners,
  };
  return JSON.stringify(storedRecord);
}

function deserialiseSnapshotRecord(json: string): AllFields<OwnedRecord> {
  const storedRecord: StoredSnapshotRecord = JSON.parse(json);
  return {
    text: storedRecord.text,
    parts: storedRecord.parts,
    fingerprint: storedRecord.fingerprint,
    title: storedRecord.title,
    summary: storedRecord.summary,
    problem: storedRecord.problem,
    isUnedited: storedRecord.isUnedited,
    savedAt: storedRecord.savedAt,
    owners: storedRecord.owners,
  };
}

/** In sessionStorage, by the key of a history entry or of a figure. */
export const tabSnapshotFormat: RecordFormat<OwnedRecord> = {
  prefix: "regret-lab:step:",
  serialise: serialiseSnapshotRecord,
  deserialise: deserialiseSnapshotRecord,
};

/** In localStorage, by fingerprint. */
export const recentSnapshotFormat: RecordFormat<OwnedRecord> = {
  prefix: "regret-lab:recent:",
  serialise: serialiseSnapshotRecord,
  deserialise: deserialiseSnapshotRecord,
};

/** In sessionStorage, under the key "name". */
export interface StoredTabName {
  name: string;
  savedAt: number;
}

export const tabNameFormat = createIdentityFormat<StoredTabName>("regret-lab:tab:");

/** The value of `history.state`. */
export interface StoredHistoryEntry {
  id: string;
  key?: string;
  isPoint?: boolean;
}

/** In sessionStorage, under the key "last". */
interface StoredLastEntry {
  entry?: StoredHistoryEntry;
  savedAt: number;
}

export const lastEntryFormat = createIdentityFormat<StoredLastEntry>("regret-lab:entry:");

/** In sessionStorage, by the id of a history entry. */
export interface StoredScrollPosition {
  block: number;
  top: number;
  savedAt: number;
}

export const scrollFormat = createIdentityFormat<StoredScrollPosition>("regret-lab:scroll:");

/** In sessionStorage, by the id of a history entry. */
interface StoredSearch {
  query: string;
  savedAt: number;
}

export const searchFormat = createIdentityFormat<StoredSearch>("regret-lab:search:");

/** In localStorage, under "regret-lab:lesson:" and the draft's id. */
export interface StoredLessonDraft {
  text: string;
  terms: Record<string, string>;
  /** Blob keys by file name. Absent in storage format 1. */
  imageKeys?: Record<string, string>;
  /** Data URLs by file name, for the images that are not yet in the blob store. */
  images: Record<string, string>;
}

/** In storage format 1, this is the whole record, under "regret-lab:exercise:" and a hash. */
export interface StoredExerciseCode {
  language: "javascript" | "python";
  javascript?: string;
  python?: string;
}

/** In localStorage, under "regret-lab:assignment:" and a hash of the assignment or of its `id`. */
export interface StoredExercise {
  title: string;
  savedAt: number;
  code: StoredExerciseCode;
}

// Records in IndexedDB.

/** In the object store "parts": a JSON list or a data URL, or a table in column-major order. */
export type StoredBlob = string | { id: number; length: number; byColumns: Float64Array };

/** In the object store "uses". */
export interface StoredBlobUse {
  key: string;
  usedAt: number;
}

// Hashed keys.

/**
 * Returns the prefix of the text whose hash is a figure's storage key. The key order affects the
 * hash.
 */
export function serialiseFigureSettings(
  pathname: string,
  view: View | undefined,
  options: FigureOptions,
): string {
  const storedView = view && {
    chart: view.chart,
    measure: view.measure,
    scale: view.scale,
    centre: view.centre,
    reference: view.reference,
    worst: view.worst,
    slopes: view.slopes,
    logX: view.logX,
    logY: view.logY,
    lowerBound: view.lowerBound,
    guarantees: view.guarantees,
    policy: view.policy,
    run: view.run,
    round: view.round,
    truth: view.truth,
    picture: view.picture,
    pinned: view.pinned,
  };
  const storedOptions = {
    charts: options.charts,
    controls: options.controls,
    start: options.start,
    theme: options.theme,
  };
  return JSON.stringify([pathname, storedView, storedOptions]);
}
