import type { Table } from "../../engine/tables/columns.ts";
import type { ImportOptions } from "../../engine/tables/options.ts";
import { formatSummaryCells, type TableSummary } from "../../engine/tables/summary.ts";
import { formatCount } from "../../ui/format.ts";
import { Select } from "../../ui/Select.tsx";
import { Toggle } from "../../ui/Toggle.tsx";

interface Props extends Partial<Pick<Table, "notes" | "alternatives" | "isMinimised">> {
  summary: TableSummary;
  /** The table is an experiment's results, whose first arm is the control. */
  hasControl?: boolean;
  onOptions(options: ImportOptions): void;
}

const maxShownArms = 50;
const maxOfferedControls = 1000;

/** Summary of the whole imported table. */
export function ImportSummary(props: Props) {
  const {
    summary,
    notes = [],
    alternatives = [],
    isMinimised = false,
    hasControl,
    onOptions,
  } = props;
  const [headings = [], ...rows] = formatSummaryCells(summary, maxShownArms);
  const armNames = summary.arms.slice(0, maxOfferedControls).map(({ name }) => name);
  const controlName = armNames.length > 1 && armNames[0];
  return (
    <>
      {notes.length > 0 && (
        <div class="row">
          <p role="status">{notes.join(" ")}</p>
          {alternatives.map(({ label, options }) => (
            <button key={label} type="button" onClick={() => onOptions(options)}>
              {label}
            </button>
          ))}
        </div>
      )}
      <div class="scroller summary">
        <table aria-label="What was read">
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...cells], rowIndex) => (
              <tr key={rowIndex}>
                <th>{name}</th>
                {cells.map((cell, columnIndex) => (
                  <td key={columnIndex}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {summary.arms.length > maxShownArms && (
          <p class="muted">And {formatCount(summary.arms.length - maxShownArms)} more.</p>
        )}
      </div>
      {hasControl && controlName && (
        <div class="row">
          <Select
            label="Control"
            value={controlName}
            options={armNames.map((value) => ({ value, text: `Control: ${value}` }))}
            onChange={(name) => onOptions({ control: name })}
          />
          <span class="muted">It comes first, and an A/B test compares the others with it.</span>
          <Toggle
            label="Lower is better"
            isOn={isMinimised}
            onChange={(isOn) => onOptions({ better: isOn ? "lower" : "higher" })}
          />
        </div>
      )}
    </>
  );
}
