import type { Drawing } from "../../charts/drawing/plot.ts";
import type { PickTargets } from "../../charts/figure/figure.ts";
import {
  drawHeatMap,
  type HeatMap,
  negativeColour,
  positiveColour,
} from "../../charts/plots/heat-map.ts";
import { formatWithInterval, getBandEnds } from "../../charts/plots/interval.ts";
import { countPoints, getPointCoordinates } from "../../engine/experiment/grid.ts";
import type { Axes } from "../../engine/experiment/types.ts";
import { formatError } from "../../state/display-names.ts";
import { formatAxisName } from "../../state/variables.ts";
import { capitalise, formatNumber, getDistinguishingDigits } from "../../ui/format.ts";
import { formatQuantityName } from "./display.ts";
import type { FigureFactory } from "./export-figure.ts";
import { isPointPending } from "./partial.ts";
import { createMeanSeries } from "./series.ts";

/** A heat map of one policy over both variables of a sweep. */
export const createHeatMapFigure: FigureFactory = (results, display, runDistribution) => {
  const { checked, points } = results;
  const axes = checked.axes as Required<Axes>;
  const columnCount = axes.x.values.length;
  const policySeries = createMeanSeries(results, display, runDistribution).find(
    ({ index }) => index === display.policy,
  ) ?? { y: [], halfWidth: [] };
  const means = Array.from(
    { length: countPoints(axes) },
    (_, pointIndex) => policySeries.y[pointIndex] ?? Number.NaN,
  );
  const isDiverging = display.reference !== undefined;
  const quantityName = capitalise(formatQuantityName(display, checked));
  const [policyLabel, referenceLabel] = [display.policy, display.reference].map(
    (policyIndex) => checked.labels[policyIndex ?? -1],
  );
  const valueLabel = `${quantityName} of ${policyLabel}${referenceLabel ? ` minus ${referenceLabel}` : ""}`;
  const intervals = means.map((_, pointIndex) => getBandEnds(policySeries, pointIndex));
  const heatMap: HeatMap = {
    x: { label: formatAxisName(checked, axes.x), values: axes.x.values },
    y: { label: formatAxisName(checked, axes.y), values: axes.y.values },
    valueLabel,
    intervals,
    values: means,
    isPending: means.map(
      (mean, pointIndex) =>
        Number.isNaN(mean) &&
        (isPointPending(results, pointIndex, display.policy) ||
          (isDiverging && display.reference !== results.reference)),
    ),
    // A single run has no interval, so it is never significantly different from zero.
    isInsignificant: means.map((_, pointIndex) => {
      const [low, high] = intervals[pointIndex] ?? [0, 0];
      return isDiverging && (points?.runs[pointIndex] === 1 || (low <= 0 && high >= 0));
    }),
    isDiverging,
  };

  const formatCell = (pointIndex: number) =>
    heatMap.isPending[pointIndex] ? "not run" : formatWithInterval(policySeries, pointIndex);
  const formatOptionalError = (error: unknown) =>
    error ? formatError(error, checked.experiment) : undefined;
  const formatCoordinates = (pointIndex: number) => {
    const [x, y] = getPointCoordinates(axes, pointIndex).map((value, index) =>
      Number(
        value.toPrecision(
          Math.max(6, getDistinguishingDigits((index === 0 ? axes.x : axes.y).values)),
        ),
      ),
    );
    return `${heatMap.x.label} = ${x}, ${heatMap.y.label} = ${y}`;
  };

  function getTargets({ x, y }: Drawing): PickTargets {
    const findTarget = (left: number, top: number) => {
      const [columnIndex, rowIndex] = [Math.round(x.invert(left)), Math.round(y.invert(top))];
      return columnIndex >= 0 &&
        columnIndex < columnCount &&
        rowIndex >= 0 &&
        rowIndex < axes.y.values.length
        ? rowIndex * columnCount + columnIndex
        : undefined;
    };
    return {
      label: "Cells of the heat map",
      action: "open this experiment",
      count: means.length,
      stride: columnCount,
      findTarget,
      getPosition: (pointIndex) => [
        x(pointIndex % columnCount),
        y(Math.floor(pointIndex / columnCount)),
      ],
      describe: (pointIndex) => [
        formatCoordinates(pointIndex),
        formatOptionalError(points?.skipped.get(pointIndex)) ??
          `${quantityName}${referenceLabel ? ` of ${policyLabel} minus ${referenceLabel}:` : ""} ${formatCell(pointIndex)}`,
      ],
    };
  }

  const finiteMeans = means.filter(Number.isFinite);
  const formatExtreme = (value: number) =>
    `${formatNumber(value)} at ${formatCoordinates(means.indexOf(value))}`;
  const rangeText =
    finiteMeans.length > 0
      ? `From ${formatExtreme(Math.min(...finiteMeans))}, to ${formatExtreme(Math.max(...finiteMeans))}.`
      : "";
  const hasCrosses = means.some(
    (mean, pointIndex) => Number.isNaN(mean) && !heatMap.isPending[pointIndex],
  );
  const skipReason = formatOptionalError(points?.skipped.values().next().value);
  return {
    plotData: { map: heatMap },
    draw: (viewport) => drawHeatMap(heatMap, viewport),
    keys: [
      ...(referenceLabel
        ? [
            createCellEntry(`${quantityName} of ${policyLabel} is lower`, negativeColour),
            createCellEntry(`${quantityName} of ${referenceLabel} is lower`, positiveColour),
            insignificantEntry,
          ]
        : [createCellEntry(valueLabel, negativeColour)]),
      ...(heatMap.isPending.includes(true) ? [pendingEntry] : []),
      ...(hasCrosses ? [invalidEntry] : []),
    ],
    summary: `${valueLabel}, as a heat map. ${rangeText}`,
    getTable: () => ({
      columns: [`${heatMap.y.label} by ${heatMap.x.label}`, ...axes.x.values.map(String)],
      rows: axes.y.values.map((value, rowIndex) => [
        String(value),
        ...axes.x.values.map((_, columnIndex) => formatCell(rowIndex * columnCount + columnIndex)),
      ]),
    }),
    getTargets,
    footnote: skipReason && `Crossed cells are not valid experiments. In one: ${skipReason}.`,
  };
};

const createCellEntry = (name: string, colour: string) => ({
  name,
  colour,
  path: "M-7-6H7V6H-7z",
  isData: true,
});
const insignificantEntry = {
  ...createCellEntry("Not distinguishable from zero, at 95%", "var(--ink)"),
  path: "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
};
const pendingEntry = {
  name: "Not run",
  colour: "var(--muted)",
  path: "M-7 6 7-6M-7 0 0-6M0 6 7 0",
  isOutline: true,
};
const invalidEntry = { ...pendingEntry, name: "No value", path: "M-4-4 4 4M-4 4 4-4" };
