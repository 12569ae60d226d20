// Rescales values that must lie in [0, 1].
import { DataError } from "../util/errors.ts";
import type { Table } from "./columns.ts";
import { TableQuestion } from "./options.ts";
import type { ImportContext } from "./schema.ts";

/** Maps the values at `positions` to [0, 1] by one linear function, if the user agrees to it. */
export function rescaleColumns(
  { schema, options }: ImportContext,
  { rows, columns, lines, notes }: Table,
  positions: number[],
): void {
  let [minValue, maxValue] = [0, 1];
  let firstErrorMessage = "";
  for (const [rowIndex, row] of rows.entries()) {
    for (const position of positions) {
      const value = row[position] ?? 0;
      if (value >= minValue && value <= maxValue) continue;
      const message = `Row ${lines[rowIndex]}, ${columns[position]?.description} must be between 0 and 1, not ${value}.`;
      if (value < 0 && schema.isShiftSensitive) throw new DataError(message);
      firstErrorMessage ||= message;
      [minValue, maxValue] = [Math.min(minValue, value), Math.max(maxValue, value)];
    }
  }
  if (!firstErrorMessage) return;
  const mappingText = `the range from ${minValue} to ${maxValue} to [0, 1]`;
  if (!options.rescale)
    throw new TableQuestion(firstErrorMessage, [
      { label: `Rescale ${mappingText}`, options: { rescale: true } },
    ]);
  for (const row of rows) {
    for (const position of positions)
      row[position] = ((row[position] ?? 0) - minValue) / (maxValue - minValue);
  }
  notes.push(
    `Rescaled ${mappingText}. Multiply regret by ${maxValue - minValue} for the table's own units.`,
  );
}
