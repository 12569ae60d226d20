// Tables with a column, or several, for each arm.
import { isNumber, normaliseHeading } from "./cells.ts";
import {
  type ColumnProfile,
  hasUnitIdentifier,
  isNumeric,
  profileColumns,
} from "./column-profile.ts";
import { createGrid, type Row, transposeRows } from "./grid.ts";
import { classifyHeading, controlNamePatterns } from "./headings.ts";
import type { ImportOptions } from "./options.ts";
import { createSheet, replaceRows, type Sheet } from "./sheet.ts";

const maxPivotedColumns = 200;

const isControlHeading = ({ words, quantity }: ColumnProfile) =>
  !quantity && controlNamePatterns.slice(0, 2).some((pattern) => pattern.test(words));

/**
 * True if the first column names quantities, such as visitors and conversions, and the header names
 * arms.
 */
export function hasQuantitiesAsRows(sheet: Sheet): boolean {
  const [firstColumn, ...otherColumns] = profileColumns(sheet);
  if (firstColumn?.content !== "text" || !sheet.isComplete || !sheet.header) return false;
  const isLongFormat = otherColumns.some(
    ({ content, quantity, words }) =>
      (words && ["text", "dates"].includes(content)) || quantity === "trials",
  );
  const quantities = firstColumn.cells.map((cell) => classifyHeading(normaliseHeading(cell)));
  // Arms may be named "New users" and "Returning users", but then every row has such a name.
  const hasSize =
    quantities.includes("trials") && quantities.some((quantity) => quantity !== "trials");
  return (
    !isLongFormat && otherColumns.length > 1 && (hasSize || otherColumns.some(isControlHeading))
  );
}

/** Transposes the rows from the header onwards, so that titles above it do not become columns. */
export function transposeSheet(sheet: Sheet, { decimalMark }: ImportOptions): Sheet {
  const headerRows = sheet.header ? [{ line: sheet.header, cells: sheet.names }] : [];
  // A column with no heading and no number holds remarks.
  const rows = transposeRows([...headerRows, ...[...sheet.readBatches()].flat()]).filter(
    ({ cells }, index) => index === 0 || cells[0] || cells.some(isNumber),
  );
  return createSheet({ ...createGrid(rows), delimiter: sheet.delimiter }, { decimalMark });
}

interface ArmColumns {
  /** The headings that every arm has, such as "visitors". One blank means a column for each arm. */
  measures: string[];
  /** Each arm's column index for each measure, keyed by arm name. */
  arms: Map<string, number[]>;
}

/** From headings such as "control_visitors" and "test_visitors", or just "Control" and "Test". */
function findArmColumnGroups(sheet: Sheet): ArmColumns | undefined {
  const columns = profileColumns(sheet).filter(({ isIndex }) => !isIndex);
  if (!sheet.header || columns.length < 2 || !columns.every(isNumeric)) return undefined;
  if (columns.some(isControlHeading) && columns.every(({ quantity }) => !quantity)) {
    const indicesByArm = new Map(columns.map(({ index }) => [sheet.names[index] ?? "", [index]]));
    return indicesByArm.size === columns.length
      ? { measures: [""], arms: indicesByArm }
      : undefined;
  }
  const splitHeading = (index: number) => (sheet.names[index] ?? "").split(/[\s_.:()[\]-]+/);
  const isControlWord = (word: string) => /^(control|ctrl|cont|original|baseline|a)$/i.test(word);
  const measureWords = columns
    .map(({ index }) => splitHeading(index).filter(Boolean))
    .filter((words) => words.some(isControlWord))
    .map((words) =>
      words.filter((word) => !isControlWord(word) && !/^(variant|group)$/i.test(word)),
    );
  const measures = measureWords.map((words) => words.join(" "));
  if (!measures.some((measure) => classifyHeading(normaliseHeading(measure)) === "trials"))
    return undefined;
  const indicesByArm = new Map<string, number[]>();
  const measureWordsByLength = [...measureWords].sort((a, b) => b.length - a.length);
  for (const { index } of columns) {
    const words = splitHeading(index).filter(Boolean);
    const measure = measureWordsByLength.find((candidateWords) =>
      candidateWords.every((word) => words.includes(word)),
    );
    const armName = words.filter((word) => !measure?.includes(word)).join(" ");
    if (!measure || !armName) return undefined;
    const indices = indicesByArm.get(armName) ?? [];
    indices[measureWords.indexOf(measure)] = index;
    indicesByArm.set(armName, indices);
  }
  const isComplete =
    indicesByArm.size > 1 && indicesByArm.size * measures.length === columns.length;
  return isComplete ? { measures, arms: indicesByArm } : undefined;
}

