// Finds where a table's header and data start, below any title and metadata.
import { foldName, isMissing, isNumber, isText } from "./cells.ts";
import { isMajority } from "./delimited-text.ts";
import type { Row } from "./grid.ts";

export interface TableStart {
  header?: Row;
  firstRow?: Row;
  /** `firstRow` could be a header too. */
  isAmbiguous?: boolean;
}

const maxMetadataRows = 100;

export function getMedianWidth(rows: Row[]): number {
  return rows.map(({ cells }) => cells.length).sort((a, b) => a - b)[rows.length >> 1] ?? 0;
}

// "Yes" and "no" are numbers in a cell of data, and may be headings.
const isNumeral = (cell = "") => /\d/.test(cell) && isNumber(cell);
const countNonEmptyCells = ({ cells }: Row) => cells.filter(Boolean).length;
const countNumbers = ({ cells }: Row) => cells.filter(isNumeral).length;

/**
 * Returns the number of leading metadata rows. A row of text directly above numbers starts the
 * table if the rows before it are all narrower or separated by a blank line, and are not a table of
 * numbers.
 */
function countMetadataRows(rows: Row[]): number {
  for (let index = Math.min(rows.length - 2, maxMetadataRows); index > 0; index--) {
    const [previousRow, row, nextRow] = rows.slice(index - 1, index + 2) as [Row, Row, Row];
    if (countNonEmptyCells(row) < 2 || countNumbers(row) > 0 || countNumbers(nextRow) === 0)
      continue;
    const rowsAbove = rows.slice(0, index).filter(({ cells }) => !cells[0]?.startsWith("#"));
    const isNarrower = rowsAbove.every((rowAbove) => rowAbove.cells.length < row.cells.length);
    const resemblesData = (rowAbove: Row) =>
      nextRow.cells.every(
        (cell, columnIndex) => isNumber(cell) === isNumber(rowAbove.cells[columnIndex]),
      );
    const isSeparated = row.line > previousRow.line + 1 && !rowsAbove.some(resemblesData);
    const isTable = rowsAbove.filter((rowAbove) => countNumbers(rowAbove) > 1).length > 1;
    if ((isNarrower || isSeparated) && !isTable) return index;
  }
  return 0;
}

/**
 * Finds a header with fewer than `columnCount` cells. R's write.table() omits the heading of its
 * row numbers, which come first. Otherwise the last columns have no heading, as with notes to the
 * right of a table, after a blank heading.
 */
function findShortHeader([firstRow, ...dataRows]: Row[], columnCount: number): Row | undefined {
  if (
    !firstRow ||
    firstRow.cells.length >= columnCount ||
    2 * countNonEmptyCells(firstRow) <= columnCount
  )
    return undefined;
  if (countNonEmptyCells(firstRow) < 2 || countNumbers(firstRow) > 0 || dataRows.length < 2)
    return undefined;
  const hasRowNumbers = dataRows.every(({ cells }, index) => cells[0] === String(index + 1));
  if (hasRowNumbers && firstRow.cells.length === columnCount - 1)
    return { ...firstRow, cells: ["", ...firstRow.cells] };
  const headedNumbers = firstRow.cells.filter(
    (cell, index) => cell && isNumeral(dataRows[0]?.cells[index]),
  );
  return headedNumbers.length > 1 && firstRow.cells.includes("") ? firstRow : undefined;
}

export function findTableStart(allRows: Row[]): TableStart {
  const rows = allRows.slice(countMetadataRows(allRows));
  const medianWidth = getMedianWidth(rows);
  const numericIndices = [...Array(medianWidth).keys()].filter((columnIndex) =>
    isMajority(rows, ({ cells }) => isNumber(cells[columnIndex])),
  );
  const hasNumerals = numericIndices.map((columnIndex) =>
    isMajority(rows, ({ cells }) => isNumeral(cells[columnIndex])),
  );
  let lastLines: Map<string, number> | undefined;
  const recursBelow = ({ line }: Row, cell: string) => {
    lastLines ??= new Map(
      rows.flatMap((row) => row.cells.map((rowCell) => [foldName(rowCell), row.line])),
    );
    return (lastLines.get(foldName(cell)) ?? 0) > line;
  };
  const isTitle = (row: Row) => {
    const [firstCell = "", ...otherCells] = row.cells.filter(Boolean);
    if (otherCells.length > 0 || !isText(firstCell)) return false;
    return firstCell.startsWith("# ") || (medianWidth > 1 && !recursBelow(row, firstCell));
  };
  const isHeader = (row: Row) => {
    const { cells } = row;
    if (isTitle(row) || cells.length < medianWidth) return false;
    if (numericIndices.length === 0) return !cells.some((cell) => recursBelow(row, cell));
    // An arm heading marks a header even if its other cells are numeric, such as "25%", or "0" and
    // "1".
    if (row === rows[0] && /^(variants?|variation|group|arm)$/i.test(cells[0] ?? "")) return true;
    const values = numericIndices.map((columnIndex) => cells[columnIndex]);
    const isValue = (cell: string | undefined, index: number) =>
      isNumeral(cell) || (isNumber(cell) && !hasNumerals[index]);
    if (!values.some(isValue)) return values.some((cell) => !isMissing(cell));
    // Arms may be headed by their numbers, as in "round, 1, 2, 3".
    const isConsecutive = cells
      .slice(1)
      .every((cell, index) => Number(cell) === Number(cells[1]) + index);
    return isConsecutive && medianWidth > 2 && numericIndices[0] === 0 && !isNumber(cells[0]);
  };
  const isData = ({ cells }: Row) =>
    numericIndices.length > 0 &&
    numericIndices.every((columnIndex) => isNumber(cells[columnIndex]));
  const titleCount = rows.findIndex((row) => !isTitle(row));
  const shortHeader = findShortHeader(rows.slice(Math.max(titleCount, 0)), medianWidth);
  if (shortHeader) return { header: shortHeader, firstRow: rows[titleCount + 1] };
  const headers = rows.slice(0, Math.max(titleCount, rows.findIndex(isData)) + 1).filter(isHeader);
  // If there are two candidates, the first is a title if a blank row follows it; otherwise the
  // second is invalid data.
  const header =
    headers.find(({ line }) => rows.some((row) => row.line === line + 1)) ?? headers[0];
  const firstRow = rows[header ? rows.indexOf(header) + 1 : titleCount];
  const isAmbiguous =
    firstRow &&
    headers.includes(firstRow) &&
    !firstRow.cells.some((cell) => recursBelow(firstRow, cell));
  return { header, firstRow, isAmbiguous };
}
