// Draws a value at each point of a grid. The value sets the opacity of one hue, so the colours
// follow the theme.

import { formatTickLabel, getDistinguishingDigits } from "../../ui/format.ts";
import {
  alignLeft,
  fill,
  group,
  lineStyle,
  muted,
  noFill,
  path,
  rect,
  type Span,
  type Style,
  stroke,
  text,
} from "../drawing/marks.ts";
import {
  computeNiceStep,
  computeTickMargin,
  computeTicks,
  createFrame,
  type Drawing,
  plotWithAxes,
  type Viewport,
} from "../drawing/plot.ts";
import { createScale } from "../drawing/scale.ts";

export interface GridAxis {
  label: string;
  values: number[];
}

export interface HeatMap {
  x: GridAxis;
  y: GridAxis;
  /** Names the quantity and the policy. */
  valueLabel: string;
  /** The ends of each cell's confidence interval, if it has one. */
  intervals: ([low: number, high: number] | undefined)[];
  /** In row-major order. A NaN cell is crossed out, so that it is not mistaken for zero. */
  values: number[];
  /** True for each cell that has not run. Such a cell is hatched instead. */
  isPending: boolean[];
  /** True for each cell that is not significantly different from zero. */
  isInsignificant: boolean[];
  /** Uses a colour scale that is symmetric about zero. */
  isDiverging: boolean;
}

export const negativeColour = "var(--series-0)";
export const positiveColour = "var(--series-1)";
const shadeCount = 24;

/**
 * Returns the cell indices of the ticks, at the stride that gives the shortest mean label. Cells
 * are evenly spaced regardless of their values.
 */
function computeCellTicks({ values }: GridAxis, maxTickCount: number): number[] {
  const cellIndices = [...values.keys()];
  const minStride = Math.ceil(values.length / maxTickCount);
  const getTicksByStride = (stride: number) =>
    cellIndices.filter((cellIndex) => cellIndex % stride === 0);
  const getMeanLabelLength = (ticks: number[]) =>
    ticks.reduce((sum, cellIndex) => sum + formatCellLabel(values, cellIndex).length, 0) /
    ticks.length;
  return (
    [minStride, minStride + 1, minStride + 2]
      .map(getTicksByStride)
      .filter((ticks, index) => index === 0 || (minStride > 1 && ticks.length > 2))
      .sort((a, b) => getMeanLabelLength(a) - getMeanLabelLength(b))[0] ?? []
  );
}

function roundCellValue(values: number[], cellIndex: number): number {
  const value = values[cellIndex] ?? 0;
  return Number.isInteger(value)
    ? value
    : Number(value.toPrecision(getDistinguishingDigits(values)));
}

const formatCellLabel = (values: number[], cellIndex: number) =>
  formatTickLabel(roundCellValue(values, cellIndex));

function computeColourRange({ values, isDiverging }: HeatMap): [number, number] {
  const finiteValues = values.filter(Number.isFinite);
  const [min, max] = [Math.min(...finiteValues), Math.max(...finiteValues)];
  const maxMagnitude = Math.max(0, -min, max) || 1;
  const step = computeNiceStep((isDiverging || !(max > min) ? maxMagnitude : max - min) / 10);
  const roundUpToStep = (value: number) => Math.ceil(value / step) * step;
  if (isDiverging) return [-roundUpToStep(maxMagnitude), roundUpToStep(maxMagnitude)];
  return max > min
    ? [-roundUpToStep(-min), roundUpToStep(max)]
    : [Math.min(0, -roundUpToStep(-min)), roundUpToStep(maxMagnitude)];
}

const getShadeColour = ({ isDiverging }: HeatMap, shade: number) =>
  shade < 0 || !isDiverging ? negativeColour : positiveColour;

const getShadeOpacity = ({ isDiverging }: HeatMap, shade: number) =>
  isDiverging ? Math.abs(shade) / shadeCount : 0.06 + (0.94 * shade) / shadeCount;

/** Groups `items` by the shade of their values, and omits items whose value is NaN. */
export function groupByShade<Item>(
  heatMap: HeatMap,
  items: Item[],
  getValue: (item: Item) => number,
): { style: Style; items: Item[] }[] {
  const { isDiverging } = heatMap;
  const [low, high] = computeColourRange(heatMap);
  const itemsByShade = new Map<number, Item[]>();
  for (const item of items) {
    const value = getValue(item);
    if (Number.isNaN(value)) continue;
    const shade = Math.round(
      shadeCount * (isDiverging ? value / high : (value - low) / (high - low)),
    );
    if (!itemsByShade.get(shade)?.push(item)) itemsByShade.set(shade, [item]);
  }
  return [...itemsByShade].map(([shade, members]) => ({
    style: fill(getShadeColour(heatMap, shade), getShadeOpacity(heatMap, shade)),
    items: members,
  }));
}

/**
 * Each shade is a layer that extends to the end of the bar, so that no two rectangles share an edge,
 * where a PDF viewer would draw a seam. Over opacity b, a layer of (a - b)/(1 - b) gives opacity a.
 */
