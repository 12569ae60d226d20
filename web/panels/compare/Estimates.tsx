import { estimatesNote, formatEstimates, getEstimates } from "../../engine/experiment/estimates.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";

const maxOpenRows = 8;

/** If the means are imported estimates, shows `estimatesNote` and each estimate's interval. */
export function Estimates({ validated }: { validated: ValidatedExperiment }) {
  const estimates = getEstimates(validated);
  if (!estimates) return null;
  const [headings = [], ...rows] = formatEstimates(estimates, validated.experiment);
  return (
    <details class="estimates" open={rows.length <= maxOpenRows}>
      <summary>{estimatesNote}</summary>
      <div class="scroller">
        <table aria-label="Estimated means">
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading} scope="col">
                  {heading}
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
    </details>
  );
}
