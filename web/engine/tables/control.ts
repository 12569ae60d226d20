// The control is arm 1, which an A/B test compares the others with.
import { DataError } from "../util/errors.ts";
import { getNameKey, normaliseHeading } from "./cells.ts";
import { profileColumns } from "./column-profile.ts";
import { quoteCell, type Table } from "./columns.ts";
import { controlNamePatterns, headingPatterns } from "./headings.ts";
import { TableQuestion } from "./options.ts";
import { findAssignedColumn, type ImportContext } from "./schema.ts";

const isControlWord = (words: string) =>
  !words.includes(" ") && controlNamePatterns.slice(0, 3).some((pattern) => pattern.test(words));

function createQuestion(cause: string, names: string[]): TableQuestion {
  return new TableQuestion(
    `${cause} Choose the control, which the others are compared with.`,
    names.slice(0, 50).map((name) => ({ label: name, options: { control: name } })),
  );
}

/** The one arm whose rows are true in a column such as "Is baseline", if there is one. */
export function findFlaggedControl(context: ImportContext): string | undefined {
  const flagColumn = profileColumns(context.sheet).find(({ words }) =>
    headingPatterns.controlFlag.test(words),
  );
  const armColumn = findAssignedColumn(context, "arm");
  if (!flagColumn || !armColumn) return undefined;
  const flaggedRows = context.sheet.sample.filter(({ cells }) =>
    /^(1|y|yes|t|true)$/i.test(cells[flagColumn.index] ?? ""),
  );
  const [name, secondName] = new Set(flaggedRows.map(({ cells }) => cells[armColumn.index]));
  return secondName === undefined ? name : undefined;
}

function findControlIndex(names: string[], requestedName?: string): number {
  if (requestedName !== undefined) {
    const index = names.findIndex((name) => getNameKey(name) === getNameKey(requestedName.trim()));
    if (index >= 0) return index;
    throw createQuestion(`No arm is named ${quoteCell(requestedName)}.`, names);
  }
  const normalisedNames = names.map(normaliseHeading);
  for (const pattern of controlNamePatterns) {
    const matches = names.filter((_, index) => pattern.test(normalisedNames[index] ?? ""));
    const [firstMatch] = matches;
    // A pattern that matches every name does not identify the control.
    if (firstMatch === undefined || matches.length === names.length) continue;
    const exactMatches = matches.filter((name) => !normaliseHeading(name).includes(" "));
    const candidates = exactMatches.length === 1 ? exactMatches : matches;
    // "New control panel" only contains the word, so it does not outrank "Current".
    const competingNames = names.filter(
      (name, index) =>
        exactMatches.length === 0 &&
        !matches.includes(name) &&
        isControlWord(normalisedNames[index] ?? ""),
    );
    if (candidates.length + competingNames.length === 1)
      return names.indexOf(candidates[0] ?? firstMatch);
    throw createQuestion("Several arms are named like a control.", [
      ...candidates,
      ...competingNames,
    ]);
  }
  return 0;
}

/**
 * Moves the control to the front of the first column's names, preserving the order of the others.
 */
export function moveControlFirst(
  { columns: [armColumn], rows }: Table,
  requestedName?: string,
): void {
  if (armColumn?.role !== "arm") {
    if (requestedName !== undefined) throw new DataError("The table has no column of arms' names.");
    return;
  }
  const controlPosition = findControlIndex(armColumn.names, requestedName) + 1;
  if (controlPosition === 1) return;
  armColumn.names.unshift(...armColumn.names.splice(controlPosition - 1, 1));
  for (const row of rows) {
    const position = row[0] ?? 0;
    row[0] =
      position === controlPosition ? 1 : position < controlPosition ? position + 1 : position;
  }
}
