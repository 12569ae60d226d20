// Parses and normalises the cells of a table.

export type DecimalMark = "." | ",";

const plainNumberPattern = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const groupedNumberPattern = /^[-+]?[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d*)?$/;

/** NaN unless the cell is a number with this decimal mark. Yes and true are 1; no and false, 0. */
export function parseNumber(cell: string, decimalMark: DecimalMark): number {
  const normalisedCell = decimalMark === "." ? cell : !cell.includes(".") && cell.replace(",", ".");
  if (normalisedCell && plainNumberPattern.test(normalisedCell)) return Number(normalisedCell);
  const booleanMatch = /^(?:(true|yes)|false|no)$/i.exec(cell);
  if (booleanMatch) return booleanMatch[1] ? 1 : 0;
  let text = cell
    .normalize("NFKC")
    .replace("−", "-")
    .replace(/(?<!\s)\s*(\p{Sc}\s*|%$)/gu, "");
  if (decimalMark === ",")
    text = text.replace(/[.,]/g, (separator) => (separator === "." ? "," : "."));
  if (groupedNumberPattern.test(text)) text = text.replace(/[,\s'’]/g, "");
  if (!plainNumberPattern.test(text)) return Number.NaN;
  return Number(cell.endsWith("%") ? `${text}e-2` : text);
}

/** A count has no decimals, so "1.250" is 1250 unless the point is known to be the decimal mark. */
export function parseCount(cell: string, decimalMark?: DecimalMark): number {
  if (/^\d+$/.test(cell)) return Number(cell);
  const isGrouped =
    /^[1-9]\d{0,2}([.,]\d{3})+$/.test(cell) && !(decimalMark && cell.includes(decimalMark));
  return isGrouped
    ? Number(cell.replace(/\D/g, ""))
    : parseNumber(cell, decimalMark ?? detectDecimalMark(cell) ?? ".");
}

export function isNumber(cell = ""): boolean {
  if (!cell) return false;
  return !Number.isNaN(parseNumber(cell, ".")) || !Number.isNaN(parseNumber(cell, ","));
}

/** The only decimal mark with which the cell is a number, if there is just one. */
export function detectDecimalMark(cell: string): DecimalMark | undefined {
  const validMarks = ([".", ","] as const).filter((mark) => !Number.isNaN(parseNumber(cell, mark)));
  return validMarks.length === 1 ? validMarks[0] : undefined;
}

/**
 * Returns 1 for Y or T, 0 for N or F, and otherwise NaN. Use it only where a number is expected,
 * since "y" may be a heading.
 */
export function parseBooleanLetter(cell: string): number {
  return /^[yntf]$/i.test(cell) ? Number(/[yt]/i.test(cell)) : Number.NaN;
}

export function isMissing(cell = ""): boolean {
  return !cell || /^([-–?]|#?n\/?a|nan|null)$/i.test(cell);
}

export function isText(cell = ""): boolean {
  return !isMissing(cell) && !isNumber(cell);
}

/** Normalises a name's Unicode form and whitespace for display. */
export function normaliseName(cell: string): string {
  return cell.normalize().replace(/\s+/g, " ");
}

/** Names that differ only in letter case, spacing, encoding or a final full stop are the same. */
export function foldName(cell: string): string {
  return normaliseName(cell.normalize("NFKC").replace(/\p{Cf}|\.$/gu, ""))
    .toUpperCase()
    .toLowerCase();
}

const maxCachedCells = 20_000;

/**
 * Memoises `computeValue` by cell, for functions that are called on every row, where most cells
 * recur.
 */
export function memoiseByCell<T>(computeValue: (cell: string) => T): (cell: string) => T {
  const cache = new Map<string, T>();
  return (cell) => {
    let value = cache.get(cell);
    if (value === undefined) {
      if (cache.size === maxCachedCells) cache.clear();
      value = computeValue(cell);
      cache.set(cell, value);
    }
    return value;
  };
}

/** Returns a key that is equal for equivalent names: "1" and "1.0", or as for foldName(). */
export const getNameKey = memoiseByCell((cell) =>
  /^-?\d{1,15}([.,]0*)?$/.test(cell) ? String(Number.parseInt(cell, 10)) : foldName(cell),
);

/** A heading's words, without its unit: "uniqueVisitors (n)" gives "unique visitors". */
export function normaliseHeading(heading: string): string {
  return foldName(heading.replace(/(\p{Ll})(\p{Lu}\p{Ll})/gu, "$1 $2"))
    .replace(/(?<=\S) ?[([][^([]*[)\]]$/, "")
    .replace(/[^\p{L}\p{N}']+/gu, " ")
    .trim();
}
