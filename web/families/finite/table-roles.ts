// Column roles for a table of experiment results, and the questions asked when they are ambiguous.

import { detectDecimalMark, parseNumber } from "../../engine/tables/cells.ts";
import {
  type ColumnProfile,
  countDistinctValues,
  findArmColumns,
  hasControlName,
  hasOnlyCounts,
  hasRepeats,
  hasUnitIdentifier,
  isBinary,
  isNumeric,
  narrowColumns,
  profileColumns,
} from "../../engine/tables/column-profile.ts";
import { headingPatterns, type Quantity } from "../../engine/tables/headings.ts";
import { type QuestionAnswer, TableQuestion } from "../../engine/tables/options.ts";
import type { ColumnRole } from "../../engine/tables/roles.ts";
import {
  findAssignedColumn,
  getIgnoredColumns,
  type ImportContext,
} from "../../engine/tables/schema.ts";
import { describeColumn, type Sheet } from "../../engine/tables/sheet.ts";
import { readAdditiveCell } from "../../engine/tables/totals.ts";
import { DataError } from "../../engine/util/errors.ts";
import { capitalise, formatNumber } from "../../engine/util/text.ts";
import { maxArms } from "../shared/purpose.ts";

const rewardRange: [number, number] = [-1e9, 1e9];
const spreadRange: [number, number] = [0, 1e12];

const createColumnFilter =
  (predicate: (column: ColumnProfile) => boolean) => (columns: ColumnProfile[]) =>
    columns.filter((column) => column.content !== "text" && !column.isIndex && predicate(column));
const createQuantityFilter = (expectedQuantity: Quantity) =>
  createColumnFilter(({ quantity }) => quantity === expectedQuantity);
const isLoss = ({ words }: ColumnProfile) => headingPatterns.loss.test(words);

/** True for a numeric column whose heading matches no known pattern. */
function isUnexplained(column: ColumnProfile): boolean {
  const { quantity, isTime, words } = column;
  const isLabel = [
    headingPatterns.partition,
    headingPatterns.segment,
    headingPatterns.note,
    headingPatterns.identifier,
  ].some((pattern) => pattern.test(words));
  return isNumeric(column) && !quantity && !isTime && !isLabel;
}

/**
 * Whether `predicate` holds for the values of `columns` in each sample row where all of them are
 * numeric.
 */
function holdsInEachRow(
  sheet: Sheet,
  columns: (ColumnProfile | undefined)[],
  predicate: (...values: number[]) => boolean,
): boolean {
  return sheet.sample.every((row) => {
    const values = columns.map((column) => readAdditiveCell(sheet, row, column?.index ?? -1));
    return values.some(Number.isNaN) || predicate(...values);
  });
}

const armRole: ColumnRole = {
  name: "arm",
  group: "arm",
  maxNames: maxArms,
  keepsFileOrder: true,
  findColumns: findArmColumns,
  // A heading such as "age group" or "app version" need not be that of the arms.
  isCandidate(column, assignedColumns) {
    const armColumn = assignedColumns.get("arm");
    if (!armColumn?.words.includes(" ") || headingPatterns.variant.test(armColumn.words))
      return false;
    const isCategory =
      column.content === "text" && hasRepeats(column) && countDistinctValues(column) > 1;
    return isCategory && !hasControlName(armColumn, 4);
  },
};

