// Curves with confidence bands, against a shared x.
import {
  area,
  clipMarks,
  dashed,
  dot,
  fill,
  getSpanAround,
  group,
  line,
  lineStyle,
  noFill,
  type Point,
  path,
  ruleY,
  type Style,
  stroke,
  symbol,
} from "../drawing/marks.ts";
import {
  computeNiceStep,
  computeTickMargin,
  computeTicks,
  createFrame,
  createTickFormatter,
  type Drawing,
  minAxisResolution,
  type PlotFrame,
  plotWithAxes,
  titleMarginEms,
  type Viewport,
} from "../drawing/plot.ts";
import { boundStyle, getSeriesStyle } from "../drawing/series.ts";

export interface Series {
  /** Selects the colour and symbol. */
  index: number;
  label: string;
  /** NaN where the series has no value. */
  y: ArrayLike<number>;
  /** Half-width of the confidence band; empty for no band. */
  halfWidth: ArrayLike<number>;
  /** Additional bands, each as a lower and an upper curve. */
  ranges?: [ArrayLike<number>, ArrayLike<number>][];
  /** Per-run curves, drawn faintly behind the series. */
  traces?: Float32Array[];
  /** The worst case over x, drawn as a ring. */
  worstCase?: { x: number; y: number; halfWidth: number };
  /** If each y is a worst case over another variable: that variable's value at each x. */
  worstAt?: number[];
}

/** A theoretical bound. It may be clipped, so that it does not stretch the y domain. */
export interface Bound {
  label: string;
  y: number[];
  colour?: string;
  dash?: string;
  /** Extends the y axis to include the whole line. */
  mustFit?: boolean;
}

export interface Curves {
  x: number[];
  xLabel: string;
  yLabel?: string;
  series: Series[];
  bounds: Bound[];
  logX: boolean;
  logY: boolean;
  /** Draws a marker at every point, if there is enough width. */
  marksPoints?: boolean;
  /** Allows the y axis to exclude zero. */
  fitsData?: boolean;
  /** Extends the y axis to include each whole band, however wide. */
  fitsBands?: boolean;
  /**
   * Names of the lower and upper ends of each of the series' `ranges`. The default is "low" and
   * "high".
   */
  rangeNames?: [string, string][];
  /** Label of the variable in the series' `worstAt`. */
  worstAtLabel?: string;
}

export const zeroLineStyle = stroke("var(--edge)");

export function getLineStyle({ index }: Series, em: number): Style {
  const { colour, dash } = getSeriesStyle(index);
  return { ...lineStyle, ...stroke(colour, em / 6), ...dashed(dash), "data-part": "line" };
}

export function getBandStyle({ index, ranges = [] }: Series): Style {
  return fill(getSeriesStyle(index).colour, ranges.length > 0 ? 0.13 : 0.18);
}

export function getTraceStyle({ index }: Series, em: number): Style {
  return { ...noFill, ...stroke(getSeriesStyle(index).colour, em / 15, 0.4) };
}

export function getBoundStyle(bound: Bound, em: number): Style {
  const { colour = boundStyle.colour, dash = boundStyle.dash } = bound;
  return { ...lineStyle, ...stroke(colour, (0.7 * em) / 6), ...dashed(dash) };
}

export function drawMarker({ marksPoints }: Curves, { index }: Series, point: Point, em: number) {
  const style = getSeriesStyle(index);
  return symbol(point, style.symbol, style.colour, em / (marksPoints ? 14 : 11));
}

export function drawWorstCase({ index }: Series, point: Point, em: number) {
  return dot(point, 0.7 * em, noFill, stroke(getSeriesStyle(index).colour, em / 8));
}

/** The indices into `x` at which the series at `seriesIndex` has a marker. */
export function getMarkerIndices(curves: Curves, seriesIndex: number, frame: PlotFrame): number[] {
  const { x, series, marksPoints } = curves;
  if (marksPoints && x.length * frame.em < frame.width) return [...x.keys()];
  // Staggered, so that curves which overlap still show their own symbols.
  const [left, right] = frame.xRange;
  const fractions = x.map((value) => (frame.x(value) - left) / (right - left));
  return [0, 1, 2].map((thirdIndex) =>
    findNearestIndex(fractions, (thirdIndex + (seriesIndex + 1) / series.length) / 3),
  );
}

