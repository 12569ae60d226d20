// Selects the cells of a file that form the table: the sheet, its visible rows, and its
// orientation.
import { DataError } from "../util/errors.ts";
import { formatCountWithNoun } from "../util/text.ts";
import { foldName, isNumber } from "./cells.ts";
import { findArmColumns, findNamedArmColumns, profileColumns } from "./column-profile.ts";
import type { TableSource } from "./data-file.ts";
import { splitText } from "./delimited-text.ts";
import { createGrid, type Grid, type Row } from "./grid.ts";
import { allSheets, type ImportOptions, type QuestionAnswer, TableQuestion } from "./options.ts";
import { createSheet, replaceRows, type Sheet } from "./sheet.ts";
import { hasQuantitiesAsRows, pivotSheet, transposeSheet, unpivotSheet } from "./wide-format.ts";
import type { Worksheet } from "./workbook.ts";

export interface SelectedSheet {
  sheet: Sheet;
  /** For a workbook: a sheet's name, or `allSheets`. */
  sheetName?: string;
  isTransposed: boolean;
  notes: string[];
}

const formatSheetNames = (sheets: Worksheet[]) =>
  new Intl.ListFormat("en-GB").format(sheets.map(({ name }) => `"${name}"`));

/**
 * True if at least two of the first 100 rows have a number or over two non-empty cells. Any other
 * sheet is treated as notes.
 */
function containsTable({ rows }: Worksheet): boolean {
  const isTableRow = ({ cells }: Row) => cells.some(isNumber) || cells.filter(Boolean).length > 2;
  return rows.slice(0, 100).filter(isTableRow).length > 1;
}

function getVisibleGrid(worksheet: Worksheet, { hidden }: ImportOptions, notes: string[]): Grid {
  const { name, rows, hiddenColumns } = worksheet;
  if (hidden === "keep") return createGrid(rows);
  const hiddenRows = rows.filter(({ isHidden }) => isHidden);
  const hiddenCountText = formatCountWithNoun(hiddenRows.length, "hidden row");
  if (hiddenRows[0] && !hidden)
    throw new TableQuestion(
      `Sheet "${name}" has ${hiddenCountText}, from row ${hiddenRows[0].line}. Choose whether hidden or filtered rows count.`,
      [
        { label: "Only the visible rows", options: { hidden: "drop" } },
        { label: "Hidden rows too", options: { hidden: "keep" } },
      ],
    );
  if (hiddenRows[0]) notes.push(`Left out ${hiddenCountText} of sheet "${name}".`);
  const omittedColumns = new Set<number>();
  const removeHiddenCells = (row: Row): Row => {
    const cells = row.cells.map((cell, index) => {
      if (!cell || !hiddenColumns.has(index)) return cell;
      omittedColumns.add(index);
      return "";
    });
    while (cells.at(-1) === "") cells.pop();
    return { ...row, cells };
  };
  let visibleRows = rows.filter(({ isHidden }) => !isHidden);
  if (hiddenColumns.size > 0)
    visibleRows = visibleRows.map(removeHiddenCells).filter(({ cells }) => cells.length > 0);
  if (omittedColumns.size > 0)
    notes.push(
      `Left out ${formatCountWithNoun(omittedColumns.size, "hidden column")} of sheet "${name}".`,
    );
  return createGrid(visibleRows);
}

function orientSheet(grid: Grid, options: ImportOptions, notes: string[]) {
  const sheet = createSheet(grid, options);
  const mayHoldResults = [undefined, "counts", "means", "outcomes"].includes(options.purpose);
  const isTransposed = options.transpose ?? (mayHoldResults && hasQuantitiesAsRows(sheet));
  if (isTransposed) {
    notes.push("Transposed the table, so that each of its columns is a row.");
    return { sheet: transposeSheet(sheet, options), isTransposed };
  }
  const unpivotedSheet = mayHoldResults && unpivotSheet(sheet);
  if (unpivotedSheet) notes.push("Took the arms' names from the headings.");
  const pivotedSheet = mayHoldResults && !unpivotedSheet && pivotSheet(sheet, options);
  if (pivotedSheet) notes.push("Gave each quantity a column of its own.");
  return { sheet: unpivotedSheet || pivotedSheet || sheet, isTransposed };
}

/**
 * Returns the largest set of sheets whose headings match, apart from any extra columns on the
 * right.
 */
function findSimilarSheets(tables: Worksheet[]): Worksheet[] {
  const headingKeys = tables.map(
    ({ rows }) => `${foldName(createSheet(createGrid(rows)).names.join("\0"))}\0`,
  );
  const groups = headingKeys.map((key) =>
    tables.filter((_, index) => headingKeys[index]?.startsWith(key)),
  );
  return groups.reduce((largestGroup, group) =>
    group.length > largestGroup.length ? group : largestGroup,
  );
}

