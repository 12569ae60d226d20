// The Compare panel's figures, as functions of results and a view. The page, `plot` and the gallery
// share them.

import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { View } from "../../engine/link/view.ts";
import type { RunResults } from "../../state/runner.ts";
import { createResultsDisplay } from "./display.ts";
import { createDistributionFigure } from "./distribution-figure.ts";
import { type FigureFactory, toExportFigure } from "./export-figure.ts";
import { createFinalsFigure } from "./finals-figure.ts";
import { createHeatMapFigure } from "./heat-figure.ts";
import { createMeanFigure } from "./mean-figure.ts";
import { createWorstCaseFigure } from "./worst-figure.ts";

export const createFigure: FigureFactory = (results, display, runDistribution) => {
  const createChartFigure = {
    mean: createMeanFigure,
    quantiles: createDistributionFigure,
    runs: createDistributionFigure,
    histogram: createFinalsFigure,
    box: createFinalsFigure,
  }[display.chart];
  if (display.worst) return createWorstCaseFigure(results, display, runDistribution);
  return (results.checked.axes?.y ? createHeatMapFigure : createChartFigure)(
    results,
    display,
    runDistribution,
  );
};

export function createViewFigure(
  results: RunResults,
  view: View,
  runDistribution: RunDistribution,
) {
  const display = createResultsDisplay(view, results);
  return toExportFigure(createFigure(results, display, runDistribution), results, display);
}
