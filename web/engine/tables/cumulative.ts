// Detects running totals, for which only each arm's last row is used.
import { DataError } from "../util/errors.ts";
import { capitalise } from "../util/text.ts";
import type { ColumnProfile } from "./column-profile.ts";
import { describeRow, type Row } from "./grid.ts";
import { getSummedIndices, groupByColumns } from "./groups.ts";
import { TableQuestion } from "./options.ts";
import {
  findAssignedColumn,
  getAdditiveColumns,
  getIgnoredColumns,
  type ImportContext,
} from "./schema.ts";
import { describeColumn } from "./sheet.ts";
import { readAdditiveCell } from "./totals.ts";

const { compare: compareNaturally } = new Intl.Collator("en", { numeric: true });

/**
 * Returns the rows in each possible chronological order. "01/02" may be day first or month first.
 */
function listTimeOrders(rows: Row[], periodColumn?: ColumnProfile): Row[][] {
  const getTime = ({ cells }: Row) => cells[periodColumn?.index ?? -1] ?? "";
  const sortedRows = [...rows].sort((a, b) => compareNaturally(getTime(a), getTime(b)));
  const isSortable = periodColumn && rows.every((row) => /^(\d{4}-|\d+$)/.test(getTime(row)));
  return isSortable ? [sortedRows] : [rows, [...rows].reverse(), sortedRows];
}

/** For aggregate rows: returns the rows to sum. Throws a TableQuestion if that is ambiguous. */
export function resolveRunningTotals(context: ImportContext, rows: Row[]): Row[] {
  const { sheet, options, notes } = context;
  const armColumn = findAssignedColumn(context, "arm");
  const additiveColumns = getAdditiveColumns(context);
  const [sizeColumn] = additiveColumns;
  const periodColumns = getIgnoredColumns(context).filter(({ isTime }) => isTime);
  const summedIndices = getSummedIndices(context);
  const isPeriodSummed = periodColumns.some(({ index }) => summedIndices.includes(index));
  if (!armColumn || !sizeColumn || options.cumulative === false || isPeriodSummed) return rows;
  const rewardColumn = findAssignedColumn(context, "reward");
  // A row with no arm has a missing value, which is reported later.
  const isNamed = ({ cells }: Row) => Boolean(cells[armColumn.index]);
  const namedRows = rows.filter(isNamed);
  const rowSeries = groupByColumns(namedRows, [
    armColumn.index,
    ...(rewardColumn ? [rewardColumn.index] : []),
    ...summedIndices,
  ]);
  if (rowSeries.length === namedRows.length) return rows;

  const readCell = (row: Row | undefined, { index }: ColumnProfile) =>
    row ? readAdditiveCell(sheet, row, index) : Number.NaN;
  const findDecrease = (orderedRows: Row[], factor = 1) =>
    orderedRows.find((row, index) =>
      additiveColumns.some(
        (column) => readCell(row, column) < factor * readCell(orderedRows[index - 1], column),
      ),
    );
  const cumulativeColumns = additiveColumns.filter(({ isCumulative }) => isCumulative);
  const description = describeColumn(sheet, (cumulativeColumns[0] ?? sizeColumn).index);
  const answers = [
    { label: "Running totals: use the last row", options: { cumulative: true } },
    { label: "Separate periods: add them up", options: { cumulative: false } },
  ];
  if (!options.cumulative && cumulativeColumns.length < additiveColumns.length) {
    const periodColumn = periodColumns.find((column) => new Set(column.cells).size > 1);
    // A total that has grown by over 50% may decrease by up to 5% between rows, where a source
    // corrects its counts.
    const isIncreasing = (orderedRows: Row[]) => {
      const growth =
        readCell(orderedRows.at(-1), sizeColumn) / readCell(orderedRows[0], sizeColumn);
      return growth > 1 && !findDecrease(orderedRows, growth > 1.5 ? 0.95 : 1);
    };
    const mayBeCumulative = rowSeries.every(
      (seriesRows) =>
        seriesRows.length === 1 || listTimeOrders(seriesRows, periodColumn).some(isIncreasing),
    );
    if (!mayBeCumulative && cumulativeColumns.length === 0) return rows;
    if (!mayBeCumulative)
      throw new DataError(
        `${capitalise(description)} is a running total, but the other counts are not. Use columns of one kind.`,
      );
    throw new TableQuestion(
      `In ${description}, each arm's counts grow from row to row, so they may be running totals.`,
      answers,
    );
  }

  const compareRows = (a: Row, b: Row) =>
    additiveColumns.reduce(
      (order, column) => order || readCell(a, column) - readCell(b, column),
      0,
    ) || 0;
  const lastRows = rowSeries.map((seriesRows) => {
    const orderedRows = [...seriesRows].sort(compareRows);
    const decreasingRow = findDecrease(orderedRows);
    if (decreasingRow && !options.cumulative)
      throw new TableQuestion(
        `${capitalise(description)} is headed as a running total, but ${describeRow(decreasingRow).replace("Row", "row")} has a smaller count than an earlier row.`,
        answers,
      );
    return orderedRows.at(-1) as Row;
  });
  notes.push(`Used each arm's last row, since ${description} is a running total.`);
  return [...lastRows, ...rows.filter((row) => !isNamed(row))];
}
