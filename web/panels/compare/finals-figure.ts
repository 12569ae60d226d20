import { computeNiceStep, type Drawing } from "../../charts/drawing/plot.ts";
import type { PickTargets, Table } from "../../charts/figure/figure.ts";
import {
  drawFinals,
  type Finals,
  type FinalsRow,
  getMarkedRunY,
} from "../../charts/plots/finals.ts";
import { getFinalValues, type RunDistribution } from "../../engine/execution/run-distribution.ts";
import { getCutOffFractions } from "../../engine/experiment/goal.ts";
import type { RunResults } from "../../state/runner.ts";
import {
  capitalise,
  formatCount,
  formatCountWithNoun,
  formatNumber,
  formatPercent,
  formatTickLabel,
} from "../../ui/format.ts";
import { type Display, formatQuantityName, getHorizonUnit, getMeasureTitle } from "./display.ts";
import type { FigureFactory } from "./export-figure.ts";

/** One run for each distinct position among the outliers, and always the lowest and highest run. */
function selectMarkedRuns(
  finalValues: Float64Array,
  { low, high }: FinalsRow["box"],
  resolution: number,
) {
  const runsByPosition = new Map<number, number>();
  let [minRunIndex, maxRunIndex] = [0, 0];
  for (const [runIndex, value] of finalValues.entries()) {
    if (value < (finalValues[minRunIndex] ?? 0)) minRunIndex = runIndex;
    if (value > (finalValues[maxRunIndex] ?? 0)) maxRunIndex = runIndex;
    if (value < low || value > high) runsByPosition.set(Math.round(value / resolution), runIndex);
  }
  for (const runIndex of [minRunIndex, maxRunIndex])
    runsByPosition.set(Math.round((finalValues[runIndex] ?? 0) / resolution), runIndex);
  return [...runsByPosition.values()]
    .map((runIndex) => ({ run: runIndex, value: finalValues[runIndex] ?? 0 }))
    .sort((a, b) => a.value - b.value);
}

function createFinals(
  { policies, checked }: RunResults,
  { chart, measure, lowerBound }: Display,
  runDistribution: RunDistribution,
): Finals {
  const { horizon } = checked.experiment;
  const isStoppingTime = measure === "samples";
  const samples = policies.flatMap(({ label, outcome }, index) => {
    if (!outcome) return [];
    const cutOffFraction = isStoppingTime ? (getCutOffFractions(outcome.measures)[0] ?? 0) : 0;
    return {
      index,
      label:
        cutOffFraction > 0
          ? `${label}: ${formatPercent(cutOffFraction)} cut off at the horizon`
          : label,
      mean: outcome.measures[measure]?.mean.at(-1) ?? 0,
      finals: isStoppingTime
        ? getFinalValues(outcome, "stops").map((time) => Math.min(time, horizon))
        : getFinalValues(outcome),
    };
  });
  const boundValue =
    isStoppingTime && lowerBound ? checked.properties.identification?.samples : undefined;
  const findExtreme = (selectExtreme: (a: number, b: number) => number) =>
    samples.reduce((result, { finals }) => finals.reduce((a, b) => selectExtreme(a, b), result), 0);
  const [min, max] = [findExtreme(Math.min), findExtreme(Math.max)];
  const binWidth = computeNiceStep((max - min || 1) / 70);
  const firstBinStart = Math.floor(min / binWidth) * binWidth;
  const binCount = Math.floor((max - firstBinStart) / binWidth + 1e-7) + 1;
  const rows = samples.map(({ finals, ...row }) => {
    const box = runDistribution.computeBoxPlot(finals);
    return {
      ...row,
      box,
      fractions: runDistribution.computeHistogram(finals, firstBinStart, binWidth, binCount),
      markedRuns: selectMarkedRuns(finals, box, (binCount * binWidth) / 150),
    };
  });
  return {
    rows,
    isHistogram: chart === "histogram",
    start: firstBinStart,
    binWidth,
    binCount,
    marker: boundValue !== undefined && boundValue <= max ? boundValue : undefined,
    xLabel: isStoppingTime
      ? "Stopping time"
      : `${capitalise(getMeasureTitle(checked.primaryMeasure))} after ${formatCountWithNoun(horizon, getHorizonUnit(checked))}`,
  };
}

