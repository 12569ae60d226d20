import type { Table } from "../figure/figure.ts";

export function DataTable({ columns, rows }: Table) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="data-table scroller" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((name, columnIndex) => (
              <th key={columnIndex} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], rowIndex) => (
            <tr key={rowIndex}>
              <th scope="row">{name}</th>
              {cells.map((cell, columnIndex) => (
                <td key={columnIndex}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
