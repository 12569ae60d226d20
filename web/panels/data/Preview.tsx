import { type DecimalMark, parseNumber } from "../../engine/tables/cells.ts";
import { delimiters } from "../../engine/tables/delimited-text.ts";
import type { Row } from "../../engine/tables/grid.ts";
import type { ImportOptions } from "../../engine/tables/options.ts";
import type { ImportContext } from "../../engine/tables/schema.ts";
import { describeColumn } from "../../engine/tables/sheet.ts";
import { Select } from "../../ui/Select.tsx";
import { Toggle } from "../../ui/Toggle.tsx";

interface Props {
  context: ImportContext;
  isTransposed: boolean;
  onOptions(options: ImportOptions): void;
}

const maxShownRows = 5;
const maxShownColumns = 200;
const decimalMarkOptions = [
  { value: ".", text: "Decimal point" },
  { value: ",", text: "Decimal comma" },
];
const delimiterOptions = Object.entries(delimiters).map(([name, value]) => ({
  value,
  text: `Split at each ${name}`,
}));

/** The first rows as parsed, with a role selector above each column. */
export function Preview({ context, isTransposed, onOptions }: Props) {
  const { sheet, schema, assignment, options } = context;
  const { sample, decimalMarks, delimiter } = sheet;
  const columnNames = sheet.names.slice(0, maxShownColumns);
  const roleOptions = [{ name: "" }, ...schema.roles].map(({ name }) => ({
    value: name,
    text: name || "ignore",
  }));
  const headerOptions = Array.from({ length: Math.max(sheet.header + 5, 11) }, (_, lineNumber) => ({
    value: String(lineNumber),
    text: lineNumber > 0 ? `Header in row ${lineNumber}` : "No header",
  }));

  function formatCell({ cells, values }: Row, columnIndex: number): string | number {
    const cell = cells[columnIndex] ?? "";
    const role = schema.roles.find(({ name }) => name === assignment[columnIndex]);
    const decimalMark = decimalMarks[columnIndex];
    if (!role || role.group || role.isCount) return cell.slice(0, 30);
    const value =
      values?.[columnIndex] ?? (decimalMark ? parseNumber(cell, decimalMark) : Number.NaN);
    return Number.isNaN(value) ? cell.slice(0, 30) : value;
  }

  return (
    <>
      <div class="scroller">
        <table aria-label="Preview">
          <thead>
            <tr>
              <th>Row</th>
              {columnNames.map((name, index) => (
                <th key={index}>
                  <div>{name}</div>
                  <Select
                    label={`Use ${describeColumn(sheet, index)} as`}
                    value={assignment[index] ?? ""}
                    options={roleOptions}
                    onChange={(role) => onOptions({ columns: [[role || "ignore", index]] })}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sample.slice(0, maxShownRows).map((row, rowIndex) => (
              <tr key={rowIndex}>
                <th class="muted">{row.line}</th>
                {columnNames.map((_, index) => (
                  <td key={index} class={assignment[index] ? undefined : "ignored"}>
                    {formatCell(row, index)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row">
        {!isTransposed && (
          <Select
            label="Header"
            value={String(sheet.header)}
            options={headerOptions}
            onChange={(lineText) => onOptions({ header: Number(lineText) })}
          />
        )}
        {delimiter && (
          <Select
            label="Delimiter"
            value={delimiter}
            options={delimiterOptions}
            onChange={(newValue) => onOptions({ delimiter: newValue })}
          />
        )}
        <Select
          label="Decimal mark"
          value={options.decimalMark ?? ""}
          options={[{ value: "", text: "Decimal mark: automatic" }, ...decimalMarkOptions]}
          onChange={(newValue) =>
            onOptions({ decimalMark: (newValue || undefined) as DecimalMark })
          }
        />
        <Toggle
          label="Transpose"
          isOn={isTransposed}
          onChange={(transpose) => onOptions({ transpose })}
        />
      </div>
    </>
  );
}