function computeYDomain(curves: Curves, tickCount: number): [number, number] {
  const { series, bounds, logY, fitsData, fitsBands } = curves;
  let [low, high, minPositive] = [
    Number.POSITIVE_INFINITY,
    Number.NEGATIVE_INFINITY,
    Number.POSITIVE_INFINITY,
  ];
  const extendDomain = (
    values: ArrayLike<number>,
    halfWidth: ArrayLike<number> = [],
    setsLogMinimum = true,
  ) => {
    for (let index = 0; index < values.length; index++) {
      const value = values[index] ?? 0;
      if (!Number.isFinite(value)) continue;
      // Caps the margin at |value| / 4 unless `fitsBands`, since early wide bands would destabilise
      // the axis.
      const bandHalfWidth = Number.isFinite(halfWidth[index]) ? (halfWidth[index] ?? 0) : 0;
      const margin = fitsBands ? bandHalfWidth : Math.min(bandHalfWidth, Math.abs(value) / 4);
      high = Math.max(high, value + margin);
      low = Math.min(low, value - margin);
      if (value > minAxisResolution && setsLogMinimum) minPositive = Math.min(minPositive, value);
    }
  };
  for (const { y, halfWidth, ranges = [], traces = [], worstCase } of series) {
    extendDomain(y, halfWidth);
    if (worstCase) extendDomain([worstCase.y]);
    for (const values of [...ranges.flat(), ...traces]) extendDomain(values, [], false);
  }
  for (const { y, mustFit } of bounds) if (mustFit) extendDomain(y, [], false);
  if (!fitsData || !(high > low)) [low, high] = [Math.min(0, low), Math.max(0, high)];
  const boundHigh = Math.max(...bounds.map(({ y }) => y.filter(Number.isFinite).at(-1) ?? high));
  high = Math.max(high, Math.min(boundHigh, (logY ? 10 : 1.7) * high));
  if (high === low || (logY && high <= minAxisResolution)) high = 1;
  if (logY) return [Math.min(minPositive, high / 10), high * 1.15];
  const step = computeNiceStep((high - low) / tickCount) / 2;
  return [Math.floor(low / step) * step, Math.ceil(high / step - 1e-9) * step];
}

/** Index of the entry of `x` that is nearest to `value`. */
export function findNearestIndex(x: number[], value: number): number {
  const upperIndex = x.findIndex((candidate) => candidate >= value);
  if (upperIndex < 0) return x.length - 1;
  return upperIndex > 0 && value - (x[upperIndex - 1] ?? 0) < (x[upperIndex] ?? 0) - value
    ? upperIndex - 1
    : upperIndex;
}

