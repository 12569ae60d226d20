// Reads the assigned columns as numbers.
import { catalogue } from "../catalogue/lookup.ts";
import { DataError } from "../util/errors.ts";
import { formatCount, formatCountWithNoun } from "../util/text.ts";
import {
  detectDecimalMark,
  getNameKey,
  isMissing,
  isNumber,
  normaliseName,
  parseBooleanLetter,
  parseCount,
  parseNumber,
} from "./cells.ts";
import { profileColumns } from "./column-profile.ts";
import { describeRow, type Row, type YieldControl } from "./grid.ts";
import {
  fillDownAnswer,
  type ImportOptions,
  type QuestionAnswer,
  TableQuestion,
} from "./options.ts";
import type { ColumnRole, RoleAssignment } from "./roles.ts";
import { describeColumn, type Sheet } from "./sheet.ts";

export interface Column {
  role: string;
  /** The column's index in the sheet. */
  index: number;
  name: string;
  /** Such as "column 2 (Metric)". */
  description: string;
  /** The column's plain numbers were divided by 100. */
  isPercent: boolean;
  /** For a column of names. Rows hold one-based positions in this list. */
  names: string[];
}

export interface Table {
  /** In the order of their roles. */
  columns: Column[];
  rows: number[][];
  /** Each row's number in the file. */
  lines: number[];
  /** Sentences that describe what the import omitted or changed. */
  notes: string[];
  /** Other interpretations, if one was chosen without a question. */
  alternatives?: QuestionAnswer[];
  /** Lower values of the metric are better. */
  isMinimised?: boolean;
}

interface ColumnReader {
  index: number;
  role: ColumnRole;
  names?: NameList;
  /** Plain numbers are percentages. */
  isPercent: boolean;
  /** 1,000 for a count that is headed "in thousands". */
  countUnit: number;
  missingCount: number;
}

const maxListedColumns = 8;
const defaultRange = [-1e15, 1e15] as const;

/** Truncates `name` to `catalogue.limits.textLength` characters. */
function truncateName(name: string): string {
  const maxLength = catalogue.limits.textLength;
  return name.length > maxLength ? [...name].slice(0, maxLength).join("") : name;
}

export const quoteCell = (cell: string): string => JSON.stringify(cell.slice(0, 40));

/** Numbers the distinct names from 0, in order of appearance. */
class NameList {
  private readonly codesByCell = new Map<string, number>();
  private readonly codesByKey = new Map<string, number>();
  readonly list: string[] = [];

  constructor(private readonly keepsFileOrder = false) {}

  getCode(cell: string): number {
    let code = this.codesByCell.get(cell);
    if (code === undefined) {
      const key = getNameKey(cell);
      code = this.codesByKey.get(key) ?? this.list.push(truncateName(normaliseName(cell))) - 1;
      if (this.list[code] === `${cell}.`) this.list[code] = cell;
      this.codesByKey.set(key, code);
      this.codesByCell.set(cell, code);
    }
    return code;
  }

  /** Sorts `names` unless `keepsFileOrder` is set, and returns each code's one-based position. */
  finaliseOrder(): number[] {
    const { compare } = new Intl.Collator("en", { numeric: true });
    const unsortedNames = [...this.list];
    const orderedCodes = [...unsortedNames.keys()];
    if (!this.keepsFileOrder)
      orderedCodes.sort((a, b) => compare(unsortedNames[a] ?? "", unsortedNames[b] ?? ""));
    const positions = unsortedNames.map(() => 0);
    for (const [index, code] of orderedCodes.entries()) {
      positions[code] = index + 1;
      this.list[index] = unsortedNames[code] ?? "";
    }
    return positions;
  }
}

