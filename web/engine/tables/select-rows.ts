// Applies the user's row options: fill-down and filters.
import { DataError } from "../util/errors.ts";
import { formatCount, formatCountWithNoun } from "../util/text.ts";
import { getNameKey } from "./cells.ts";
import { findNamedArmColumns, isTotalLabel, profileColumns } from "./column-profile.ts";
import { quoteCell } from "./columns.ts";
import { collectRows, type Row, type YieldControl } from "./grid.ts";
import type { ImportOptions } from "./options.ts";
import { describeColumn, replaceRows, resolveColumn, type Sheet } from "./sheet.ts";

/**
 * In the columns that label rows, fills each blank cell with the value above it. Total rows are
 * unchanged.
 */
export async function fillDownLabels(sheet: Sheet, yieldControl?: YieldControl): Promise<Sheet> {
  const columns = profileColumns(sheet);
  const armColumns = findNamedArmColumns(columns);
  const labelColumns = columns.filter(
    (column) => ["text", "dates"].includes(column.content) || armColumns.includes(column),
  );
  let previousCells: string[] = [];
  const rows = (await collectRows(sheet, yieldControl)).map((row) => {
    if (row.cells.some((cell) => isTotalLabel(cell.split(" ").at(-1) ?? ""))) return row;
    const cells = [...row.cells];
    for (const { index } of labelColumns) cells[index] ||= previousCells[index] ?? "";
    previousCells = Array.from(cells, (cell) => cell ?? "");
    return { ...row, cells: previousCells };
  });
  return replaceRows(sheet, rows);
}

/** A column's distinct values as they are first spelled, by getNameKey(). */
export class DistinctValues extends Map<string, string> {
  /** Returns the cell's key. */
  add(cell = ""): string {
    const key = getNameKey(cell);
    if (!this.has(key)) this.set(key, cell);
    return key;
  }

  describeValues(): string {
    const descriptions = [...this.values()]
      .slice(0, 4)
      .map((cell) => (cell ? quoteCell(cell) : "blank"));
    if (this.size > 4) descriptions.push(`${formatCount(this.size - 4)} more`);
    return new Intl.ListFormat("en-GB").format(descriptions);
  }
}

export async function filterRows(
  sheet: Sheet,
  conditions: NonNullable<ImportOptions["where"]>,
  notes: string[],
  yieldControl?: YieldControl,
): Promise<Sheet> {
  const filters = new Map<number, { accepted: DistinctValues; seen: DistinctValues }>();
  for (const [reference, value] of conditions) {
    const index = resolveColumn(sheet, reference);
    const filter = filters.get(index) ?? {
      accepted: new DistinctValues(),
      seen: new DistinctValues(),
    };
    filter.accepted.add(value.trim());
    filters.set(index, filter);
  }
  const filterEntries = [...filters];
  let rowCount = 0;
  const matchesFilters = ({ cells }: Row) => {
    rowCount++;
    const matches = filterEntries.map(([index, { accepted, seen }]) =>
      accepted.has(seen.add(cells[index])),
    );
    return matches.every(Boolean);
  };
  const rows = await collectRows(sheet, yieldControl, matchesFilters);

  for (const [index, { accepted, seen }] of filterEntries) {
    const [, missingValue] = [...accepted].find(([key]) => !seen.has(key)) ?? [];
    if (missingValue !== undefined)
      throw new DataError(
        `No row has ${quoteCell(missingValue)} in ${describeColumn(sheet, index)}, which holds ${seen.describeValues()}.`,
      );
  }
  const description = filterEntries
    .map(
      ([index, { accepted }]) => `${accepted.describeValues()} in ${describeColumn(sheet, index)}`,
    )
    .join(", and ");
  if (rows.length === 0) throw new DataError(`No row has ${description}.`);
  notes.push(
    `Kept ${formatCount(rows.length)} of ${formatCountWithNoun(rowCount, "row")}, with ${description}.`,
  );
  return replaceRows(sheet, rows);
}