/**
 * Concatenates the sheets' rows, in the columns that all have, and appends a column with each row's
 * sheet name.
 */
function stackSheets(worksheets: Worksheet[], options: ImportOptions, notes: string[]): Sheet {
  const sheets = worksheets.map((worksheet) =>
    createSheet(getVisibleGrid(worksheet, options, notes), options),
  );
  const narrowestSheet = sheets.reduce((a, b) => (b.names.length < a.names.length ? b : a));
  const rowsBySheet = sheets.map((sheet, index) => {
    const sheetName = worksheets[index]?.name ?? "";
    return [...sheet.readBatches()].flat().map((row) => {
      const cells = narrowestSheet.names.map((_, columnIndex) => row.cells[columnIndex] ?? "");
      const extraCells = row.cells.slice(sheet.names.length);
      return { ...row, sheetName, cells: [...cells, sheetName, ...extraCells] };
    });
  });
  const headings = [...narrowestSheet.names, "Variant (sheet)"];
  const stackedSheet = replaceRows({ ...narrowestSheet, names: headings }, rowsBySheet.flat());
  if (stackedSheet.isComplete) return stackedSheet;
  const rowsPerSheet = Math.ceil(stackedSheet.sample.length / sheets.length);
  return { ...stackedSheet, sample: rowsBySheet.flatMap((rows) => rows.slice(0, rowsPerSheet)) };
}

/** Returns `allSheets` if the sheets can only be arms. Otherwise throws a TableQuestion. */
function chooseSheetName(tables: Worksheet[]): string {
  const answers: QuestionAnswer[] = tables.map(({ name }) => ({
    label: name,
    options: { sheet: name },
  }));
  const similarSheets = findSimilarSheets(tables);
  if (similarSheets[0] && similarSheets.length > 1) {
    const columns = profileColumns(createSheet(createGrid(similarSheets[0].rows)));
    const hasResults = columns.some(({ quantity, words }) => quantity || words === "reward");
    if (
      similarSheets.length === tables.length &&
      hasResults &&
      findArmColumns(columns).length === 0
    )
      return allSheets;
    const namesOneArm = findNamedArmColumns(columns).every(({ cells }) => new Set(cells).size < 2);
    if (namesOneArm)
      answers.unshift({
        label: `An arm for each of ${formatSheetNames(similarSheets)}`,
        options: { sheet: allSheets },
      });
  }
  throw new TableQuestion(
    `The workbook has ${tables.length} sheets with tables. Choose one.`,
    answers,
  );
}

/** Lines such as "0,5" are two numbers, or one with a decimal comma. */
function checkDelimiter(text: string, { delimiter, decimalMark, purpose }: ImportOptions): void {
  const isSpecified = delimiter || decimalMark === "." || (purpose && purpose !== "means");
  const leadingText = text.slice(0, 2000).trim();
  const isAmbiguous = /^([^\n,;\t]*\n)?(-?\d+,\d+\r?(\n|$))+(-?\d*,?)$/.test(leadingText);
  if (!isSpecified && isAmbiguous && /,(\d\d|[2-9])/.test(leadingText))
    throw new TableQuestion("The commas may separate columns, or be decimal marks.", [
      { label: "One column, with decimal commas", options: { delimiter: ";", decimalMark: "," } },
      { label: "Two columns", options: { delimiter: "," } },
    ]);
}

/** Throws DataError, which may be a TableQuestion. */
export function selectSheet(source: TableSource, options: ImportOptions): SelectedSheet {
  const notes: string[] = [];
  if (typeof source === "string") {
    if (options.sheet !== undefined) throw new DataError("Only a workbook has sheets to choose.");
    checkDelimiter(source, options);
    return { ...orientSheet(splitText(source, options.delimiter), options, notes), notes };
  }
  const tables = source.some(containsTable) ? source.filter(containsTable) : source;
  const sheetName =
    options.sheet ?? (tables.length > 1 ? chooseSheetName(tables) : tables[0]?.name);
  if (sheetName === allSheets) {
    const similarSheets = findSimilarSheets(tables);
    if (similarSheets.length < 2)
      throw new DataError("No two sheets have the same headings, so the sheets cannot be arms.");
    notes.push(`Read the sheets ${formatSheetNames(similarSheets)} as arms.`);
    const sheet = stackSheets(similarSheets, options, notes);
    return { sheet, sheetName: allSheets, isTransposed: false, notes };
  }
  const worksheet = source.find(
    (candidate) => foldName(candidate.name) === foldName(sheetName ?? ""),
  );
  if (!worksheet)
    throw new TableQuestion(
      `The workbook has no visible sheet "${sheetName}".`,
      source.map((candidate) => ({ label: candidate.name, options: { sheet: candidate.name } })),
    );
  const grid = getVisibleGrid(worksheet, options, notes);
  return { ...orientSheet(grid, options, notes), sheetName: worksheet.name, notes };
}
