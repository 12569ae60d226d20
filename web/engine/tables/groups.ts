// Ignored columns that divide the rows into groups, such as metrics or segments. Rows of different
// groups are combined only where the groups are known to be disjoint.
import { DataError } from "../util/errors.ts";
import { capitalise } from "../util/text.ts";
import { getNameKey, isMissing, isText, memoiseByCell } from "./cells.ts";
import {
  type ColumnProfile,
  countDistinctValues,
  hasRepeats,
  isPossibleTotalLabel,
  isTotalLabel,
  isUnitIdentifier,
} from "./column-profile.ts";
import { quoteCell } from "./columns.ts";
import { isMajority } from "./delimited-text.ts";
import { describeRow, type Grid, type Row } from "./grid.ts";
import { headingPatterns } from "./headings.ts";
import { fillDownAnswer, type QuestionAnswer, TableQuestion } from "./options.ts";
import {
  findAssignedColumn,
  getAdditiveColumns,
  getIgnoredColumns,
  type ImportContext,
} from "./schema.ts";
import { DistinctValues } from "./select-rows.ts";
import { describeColumn, resolveColumn } from "./sheet.ts";
import { addTotalsNote, equalsRemainder, groupRows } from "./totals.ts";

const maxOfferedValues = 5000;
const maxSummedColumns = 12;

const isAllGroupsLabel = memoiseByCell(
  (cell) => isTotalLabel(cell) || isPossibleTotalLabel(cell) || /^all /i.test(cell),
);

export function getSummedIndices({ sheet, options }: ImportContext): number[] {
  return (options.sum ?? []).map((reference) => resolveColumn(sheet, reference));
}

function createGroupQuestion(
  { sheet, options }: ImportContext,
  columnIndex: number,
  values: DistinctValues,
  sumAnswers: QuestionAnswer[],
): TableQuestion {
  const answers: QuestionAnswer[] = [...values.values()]
    .slice(0, maxOfferedValues)
    .map((value) => ({
      label: value || "(blank)",
      options: { where: [[columnIndex, value]] },
    }));
  if (values.has("") && !options.fillDown) answers.unshift(fillDownAnswer);
  const alternativeText = sumAnswers.length > 0 ? ", or combine them if no visitor is in two" : "";
  return new TableQuestion(
    `${capitalise(describeColumn(sheet, columnIndex))} divides the rows into groups: ${values.describeValues()}. Choose one${alternativeText}.`,
    [...answers, ...sumAnswers],
  );
}

/** Whether an identifier's rows differ in this column, as with a row for each user and metric. */
function variesWithinUnits(context: ImportContext, column: ColumnProfile): boolean {
  const identifierColumns = getIgnoredColumns(context).filter(
    (candidateColumn) =>
      candidateColumn !== column &&
      candidateColumn.words !== "" &&
      headingPatterns.identifier.test(candidateColumn.words),
  );
  return identifierColumns.some(({ index }) => {
    const rowsByUnit = [
      ...groupRows(context.sheet.sample, ({ cells }) => cells[index] ?? "").values(),
    ];
    const isCrossed = (rows: Row[]) =>
      rows.length > 1 && new Set(rows.map(({ cells }) => cells[column.index])).size === rows.length;
    return rowsByUnit.length > 1 && isMajority(rowsByUnit, isCrossed);
  });
}

/**
 * For rows that are not aggregates. A covariate of an observation cannot change an arm's mean, so
 * only columns that separate metrics or experiments raise a TableQuestion. Reads every row if such
 * a column exists.
 */
export async function checkPartitions(
  context: ImportContext,
  rows: Grid,
  rowKind?: string,
): Promise<void> {
  const summedIndices = getSummedIndices(context);
  const mayPartition = (column: ColumnProfile) => {
    if (headingPatterns.partition.test(column.words))
      return column.content !== "numbers" || hasRepeats(column);
    if (column.content !== "text" || column.isIndex || headingPatterns.note.test(column.words))
      return false;
    if (rowKind === "round") return hasRepeats(column);
    const hasTotals = new Set(column.cells).size < 100 && column.cells.some(isAllGroupsLabel);
    return rowKind === "observation" && (hasTotals || variesWithinUnits(context, column));
  };
  const columns = getIgnoredColumns(context)
    .filter((column) => !summedIndices.includes(column.index) && mayPartition(column))
    .map(({ index }) => ({ index, values: new DistinctValues() }));
  for (const batch of columns.length > 0 ? rows.readBatches() : []) {
    for (const { index, values } of columns)
      for (const { cells } of batch) values.add(cells[index]);
    await context.yieldControl?.();
  }
  const partitionColumn = columns.find(({ values }) => values.size > 1);
  if (!partitionColumn) return;
  const useAllAnswer = { label: "Use all rows", options: { sum: [partitionColumn.index] } };
  throw createGroupQuestion(context, partitionColumn.index, partitionColumn.values, [useAllAnswer]);
}