function drawColourBar(heatMap: HeatMap, xSpan: Span, [bottom, top]: Span) {
  const firstShade = heatMap.isDiverging ? 1 : 0;
  const minShade = heatMap.isDiverging ? -shadeCount : 0;
  const toY = createScale([minShade, shadeCount], [bottom, top]);
  return (heatMap.isDiverging ? [-1, 1] : [1]).flatMap((sign) =>
    Array.from({ length: shadeCount + 1 - firstShade }, (_, index) => {
      const shade = firstShade + index;
      const baseOpacity = index === 0 ? 0 : getShadeOpacity(heatMap, shade - 1);
      const opacity = (getShadeOpacity(heatMap, shade) - baseOpacity) / (1 - baseOpacity);
      const ySpan: Span = [toY(sign * Math.max(0, shade - 0.5)), toY(sign * shadeCount)];
      return rect(xSpan, ySpan, fill(getShadeColour(heatMap, sign), opacity));
    }),
  );
}

interface Tile {
  value: number;
  x: Span;
  y: Span;
}

/**
 * Uses one path for each shade, so that ten thousand cells draw quickly and export to a small file.
 */
function drawTiles(heatMap: HeatMap, tiles: Tile[]) {
  const toPathData = ({ x, y }: Tile) => {
    const [left, right, lower, upper] = [...x, ...y].map((pixel) => Math.round(10 * pixel) / 10);
    return `M${left} ${upper}H${right}V${lower}H${left}z`;
  };
  const paths = groupByShade(heatMap, tiles, ({ value }) => value).map(({ style, items }) =>
    path(items.map(toPathData).join(""), style),
  );
  return group(paths, { "shape-rendering": "crispEdges" });
}

export function drawHeatMap(heatMap: HeatMap, viewport: Viewport): Drawing {
  const { x, y, values, isPending, isInsignificant, isDiverging } = heatMap;
  const { em, width, height } = viewport;
  const [columnCount, rowCount] = [x.values.length, y.values.length];
  const [low, high] = computeColourRange(heatMap);
  const barTicks = computeTicks([low, high], 6);
  const yTicks = computeCellTicks(y, Math.floor(height / (3 * em)));
  const marginLeft =
    1.6 * em +
    computeTickMargin(
      yTicks.map((cellIndex) => roundCellValue(y.values, cellIndex)),
      em,
    );
  const marginRight = 2 * em + computeTickMargin(barTicks, em);

  const frame = createFrame(viewport, {
    margins: [0.6 * em, marginRight, 3.2 * em, marginLeft],
    x: [-0.5, columnCount - 0.5],
    y: [-0.5, rowCount - 0.5],
  });
  const [top, bottom] = frame.yRange;

  const cellTiles: Tile[] = [];
  let [hatchPath, crossPath, dotPath] = ["", "", ""];
  const minusPaths = { ink: "", surface: "" };
  for (const [cellIndex, value] of values.entries()) {
    const [columnIndex, rowIndex] = [cellIndex % columnCount, Math.floor(cellIndex / columnCount)];
    const formatOffset = (dx: number, dy: number) =>
      `${frame.x(columnIndex + dx).toFixed(1)} ${frame.y(rowIndex + dy).toFixed(1)}`;
    if (!Number.isNaN(value)) {
      cellTiles.push({
        value,
        x: [frame.x(columnIndex - 0.5), frame.x(columnIndex + 0.5)],
        y: [frame.y(rowIndex - 0.5), frame.y(rowIndex + 0.5)],
      });
      if (isInsignificant[cellIndex]) dotPath += `M${formatOffset(0, 0)}h.01`;
      // In greyscale, both signs have the same shades, so negative cells get a minus sign.
      else if (viewport.isPrint && isDiverging && value < 0)
        minusPaths[value < low / 2 ? "surface" : "ink"] +=
          `M${formatOffset(-0.2, 0)}L${formatOffset(0.2, 0)}`;
    } else if (isPending[cellIndex])
      hatchPath += `M${formatOffset(-0.5, -0.5)}L${formatOffset(0.5, 0.5)}M${formatOffset(-0.5, 0)}L${formatOffset(0, 0.5)}M${formatOffset(0, -0.5)}L${formatOffset(0.5, 0)}`;
    else
      crossPath += `M${formatOffset(-0.2, -0.2)}L${formatOffset(0.2, 0.2)}M${formatOffset(-0.2, 0.2)}L${formatOffset(0.2, -0.2)}`;
  }

  const barLeft = frame.xRange[1] + em;
  const barY = createScale([low, high], [bottom, top]);

  const thinStroke = stroke("var(--muted)", 0.6);
  const dotSize = Math.min(em / 3.5, (0.4 * height) / rowCount, (0.4 * width) / columnCount);
  const overlay = [
    drawColourBar(heatMap, [barLeft, barLeft + em], [bottom, top]),
    path(hatchPath, noFill, thinStroke, { "data-part": "outstanding" }),
    path(crossPath, noFill, thinStroke, { "data-part": "invalid" }),
    Object.entries(minusPaths).map(([colour, d]) =>
      path(d, stroke(`var(--${colour})`, dotSize / 3)),
    ),
    path(dotPath, lineStyle, stroke("var(--ink)", dotSize)),
    barTicks.map((value) =>
      text([barLeft + 1.4 * em, barY(value)], formatTickLabel(value), alignLeft, muted),
    ),
    rect(frame.xRange, frame.yRange, noFill, stroke("var(--edge)")),
  ];
  const createAxis = ({ label, values }: GridAxis, ticks: number[]) => ({
    title: label,
    ticks,
    formatTick: (cellIndex: number) => formatCellLabel(values, cellIndex),
  });
  const xTicks = computeCellTicks(x, Math.floor(width / (5 * em)));
  return plotWithAxes(
    frame,
    { x: createAxis(x, xTicks), y: createAxis(y, yTicks), overlay },
    drawTiles(heatMap, cellTiles),
  );
}
