// Infers a table's purpose from its headings and content.
import { foldName, parseCount } from "./cells.ts";
import {
  type ColumnProfile,
  findArmColumns,
  findNamedArmColumns,
  hasOnlyCounts,
  hasRepeats,
  hasUnitIdentifier,
  isBinary,
  isCountCell,
  isNumeric,
  profileColumns,
} from "./column-profile.ts";
import { isMajority } from "./delimited-text.ts";
import { headingPatterns, type Quantity } from "./headings.ts";
import type { Sheet } from "./sheet.ts";

/** True for two columns of integers, of which one is never the smaller, and neither is binary. */
function areTrialsAndSuccesses(columns: ColumnProfile[]): boolean {
  const isCount = (column: ColumnProfile) => hasOnlyCounts(column) && !isBinary(column);
  if (columns.length !== 2 || !columns.every(isCount)) return false;
  const [firstCounts = [], secondCounts = []] = columns.map(({ cells }) =>
    cells.map((cell) => parseCount(cell)),
  );
  const signs = new Set(
    firstCounts.map((value, index) => Math.sign(value - (secondCounts[index] ?? 0))),
  );
  return signs.has(1) !== signs.has(-1);
}

/** Recognises a table of experiment results, from headings that name its quantities. */
function recogniseResults(
  sheet: Sheet,
  armColumns: ColumnProfile[],
  valueColumns: ColumnProfile[],
  isRepeated: boolean,
): string | undefined {
  const allColumns = profileColumns(sheet);
  const selectByQuantity = (quantity: Quantity) =>
    valueColumns.filter((column) => column.quantity === quantity);
  const hasQuantity = (quantity: Quantity) => selectByQuantity(quantity).length > 0;
  // "Converted", with a 0 or a 1, is one visitor's outcome, whatever else the row counts.
  const isOutcome = (column: ColumnProfile) =>
    isRepeated && !/(?<!\bye|s)s\b/.test(column.words) && isBinary(column);
  const hasOutcomes = selectByQuantity("successes").some(isOutcome);
  const hasSize = selectByQuantity("trials").some(({ cells }) => isMajority(cells, isCountCell));
  const hasSpread = hasQuantity("deviation") || hasQuantity("variance") || hasQuantity("error");

  if (hasQuantity("mean") && hasSpread) return "means";
  if (
    (hasSize || (hasQuantity("failures") && armColumns.length > 0)) &&
    hasQuantity("successes") &&
    !hasOutcomes
  )
    return "counts";
  if (armColumns.length === 0) return undefined;
  if (hasOutcomes && findNamedArmColumns(allColumns).length > 0) return "outcomes";
  if (
    hasSize &&
    (hasQuantity("mean") || hasQuantity("amount")) &&
    !(isRepeated && hasUnitIdentifier(sheet))
  )
    return "means";
  // A summary with only one of its two counts is not a list of means. The user is asked for the
  // other count.
  const [valueColumn] = valueColumns;
  const isPartialSummary =
    !isRepeated && valueColumns.length === 1 && (hasSize || hasQuantity("successes"));
  if (valueColumn && isPartialSummary && hasOnlyCounts(valueColumn) && !isBinary(valueColumn))
    return "counts";
  const isDated = allColumns.some(({ content }) => content === "dates");
  const hasLabel = allColumns.some(({ words }) => headingPatterns.label.test(words));
  const countCandidates = valueColumns.filter(
    ({ quantity }) => !["derived", "mean", "amount"].includes(quantity ?? ""),
  );
  const isSummary = !isRepeated || isDated || hasSize;
  if (!hasLabel && isSummary && areTrialsAndSuccesses(countCandidates)) return "counts";
  return hasSize && !isRepeated && countCandidates.length > 2 ? "counts" : undefined;
}

/**
 * Returns undefined if the purpose is ambiguous: bare numbers may be rewards, losses or features.
 */
export function recognisePurpose(sheet: Sheet): string | undefined {
  const allColumns = profileColumns(sheet);
  const columns = allColumns.filter(({ isIndex }) => !isIndex);
  const textColumns = columns.filter(({ content }) => content === "text");
  const numericColumns = columns.filter(isNumeric);
  const hasHeading = (pattern: RegExp, candidates = allColumns) =>
    candidates.some(({ words }) => pattern.test(words));
  const hasHeadings = (...patterns: RegExp[]) => patterns.every((pattern) => hasHeading(pattern));
  if (
    hasHeadings(
      headingPatterns.state,
      headingPatterns.action,
      headingPatterns.next,
      headingPatterns.probability,
    )
  )
    return "transitions";

  const isArmNamed = findNamedArmColumns(allColumns).length > 0;
  const armColumns = findArmColumns(allColumns);
  const isRepeated = armColumns.some(hasRepeats);
  const valueColumns = numericColumns.filter((column) => !armColumns.includes(column));
  const hasReward = hasHeading(headingPatterns.reward, valueColumns);
  if (hasHeadings(headingPatterns.from, headingPatterns.to) && !isArmNamed && !hasReward)
    return "edges";
  const resultsPurpose = recogniseResults(sheet, armColumns, valueColumns, isRepeated);
  if (resultsPurpose) return resultsPurpose;

  const hasLabel = hasHeading(headingPatterns.label);
  if (isRepeated && hasReward && (isArmNamed || !hasLabel)) return "outcomes";
  if (hasLabel) return "labelled";
  if (armColumns.length === 1 && valueColumns.length === 1)
    return isRepeated ? "outcomes" : "means";
  const hasMean = valueColumns.some(({ quantity }) => quantity === "mean");
  if (!isRepeated && (valueColumns.length === columns.length ? valueColumns.length === 1 : hasMean))
    return "means";
  const allHeadingsMatch = (pattern: RegExp) =>
    numericColumns.length > 0 && numericColumns.every(({ words }) => pattern.test(words));
  if (allHeadingsMatch(headingPatterns.loss)) return "losses";
  if (allHeadingsMatch(headingPatterns.gain)) return "rewards";
  const [sourceNodes = [], targetNodes = []] = textColumns.map(({ cells }) => cells.map(foldName));
  if (
    textColumns.length === 2 &&
    numericColumns.length <= 1 &&
    targetNodes.some((node) => sourceNodes.includes(node))
  )
    return "edges";
  if (isRepeated && isArmNamed) return "outcomes";
  if (columns.length < 2) return undefined;
  const endsInLabel =
    columns.at(-1)?.content === "text" && !valueColumns.some(({ quantity }) => quantity);
  return endsInLabel || hasHeading(headingPatterns.kind, textColumns) ? "labelled" : undefined;
}