/** Outcomes are resampled as independent observations, which one visitor's rows are not. */
export async function checkRepeatedUnits(context: ImportContext, rows: Grid): Promise<void> {
  const summedIndices = getSummedIndices(context);
  const unitColumn = getIgnoredColumns(context).find(isUnitIdentifier);
  if (!unitColumn || summedIndices.includes(unitColumn.index)) return;
  const firstLines = new Map<string, number>();
  for (const batch of rows.readBatches()) {
    for (const row of batch) {
      const cell = row.cells[unitColumn.index] ?? "";
      const key = row.sheetName ? `${row.sheetName}\0${cell}` : cell;
      const firstLine = firstLines.get(key);
      if (cell && firstLine !== undefined)
        throw new TableQuestion(
          `${describeRow(row)} repeats ${quoteCell(cell)} from row ${firstLine}, in ${describeColumn(context.sheet, unitColumn.index)}. A visitor with several rows counts several times.`,
          [{ label: "Count every row", options: { sum: [unitColumn.index] } }],
        );
      firstLines.set(key, row.line);
    }
    await context.yieldControl?.();
  }
}

/** The columns that identify an arm's rows. A table of frequencies has a row for each reward too. */
function getKeyIndices(context: ImportContext): number[] {
  return [findAssignedColumn(context, "arm"), findAssignedColumn(context, "reward")].flatMap(
    (column) => column?.index ?? [],
  );
}

export function groupByColumns(rows: Row[], indices: number[]): Row[][] {
  const getKey = ({ cells }: Row) =>
    indices.map((index) => getNameKey(cells[index] ?? "")).join("\0");
  return [...groupRows(rows, getKey).values()];
}

/** Drops the rows of a group such as "all", if each arm's other rows add up to them. */
function dropTotalGroups(
  context: ImportContext,
  rows: Row[],
  columnIndex: number,
): Row[] | undefined {
  const isTotal = ({ cells }: Row) => isAllGroupsLabel(cells[columnIndex] ?? "");
  const isBlank = ({ cells }: Row) => isMissing(cells[columnIndex]);
  if (!rows.some((row) => isTotal(row) || isBlank(row))) return rows;
  const droppedRows = new Set<Row>();
  for (const armRows of groupByColumns(rows, getKeyIndices(context))) {
    const totalRows = armRows.filter(isTotal);
    const candidates = totalRows.length > 0 ? totalRows : armRows.filter(isBlank);
    if (candidates.length === 0 || candidates.length === armRows.length) continue;
    if (equalsRemainder(context, candidates, armRows))
      for (const row of candidates) droppedRows.add(row);
    else if (totalRows.length > 0) return undefined;
  }
  return rows.filter((row) => !droppedRows.has(row));
}

function isGroupColumn(column: ColumnProfile, rows: Row[], rowsByArm: Row[][]): boolean {
  const { index, words, quantity, content } = column;
  const hasGroupHeading =
    headingPatterns.partition.test(words) || headingPatterns.segment.test(words);
  if (column.isTime || (!hasGroupHeading && (quantity || headingPatterns.note.test(words))))
    return false;
  const countValues = (rowSubset: Row[]) =>
    new Set(rowSubset.map(({ cells }) => getNameKey(cells[index] ?? ""))).size;
  const valueCount = countValues(rows);
  if (valueCount < 2) return false;
  // Two experiments need not share their arms' names.
  if (headingPatterns.partition.test(words) && valueCount < rows.length) return true;
  if (!rowsByArm.some((armRows) => countValues(armRows) > 1)) return false;
  // Numbers label groups if they recur, and otherwise measure or identify each row.
  const isLabel = hasGroupHeading || content !== "numbers" || column.cells.some(isText);
  if (column.isIndex || !isLabel) return 2 * valueCount <= rows.length;
  return true;
}

/**
 * Throws a TableQuestion if an arm has two rows for one period that no other column distinguishes.
 */
