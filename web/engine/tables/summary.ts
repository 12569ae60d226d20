// Each arm's name, count and mean, as a table gives them.

import { formatCount, formatNumber } from "../util/text.ts";
import type { Table } from "./columns.ts";

export interface ArmSummary {
  name: string;
  count?: number;
  mean?: number;
  deviation?: number;
}

/** Shown before the simulation runs, so that the user can see an import error. */
export interface TableSummary {
  /** The headings of the names, the counts, the means and the standard deviations. */
  headings: [string, string?, string?, string?];
  arms: ArmSummary[];
}

const formatValue = (value = 0) =>
  formatNumber(value, 4).replace(/^(-?\d+)(?:\.0+|(\.\d*?)0+)$/, "$1$2");

/** Returns the headings and the first `maxRowCount` rows, as text. */
export function formatSummaryCells(
  { headings, arms }: TableSummary,
  maxRowCount: number,
): string[][] {
  const rows = arms
    .slice(0, maxRowCount)
    .map((arm, index) => [
      arm.name || String(index + 1),
      formatCount(arm.count ?? 0),
      formatValue(arm.mean),
      formatValue(arm.deviation),
    ]);
  return [headings, ...rows].map((row) =>
    row.flatMap((cell, index) => (headings[index] === undefined ? [] : (cell ?? ""))),
  );
}

/** Summarises a table with one column for each arm. */
export function summariseArmColumns({ columns, rows }: Table): ArmSummary[] {
  const sums = new Float64Array(columns.length);
  for (const row of rows) {
    for (let index = 0; index < row.length; index++)
      sums[index] = (sums[index] ?? 0) + (row[index] ?? 0);
  }
  return columns.map(({ name }, index) => ({
    name,
    count: rows.length,
    mean: (sums[index] ?? 0) / rows.length,
  }));
}

/** Summarises a table whose rows start with an arm and a value. */
export function summariseObservations({ columns, rows }: Table): ArmSummary[] {
  const armTotals = (columns[0]?.names ?? []).map((name) => ({ name, count: 0, sum: 0 }));
  for (const row of rows) {
    const arm = armTotals[(row[0] ?? 0) - 1];
    if (!arm) continue;
    arm.count++;
    arm.sum += row[1] ?? 0;
  }
  return armTotals.map(({ name, count, sum }) => ({ name, count, mean: sum / count }));
}

/** Each row's name, if the first column has names. */
export function getRowNames({ columns: [firstColumn], rows }: Table): string[] | undefined {
  return firstColumn?.names.length
    ? rows.map(([code = 0]) => firstColumn.names[code - 1] ?? "")
    : undefined;
}
