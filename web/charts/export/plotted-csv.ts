// Writes a chart's plotted values at full precision, in columns named after its axes.
import { type CsvRow, formatCsvRows } from "../../engine/report/csv.ts";
import { getSpanAround } from "../drawing/marks.ts";
import type { ExportFigure } from "../figure/figure.ts";
import type { Curves } from "../plots/curves.ts";
import type { Finals } from "../plots/finals.ts";
import type { HeatMap } from "../plots/heat-map.ts";
import { getBandEnds } from "../plots/interval.ts";

function getCurveRows(curves: Curves): CsvRow[] {
  const { x, series, bounds, worstAtLabel } = curves;
  const hasTwoRanges = series.some(({ ranges = [] }) => ranges.length > 1);
  const endNames = (hasTwoRanges && curves.rangeNames?.flat()) || ["low", "high"];
  const toRows = (
    name: string,
    y: ArrayLike<number>,
    getExtraCells = (_index: number): CsvRow => [],
  ) =>
    x.flatMap((value, index): CsvRow[] =>
      Number.isFinite(y[index]) ? [[name, value, y[index], ...getExtraCells(index)]] : [],
    );
  const seriesRows = series.flatMap((line) => {
    const { label, ranges = [], traces = [], worstAt, worstCase: worst } = line;
    const getEnds = (index: number) =>
      getBandEnds(line, index) ?? ranges.flat().map((end) => end[index]);
    return [
      ...toRows(label, line.y, (index) => [
        ...getEnds(index),
        ...(worstAt ? [worstAt[index]] : []),
      ]),
      ...traces.flatMap((trace, runIndex) => toRows(`${label}, run ${runIndex + 1}`, trace)),
      ...(worst
        ? [[`${label}, worst case`, worst.x, worst.y, ...getSpanAround(worst.y, worst.halfWidth)]]
        : []),
    ];
  });
  return [
    [
      "series",
      curves.xLabel,
      curves.yLabel ?? "y",
      ...endNames,
      ...(worstAtLabel ? [worstAtLabel] : []),
    ],
    ...seriesRows,
    ...bounds.flatMap(({ label, y }) => toRows(label, y)),
  ];
}

function getFinalsRows({ rows, isHistogram, start, binWidth, xLabel }: Finals): CsvRow[] {
  if (isHistogram) {
    const getBinEdge = (binIndex: number) => Number((start + binIndex * binWidth).toPrecision(12));
    return [
      ["policy", `${xLabel}, from`, `${xLabel}, to`, "share"],
      ...rows.flatMap(({ label, fractions }) =>
        Array.from(fractions, (fraction, binIndex) => [
          label,
          getBinEdge(binIndex),
          getBinEdge(binIndex + 1),
          fraction,
        ]),
      ),
    ];
  }
  return [
    ["policy", "min", "lowerWhisker", "25%", "median", "75%", "upperWhisker", "max", "mean"],
    ...rows.map(({ label, box, mean, markedRuns }) => [
      label,
      markedRuns[0]?.value,
      ...[box.low, box.lowerQuartile, box.median, box.upperQuartile, box.high],
      markedRuns.at(-1)?.value,
      mean,
    ]),
  ];
}

function getHeatMapRows({ x, y, values, intervals, valueLabel }: HeatMap): CsvRow[] {
  const columnCount = x.values.length;
  return [
    [x.label, y.label, valueLabel, "low", "high"],
    ...values.flatMap((value, cellIndex): CsvRow[] => {
      const point = [
        x.values[cellIndex % columnCount],
        y.values[Math.floor(cellIndex / columnCount)],
      ];
      return Number.isNaN(value) ? [] : [[...point, value, ...(intervals[cellIndex] ?? [])]];
    }),
  ];
}

/** Unfinished results get an extra column, `partial`, which holds the figure's warning. */
export function toPlottedCsv({ plotData, warning }: ExportFigure): string {
  if (!plotData) throw new Error("only the charts of Compare can be written as CSV");
  const [header = [], ...rows] =
    "curves" in plotData
      ? getCurveRows(plotData.curves)
      : "finals" in plotData
        ? getFinalsRows(plotData.finals)
        : getHeatMapRows(plotData.map);
  const paddedRows = rows.map((row) =>
    header.map((_, columnIndex) => (Number.isNaN(row[columnIndex]) ? undefined : row[columnIndex])),
  );
  return formatCsvRows([header], warning && "partial") + formatCsvRows(paddedRows, warning);
}
