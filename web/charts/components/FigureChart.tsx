import type { Figure } from "../figure/figure.ts";
import { Chart, type Drawing } from "./Chart.tsx";
import type { ExportActions } from "./ChartMenu.tsx";
import { Legend } from "./Legend.tsx";
import { Picker } from "./Picker.tsx";
import { Readout } from "./Readout.tsx";

// With more series than this, the legend is hidden; the results table and exported images still
// name each series.
const maxLegendEntries = 16;

interface Props extends ExportActions {
  figure: Figure;
  /** Receives the index of one of the figure's targets, or else an index along its curves. */
  onPick?(targetIndex: number): void;
}

export function FigureChart({ figure, onPick, ...exportActions }: Props) {
  const { plotData, keys, draw, summary, getTable, getTargets } = figure;
  const curves = plotData && "curves" in plotData ? plotData.curves : undefined;
  const renderOverlay = (drawing: Drawing) =>
    getTargets && onPick ? (
      <Picker {...getTargets(drawing)} drawing={drawing} onPick={onPick} />
    ) : (
      curves && <Readout curves={curves} drawing={drawing} onPick={onPick} />
    );
  return (
    <div class="legend-and-chart">
      <Legend hidden={(curves?.series.length ?? 0) > maxLegendEntries && !onPick} keys={keys} />
      <Chart
        tall
        draw={draw}
        summary={summary}
        getTable={getTable}
        renderOverlay={renderOverlay}
        {...exportActions}
      />
    </div>
  );
}