function createTable(
  { rows, isHistogram, start, binWidth, binCount }: Finals,
  quantityName: string,
): Table {
  if (isHistogram) {
    return {
      columns: [capitalise(quantityName), ...rows.map(({ label }) => label)],
      rows: Array.from({ length: binCount }, (_, binIndex) => [
        `${formatTickLabel(start + binIndex * binWidth)} to ${formatTickLabel(start + (binIndex + 1) * binWidth)}`,
        ...rows.map(({ fractions }) => formatPercent(fractions[binIndex] ?? 0)),
      ]),
    };
  }
  return {
    columns: [
      "Policy",
      "Lower whisker",
      "25%",
      "Median",
      "75%",
      "Upper whisker",
      "Mean",
      "Highest",
    ],
    rows: rows.map(({ label, box, mean, markedRuns }) => [
      label,
      ...[...Object.values(box), mean, markedRuns.at(-1)?.value ?? 0].map((value) =>
        formatNumber(value),
      ),
    ]),
  };
}

const createOutlineEntry = (name: string, path: string) => ({
  name,
  path,
  colour: "var(--ink)",
  isOutline: true,
});

/**
 * A histogram or box plot of the primary measure's final values, or of stopping times. Selecting an
 * outlier opens that run in the Watch panel.
 */
export const createFinalsFigure: FigureFactory = (results, display, runDistribution) => {
  const finals = createFinals(results, display, runDistribution);
  const quantityName = formatQuantityName(display, results.checked);
  const targets = finals.rows.flatMap(({ index, label, markedRuns }, rowIndex) =>
    markedRuns.map((markedRun) => ({ ...markedRun, policy: index, label, row: rowIndex })),
  );

  function getTargets({ x, y }: Drawing): PickTargets {
    const positions = targets.map(({ value, row }): [number, number] => [
      x(value),
      y(getMarkedRunY(finals, row)),
    ]);
    const findTarget = (left: number, top: number) => {
      const distances = positions.map((position) =>
        Math.hypot(position[0] - left, position[1] - top),
      );
      const minDistance = Math.min(...distances);
      return minDistance < 30 ? distances.indexOf(minDistance) : undefined;
    };
    const describeTarget = (targetIndex: number) => {
      const { label = "", run = 0, value = 0 } = targets[targetIndex] ?? {};
      return [label, `Run ${formatCount(run + 1)}: ${quantityName} ${formatNumber(value)}`];
    };
    return {
      label: "Outlying runs",
      action: "watch this run",
      count: targets.length,
      stride: 1,
      findTarget,
      getPosition: (targetIndex) => positions[targetIndex] ?? [0, 0],
      describe: describeTarget,
    };
  }

  const rowSummaries = finals.rows.map(
    ({ label, box, markedRuns }) =>
      `${label}: median ${formatNumber(box.median)}, middle half ${formatNumber(box.lowerQuartile)} to ${formatNumber(box.upperQuartile)}, highest ${formatNumber(markedRuns.at(-1)?.value ?? 0)}.`,
  );
  const medianEntry = createOutlineEntry(
    "Median, in the middle half of the runs",
    "M-9-4h18v8H-9zM0-6V6",
  );
  return {
    plotData: { finals },
    draw: (viewport) => drawFinals(finals, viewport),
    keys: [
      createOutlineEntry("Mean", "M0-6 4 0 0 6-4 0z"),
      ...(finals.isHistogram ? [] : [medianEntry]),
      createOutlineEntry("Outlying or extreme run", "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
      ...(finals.marker === undefined
        ? []
        : [createOutlineEntry("Lower bound on the mean", "M0-7v4m0 2v2m0 2v4")]),
    ],
    summary: `${finals.xLabel}. ${rowSummaries.join(" ")}`,
    getTable: () => createTable(finals, quantityName),
    getTargets: getTargets,
    getTargetRun: (targetIndex) => ({
      policy: targets[targetIndex]?.policy ?? 0,
      run: targets[targetIndex]?.run ?? 0,
    }),
  };
};
