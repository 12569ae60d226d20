// Rows of cells, from any source.
import { DataError } from "../util/errors.ts";

export interface Row {
  /** From 1, as in a spreadsheet. */
  line: number;
  /** Trimmed, and without trailing blanks. */
  cells: string[];
  /** By column: a workbook's non-integer numbers, which are never parsed from `cells`. */
  values?: (number | undefined)[];
  isHidden?: boolean;
  /** Only where rows come from several sheets. */
  sheetName?: string;
}

export interface Grid {
  /**
   * Yields the non-blank rows, in batches that can be processed without yielding to the event loop.
   */
  readBatches(): Iterable<Row[]>;
  /** Present only for delimited text. */
  delimiter?: string;
}

/** Yields to the event loop between batches, so that the page can render and handle input. */
export type YieldControl = () => Promise<unknown>;

export const maxColumnCount = 200_000;
const batchRowCount = 10_000;
const sampleRowCount = 500;
const sampleCellCount = 100_000;

export function describeRow({ line, sheetName }: Row): string {
  return sheetName ? `Row ${line} of sheet "${sheetName}"` : `Row ${line}`;
}

export function createGrid(rows: Row[]): Grid {
  return {
    *readBatches() {
      for (let startIndex = 0; startIndex < rows.length; startIndex += batchRowCount)
        yield rows.slice(startIndex, startIndex + batchRowCount);
    },
  };
}

/** Returns the first rows, and whether they are the whole grid. */
export function takeSample(grid: Grid): { sample: Row[]; isComplete: boolean } {
  const sample: Row[] = [];
  let cellCount = 0;
  for (const batch of grid.readBatches()) {
    for (const row of batch) {
      if (sample.length === sampleRowCount || (cellCount > sampleCellCount && sample.length > 3))
        return { sample, isComplete: false };
      sample.push(row);
      cellCount += row.cells.length;
    }
  }
  return { sample, isComplete: true };
}

export async function collectRows(
  grid: Grid,
  yieldControl?: YieldControl,
  shouldInclude: (row: Row) => boolean = () => true,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const batch of grid.readBatches()) {
    for (const row of batch) if (shouldInclude(row)) rows.push(row);
    await yieldControl?.();
  }
  return rows;
}

/** Each column of `rows` becomes a row, whose line is the column's number. */
export function transposeRows(rows: Row[]): Row[] {
  if (rows.length > maxColumnCount)
    throw new DataError("Transposed, the table has more than the limit of 200,000 columns.");
  const columns: Row[] = [];
  for (const [rowIndex, { cells, values }] of rows.entries()) {
    for (const [columnIndex, cell] of cells.entries()) {
      if (!cell) continue;
      const column = columns[columnIndex] ?? { line: columnIndex + 1, cells: [], values: [] };
      columns[columnIndex] = column;
      while (column.cells.length < rowIndex) column.cells.push("");
      column.cells.push(cell);
      if (column.values) column.values[rowIndex] = values?.[columnIndex];
    }
  }
  return columns.filter(Boolean);
}
