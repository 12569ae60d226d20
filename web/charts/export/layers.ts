// A chart's data as layers in data coordinates, in the styles that its drawing uses.

import {
  getSpanAround,
  type Marks,
  type Point,
  rect,
  type Span,
  type Style,
} from "../drawing/marks.ts";
import type { PlotFrame } from "../drawing/plot.ts";
import type { PlotData } from "../figure/figure.ts";
import {
  type Curves,
  drawMarker,
  drawWorstCase,
  getBandStyle,
  getBoundStyle,
  getLineStyle,
  getMarkerIndices,
  getTraceStyle,
  type Series,
  zeroLineStyle,
} from "../plots/curves.ts";
import { type Finals, getMarkerStyle, layOutRow } from "../plots/finals.ts";
import { groupByShade, type HeatMap } from "../plots/heat-map.ts";
import { getBandEnds } from "../plots/interval.ts";

export interface Layer {
  name: string;
  /** Each row starts with x and y. A y that is NaN breaks the line. */
  rows: number[][];
  /** The names of the rows' entries, if they have more than x and y. */
  columns?: string[];
  /** Style of the path through the points. With a fill, the path is closed. */
  style?: Style;
  /** A shape around the origin, in pixels, to put at each point. */
  marker?: Marks;
  isClipped?: boolean;
}

// TeX's memory is limited. `maxLinePoints` bounds all lines and bands together, and
// `maxTracePoints` all single runs.
const maxLinePoints = 20_000;
const maxTracePoints = 6000;
/**
 * pgfplots is slow above this many plots, so a series' runs then share one plot, and their overlaps
 * do not darken.
 */
const maxTraceLayers = 300;

function getCurveLayers(curves: Curves, frame: PlotFrame): Layer[] {
  const { x, series, bounds, logY } = curves;
  const { em } = frame;
  const [yMin, yMax] = frame.y.domain();
  // TeX's arithmetic overflows far outside the frame.
  const maxSafeY = logY ? 100 * yMax : yMax + 20 * (yMax - yMin);
  /** Returns the indices into `x`: all, or about `pointCount` at equal distances along the axis. */
  function downsampleIndices(pointCount: number): number[] {
    if (x.length <= pointCount) return [...x.keys()];
    const [left, right] = frame.xRange;
    const bins = x.map((value) =>
      Math.floor((pointCount * (frame.x(value) - left)) / (right - left)),
    );
    return [...x.keys()].filter((index) => index === 0 || bins[index] !== bins[index + 1]);
  }
  // A band has two points at each x.
  const pointsPerIndex = series.reduce(
    (sum, { halfWidth, ranges = [] }) =>
      sum + 1 + 2 * (ranges.length + Number(halfWidth.length > 0)),
    0,
  );
  const lineIndices = downsampleIndices(maxLinePoints / pointsPerIndex);
  const findDefinedIndices = (y: ArrayLike<number>, indices = lineIndices) =>
    indices.filter((index) => !Number.isNaN(y[index] ?? Number.NaN));
  const toRows = (y: ArrayLike<number>, indices?: number[]) =>
    findDefinedIndices(y, indices).map((index) => {
      const value = y[index] ?? 0;
      const isDrawn = Number.isFinite(frame.y(value));
      return [x[index] ?? 0, isDrawn ? Math.min(value, maxSafeY) : Number.NaN];
    });

  function getBands(line: Series): Layer[] {
    const { y, halfWidth, ranges = [] } = line;
    const endGetters = [
      ...(halfWidth.length > 0 ? [(index: number) => getBandEnds(line, index) ?? []] : []),
      ...ranges.map((range) => (index: number) => range.map((end) => end[index])),
    ];
    return endGetters.map((getEnds) => {
      const indices = findDefinedIndices(y).filter((index) => !getEnds(index).some(Number.isNaN));
      const [lowerRows = [], upperRows = []] = [0, 1].map((endIndex) =>
        indices.map((index) => [
          x[index] ?? 0,
          Math.min(yMax, Math.max(yMin, getEnds(index)[endIndex] ?? 0)),
        ]),
      );
      return {
        name: `${line.label}: a band, along its lower end and back along its upper end`,
        rows: [...lowerRows, ...upperRows.reverse()],
        style: getBandStyle(line),
      };
    });
  }

  function getTraces(line: Series): Layer[] {
    const { traces = [] } = line;
    const indices = downsampleIndices(maxTracePoints / (traces.length * series.length));
    const style = getTraceStyle(line, em);
    const layers = traces.map((trace, runIndex) => ({
      name: `${line.label}: run ${runIndex + 1}`,
      rows: toRows(
        trace.map((value) => (logY && value < yMin ? 0 : value)),
        indices,
      ),
      style,
    }));
    if (traces.length * series.length <= maxTraceLayers) return layers;
    const rows = layers.flatMap((layer) => [...layer.rows, [x[0] ?? 0, Number.NaN]]);
    return [{ name: `${line.label}: single runs`, rows, style }];
  }

  const zeroLineY = Math.min(yMax, Math.max(yMin, 0));
  return [
    {
      name: "Zero line",
      rows: frame.x.domain().map((end) => [end, zeroLineY]),
      style: zeroLineStyle,
    },
    ...series.flatMap((line) => [...getBands(line), ...getTraces(line)]),
    ...bounds.map((bound) => ({
      name: bound.label,
      rows: toRows(bound.y),
      style: getBoundStyle(bound, em),
      isClipped: true,
    })),
    ...series.map((line) => ({
      name: line.label,
      rows: toRows(line.y),
      style: getLineStyle(line, em),
    })),
    ...series.flatMap((line, seriesIndex) => [
      {
        name: `${line.label}: markers`,
        rows: toRows(line.y, getMarkerIndices(curves, seriesIndex, frame)),
        marker: drawMarker(curves, line, [0, 0], em),
      },
      {
        name: `${line.label}: worst case`,
        rows: line.worstCase ? [[line.worstCase.x, line.worstCase.y]] : [],
        marker: drawWorstCase(line, [0, 0], em),
      },
    ]),
  ];
}

