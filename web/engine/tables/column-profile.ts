// Profiles each column from its heading and its first cells.
import { foldName, isMissing, isNumber, normaliseHeading, parseCount } from "./cells.ts";
import {
  classifyHeading,
  controlNamePatterns,
  headingPatterns,
  possibleTotalLabelPattern,
  type Quantity,
  totalLabelPattern,
} from "./headings.ts";
import type { Sheet } from "./sheet.ts";

export type ContentType = "numbers" | "booleans" | "dates" | "text" | "empty";

export interface ColumnProfile {
  index: number;
  /** The heading's normalised words, without those that match `headingPatterns.cumulative`. */
  words: string;
  quantity?: Quantity;
  /** One number among the cells is enough for "numbers". */
  content: ContentType;
  /** The sample's cells, without missing values and labels of totals. */
  cells: string[];
  /** The heading contains a percent sign or the word "percent". */
  isPercent: boolean;
  isCumulative: boolean;
  isTime: boolean;
  /** Three or more cells, each 1 more than the last. */
  isSequence: boolean;
  /** The column only identifies rows: a time, an identifier or a row number. */
  isIndex: boolean;
}

const monthPattern = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const weekdayPattern = "(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?";
const datePattern = new RegExp(
  [
    "\\d{1,4}([-./])\\d\\d?\\1\\d{1,4}(T|\\b)",
    "\\d{4}-(w?\\d\\d|q\\d)$",
    "(day|week|month) ?\\d+$",
    `(${weekdayPattern},? )?(\\d\\d?[-. ]+${monthPattern}|${monthPattern}[- ]\\d)`,
    `${weekdayPattern}$`,
  ]
    .map((pattern) => `^${pattern}`)
    .join("|"),
  "i",
);

export const isTotalLabel = (cell: string): boolean =>
  cell.length < 24 && totalLabelPattern.test(normaliseHeading(cell));
export const isPossibleTotalLabel = (cell: string): boolean =>
  cell.length < 24 && possibleTotalLabelPattern.test(normaliseHeading(cell));

export function isNumeric({ content }: ColumnProfile): boolean {
  return content === "numbers" || content === "booleans";
}

export function hasIndexHeading({ words, isTime }: ColumnProfile): boolean {
  return (
    !words || isTime || headingPatterns.identifier.test(words) || headingPatterns.time.test(words)
  );
}

export const isCountCell = (cell: string): boolean => {
  const value = parseCount(cell);
  return Number.isInteger(value) && value >= 0 && /\p{Nd}$/u.test(cell);
};

export const hasOnlyCounts = ({ cells }: ColumnProfile): boolean =>
  cells.length > 0 && cells.every(isCountCell);

export function isBinary({ cells, content }: ColumnProfile): boolean {
  return content === "booleans" || cells.every((cell) => /^[01]([.,]0+)?$/.test(cell));
}

export function countDistinctValues({ cells }: ColumnProfile): number {
  return new Set(cells.map(foldName)).size;
}

export const hasRepeats = (column: ColumnProfile): boolean =>
  countDistinctValues(column) < column.cells.length;

/**
 * `patternCount` is the number of `controlNamePatterns` to try. A column of lifts may contain
 * "baseline".
 */
export function hasControlName({ cells, quantity }: ColumnProfile, patternCount = 2): boolean {
  const patterns = quantity === "derived" ? [] : controlNamePatterns.slice(0, patternCount);
  return [...new Set(cells)].some((cell) =>
    patterns.some((pattern) => pattern.test(normaliseHeading(cell))),
  );
}

function classifyContent(cells: string[]): ContentType {
  const allCellsMatch = (pattern: RegExp) => cells.every((cell) => pattern.test(cell));
  if (cells.length === 0) return "empty";
  if (
    allCellsMatch(/^(y|n|yes|no|true|false)$/i) ||
    (allCellsMatch(/^[tf]$/i) && !allCellsMatch(/^f$/i))
  )
    return "booleans";
  if (cells.some(isNumber)) return "numbers";
  return allCellsMatch(datePattern) ? "dates" : "text";
}

