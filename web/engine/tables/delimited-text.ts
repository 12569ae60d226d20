// Splits delimited text into rows and cells.
import Papa from "papaparse";
import { DataError } from "../util/errors.ts";
import { detectDecimalMark, isNumber, parseNumber } from "./cells.ts";
import { type Grid, maxColumnCount, type Row } from "./grid.ts";

const batchLength = 100_000;
const maxRowLength = 5e6;
/** Comment lines above the header, such as "# Start date: 20240101". */
const leadingCommentsPattern = /^(?:"?#.*\n|[\s,;]*\n)+/;

export function isMajority<T>(items: T[], predicate: (item: T) => boolean): boolean {
  return 2 * items.filter(predicate).length >= Math.max(1, items.length);
}

function* parseBatches(text: string, delimiter: string): Generator<Row[]> {
  let lineNumber = 0;
  for (let startOffset = 0, minBatchLength = batchLength; startOffset < text.length; ) {
    const endOffset = text.indexOf("\n", startOffset + minBatchLength) + 1 || text.length;
    // Only a batch's last row can be long.
    const lastRow = text.slice(text.lastIndexOf("\n", endOffset - 2) + 1, endOffset);
    if (lastRow.replace(/\r?\n$/, "").length > maxRowLength)
      throw new DataError("A row is longer than the limit of 5,000,000 characters.");
    let batchText = text
      .slice(startOffset, endOffset)
      .replaceAll("\r\n", "\n")
      .replace(/(?<=") +\n?$|\n$/, "");
    if (delimiter === " ") batchText = batchText.replace(/[^\S\n]+/g, " ").replace(/^ /gm, "");
    else if (batchText.includes(' "'))
      batchText = batchText.replace(new RegExp(`(^|[${delimiter}]) +"`, "gm"), '$1"');
    const { data, errors } = Papa.parse<string[]>(batchText, { delimiter, newline: "\n" });
    if (errors[0]?.code === "MissingQuotes" && endOffset < text.length) {
      minBatchLength *= 4;
      continue;
    }
    const rows: Row[] = [];
    const firstLine = lineNumber + 1;
    for (const cells of data.slice(0, errors[0]?.row)) {
      for (let index = 0; index < cells.length; index++) cells[index] = cells[index]?.trim() ?? "";
      while (cells.at(-1) === "") cells.pop();
      lineNumber++;
      if (cells.length > maxColumnCount)
        throw new DataError(`Row ${lineNumber} has more than the limit of 200,000 columns.`);
      if (cells.length > 0) rows.push({ line: lineNumber, cells });
    }
    yield rows;
    if (errors[0])
      throw new DataError(`Row ${firstLine + (errors[0].row ?? 0)} has a stray quotation mark.`);
    [startOffset, minBatchLength] = [endOffset, batchLength];
  }
}

/** The first delimiter that splits most rows, preferring one that leaves some cell a number. */
function findDelimiter(text: string): string | undefined {
  const candidates = [..."\t;| , "].flatMap((delimiter, index) => {
    const [batch = []] = parseBatches(text, delimiter);
    const rows = batch.slice(0, 500);
    // A comma may be a decimal mark, so spaces between numbers take precedence over it.
    const isSplit = ({ cells }: Row) =>
      cells.length > 1 &&
      (index !== 3 || cells.every((cell) => isNumber(cell) && !cell.endsWith(",")));
    const hasNumbers = index < 5 && isMajority(rows, ({ cells }) => cells.some(isNumber));
    return isMajority(rows, isSplit) ? { delimiter, hasNumbers } : [];
  });
  return (candidates.find(({ hasNumbers }) => hasNumbers) ?? candidates[0])?.delimiter;
}

function detectDelimiter(text: string): string {
  const leadingText = text.slice(0, text.indexOf("\n", batchLength) + 1 || undefined);
  const tableText = leadingText.replaceAll("\r", "").replace(leadingCommentsPattern, "").trimEnd();
  // Metadata above a short table may outnumber its rows.
  const delimiter = findDelimiter(tableText);
  const lastRowsText = tableText.split("\n").slice(-3).join("\n");
  const lastRowsDelimiter =
    delimiter === undefined || delimiter === " " ? findDelimiter(lastRowsText) : undefined;
  if (lastRowsDelimiter !== undefined && lastRowsDelimiter !== " ") return lastRowsDelimiter;
  return delimiter ?? (/,\s*$/m.test(text.slice(0, 1000)) ? "," : ";");
}

export const delimiters = { comma: ",", semicolon: ";", tab: "\t", bar: "|", space: " " };

/** `delimiter` is one of `delimiters`; by default it is detected. */
export function splitText(source: string, delimiter?: string): Grid {
  let text = source.replace(/^\ufeff/, "").replace(/\r(?!\n)/g, "\n");
  if (text.startsWith("```")) text = text.replace(/^```.*/gm, "");
  // A table in Markdown, or as psql prints it.
  const ruleLinePattern = /^[ |]*:?--[-:|+ ]*[|+][-:|+ ]*\r?$/m;
  if (ruleLinePattern.test(text.slice(0, 2000)))
    text = text.replace(ruleLinePattern, "").replace(/^ *\||^\(\d+ rows?\)/gm, "");
  // Rows in brackets, as in code.
  if (/^\s*[[(][-−+.,;\de\s[\]()]*$/i.test(text))
    text = text.replace(/[\])][\s,;]*/g, "\n").replace(/[[(]\s*/g, "");
  const resolvedDelimiter = delimiter ?? detectDelimiter(text);
  return { delimiter: resolvedDelimiter, readBatches: () => parseBatches(text, resolvedDelimiter) };
}

/**
 * Parses rows entered in a form field. A cell that is not a number remains text, so that the core
 * reports it.
 */
export function parseTable(text: string): (number | string)[][] {
  const rows = [...splitText(text.replaceAll('"', " ")).readBatches()].flat();
  const decimalMark = rows
    .flatMap(({ cells }) => cells.filter((cell) => /[.,]/.test(cell)))
    .map(detectDecimalMark)
    .find(Boolean);
  return rows.map(({ cells }) =>
    cells.map((cell) => {
      const value = parseNumber(cell, decimalMark ?? ".");
      return Number.isFinite(value) && (decimalMark || !cell.includes(",")) ? value : cell;
    }),
  );
}
