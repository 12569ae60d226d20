// Rows that total other rows, and would be counted twice.
import { formatCount } from "../util/text.ts";
import { getNameKey, isMissing, memoiseByCell, normaliseHeading, parseCount } from "./cells.ts";
import { isPossibleTotalLabel, isTotalLabel, profileColumns } from "./column-profile.ts";
import { quoteCell } from "./columns.ts";
import { describeRow, type Row } from "./grid.ts";
import { controlNamePatterns } from "./headings.ts";
import { TableQuestion } from "./options.ts";
import { findAssignedColumn, getAdditiveColumns, type ImportContext } from "./schema.ts";
import { describeColumn, type Sheet } from "./sheet.ts";

/**
 * Matches names such as "B" or "Variant 2", whose counts may equal the sum of other arms by
 * coincidence.
 */
const variantNamePattern =
  /^((variant|variation|version|group|arm|treatment|test) ?)?([a-z]|\d+)?$/;

const classifyWords = memoiseByCell((cell) =>
  isTotalLabel(cell) ? "total" : isPossibleTotalLabel(cell) ? "possible" : "data",
);
// A total's label starts with a letter and has no digit, unlike most identifiers.
const classifyLabel = (cell: string) =>
  cell < "A" || /\d/.test(cell) ? "data" : classifyWords(cell);

/** Returns NaN for a missing value. */
export function readAdditiveCell(
  sheet: Sheet,
  { cells, values }: Row,
  columnIndex: number,
): number {
  return (
    values?.[columnIndex] ?? parseCount(cells[columnIndex] ?? "", sheet.decimalMarks[columnIndex])
  );
}

export function groupRows(rows: Row[], getKey: (row: Row) => string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = getKey(row);
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}

/** True if `rowSubset` equals the sum of the other rows of `allRows`, in each additive column. */
export function equalsRemainder(context: ImportContext, rowSubset: Row[], allRows: Row[]): boolean {
  return createRemainderTest(context, allRows)(rowSubset);
}

function createRemainderTest(
  context: ImportContext,
  allRows: Row[],
): (rowSubset: Row[]) => boolean {
  const columns = getAdditiveColumns(context);
  const sumColumns = (rows: Row[]) =>
    columns.map(({ index }) =>
      rows.reduce((sum, row) => sum + (readAdditiveCell(context.sheet, row, index) || 0), 0),
    );
  const columnTotals = sumColumns(allRows);
  return (rowSubset) =>
    columnTotals.some(Boolean) &&
    sumColumns(rowSubset).every(
      (sum, index) => Math.abs(2 * sum - (columnTotals[index] ?? 0)) <= 1e-12 * Math.abs(sum),
    );
}

function createTotalQuestion(row: Row, label: string): TableQuestion {
  const labelText = label ? `, ${quoteCell(label)},` : "";
  return new TableQuestion(
    `${describeRow(row)}${labelText} may be a total of other rows, or data.`,
    [
      { label: "It is a total", options: { totals: "drop" } },
      { label: "It is data", options: { totals: "keep" } },
    ],
  );
}

export function addTotalsNote(notes: string[], [firstRow, ...otherRows]: Row[]): void {
  if (!firstRow) return;
  const label = firstRow.cells.find((cell) => /\p{L}/u.test(cell));
  const subject = `${describeRow(firstRow).replace("Row", "row")}${label ? ` (${label})` : ""}`;
  notes.push(
    otherRows.length > 0
      ? `Dropped ${subject} and ${formatCount(otherRows.length)} more, which are totals.`
      : `Dropped ${subject}, which is a total.`,
  );
}

/**
 * Returns the sheet without the rows that are labelled as totals. The rows are streamed, and the
 * note is added after the last batch.
 */
export function dropLabelledTotals(context: ImportContext, isAggregate: boolean): Sheet {
  const { sheet, schema, assignment, options, notes } = context;
  if (options.totals === "keep") return sheet;
  const columns = profileColumns(sheet);
  const armIndex = schema.hasControl ? (findAssignedColumn(context, "arm")?.index ?? -1) : -1;
  const isTotal = ({ cells }: Row) => {
    if (classifyLabel(cells[armIndex] ?? "") === "total") return true;
    // Google Analytics puts the label after the last column.
    if (classifyLabel(cells[sheet.names.length] ?? "") === "total") return true;
    const labelIndex = cells.findIndex(Boolean);
    const labelKind = classifyLabel(cells[labelIndex] ?? "");
    if (labelKind === "data") return false;
    // A node or a class may have any name, and an aggregate's groups are checked by their sums.
    if (assignment[labelIndex]) return labelKind === "total" && cells.includes("", labelIndex);
    const isIndex = columns[labelIndex]?.isIndex || columns[labelIndex]?.content === "numbers";
    return isAggregate ? !cells[armIndex] : labelKind === "total" || isIndex;
  };

  function* readBatches(): Generator<Row[]> {
    const totalRows: Row[] = [];
    const possibleTotalRows: Row[] = [];
    for (const batch of sheet.readBatches()) {
      yield batch.filter((row) => {
        const isPossibleTotal =
          !isAggregate && classifyLabel(row.cells[armIndex] ?? "") === "possible";
        const isDropped = isTotal(row) || (isPossibleTotal && options.totals === "drop");
        if (isDropped) totalRows.push(row);
        else if (isPossibleTotal && possibleTotalRows.length < 2) possibleTotalRows.push(row);
        return !isDropped;
      });
    }
    // A single row whose arm name matches `possibleTotalLabelPattern` is more likely a summary than
    // an arm.
    const [firstCandidate, secondCandidate] = possibleTotalRows;
    if (firstCandidate && !secondCandidate)
      throw createTotalQuestion(firstCandidate, firstCandidate.cells[armIndex] ?? "");
    addTotalsNote(notes, totalRows);
  }
  return { ...sheet, readBatches };
}

