import { useMemo, useRef } from "preact/hooks";
import { FigureChart } from "../../charts/components/FigureChart.tsx";
import { useLab } from "../../state/context.ts";
import type { RunResults } from "../../state/runner.ts";
import { lazy } from "../../ui/lazy.tsx";
import type { Display } from "./display.ts";
import { type FigureFactory, toExportFigure } from "./export-figure.ts";
import { createMeanFigure } from "./mean-figure.ts";

interface Props {
  results: RunResults;
  display: Display;
}

export const blankChart = (
  <div class="study blank">
    <div class="chart tall" />
  </div>
);

const LazyFigure = lazy(async () => {
  const { createFigure } = await import("./figure.ts");
  return (props: Props) => <ResultsFigure {...props} createFigure={createFigure} />;
}, blankChart);

/** Only the default mean chart is in the main bundle; the others load lazily. */
export function ResultsChart(props: Props) {
  const isMean =
    props.display.chart === "mean" && !props.display.worst && !props.results.checked.axes?.y;
  return isMean ? (
    <ResultsFigure {...props} createFigure={createMeanFigure} />
  ) : (
    <LazyFigure {...props} />
  );
}

function ResultsFigure({
  results,
  display,
  createFigure,
}: Props & { createFigure: FigureFactory }) {
  const lab = useLab();
  const rootRef = useRef<HTMLDivElement>(null);
  const { runDistribution } = lab.engine;
  const figure = useMemo(
    () => createFigure(results, display, runDistribution),
    [createFigure, results, display, runDistribution],
  );
  const { getTargetRun, footnote, plotData = {} } = figure;
  const watchRun =
    getTargetRun &&
    ((targetIndex: number) => {
      lab.updateView({ ...getTargetRun(targetIndex), round: results.checked.experiment.horizon });
      rootRef.current
        ?.closest(".lab")
        ?.querySelector(".watch")
        ?.scrollIntoView({ block: "nearest" });
    });
  async function saveData(format: "csv" | "json") {
    const { saveData } = await import("./save-data.ts");
    await saveData(results, runDistribution, lab.view.peek(), format, "finals" in plotData);
  }
  return (
    <div class="study" ref={rootRef}>
      <FigureChart
        figure={figure}
        getExportFigure={() => toExportFigure(figure, results, display)}
        saveData={saveData}
        onPick={watchRun ?? (results.checked.axes && ((pointIndex) => lab.openPoint(pointIndex)))}
      />
      {footnote && <p class="footnote">{footnote}</p>}
    </div>
  );
}