export const countRoles: ColumnRole[] = [
  armRole,
  {
    name: "trials",
    isCount: true,
    findColumns: (columns) => narrowColumns(createQuantityFilter("trials")(columns), hasOnlyCounts),
    isCandidate: (column, assignedColumns, sheet) =>
      isUnexplained(column) &&
      hasOnlyCounts(column) &&
      !assignedColumns.has("failures") &&
      !holdsInEachRow(
        sheet,
        [column, assignedColumns.get("trials")],
        (value, trials) => value < trials,
      ) &&
      holdsInEachRow(
        sheet,
        [column, assignedColumns.get("successes")],
        (value, successes) => value >= successes,
      ),
  },
  {
    name: "failures",
    isCount: true,
    alternativeTo: "trials",
    findColumns: createQuantityFilter("failures"),
    isCandidate: (column, assignedColumns, sheet) =>
      column.quantity === "failures" &&
      !holdsInEachRow(
        sheet,
        [column, assignedColumns.get("successes"), assignedColumns.get("trials")],
        (failures, successes, trials) => failures + successes === trials,
      ),
  },
  {
    name: "successes",
    isCount: true,
    findColumns: createQuantityFilter("successes"),
    isCandidate: (column, assignedColumns, sheet) =>
      (isUnexplained(column) ||
        (column.quantity === "failures" && !assignedColumns.has("successes"))) &&
      hasOnlyCounts(column) &&
      holdsInEachRow(
        sheet,
        [column, assignedColumns.get("trials")],
        (value, trials) => value <= trials,
      ),
  },
];

const isMetric = ({ words, quantity }: ColumnProfile) =>
  headingPatterns.reward.test(words) || quantity === "successes" || quantity === "amount";

export const outcomeRoles: ColumnRole[] = [
  armRole,
  {
    name: "reward",
    range: rewardRange,
    findColumns: createColumnFilter(({ words }) => headingPatterns.reward.test(words)),
    // A flag such as "is_mobile" is a covariate. Any other column of 0s and 1s may be an outcome.
    isCandidate: (column, assignedColumns) =>
      isNumeric(column) &&
      !isLoss(column) &&
      (isMetric(column) ||
        (isUnexplained(column) && isBinary(column) && !/^(is|has) /.test(column.words)) ||
        (!assignedColumns.has("reward") && !column.isTime && column.quantity !== "derived")),
  },
  {
    name: "loss",
    range: rewardRange,
    alternativeTo: "reward",
    findColumns: createColumnFilter(isLoss),
    isCandidate: (column) => isNumeric(column) && isLoss(column),
  },
  {
    name: "count",
    isOptional: true,
    isCount: true,
    // A table of frequencies has one row for each arm and reward.
    findColumns(columns, sheet) {
      const sizeColumns = createQuantityFilter("trials")(columns);
      const otherColumns = profileColumns(sheet).filter((column) => !sizeColumns.includes(column));
      const rowKeys = sheet.sample.map(({ cells }) =>
        otherColumns.map(({ index }) => cells[index]).join(),
      );
      const isFrequency =
        otherColumns.length === 2 &&
        otherColumns.some(isNumeric) &&
        new Set(rowKeys).size === rowKeys.length;
      return sheet.isComplete && isFrequency ? sizeColumns : [];
    },
    isCandidate(column, assignedColumns, sheet) {
      const rewardColumn = assignedColumns.get("reward");
      const mayBeFrequency =
        /^(n|count|freq)/.test(column.words) || !rewardColumn || isBinary(rewardColumn);
      const isSize = column.quantity === "trials" && hasOnlyCounts(column);
      // Frequency layout: each arm has one row for each distinct reward, as with ratings from 1 to
      // 5.
      const rowKeys = sheet.sample.map(
        ({ cells }) =>
          `${cells[assignedColumns.get("arm")?.index ?? -1]}\0${cells[rewardColumn?.index ?? -1]}`,
      );
      const hasFrequencyLayout =
        rewardColumn !== undefined &&
        hasRepeats(rewardColumn) &&
        new Set(rowKeys).size === rowKeys.length &&
        hasOnlyCounts(column) &&
        !isBinary(column) &&
        column.quantity !== "amount";
      return ((isSize && mayBeFrequency) || hasFrequencyLayout) && !hasUnitIdentifier(sheet);
    },
  },
];

const isTotal = ({ words }: ColumnProfile) => /(^| )(total|sum)( |$)/.test(words);
const isMeanLike = (column: ColumnProfile) =>
  column.quantity === "mean" || (column.quantity === "amount" && !isTotal(column));