export function drawCurves(curves: Curves, viewport: Viewport): Drawing {
  const { x, series, bounds, logX, logY } = curves;
  const { em, width, height } = viewport;
  const [firstX = 0, lastX = 1] = [x[0], x.at(-1)];
  const xDomain: [number, number] = [
    logX || firstX !== 1 || curves.marksPoints ? firstX : 0,
    lastX > firstX ? lastX : firstX + 1,
  ];
  const yTickCount = Math.max(3, Math.floor(height / (3.6 * em)));
  const [yMin, yMax] = computeYDomain(curves, yTickCount);
  const yTicks = computeTicks([yMin, yMax], yTickCount, logY);
  const isInteger = x.every(Number.isInteger);
  const xTicks = computeTicks(xDomain, Math.max(3, Math.floor(width / (6 * em))), logX).filter(
    (value) => !isInteger || Number.isInteger(value),
  );

  // Draw at most one point for each pixel. `toFraction` maps x to [0, 1].
  const toFraction = (value: number) =>
    logX
      ? Math.log(value / xDomain[0]) / Math.log(xDomain[1] / xDomain[0])
      : (value - xDomain[0]) / (xDomain[1] - xDomain[0]);
  const getPixelColumn = (index: number) =>
    Math.floor(
      (toFraction(x[index] ?? Number.POSITIVE_INFINITY) * width) / (series.length > 16 ? 8 : 1),
    );
  const drawnIndices = [...x.keys()].filter(
    (index) => index === 0 || getPixelColumn(index) !== getPixelColumn(index + 1),
  );
  const frame = createFrame(viewport, {
    margins: [
      em,
      1.5 * em,
      3.2 * em,
      computeTickMargin(yTicks, em) + (curves.yLabel ? titleMarginEms * em : 0),
    ],
    x: xDomain,
    y: [yMin, yMax],
    logX,
    logY,
  });
  const xPixels = x.map((value) => frame.x(value));
  const getXPixel = (index: number) => xPixels[index] ?? 0;
  const toClampedYPixel = (value = 0) => frame.y(Math.min(yMax, Math.max(yMin, value)));
  const getPoint = (y: ArrayLike<number>, index: number): Point => [
    getXPixel(index),
    frame.y(y[index] ?? 0),
  ];
  // A curve skips missing points, as in an unfinished sweep.
  const getDefinedIndices = (y: ArrayLike<number>) =>
    drawnIndices.filter((index) => !Number.isNaN(y[index]));
  const drawCurve = (y: ArrayLike<number>, ...styles: Style[]) =>
    line(
      getDefinedIndices(y).map((index) => getPoint(y, index)),
      ...styles,
    );

  // There may be thousands of traces, so the x coordinates are formatted once.
  const columns = drawnIndices.map((index) => ({
    index,
    start: `${getXPixel(index).toFixed(1)} `,
  }));
  function drawTrace(trace: Float32Array) {
    let [d, command] = ["", "M"];
    for (const { index, start } of columns) {
      const value = trace[index] ?? Number.NaN;
      const isShown = Number.isFinite(value) && (!logY || value >= yMin);
      if (isShown) d += command + start + Math.round(10 * frame.y(value)) / 10;
      command = isShown ? "L" : "M";
    }
    return path(d);
  }

  const bands = series.map((curve) => {
    const { y, halfWidth, ranges = [], traces = [] } = curve;
    const drawBand = (getEnds: (index: number) => (number | undefined)[]) =>
      area(
        getDefinedIndices(y).map((index) => {
          const [low, high] = getEnds(index);
          return [getXPixel(index), toClampedYPixel(low), toClampedYPixel(high)];
        }),
      );
    const areas = [
      halfWidth.length > 0 &&
        drawBand((index) => getSpanAround(y[index] ?? 0, halfWidth[index] ?? 0)),
      ranges.map(([low, high]) => drawBand((index) => [low[index], high[index]])),
    ];
    return [
      group(areas, getBandStyle(curve), { "data-part": "area" }),
      traces.length > 0 && group(traces.map(drawTrace), getTraceStyle(curve, em)),
    ];
  });
  const lines = series.map((curve) => drawCurve(curve.y, getLineStyle(curve, em)));
  // A dashed line that extends far outside the frame is slow to draw.
  const maxBoundY = yMax + 100 * (yMax - yMin);
  const boundLines = bounds.map((bound) =>
    drawCurve(
      bound.y.map((value) => Math.min(value, maxBoundY)),
      getBoundStyle(bound, em),
    ),
  );
  const markers = series.map((curve, seriesIndex) => [
    getMarkerIndices(curves, seriesIndex, frame).map((index) =>
      drawMarker(curves, curve, [getXPixel(index), frame.y(curve.y[index] ?? Number.NaN)], em),
    ),
    curve.worstCase &&
      drawWorstCase(curve, frame.toPixels([curve.worstCase.x, curve.worstCase.y]), em),
  ]);

  return plotWithAxes(
    frame,
    {
      x: { title: curves.xLabel, ticks: xTicks, formatTick: createTickFormatter(xTicks) },
      y: {
        title: curves.yLabel,
        ticks: yTicks,
        formatTick: createTickFormatter(yTicks),
        hasGrid: true,
      },
    },
    [
      ruleY(toClampedYPixel(0), frame.xRange, zeroLineStyle),
      bands,
      bounds.length > 0 && clipMarks(frame.xRange, frame.yRange, boundLines),
      lines,
      markers,
    ],
  );
}