/**
 * Converts to long format, with separate rows for each arm. Returns undefined unless the headings
 * name a control and other arms.
 */
export function unpivotSheet(sheet: Sheet): Sheet | undefined {
  const armColumns = findArmColumnGroups(sheet);
  if (!armColumns) return undefined;
  const { measures, arms } = armColumns;
  const sharedIndices = profileColumns(sheet).flatMap(({ index, isIndex }) =>
    isIndex ? index : [],
  );
  const rows = [...sheet.readBatches()].flat().flatMap(({ line, cells, values }) =>
    [...arms].flatMap(([name, indices]): Row[] => {
      // Arms may have different numbers of rows.
      if (!indices.some((index) => cells[index])) return [];
      const columnOrder = [...sharedIndices, ...indices];
      return [
        {
          line,
          cells: [...columnOrder.map((index) => cells[index] ?? ""), name],
          values: values && columnOrder.map((index) => values[index]),
        },
      ];
    }),
  );
  const [firstIndices = []] = arms.values();
  return replaceRows(
    {
      ...sheet,
      names: [
        ...sharedIndices.map((index) => sheet.names[index] ?? ""),
        ...measures.map((measure) => measure || "Outcome"),
        "Variant",
      ],
      decimalMarks: [...sharedIndices, ...firstIndices].map((index) => sheet.decimalMarks[index]),
    },
    rows,
  );
}

/**
 * Converts a row for each arm and quantity, such as "A, visitors, 1000", to a column for each
 * quantity.
 */
export function pivotSheet(sheet: Sheet, { where = [] }: ImportOptions): Sheet | undefined {
  const columns = profileColumns(sheet);
  const [valueColumn, secondValueColumn] = columns.filter(
    (column) => isNumeric(column) && !column.isIndex,
  );
  const namesQuantities = ({ content, cells }: ColumnProfile) => {
    const quantities =
      content === "text" ? cells.map((cell) => classifyHeading(normaliseHeading(cell))) : [];
    return (
      quantities.includes("trials") &&
      quantities.some((quantity) => quantity && quantity !== "trials")
    );
  };
  const labelColumn =
    valueColumn &&
    !secondValueColumn &&
    !valueColumn.quantity?.match(/trials|successes/) &&
    columns.find(namesQuantities);
  const keyColumns = columns.filter((column) => column !== labelColumn && column !== valueColumn);
  if (!valueColumn || !labelColumn || keyColumns.length === 0 || hasUnitIdentifier(sheet))
    return undefined;
  // `where` already selects one quantity.
  if (
    where.some(
      ([columnReference]) => normaliseHeading(String(columnReference)) === labelColumn.words,
    )
  )
    return undefined;
  const headings = keyColumns.map(({ index }) => sheet.names[index] ?? "");
  const rowsByKey = new Map<string, Required<Pick<Row, "line" | "cells" | "values">>>();
  for (const { line, cells, values } of [...sheet.readBatches()].flat()) {
    const keyCells = keyColumns.map(({ index }) => cells[index] ?? "");
    const row = rowsByKey.get(keyCells.join("\0")) ?? { line, cells: keyCells, values: [] };
    rowsByKey.set(keyCells.join("\0"), row);
    const quantityName = cells[labelColumn.index] ?? "";
    const existingIndex = headings.indexOf(quantityName, keyColumns.length);
    const position = existingIndex < 0 ? headings.push(quantityName) - 1 : existingIndex;
    // A quantity that occurs twice for one key is not in this layout.
    if (row.cells[position] || headings.length > maxPivotedColumns) return undefined;
    while (row.cells.length < position) row.cells.push("");
    row.cells[position] = cells[valueColumn.index] ?? "";
    row.values[position] = values?.[valueColumn.index];
  }
  const decimalMarks = headings.map(() => sheet.decimalMarks[valueColumn.index]);
  return replaceRows({ ...sheet, names: headings, decimalMarks }, [...rowsByKey.values()]);
}