function findCountUnit(heading: string): number {
  if (/\bmillions\b|\(m\)/i.test(heading)) return 1e6;
  return /\bthousands\b|\((k|'?000s?)\)/i.test(heading) ? 1e3 : 1;
}

function createReaders(
  sheet: Sheet,
  roles: ColumnRole[],
  assignment: RoleAssignment,
  percentOverride?: boolean,
) {
  const nameLists = new Map<string, NameList>();
  const columnProfiles = profileColumns(sheet);
  return roles.flatMap((role) =>
    columnProfiles
      .filter(({ index }) => assignment[index] === role.name)
      .map(({ index, isPercent }): ColumnReader => {
        const groupKey = role.group && (role.isMultiColumn ? String(index) : role.group);
        if (groupKey && !nameLists.has(groupKey))
          nameLists.set(groupKey, new NameList(role.keepsFileOrder));
        return {
          index,
          role,
          names: nameLists.get(groupKey ?? ""),
          isPercent:
            !role.isCount && !groupKey && !role.keepsUnits && (percentOverride ?? isPercent),
          countUnit: role.isCount ? findCountUnit(sheet.names[index] ?? "") : 1,
          missingCount: 0,
        };
      }),
  );
}

/** In a column of names, a dash is a valid name. */
function isMissingCell(cell: string | undefined, { names }: ColumnReader): boolean {
  if (!cell) return true;
  if (names && cell.endsWith(")")) return /^\((not set|blank|empty|null|none)\)$/i.test(cell);
  // Fast path: a cell of over 4 characters, or one that starts with a digit, is not a missing-value
  // marker.
  if (cell.length > 4 || (cell >= "0" && cell < ":")) return false;
  return isMissing(cell) && !(names && cell === "-");
}

/**
 * Offers to ignore all `incompleteColumns` at once if other columns would remain, and otherwise
 * each one separately.
 */
function createIgnoreAnswers(
  sheet: Sheet,
  readers: ColumnReader[],
  incompleteColumns: ColumnReader[],
): QuestionAnswer[] {
  const canIgnoreColumns = (columns: ColumnReader[]) => {
    const ignoredColumns = new Set(columns);
    const hasOthers = readers.some(
      (reader) => reader.role.isMultiColumn && !ignoredColumns.has(reader),
    );
    return columns.every(({ role }) => (role.isMultiColumn ? hasOthers : role.isOptional));
  };
  const createAnswer = (name: string, columns: ColumnReader[]): QuestionAnswer => ({
    label: `Ignore ${name}`,
    options: { columns: columns.map(({ index }) => ["ignore", index]) },
  });
  if (incompleteColumns.length > 1 && canIgnoreColumns(incompleteColumns))
    return [createAnswer("those columns", incompleteColumns)];
  return incompleteColumns
    .slice(0, maxListedColumns)
    .filter((column) => canIgnoreColumns([column]))
    .map((column) => createAnswer(describeColumn(sheet, column.index), [column]));
}

/**
 * Reads every row. Throws DataError, or a TableQuestion about missing values or the decimal mark.
 */
export async function readColumns(
  sheet: Sheet,
  roles: ColumnRole[],
  assignment: RoleAssignment,
  { missing, percent, fillDown }: ImportOptions = {},
  yieldControl?: YieldControl,
): Promise<Table> {
  const readers = createReaders(sheet, roles, assignment, percent);
  const decimalMarks = [...sheet.decimalMarks];
  let row: Row = { line: 0, cells: [] };
  const describeCell = (index: number) => `${describeRow(row)}, ${describeColumn(sheet, index)}`;
  const createError = (index: number, cause: string) =>
    new DataError(`${describeCell(index)} ${cause}.`);

  function parseCell(cell: string, { index, role, countUnit }: ColumnReader): number {
    if (role.isCount && countUnit === 1) return parseCount(cell, decimalMarks[index]);
    if (!decimalMarks[index] && /[.,]/.test(cell)) {
      // Without other evidence, the separator in "1,234" may be a decimal mark or a thousands
      // separator, as may that in "1.234" in a semicolon-delimited file.
      const defaultMark = sheet.delimiter === ";" || cell.includes(",") ? undefined : ".";
      decimalMarks[index] = detectDecimalMark(cell) ?? defaultMark;
      if (!decimalMarks[index] && isNumber(cell))
        throw new TableQuestion(
          `${describeCell(index)} is ambiguous: ${quoteCell(cell)} may have decimals or thousands. Choose the decimal mark.`,
          [
            { label: "Decimal point", options: { decimalMark: "." } },
            { label: "Decimal comma", options: { decimalMark: "," } },
          ],
        );
    }
    return parseNumber(cell, decimalMarks[index] ?? ".");
  }

  function readCell(reader: ColumnReader): number {
    const { index, role, names } = reader;
    const cell = row.cells[index] ?? "";
    if (names) {
      const code = names.getCode(cell);
      if (code !== role.maxNames) return code;
      const cause = `passes the limit of ${formatCount(code)} different values for "${role.name}"`;
      throw createError(index, cause);
    }
    let value = row.values?.[index] ?? parseCell(cell, reader);
    if (Number.isNaN(value)) value = parseBooleanLetter(cell);
    if (Number.isNaN(value)) {
      const markText = detectDecimalMark(cell)
        ? ` whose decimal mark is "${decimalMarks[index]}"`
        : "";
      throw createError(index, `must be a number${markText}, not ${quoteCell(cell)}`);
    }
    if (reader.countUnit > 1) value = Math.round(value * reader.countUnit);
    if (reader.isPercent && !cell.endsWith("%")) value = Number((value / 100).toPrecision(15));
    if (role.isCount && !(Number.isSafeInteger(value) && value >= 0 && !cell.endsWith("%"))) {
      const noun = role.name === "count" ? "count" : `count of ${role.name}`;
      throw createError(index, `must be a ${noun}, not ${cell}`);
    }
    const [minValue, maxValue] = role.range ?? defaultRange;
    if (value < minValue || value > maxValue)
      throw createError(index, `must be between ${minValue} and ${maxValue}, not ${cell}`);
    return value;
  }

  const rows: number[][] = [];
  const lineNumbers: number[] = [];
  const hasMissingCell = (reader: ColumnReader) => isMissingCell(row.cells[reader.index], reader);
  let firstMissingMessage = "";
  let incompleteRowCount = 0;
  let rowCount = 0;
  for (const batch of sheet.readBatches()) {
    for (row of batch) {
      if (row.cells.length > assignment.length) {
        const cause = `lies beyond the table's ${assignment.length} columns. If it belongs to a second table, save or paste each table by itself`;
        throw createError(row.cells.length - 1, cause);
      }
      rowCount++;
      if (readers.some(hasMissingCell)) {
        incompleteRowCount++;
        for (const reader of readers.filter(hasMissingCell)) {
          const cell = row.cells[reader.index];
          reader.missingCount++;
          firstMissingMessage ||= `${describeCell(reader.index)} is ${cell ? `missing: it says ${quoteCell(cell)}` : "empty"}.`;
        }
        if (missing !== "zero") continue;
        // A missing category has code -1, which matches no name.
        rows.push(
          readers.map((reader) =>
            hasMissingCell(reader) ? (reader.names ? -1 : 0) : readCell(reader),
          ),
        );
      } else rows.push(readers.map(readCell));
      lineNumbers.push(row.line);
    }
    await yieldControl?.();
  }
  if (rowCount === 0) throw new DataError("There are no rows of data.");

  const incompleteColumns = readers
    .filter(({ missingCount }) => missingCount > 0)
    .sort((a, b) => a.index - b.index);
  const rowCountText = `${formatCount(incompleteRowCount)} of ${formatCountWithNoun(rowCount, "row")}`;
  const canFillWithZero = incompleteColumns.every(({ role }) => !role.group || role.isMultiColumn);
  if (
    incompleteRowCount > 0 &&
    (!missing || rows.length === 0 || (missing === "zero" && !canFillWithZero))
  ) {
    const descriptions = incompleteColumns
      .slice(0, maxListedColumns)
      .map(
        ({ index, missingCount }) =>
          `${formatCount(missingCount)} in ${describeColumn(sheet, index)}`,
      );
    if (incompleteColumns.length > maxListedColumns) descriptions.push("and more");
    const answers: (QuestionAnswer | false)[] = [
      !canFillWithZero && !fillDown && fillDownAnswer,
      incompleteRowCount < rowCount && { label: "Drop those rows", options: { missing: "drop" } },
      canFillWithZero && { label: "Count blanks as 0", options: { missing: "zero" } },
    ];
    throw new TableQuestion(
      `${firstMissingMessage} ${rowCountText} ${incompleteRowCount === 1 ? "has" : "have"} gaps: ${descriptions.join(", ")}.`,
      [
        ...answers.filter((answer) => answer !== false),
        ...createIgnoreAnswers(sheet, readers, incompleteColumns),
      ],
    );
  }

  const nameLists = new Set(readers.map(({ names }) => names));
  const positionsByList = new Map([...nameLists].map((names) => [names, names?.finaliseOrder()]));
  for (const [index, { names }] of readers.entries()) {
    const positions = positionsByList.get(names);
    if (positions) for (const values of rows) values[index] = positions[values[index] ?? 0] ?? 0;
  }
  await yieldControl?.();
  const columns = readers.map(({ index, role, names, isPercent }) => ({
    role: role.name,
    isPercent,
    index,
    name: truncateName(sheet.names[index] ?? ""),
    description: describeColumn(sheet, index),
    names: names?.list ?? [],
  }));
  const notes = readers
    .filter(({ isPercent }) => isPercent)
    .slice(0, maxListedColumns)
    .map(({ index }) => `Read ${describeColumn(sheet, index)} as percentages.`);
  if (incompleteRowCount > 0)
    notes.push(
      missing === "drop"
        ? `Dropped ${rowCountText}, which had gaps.`
        : `Counted blanks as 0 in ${rowCountText}.`,
    );
  return { columns, rows, lines: lineNumbers, notes };
}

/** The position in a row of the column with this role, or -1. */
export function findRoleIndex({ columns }: Table, role: string): number {
  return columns.findIndex((column) => column.role === role);
}
