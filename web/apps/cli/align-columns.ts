/** Formats `rows` as lines, with the first column left-aligned and the others right-aligned. */
export function alignColumns(rows: string[][]): string[] {
  const widths = rows.reduce(
    (maxWidths, row) =>
      row.map((cell, columnIndex) => Math.max(cell.length, maxWidths[columnIndex] ?? 0)),
    [0],
  );
  return rows.map((row) =>
    row
      .map((cell, columnIndex) =>
        cell[columnIndex === 0 ? "padEnd" : "padStart"](widths[columnIndex] ?? 0),
      )
      .join("   "),
  );
}