export const meanRoles: ColumnRole[] = [
  { ...armRole, isOptional: true },
  {
    name: "mean",
    findColumns: createColumnFilter((column) => column.quantity === "mean" && !isLoss(column)),
    isCandidate: (column, assignedColumns) =>
      !isLoss(column) &&
      (assignedColumns.has("mean") ? column.quantity === "mean" : isMeanLike(column)),
  },
  {
    name: "loss",
    alternativeTo: "mean",
    range: rewardRange,
    findColumns: createColumnFilter(
      (column) => isLoss(column) && (!column.quantity || isMeanLike(column)),
    ),
    isCandidate: (column) => isLoss(column) && column.quantity === "mean",
  },
  {
    name: "total",
    alternativeTo: "mean",
    findColumns: createColumnFilter(
      (column) => column.quantity === "amount" && isTotal(column) && !isLoss(column),
    ),
  },
  {
    name: "count",
    isOptional: true,
    isCount: true,
    findColumns: createQuantityFilter("trials"),
    isCandidate: (column, assignedColumns) =>
      !assignedColumns.has("count") && isUnexplained(column) && hasOnlyCounts(column),
  },
  {
    name: "deviation",
    isOptional: true,
    range: spreadRange,
    findColumns: createQuantityFilter("deviation"),
    isCandidate: (column, assignedColumns) =>
      isUnexplained(column) &&
      !["deviation", "variance", "error"].some((role) => assignedColumns.has(role)),
  },
  {
    name: "variance",
    alternativeTo: "deviation",
    range: spreadRange,
    findColumns: createQuantityFilter("variance"),
  },
  {
    name: "error",
    alternativeTo: "deviation",
    range: spreadRange,
    findColumns: createQuantityFilter("error"),
  },
];

function parseValues(
  { cells }: ColumnProfile,
  { decimalMarks }: Sheet,
  columnIndex: number,
): number[] {
  return cells.map((cell) =>
    parseNumber(cell, decimalMarks[columnIndex] ?? detectDecimalMark(cell) ?? "."),
  );
}

/** The larger of two counts with unknown headings may be the trials or the failures. */
function checkTrials(context: ImportContext): void {
  const { sheet, explicitRoles, options } = context;
  const trialsColumn = findAssignedColumn(context, "trials");
  if (!trialsColumn?.words || trialsColumn.quantity || explicitRoles.has(trialsColumn.index))
    return;
  const answers: QuestionAnswer[] = [
    { label: "All trials", options: { columns: [["trials", trialsColumn.index]] } },
    { label: "Only the failures", options: { columns: [["failures", trialsColumn.index]] } },
  ];
  if (options.transpose === undefined && !findAssignedColumn(context, "successes")?.quantity)
    answers.push({ label: "It is an arm: transpose the table", options: { transpose: true } });
  throw new TableQuestion(
    `Choose what ${describeColumn(sheet, trialsColumn.index)} counts.`,
    answers,
  );
}