function getFinalsLayers(finals: Finals, frame: PlotFrame): Layer[] {
  const { rows, isHistogram, start, binWidth, marker } = finals;
  const toRow = ([value, pixel]: Point) => [value, frame.y.invert(pixel)];
  const toVerticalRows = (value: number, span: Span) => span.map((pixel) => toRow([value, pixel]));
  const layers = rows.flatMap(({ label, box, fractions, mean, markedRuns }, index): Layer[] => {
    const rowLayout = layOutRow(finals, index, frame);
    const toMiddleRow = (value: number) => toRow([value, rowLayout.middle]);
    const bars = [...fractions].flatMap((fraction, binIndex) => {
      if (fraction === 0) return [];
      const left = start + binIndex * binWidth;
      const right = frame.x.invert(frame.x(left + binWidth) - 0.6);
      const top = rowLayout.getBarTop(fraction);
      const corners = [
        ...toVerticalRows(left, [rowLayout.baseline, top]),
        ...toVerticalRows(right, [top, rowLayout.baseline]),
      ];
      return corners.map((corner) => [...corner, fraction]);
    });
    const shapes: Layer[] = isHistogram
      ? [{ name: "bars", columns: ["x", "y", "share"], rows: bars, style: rowLayout.fillStyle }]
      : [
          {
            name: "whiskers",
            rows: [box.low, box.high].map(toMiddleRow),
            style: rowLayout.whiskerStyle,
          },
          {
            name: "quartiles",
            rows: [
              ...toVerticalRows(box.lowerQuartile, rowLayout.boxSpan),
              ...toVerticalRows(box.upperQuartile, rowLayout.boxSpan).reverse(),
            ],
            style: rowLayout.fillStyle,
          },
          {
            name: "median",
            rows: toVerticalRows(box.median, rowLayout.medianSpan),
            style: rowLayout.medianStyle,
          },
        ];
    return [
      ...shapes,
      {
        name: "outlying and extreme runs",
        rows: markedRuns.map(({ value }) => toMiddleRow(value)),
        marker: rowLayout.drawRun([0, 0]),
      },
      { name: "mean", rows: [toMiddleRow(mean)], marker: rowLayout.drawMean([0, 0]) },
    ].map((layer) => ({ ...layer, name: `${label}: ${layer.name}` }));
  });
  if (marker === undefined) return layers;
  const style = getMarkerStyle(frame.em);
  return [...layers, { name: "Lower bound", rows: toVerticalRows(marker, frame.yRange), style }];
}

function getHeatMapLayers(heatMap: HeatMap, frame: PlotFrame): Layer[] {
  const { x, y, values, valueLabel } = heatMap;
  const cells = values.map((value, cellIndex) => {
    const [columnIndex, rowIndex] = [
      cellIndex % x.values.length,
      Math.floor(cellIndex / x.values.length),
    ];
    return [columnIndex, rowIndex, x.values[columnIndex] ?? 0, y.values[rowIndex] ?? 0, value];
  });
  const [cellWidth, cellHeight] = [frame.x(1) - frame.x(0), frame.y(1) - frame.y(0)];
  return groupByShade(heatMap, cells, (cell) => cell[4] ?? Number.NaN).map(({ style, items }) => ({
    name: `${valueLabel}: the cells of one shade`,
    columns: ["column", "row", "x", "y", "value"],
    rows: items,
    marker: rect(getSpanAround(0, cellWidth / 2), getSpanAround(0, cellHeight / 2), style),
  }));
}

/** In painting order. `frame` is that of the chart's drawing. */
export function getLayers(plotData: PlotData, frame: PlotFrame): Layer[] {
  const layers =
    "curves" in plotData
      ? getCurveLayers(plotData.curves, frame)
      : "finals" in plotData
        ? getFinalsLayers(plotData.finals, frame)
        : getHeatMapLayers(plotData.map, frame);
  return layers.filter(({ rows }) => rows.some(([, y]) => !Number.isNaN(y)));
}