function profileColumn({ header, names, sample }: Sheet, index: number): ColumnProfile {
  const heading = names[index] ?? "";
  const allWords = normaliseHeading(heading);
  const words = allWords.replace(headingPatterns.cumulative, " ").trim();
  const nonMissingCells = sample
    .map((row) => row.cells[index] ?? "")
    .filter((cell) => !isMissing(cell));
  // A total's label is in a column's first or last rows.
  const cells = nonMissingCells.filter(
    (cell, rowIndex) =>
      !(
        (rowIndex === 0 || rowIndex >= nonMissingCells.length - 30) &&
        !isNumber(cell) &&
        isTotalLabel(cell)
      ),
  );
  const content = classifyContent(cells);
  const isPercent = /%|\b(per ?cent(age)?|pct)\b/i.test(heading.replaceAll("_", " "));
  const headingQuantity = classifyHeading(words);
  const isProportion = isPercent || (cells.length > 0 && cells.every((cell) => cell.endsWith("%")));
  const isCountOrUnknown =
    !headingQuantity || ["successes", "failures", "amount"].includes(headingQuantity);
  const quantity =
    isProportion && headingQuantity === "trials"
      ? "derived"
      : isProportion && isCountOrUnknown
        ? "mean"
        : headingQuantity;

  const numbers = cells.filter((cell) => !isPossibleTotalLabel(cell)).map(Number);
  const isConsecutive = numbers.every((value, rowIndex) => value - (numbers[0] ?? 0) === rowIndex);
  const isSequence = isConsecutive && numbers.length > 2;
  // "Time" may be a measurement, and "day" may be a feature.
  const isTime = content === "dates" || (content === "numbers" && headingPatterns.time.test(words));
  const isCounter = heading
    ? heading === "#" ||
      (headingPatterns.identifier.test(words) &&
        quantity !== "trials" &&
        !isArmHeading(words) &&
        (words !== "no" || isConsecutive)) ||
      /^(t|round|step|time|timestamp|date)$/.test(words) ||
      (isTime && isConsecutive) ||
      (index === 0 &&
        names.length > 1 &&
        isSequence &&
        Number(cells[0]) <= 1 &&
        !quantity &&
        !isArmHeading(words))
    : content === "text" || isConsecutive;
  return {
    index,
    words,
    quantity,
    content,
    cells,
    isPercent,
    isCumulative: headingPatterns.cumulative.test(foldName(heading).replace(/[^\p{L}]+/gu, " ")),
    isTime,
    isSequence,
    isIndex: content === "empty" ? !heading : content === "dates" || (header > 0 && isCounter),
  };
}

export const isArmHeading = (words: string) =>
  headingPatterns.variant.test(words) || headingPatterns.arm.test(words);

const profileCache = new WeakMap<Sheet, ColumnProfile[]>();

export function profileColumns(sheet: Sheet): ColumnProfile[] {
  const profiles =
    profileCache.get(sheet) ?? sheet.names.map((_, index) => profileColumn(sheet, index));
  profileCache.set(sheet, profiles);
  return profiles;
}

/** True if the column identifies the visitor or other unit of each row. */
export const isUnitIdentifier = ({ words }: ColumnProfile): boolean =>
  /^(id|uid|uuid|email|(user|visitor|customer|session|subject|patient)( ?id)?)$/.test(words);

export const hasUnitIdentifier = (sheet: Sheet): boolean =>
  profileColumns(sheet).some(isUnitIdentifier);

/**
 * Filters `columns` by each of `predicates` in turn, skipping any predicate that no remaining
 * column satisfies.
 */
export function narrowColumns(
  columns: ColumnProfile[],
  ...predicates: ((column: ColumnProfile) => boolean)[]
): ColumnProfile[] {
  return predicates.reduce(
    (remainingColumns, predicate) =>
      remainingColumns.some(predicate) ? remainingColumns.filter(predicate) : remainingColumns,
    columns,
  );
}

/** The columns that name arms by their heading, or by holding a control's name. */
export function findNamedArmColumns(columns: ColumnProfile[]): ColumnProfile[] {
  const hasArmHeading = ({ words, quantity, content }: ColumnProfile) =>
    isArmHeading(words) && !(quantity && content === "numbers");
  const hasText = columns.some(({ content, isIndex }) => content === "text" && !isIndex);
  const isFlag = ({ words }: ColumnProfile) => !hasText && headingPatterns.controlFlag.test(words);
  return narrowColumns(
    columns.filter((column) => hasArmHeading(column) || hasControlName(column) || isFlag(column)),
    (column) => !isFlag(column),
    (column) => hasArmHeading(column) && hasControlName(column),
    (column) => headingPatterns.variant.test(column.words) || hasControlName(column),
    ({ words }) => !/ (id|key)$/.test(words),
  );
}

/**
 * Returns the columns that could name the arms: findNamedArmColumns() or, if that is empty, the
 * text columns.
 */
export function findArmColumns(columns: ColumnProfile[]): ColumnProfile[] {
  const namedColumns = findNamedArmColumns(columns);
  if (namedColumns.length > 0) return namedColumns;
  const textColumns = columns.filter(({ content }) => content === "text");
  // A blank heading above text is a pivot table's corner, or a data frame's index.
  const candidates = textColumns.filter(({ isIndex, words }) => !isIndex || !words);
  return narrowColumns(
    candidates,
    ({ words }) => words !== "",
    ({ words }) => !headingPatterns.note.test(words) && !headingPatterns.partition.test(words),
  );
}