/** A rate that is named after the successes must agree with the counts, apart from rounding. */
function checkStatedRate(context: ImportContext): void {
  const { sheet, explicitRoles } = context;
  const [trialsColumn, successesColumn] = [
    findAssignedColumn(context, "trials"),
    findAssignedColumn(context, "successes"),
  ];
  if (!trialsColumn || !successesColumn || explicitRoles.has(trialsColumn.index)) return;
  const headingStem = successesColumn.words.match(
    /conver|click|open|purchas|sign|respon|success/,
  )?.[0];
  const rateColumn = getIgnoredColumns(context).find(
    ({ index, words, quantity, isCumulative }) =>
      quantity === "mean" &&
      !isCumulative &&
      !explicitRoles.has(index) &&
      new RegExp(
        `^(rate|${headingStem}\\w* rate|${headingStem === "click" ? "ctr" : "cvr"})$`,
      ).test(words),
  );
  if (!rateColumn) return;
  for (const row of sheet.sample) {
    const cell = row.cells[rateColumn.index] ?? "";
    const statedRate = Math.abs(Number.parseFloat(cell.replace(",", ".")));
    const computedRate =
      readAdditiveCell(sheet, row, successesColumn.index) /
      readAdditiveCell(sheet, row, trialsColumn.index);
    const roundingTolerance = 10 ** -(/[.,](\d+)/.exec(cell)?.[1]?.length ?? 0);
    const scales = cell.endsWith("%") || rateColumn.isPercent ? [100] : [1, 100];
    const differsAtScale = (scale: number) =>
      Math.abs(statedRate - scale * computedRate) > roundingTolerance + 0.02 * statedRate;
    if (!scales.every(differsAtScale) || computedRate > 1) continue;
    throw new TableQuestion(
      `Row ${row.line} has ${cell} in ${describeColumn(sheet, rateColumn.index)}, but its counts give ${formatNumber(100 * computedRate)}%.`,
      [
        { label: "Use the counts", options: { columns: [["ignore", rateColumn.index]] } },
        {
          label: "Use the stated rate",
          options: { purpose: "means", columns: [["mean", rateColumn.index]] },
        },
      ],
    );
  }
}

export function checkCountColumns(context: ImportContext): void {
  checkTrials(context);
  checkStatedRate(context);
}

export function checkMeanColumns(context: ImportContext): void {
  const { sheet, explicitRoles, options } = context;
  const meanColumn = findAssignedColumn(context, "mean", "loss", "total") as ColumnProfile;
  const countColumn = findAssignedColumn(context, "count");
  const dispersionColumn = findAssignedColumn(context, "deviation", "variance", "error");
  const description = capitalise(describeColumn(sheet, meanColumn.index));
  const countDependentColumn = findAssignedColumn(context, "total", "error");
  if (countDependentColumn && !countColumn)
    throw new DataError(
      `Choose the column for "count", which ${describeColumn(sheet, countDependentColumn.index)} needs.`,
    );

  const values = parseValues(meanColumn, sheet, meanColumn.index);
  const isPercent = options.percent ?? meanColumn.isPercent;
  const isInUnitInterval = values.every((value) => !(value < 0 || value > (isPercent ? 100 : 1)));
  const mayBePercent =
    headingPatterns.rate.test(meanColumn.words) && values.every((value) => !(value > 100));
  if (!isInUnitInterval && mayBePercent && options.percent === undefined)
    throw new TableQuestion(`${description} has rates above 1, and no percent sign.`, [
      { label: "They are percentages", options: { percent: true } },
      { label: "They are plain numbers", options: { percent: false } },
    ]);

  if (
    !countColumn ||
    dispersionColumn ||
    explicitRoles.has(meanColumn.index) ||
    (isInUnitInterval && meanColumn.quantity !== "amount")
  )
    return;
  const role = context.assignment[meanColumn.index] === "loss" ? "loss" : "mean";
  const answers: QuestionAnswer[] = [
    { label: "Means; I will set the variance", options: { columns: [[role, meanColumn.index]] } },
  ];
  if (meanColumn.quantity !== "mean" && role === "mean")
    answers.push({
      label: "Totals; I will set the variance",
      options: { columns: [["total", meanColumn.index]] },
    });
  if (
    findAssignedColumn(context, "arm") &&
    new Set(findAssignedColumn(context, "arm")?.cells).size < values.length
  )
    answers.push({
      label: "Each row is one observation",
      options: {
        purpose: "outcomes",
        columns: [
          [role === "loss" ? "loss" : "reward", meanColumn.index],
          ["ignore", countColumn.index],
        ],
      },
    });
  throw new TableQuestion(
    `${description} has no standard deviation beside it, so the variance of a reward is unknown. Add that column, or say what these values are.`,
    answers,
  );
}