/**
 * A pivot table may list two levels in one column, with each outer row above the inner rows that it
 * totals. Throws a TableQuestion about which level holds the arms.
 */
export function checkNesting(context: ImportContext, rows: Row[]): void {
  const armIndex = findAssignedColumn(context, "arm")?.index;
  const columns = getAdditiveColumns(context);
  if (armIndex === undefined || columns.length === 0 || context.options.totals === "keep") return;
  const [outerNames, innerNames] = [new Set<string>(), new Set<string>()];
  let remainders = [0];
  let innerCount = 0;
  for (const row of rows) {
    const values = columns.map(({ index }) => readAdditiveCell(context.sheet, row, index));
    const isOuter = !remainders.some(Boolean);
    remainders = isOuter
      ? values
      : remainders.map((remainder, index) => remainder - (values[index] ?? 0));
    if (!remainders.every((remainder) => remainder >= 0)) return;
    (isOuter ? outerNames : innerNames).add(row.cells[armIndex] ?? "");
    innerCount += Number(!isOuter);
  }
  const isNested = outerNames.size > 1 && innerCount > rows.length / 2 && !remainders.some(Boolean);
  if (!isNested || [...outerNames].some((name) => innerNames.has(name))) return;
  throw new TableQuestion(
    `In ${describeColumn(context.sheet, armIndex)}, some rows are the totals of the rows below them. Choose the arms.`,
    [outerNames, innerNames].map((names) => ({
      label: [...names].join(", "),
      options: { where: [...names].map((name) => [armIndex, name]) },
    })),
  );
}

/** For aggregate rows: drops an arm that equals the sum of the others, and each arm's subtotal. */
export function dropTotalArms(context: ImportContext, rows: Row[]): Row[] {
  const armIndex = findAssignedColumn(context, "arm")?.index;
  const { totals } = context.options;
  if (armIndex === undefined || totals === "keep") return rows;
  const rowsByArm = groupRows(rows, ({ cells }) => getNameKey(cells[armIndex] ?? ""));
  const droppedRows = new Set<Row>();
  const dropArm = (key: string) => {
    for (const row of rowsByArm.get(key) ?? []) droppedRows.add(row);
    rowsByArm.delete(key);
  };
  // A pivot table's subtotal is named "A Total".
  for (const key of rowsByArm.keys()) {
    const stems = [/ (sub)?total$/, /^(sub)?total /].map((affix) => key.replace(affix, ""));
    if (stems.some((stem) => stem !== key && rowsByArm.has(stem))) dropArm(key);
  }

  const equalsOthers = createRemainderTest(context, [...rowsByArm.values()].flat());
  const hasSeveralCounts = getAdditiveColumns(context).length > 1;
  const [, secondRowCount = 0] = Array.from(rowsByArm.values(), ({ length }) => length).sort(
    (a, b) => b - a,
  );
  const getTotalLabelRank = ([key]: [string, Row[]]) => Number(isPossibleTotalLabel(key));
  for (const [key, armRows] of [...rowsByArm].sort(
    (a, b) => getTotalLabelRank(b) - getTotalLabelRank(a),
  )) {
    const firstRow = armRows[0] as Row;
    const label = firstRow.cells[armIndex] ?? "";
    const words = normaliseHeading(label);
    // A total has a row for each period or group, as the arms do.
    const isSum = rowsByArm.size > 2 && equalsOthers(armRows) && armRows.length <= secondRowCount;
    const hasTotalLabel = isPossibleTotalLabel(label);
    if (!isSum && !hasTotalLabel) continue;
    // A control often has as many visitors as all the variants together.
    if (controlNamePatterns.slice(0, 3).some((pattern) => pattern.test(words))) continue;
    const isNamedAsTotal = hasTotalLabel || isMissing(label);
    const isCertain =
      isSum && (isNamedAsTotal || (hasSeveralCounts && !variantNamePattern.test(words)));
    const mayBeAllocation = !isNamedAsTotal && !hasSeveralCounts && variantNamePattern.test(words);
    if (mayBeAllocation) continue;
    if (!isCertain && totals !== "drop") throw createTotalQuestion(firstRow, label);
    if (isCertain && !isNamedAsTotal)
      context.alternatives?.push({ label: `${label} is an arm`, options: { totals: "keep" } });
    dropArm(key);
  }
  addTotalsNote(context.notes, [...droppedRows]);
  return rows.filter((row) => !droppedRows.has(row));
}