function checkPeriods(context: ImportContext, rows: Row[], periodColumns: ColumnProfile[]): void {
  const summedIndices = getSummedIndices(context);
  const [periodColumn] = periodColumns;
  if (!periodColumn || periodColumns.some(({ index }) => summedIndices.includes(index))) return;
  const identifierColumns = getIgnoredColumns(context).filter(
    ({ words }) => words !== "" && headingPatterns.identifier.test(words),
  );
  // If groups are summed, only rows that are identical in every count are suspected duplicates.
  const countColumns = summedIndices.length > 0 ? getAdditiveColumns(context) : [];
  const columnIndices = [...periodColumns, ...identifierColumns, ...countColumns].map(
    ({ index }) => index,
  );
  const groups = groupByColumns(rows, [
    ...getKeyIndices(context),
    ...summedIndices,
    ...columnIndices,
  ]);
  const [firstRow, duplicateRow] = groups.find(({ length }) => length > 1) ?? [];
  if (firstRow && duplicateRow)
    throw new TableQuestion(
      `${describeRow(duplicateRow)} has the same arm as row ${firstRow.line}, and the same ${quoteCell(firstRow.cells[periodColumn.index] ?? "")} in ${describeColumn(context.sheet, periodColumn.index)}. Remove it if it is a duplicate.`,
      [{ label: "Add them up", options: { sum: [periodColumn.index] } }],
    );
}

/** For aggregate rows: returns those that may be added up, or throws a TableQuestion. */
export function checkGroups(context: ImportContext, allRows: Row[]): Row[] {
  const { sheet, notes } = context;
  const summedIndices = getSummedIndices(context);
  const ignoredColumns = getIgnoredColumns(context);
  const keyIndices = getKeyIndices(context);
  const rowsByArm = keyIndices.length > 0 ? groupByColumns(allRows, keyIndices) : [];
  // The column with the fewest values is the outermost.
  const groupColumns = ignoredColumns
    .filter(
      (column) =>
        !summedIndices.includes(column.index) && isGroupColumn(column, allRows, rowsByArm),
    )
    .sort((a, b) => countDistinctValues(a) - countDistinctValues(b));
  if (groupColumns[0]) {
    const { index } = groupColumns[0];
    const values = new DistinctValues();
    for (const { cells } of allRows) values.add(cells[index]);
    const canSumGroups = (column: ColumnProfile) => dropTotalGroups(context, allRows, column.index);
    const sumAnswers: QuestionAnswer[] = canSumGroups(groupColumns[0])
      ? [{ label: "Add them up", options: { sum: [index] } }]
      : [];
    const isSegment = (column: ColumnProfile) =>
      !headingPatterns.partition.test(column.words) && canSumGroups(column);
    if (
      groupColumns.length > 1 &&
      groupColumns.length <= maxSummedColumns &&
      groupColumns.every(isSegment)
    ) {
      const columnNames = groupColumns.map(
        (column) => sheet.names[column.index] || `column ${column.index + 1}`,
      );
      const groupIndices = groupColumns.map((column) => column.index);
      sumAnswers.push({
        label: `Add up over ${columnNames.join(", ")}`,
        options: { sum: groupIndices },
      });
    }
    throw createGroupQuestion(context, index, values, sumAnswers);
  }
  if (keyIndices.length === 0) return allRows;

  const periodColumns = ignoredColumns.filter(({ isTime }) => isTime);
  let rows = allRows;
  for (const index of new Set([
    ...summedIndices,
    ...periodColumns.map((periodColumn) => periodColumn.index),
  ])) {
    const disjointRows =
      context.options.totals === "keep" ? rows : dropTotalGroups(context, rows, index);
    const totalRow = rows.find(({ cells }) => isAllGroupsLabel(cells[index] ?? ""));
    if (!disjointRows && summedIndices.includes(index))
      throw new DataError(
        `The groups of ${describeColumn(sheet, index)} overlap, so they cannot be added: ${quoteCell(totalRow?.cells[index] ?? "")} includes the others.`,
      );
    // A total over periods may count each visitor once, and so be less than their sum.
    rows = disjointRows ?? rows.filter(({ cells }) => !isAllGroupsLabel(cells[index] ?? ""));
  }
  if (rows.length < allRows.length) {
    const retainedRows = new Set(rows);
    addTotalsNote(
      notes,
      allRows.filter((row) => !retainedRows.has(row)),
    );
  }
  checkPeriods(context, rows, periodColumns);
  const descriptions = summedIndices.map((index) => describeColumn(sheet, index));
  if (summedIndices.length > 0) notes.push(`Added up the groups of ${descriptions.join(", ")}.`);
  return rows;
}
