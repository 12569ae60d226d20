// Draws the distribution of final regret: a histogram or box plot for each policy, on a shared
// axis.

import { formatPercent } from "../../ui/format.ts";
import {
  alignLeft,
  alignRight,
  bold,
  dashed,
  dot,
  fill,
  getSpanAround,
  group,
  label,
  muted,
  noFill,
  type Point,
  rect,
  ruleX,
  ruleY,
  stroke,
  symbol,
  text,
} from "../drawing/marks.ts";
import {
  computeTicks,
  createFrame,
  createTickFormatter,
  type Drawing,
  type PlotFrame,
  plotWithAxes,
  type Viewport,
} from "../drawing/plot.ts";
import { boundStyle, getSeriesStyle } from "../drawing/series.ts";

export interface FinalsRow {
  index: number;
  label: string;
  mean: number;
  box: { low: number; lowerQuartile: number; median: number; upperQuartile: number; high: number };
  /** Fraction of the runs in each bin. */
  fractions: Float64Array;
  /** Individual runs that are drawn and can be selected. */
  markedRuns: { run: number; value: number }[];
}

export interface Finals {
  rows: FinalsRow[];
  isHistogram: boolean;
  start: number;
  binWidth: number;
  binCount: number;
  xLabel: string;
  /** A theoretical value, drawn as a line across all rows. */
  marker?: number;
}

const meanSymbol = "M0-6.2 3.6 0 0 6.2-3.6 0z";

/** The y value at which a row's individual runs are drawn. Row r spans r to r + 1, downwards. */
export const getMarkedRunY = ({ isHistogram }: Finals, rowIndex: number) =>
  rowIndex + (isHistogram ? 0.93 : 0.6);

/** The vertical geometry and the styles of a row, in the pixels of `frame`. */
export function layOutRow(finals: Finals, rowIndex: number, { y, em }: PlotFrame) {
  const { index = 0, fractions = [] } = finals.rows[rowIndex] ?? {};
  const { colour } = getSeriesStyle(index);
  const rowHeight = y(1) - y(0);
  const middleY = y(getMarkedRunY(finals, rowIndex));
  const halfHeight = Math.min(0.2 * rowHeight, 1.3 * em);
  const baseline = y(rowIndex + 0.86);
  const maxFraction = Math.max(...fractions);
  return {
    middle: middleY,
    boxSpan: getSpanAround(middleY, halfHeight),
    medianSpan: getSpanAround(middleY, 1.25 * halfHeight),
    baseline,
    maxFraction,
    /** A non-empty bin is at least 1 pixel high. */
    getBarTop: (fraction: number) =>
      baseline -
      (fraction > 0 ? Math.max(1, ((0.84 * rowHeight - 1.4 * em) * fraction) / maxFraction) : 0),
    fillStyle: fill(colour),
    whiskerStyle: stroke(colour, em / 8),
    medianStyle: stroke("var(--ink)", em / 6),
    drawRun: (point: Point) => dot(point, em / 5, noFill, stroke(colour, 1.5)),
    drawMean: (point: Point) =>
      symbol(point, meanSymbol, "var(--surface)", em / 12, stroke("var(--ink)", 18 / em)),
  };
}

export const getMarkerStyle = (em: number) => ({
  ...stroke("var(--ink)", em / 10),
  ...dashed(boundStyle.dash),
});

export function drawFinals(finals: Finals, viewport: Viewport): Drawing {
  const { rows, isHistogram, start, binWidth, binCount, xLabel } = finals;
  const { em, width } = viewport;
  const height = Math.max(viewport.height, (rows.length * (isHistogram ? 4.5 : 3) + 4) * em);
  const domain: [number, number] = [start, start + binCount * binWidth];
  const ticks = computeTicks(domain, Math.max(3, Math.floor(width / (6 * em))));
  const frame = createFrame(
    { ...viewport, height },
    {
      margins: [0.8 * em, 1.5 * em, 3.2 * em, 2 * em],
      x: domain,
      y: [rows.length || 1, 0],
    },
  );
  const { x, y, xRange } = frame;
  const layouts = rows.map((finalsRow, rowIndex) => ({
    ...finalsRow,
    ...layOutRow(finals, rowIndex, frame),
  }));
  type RowLayout = (typeof layouts)[number];

  function drawHistogram({ fractions, baseline, getBarTop, fillStyle }: RowLayout) {
    const bars = Array.from(fractions, (fraction, binIndex) => {
      const left = start + binIndex * binWidth;
      return (
        fraction > 0 && rect([x(left), x(left + binWidth) - 0.6], [getBarTop(fraction), baseline])
      );
    });
    return group(bars, fillStyle);
  }

  const drawBox = ({ box, ...rowLayout }: RowLayout) => [
    ruleY(rowLayout.middle, [x(box.low), x(box.high)], rowLayout.whiskerStyle),
    rect([x(box.lowerQuartile), x(box.upperQuartile)], rowLayout.boxSpan, rowLayout.fillStyle),
    ruleX(x(box.median), rowLayout.medianSpan, rowLayout.medianStyle),
  ];

  const dataMarks = layouts.map((rowLayout) => [
    isHistogram ? drawHistogram(rowLayout) : drawBox(rowLayout),
    rowLayout.markedRuns.map(({ value }) => rowLayout.drawRun([x(value), rowLayout.middle])),
    rowLayout.drawMean([x(rowLayout.mean), rowLayout.middle]),
  ]);
  const overlay = layouts.map(({ label: name, medianSpan, maxFraction, baseline }, rowIndex) => {
    const nameY = isHistogram ? y(rowIndex) + 0.7 * em : medianSpan[0] - 0.9 * em;
    return [
      label([xRange[0], nameY], name, width / em - (isHistogram ? 13 : 4), alignLeft, bold),
      isHistogram && ruleY(baseline, xRange, stroke("var(--edge)")),
      isHistogram &&
        text([xRange[1], nameY], `Tallest bar ${formatPercent(maxFraction)}`, alignRight, muted),
    ];
  });
  const formatTick = createTickFormatter(ticks);
  return plotWithAxes(
    frame,
    {
      x: { title: xLabel, ticks, formatTick, hasGrid: true },
      y: { title: isHistogram ? "Share of the runs" : "Policy", ticks: [], formatTick },
      overlay,
    },
    [
      dataMarks,
      finals.marker !== undefined && ruleX(x(finals.marker), frame.yRange, getMarkerStyle(em)),
    ],
  );
}
