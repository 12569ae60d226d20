// Each arm's sample size, mean and variance, from rows that summarise its observations.

import { findRoleIndex, type Table } from "../../engine/tables/columns.ts";
import type { ArmSummary } from "../../engine/tables/summary.ts";
import { DataError } from "../../engine/util/errors.ts";
import { formatCount } from "../../engine/util/text.ts";

export interface SummarisedArm extends ArmSummary {
  mean: number;
  /** The sample variance of one reward, with the divisor n − 1. */
  variance?: number;
}

/** The row indices of each arm. Without an "arm" column, each row is an arm. */
function groupRowsByArm({
  columns: [firstColumn],
  rows,
}: Table): { name: string; indices: number[] }[] {
  if (firstColumn?.role !== "arm") return rows.map((_, index) => ({ name: "", indices: [index] }));
  const arms = firstColumn.names.map((name) => ({ name, indices: [] as number[] }));
  for (const [rowIndex, [armNumber = 0]] of rows.entries())
    arms[armNumber - 1]?.indices.push(rowIndex);
  return arms;
}

const sumTerms = (indices: number[], getTerm: (index: number) => number) =>
  indices.reduce((sum, index) => sum + getTerm(index), 0);

/** Returns a getter by row index, or undefined if no column has `role`. */
function createColumnGetter(table: Table, role: string): ((index: number) => number) | undefined {
  const columnIndex = findRoleIndex(table, role);
  return columnIndex < 0 ? undefined : (index) => table.rows[index]?.[columnIndex] ?? 0;
}

/** Summarises rows that hold an arm, its trials or failures, and its successes. */
export function summariseCounts(table: Table): SummarisedArm[] {
  const getSuccesses = createColumnGetter(table, "successes") ?? (() => 0);
  const getFailures = createColumnGetter(table, "failures") ?? (() => 0);
  const getTrials =
    createColumnGetter(table, "trials") ??
    ((index: number) => getFailures(index) + getSuccesses(index));
  const invalidRowIndex = table.rows.findIndex(
    (_, rowIndex) => getSuccesses(rowIndex) > getTrials(rowIndex),
  );
  if (invalidRowIndex >= 0)
    throw new DataError(
      `Row ${table.lines[invalidRowIndex]} has more successes than trials: ${formatCount(getSuccesses(invalidRowIndex))} in ${formatCount(getTrials(invalidRowIndex))}.`,
    );
  return groupRowsByArm(table).map(({ name, indices }) => {
    const trialCount = sumTerms(indices, getTrials);
    if (trialCount === 0) throw new DataError(`"${name}" has no trials, and so no mean.`);
    return { name, count: trialCount, mean: sumTerms(indices, getSuccesses) / trialCount };
  });
}

/** A row's variance, from its standard deviation, variance or standard error. */
function createVarianceGetter(table: Table, getCount: (index: number) => number) {
  const [getDeviation, getVariance, getError] = ["deviation", "variance", "error"].map((role) =>
    createColumnGetter(table, role),
  );
  // A deviation has the units of its mean, and only the mean's heading may mark them as
  // percentages.
  const isPercent = (...roles: string[]) =>
    table.columns.some(({ role, isPercent }) => isPercent && roles.includes(role));
  const divisor = isPercent("mean", "loss") && !isPercent("deviation", "error") ? 1e4 : 1;
  if (getDeviation) return (index: number) => getDeviation(index) ** 2 / divisor;
  if (getError) return (index: number) => (getCount(index) * getError(index) ** 2) / divisor;
  return getVariance && ((index: number) => getVariance(index) / divisor);
}

/**
 * Summarises rows that hold a mean or total, and optionally a count and a dispersion. An arm's rows
 * are pooled:
 * (n − 1) s² = Σ (nᵢ − 1) sᵢ² + nᵢ (mᵢ − m)². Each row of a frequency table has sᵢ = 0.
 */
export function summariseMeans(table: Table): SummarisedArm[] {
  const getCount = createColumnGetter(table, "count");
  const getWeight = getCount ?? (() => 1);
  const getTotal = createColumnGetter(table, "total");
  const getMean =
    ["mean", "loss", "reward"].map((role) => createColumnGetter(table, role)).find(Boolean) ??
    ((index: number) => (getTotal?.(index) ?? 0) / (getWeight(index) || 1));
  const getVariance = createVarianceGetter(table, getWeight);
  return groupRowsByArm(table).map(({ name, indices }) => {
    const [firstIndex = 0, secondIndex] = indices;
    if (secondIndex !== undefined && !getCount)
      throw new DataError(
        `"${name}" is in rows ${table.lines[firstIndex]} and ${table.lines[secondIndex]}. To combine their means, choose a column for "count", or read the table as outcomes.`,
      );
    const sampleSize = sumTerms(indices, getWeight);
    if (sampleSize === 0)
      throw new DataError(`Row ${table.lines[firstIndex]} has a count of 0, and so no mean.`);
    const arm = { name, count: getCount && sampleSize };
    if (secondIndex === undefined)
      return { ...arm, mean: getMean(firstIndex), variance: getVariance?.(firstIndex) };
    const mean = sumTerms(indices, (index) => getWeight(index) * getMean(index)) / sampleSize;
    const getSumOfSquares = (index: number) =>
      Math.max(0, getWeight(index) - 1) * (getVariance?.(index) ?? 0) +
      getWeight(index) * (getMean(index) - mean) ** 2;
    return {
      ...arm,
      mean,
      variance: getVariance && sumTerms(indices, getSumOfSquares) / Math.max(1, sampleSize - 1),
    };
  });
}
