// A table's headings and its rows of data.
import { DataError } from "../util/errors.ts";
import {
  type DecimalMark,
  detectDecimalMark,
  foldName,
  isNumber,
  isText,
  normaliseName,
} from "./cells.ts";
import { isMajority } from "./delimited-text.ts";
import { createGrid, type Grid, type Row, takeSample } from "./grid.ts";
import { findTableStart, getMedianWidth } from "./header.ts";
import type { ColumnReference, ImportOptions } from "./options.ts";

/** A grid whose batches contain only the data rows. */
export interface Sheet extends Grid {
  /** The header's row, or 0 for none. */
  header: number;
  /** The first row of data could be a header too. */
  isHeaderAmbiguous?: boolean;
  /** A heading for each column, which may be blank. */
  names: string[];
  /** The first rows of data, and whether they are all of them. */
  sample: Row[];
  isComplete: boolean;
  /** For each column, where the user or the sample determines it. */
  decimalMarks: (DecimalMark | undefined)[];
}

/**
 * Detects each column's mark from its own cells, or else from the other numeric columns if they all
 * agree.
 */
function findDecimalMarks(rows: Row[], columnCount: number): Sheet["decimalMarks"] {
  const decimalMarks = Array.from({ length: columnCount }, (_, columnIndex) => {
    for (const { cells, values } of rows) {
      const cell = cells[columnIndex] ?? "";
      const mark =
        values?.[columnIndex] === undefined && /[.,]/.test(cell) && detectDecimalMark(cell);
      if (mark) return mark;
    }
    return undefined;
  });
  const isNumeric = (columnIndex: number) =>
    isMajority(rows, ({ cells }) => isNumber(cells[columnIndex]));
  const [commonMark, conflictingMark] = new Set(
    decimalMarks.filter((mark, columnIndex) => mark && isNumeric(columnIndex)),
  );
  return decimalMarks.map((mark) => mark ?? (conflictingMark ? undefined : commonMark));
}

/** A comment, or a sentence by itself below a blank line or with a colon, such as "Source: …". */
function isFootnote({ line, cells }: Row, previousLine: number): boolean {
  const [text = ""] = cells;
  if (cells.length > 1 || !isText(text)) return false;
  return /^[#*©]|: /.test(text) || (line > previousLine + 1 && text.includes(" "));
}

/** The rows from `firstLine`, without the footnotes that end a table of several columns. */
function* readDataBatches(grid: Grid, firstLine: number, columnCount: number): Generator<Row[]> {
  let footnotes: Row[] = [];
  let lastDataLine = firstLine;
  for (const batch of grid.readBatches()) {
    const rows: Row[] = [];
    for (const row of batch) {
      if (row.line < firstLine) continue;
      if (columnCount > 1 && row.line > firstLine && isFootnote(row, lastDataLine)) {
        footnotes.push(row);
        continue;
      }
      if (footnotes.length > 0) {
        for (const footnote of footnotes) rows.push(footnote);
        footnotes = [];
      }
      rows.push(row);
      lastDataLine = row.line;
    }
    yield rows;
  }
}

/** Finds the layout from the first rows. Throws DataError. */
export function createSheet(grid: Grid, options: ImportOptions = {}): Sheet {
  const { sample: rows, isComplete } = takeSample(grid);
  const headerLine = options.header;
  const { header, firstRow, isAmbiguous } =
    headerLine === undefined
      ? findTableStart(rows)
      : {
          header: rows.find(({ line }) => line === headerLine),
          firstRow: rows.find(({ line }) => line > headerLine),
          isAmbiguous: false,
        };
  if (!firstRow) throw new DataError("There are no rows of data.");
  const medianWidth = getMedianWidth(rows.slice(rows.indexOf(firstRow)));
  const columnCount = Math.max(header?.cells.length ?? 0, medianWidth);
  const sample = [...readDataBatches(createGrid(rows), firstRow.line, columnCount)].flat();
  const headings = Array.from({ length: columnCount }, (_, index) =>
    normaliseName(header?.cells[index] ?? ""),
  );
  return {
    delimiter: grid.delimiter,
    readBatches: () => readDataBatches(grid, firstRow.line, columnCount),
    header: header?.line ?? 0,
    isHeaderAmbiguous: isAmbiguous,
    names: headings,
    sample,
    isComplete,
    decimalMarks: options.decimalMark
      ? headings.map(() => options.decimalMark)
      : findDecimalMarks(sample, columnCount),
  };
}

export function replaceRows(sheet: Sheet, rows: Row[]): Sheet {
  const grid = createGrid(rows);
  return { ...sheet, ...grid, ...takeSample(grid) };
}

/** Returns a description such as "column 2 (Metric)". */
export function describeColumn({ names }: Pick<Sheet, "names">, index: number): string {
  return names[index] ? `column ${index + 1} (${names[index]})` : `column ${index + 1}`;
}

/** Returns the column's index. Throws DataError. */
export function resolveColumn({ names }: Pick<Sheet, "names">, reference: ColumnReference): number {
  if (typeof reference === "number") return reference;
  const key = foldName(reference.trim());
  const [firstIndex, duplicateIndex] = [...names.keys()].filter(
    (index) => foldName(names[index] ?? "") === key,
  );
  if (duplicateIndex !== undefined)
    throw new DataError(`Two columns are headed "${reference}". Give its number.`);
  const index = firstIndex ?? Number(reference) - 1;
  if (index in names) return index;
  const headingsText = names.filter(Boolean).slice(0, 20).join(", ");
  throw new DataError(
    `There is no column "${reference}".${headingsText && ` The headings are ${headingsText}.`}`,
  );
}
