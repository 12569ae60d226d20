import { BoundSwatch } from "../../charts/figure/Swatch.tsx";
import type { RunResults } from "../../state/runner.ts";
import { formatNumber } from "../../ui/format.ts";
import type { Display } from "./display.ts";
import { getVisibleBounds } from "./series.ts";

/** Lists the value and assumptions of each bound on the chart. */
export function BoundNotes({ results, display }: { results: RunResults; display: Display }) {
  const { axes } = results.checked;
  const bounds = getVisibleBounds(results, display);
  return (
    <>
      {bounds.map(({ label, assumes, constant, values, colour, dash }, index) => {
        const formula = constant === undefined ? "" : `${formatNumber(constant, 4)} ln n, or `;
        const valueText = `${formula}${formatNumber(values.at(-1) ?? 0)} here`;
        return (
          <p key={label} class="footnote named">
            <BoundSwatch colour={colour} dash={dash} />
            <span>
              {label}
              {axes ? "" : ` is ${valueText}`}.{" "}
              {bounds[index - 1]?.assumes === assumes ? "As above." : assumes}
            </span>
          </p>
        );
      })}
    </>
  );
}
