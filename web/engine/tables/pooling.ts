// Simpson's paradox: where the split of traffic changes between periods, the sum over periods can
// favour the arm that is worse within them.
import { getNameKey } from "./cells.ts";
import { quoteCell } from "./columns.ts";
import type { Row } from "./grid.ts";
import { getSummedIndices, groupByColumns } from "./groups.ts";
import { type QuestionAnswer, TableQuestion } from "./options.ts";
import { findAssignedColumn, getIgnoredColumns, type ImportContext } from "./schema.ts";
import { describeColumn } from "./sheet.ts";
import { groupRows, readAdditiveCell } from "./totals.ts";

/**
 * An arm's allocation ratio must vary between periods by more than this factor; otherwise a
 * reversal is treated as noise.
 */
const minAllocationRatio = 2;
const maxCheckedArms = 50;

/** For counts by period. Throws a TableQuestion if adding the periods reverses two arms' order. */
export function checkPooling(context: ImportContext, rows: Row[]): void {
  const { sheet } = context;
  const [armColumn, trialsColumn, successesColumn] = ["arm", "trials", "successes"].map((role) =>
    findAssignedColumn(context, role),
  );
  const periodColumn = getIgnoredColumns(context).find(({ isTime }) => isTime);
  if (!armColumn || !trialsColumn || !successesColumn || !periodColumn) return;
  if (getSummedIndices(context).includes(periodColumn.index)) return;
  const groupByArm = (rowSubset: Row[]) =>
    groupRows(rowSubset, ({ cells }) => getNameKey(cells[armColumn.index] ?? ""));
  const summariseRows = (rowSubset: Row[] = []) => {
    const sumColumn = (index: number) =>
      rowSubset.reduce((total, row) => total + (readAdditiveCell(sheet, row, index) || 0), 0);
    return {
      size: sumColumn(trialsColumn.index),
      rate: sumColumn(successesColumn.index) / sumColumn(trialsColumn.index),
    };
  };
  const [firstArm, ...otherArms] = groupByArm(rows);
  if (!firstArm || otherArms.length >= maxCheckedArms) return;
  const periodRows = groupByColumns(rows, [periodColumn.index]);
  const armRowsByPeriod = periodRows.map(groupByArm);

  for (const [armKey, armRows] of otherArms) {
    const summaryPairs = armRowsByPeriod
      .map(
        (rowsByArm) =>
          [
            summariseRows(rowsByArm.get(firstArm[0])),
            summariseRows(rowsByArm.get(armKey)),
          ] as const,
      )
      .filter(([a, b]) => a.size > 0 && b.size > 0);
    // With Mantel and Haenszel's weights, n m/(n + m).
    const withinDifference = summaryPairs.reduce(
      (sum, [a, b]) => sum + ((b.rate - a.rate) * a.size * b.size) / (a.size + b.size),
      0,
    );
    const pooledDifference = summariseRows(armRows).rate - summariseRows(firstArm[1]).rate;
    const allocationRatios = summaryPairs.map(([a, b]) => b.size / a.size).sort((a, b) => a - b);
    if (
      !(
        withinDifference * pooledDifference < 0 &&
        (allocationRatios.at(-1) ?? 0) > minAllocationRatio * (allocationRatios[0] ?? 0)
      )
    )
      continue;
    const armNames = [firstArm[1], armRows].map(([row]) =>
      quoteCell(row?.cells[armColumn.index] ?? ""),
    );
    const answers = periodRows.map(([row]): QuestionAnswer => {
      const value = row?.cells[periodColumn.index] ?? "";
      return { label: value, options: { where: [[periodColumn.index, value]] } };
    });
    throw new TableQuestion(
      `The split of traffic changes over ${describeColumn(sheet, periodColumn.index)}, and adding the periods reverses the order of ${armNames.join(" and ")} within them (Simpson's paradox). Keep only periods with one split.`,
      [...answers, { label: "Add them up anyway", options: { sum: [periodColumn.index] } }],
    );
  }
}
