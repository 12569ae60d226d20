import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { lazy } from "../../ui/lazy.tsx";
import { Popover } from "../../ui/Popover.tsx";
import type { DisplayedChart } from "../export/on-page.ts";
import type { ExportFigure } from "../figure/figure.ts";

const ExportDialog = lazy(async () => (await import("../export/ExportDialog.tsx")).ExportDialog);

/** The experiment's title, used as the heading of an exported figure. */
export const TitleContext = createContext<string | undefined>(undefined);

export interface ExportActions {
  /** Overrides the heading and legend that would be read from the page. */
  getExportFigure?(): ExportFigure;
  saveData?(format: "csv" | "json"): Promise<void>;
}

interface Props extends ExportActions, Pick<DisplayedChart, "draw"> {
  drawing?: DisplayedChart["drawing"];
  hasTable: boolean;
  onTable(isShown: boolean): void;
}

/** Menu with a chart's data table and export commands. */
export function ChartMenu({ draw, drawing, getExportFigure, saveData, hasTable, onTable }: Props) {
  const rootRef = useRef<HTMLDivElement>(null);
  const title = useContext(TitleContext);
  const [errorMessage, setErrorMessage] = useState("");
  const [exportedChart, setExportedChart] = useState<DisplayedChart>();
  const getDisplayedChart = (): DisplayedChart | undefined => {
    const element = rootRef.current?.parentElement;
    return element && drawing
      ? { element, draw, drawing, title, figure: getExportFigure?.() }
      : undefined;
  };
  async function saveChart(format: "svg" | "png" | "csv") {
    const chart = getDisplayedChart();
    if (chart) await (await import("../export/on-page.ts")).saveDisplayedChart(chart, format);
  }
  const renderItem = <Format extends string>(
    text: string,
    format: Format,
    saveFile: (format: Format) => Promise<void>,
  ) => (
    <button
      type="button"
      onClick={() => {
        setErrorMessage("");
        saveFile(format).catch((error) =>
          setErrorMessage(`It could not be saved: ${getErrorMessage(error)}`),
        );
      }}
    >
      {text}
    </button>
  );
  return (
    <div class="chart-tools" ref={rootRef}>
      {errorMessage && (
        <p class="message" role="alert">
          {errorMessage}
        </p>
      )}
      <Popover icon="more" label="Table and downloads" closesOnClick>
        <button type="button" onClick={() => onTable(!hasTable)}>
          {hasTable ? "Hide" : "Show"} the data table
        </button>
        <button type="button" onClick={() => setExportedChart(getDisplayedChart())}>
          Export for a paper or slide…
        </button>
        {renderItem("Download the chart as SVG", "svg", saveChart)}
        {renderItem("Download the chart as PNG", "png", saveChart)}
        {saveData && renderItem("Download the data as CSV", "csv", saveData)}
        {saveData && renderItem("Download the data as JSON", "json", saveData)}
        {getExportFigure && renderItem("Download the plotted values (CSV)", "csv", saveChart)}
      </Popover>
      {exportedChart && (
        <ExportDialog chart={exportedChart} onClose={() => setExportedChart(undefined)} />
      )}
    </div>
  );
}
