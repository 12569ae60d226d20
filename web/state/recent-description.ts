// Builds the descriptions that distinguish one recent experiment from the others.

import { getEnvironmentKind } from "../engine/catalogue/lookup.ts";
import { asRecord, getKind } from "../engine/util/json-access.ts";
import { formatCount, formatCountWithNoun } from "../ui/format.ts";
import { formatPathName } from "./display-names.ts";
import { type Draft, getValueAtPath, isDeepEqual, type Path, parsePath } from "./draft.ts";
import type { SnapshotRecord } from "./recent.ts";
import { listSavedCode, parseSnapshot, type SerialisableSnapshot } from "./snapshot.ts";
import { getAxisVariables, getSweepVariables } from "./sweep.ts";

export interface RecentEntry {
  record: SnapshotRecord;
  title: string;
  details: string[];
}

const maxListedValues = 6;
const maxDifferences = 3;

function formatValue(value: unknown): string {
  if (value === undefined) return "its default";
  if (typeof value === "string") return `"${value.trim().slice(0, 40)}"`;
  if (!Array.isArray(value)) return getKind(value) ?? JSON.stringify(value);
  const listText = value.slice(0, maxListedValues).map(formatValue).join(", ");
  return value.length > maxListedValues ? `${listText}, …` : listText;
}

function describeSweep(draft: Draft): string | undefined {
  const names = new Set(
    getSweepVariables(draft).map(({ path }) => formatPathName(draft, parsePath(path))),
  );
  const sweepLabel = getAxisVariables(draft, "y").length > 0 ? "Heat map" : "Sweep";
  return names.size > 0 ? `${sweepLabel} of ${[...names].join(" and ")}` : undefined;
}

function describeSnapshot(
  snapshot: SerialisableSnapshot,
  { summary, problem }: SnapshotRecord,
): string[] {
  const { draft, sweep } = snapshot;
  const { means } = draft.environment;
  const formatOptionalCount = (value: unknown) =>
    typeof value === "number" ? formatCount(value) : "?";
  const savedCodeCount = listSavedCode(snapshot).length;
  const properties = [
    Array.isArray(means) && `Means ${formatValue(means)}`,
    `Horizon ${formatOptionalCount(draft.horizon)}`,
    `Runs ${formatOptionalCount(draft.runs)}`,
    sweep && "A point of a sweep",
    savedCodeCount > 0 && `${formatCountWithNoun(savedCodeCount, "other version")} of its code`,
  ];
  return [
    summary,
    properties.filter(Boolean).join(" · "),
    describeSweep(draft),
    problem && `Invalid: ${problem}`,
  ].flatMap((line) => line || []);
}

/** Returns the paths of the innermost values that differ between `left` and `right`. */
function findDifferences(left: unknown, right: unknown, path: Path = []): Path[] {
  if (isDeepEqual(left, right)) return [];
  if (!left || !right || typeof left !== "object" || typeof right !== "object") return [path];
  return Object.keys({ ...left, ...right }).flatMap((key) =>
    findDifferences(asRecord(left)[key], asRecord(right)[key], [
      ...path,
      Array.isArray(left) ? Number(key) : key,
    ]),
  );
}

function describeDifference(draft: Draft, otherDraft: Draft, path: Path): string {
  const value = getValueAtPath(draft, path);
  if (path.at(-1) !== "code") return `${formatPathName(draft, path)}: ${formatValue(value)}`;
  const [lines = [], otherLines = []] = [value, getValueAtPath(otherDraft, path)].map((code) =>
    String(code ?? "").split("\n"),
  );
  const differingLineIndex = lines.findIndex((line, lineIndex) => line !== otherLines[lineIndex]);
  return differingLineIndex < 0
    ? `${formatPathName(draft, path)}: ${formatCountWithNoun(lines.length, "line")}`
    : `${formatPathName(draft, path)}, line ${differingLineIndex + 1}: ${formatValue(lines[differingLineIndex])}`;
}

/**
 * Describes each record. Entries whose descriptions would be identical also name the first fields
 * in which they differ.
 */
export function describeRecentRecords(records: SnapshotRecord[]): RecentEntry[] {
  const entries = records.map((record) => {
    const snapshot = parseSnapshot(record.text, (key) => ({ kind: `data set ${key.slice(0, 6)}` }));
    const { draft } = snapshot;
    const title =
      String(draft.title ?? "") || `Untitled: ${getEnvironmentKind(draft.environment.kind).title}`;
    return { record, draft, title, details: describeSnapshot(snapshot, record) };
  });
  return entries.map(({ record, draft, title, details }) => {
    const differences = entries
      .filter(
        (otherEntry) => otherEntry.title === title && isDeepEqual(otherEntry.details, details),
      )
      .flatMap((otherEntry) =>
        findDifferences(draft, otherEntry.draft)
          .slice(0, 1)
          .map((path) => describeDifference(draft, otherEntry.draft, path)),
      );
    const differenceText = [...new Set(differences)].slice(0, maxDifferences).join(" · ");
    return { record, title, details: differenceText ? [...details, differenceText] : details };
  });
}
