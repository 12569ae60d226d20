// The frame, scales and axes that all charts share. This module needs no DOM.

import { h, type VNode } from "preact";
import { formatTickLabel } from "../../ui/format.ts";
import {
  alignLeft,
  alignRight,
  bold,
  group,
  hanging,
  label,
  type Marks,
  muted,
  type Point,
  ruleX,
  ruleY,
  type Span,
  stroke,
  tabular,
  text,
} from "./marks.ts";
import { createScale, type Scale } from "./scale.ts";
import { estimateWidthEms } from "./text-width.ts";

/**
 * The space available to a chart, in pixels. `em` is its font size, which is larger on a projector.
 */
export interface Viewport {
  width: number;
  height: number;
  em: number;
  /** True if nothing may be distinguished by colour alone. */
  isPrint?: boolean;
  /** True if the text must be legible to an audience. */
  isSlide?: boolean;
  /** On a slide: the height that a chart must not exceed, in pixels. */
  maxHeight?: number;
}

/** Returns `height`, or on a slide min(maxHeight, maxGrowth × height). */
export function fitHeight({ maxHeight }: Viewport, height: number, maxGrowth = 1.6): number {
  return maxHeight === undefined ? height : Math.min(maxHeight, maxGrowth * height);
}

const minSlideFontSize = 14;

/** Returns `size`, raised on a slide to the minimum legible font size. */
export function clampFontSize({ isSlide, em }: Viewport, size: number): number {
  return isSlide ? Math.max(size, Math.min(em, minSlideFontSize)) : size;
}

export interface PlotFrame extends Viewport {
  x: Scale;
  y: Scale;
  toPixels(point: Point): Point;
  /** The pixel ranges within the margins: left to right, and top to bottom. */
  xRange: Span;
  yRange: Span;
}

export interface Axis {
  title?: string;
  ticks: number[];
  formatTick(value: number): string;
  hasGrid?: boolean;
}

/** A drawing's axes and overlay, for a format that plots the data itself. */
export interface AxesLayout {
  x: Axis;
  y: Axis;
  /** Painted over the data. */
  overlay?: Marks;
}

export interface Drawing extends PlotFrame {
  svg: VNode;
  axesLayout?: AxesLayout;
}

interface FrameOptions {
  /** In the order of CSS margins. */
  margins: [top: number, right: number, bottom: number, left: number];
  /** The domains, from left to right and from bottom to top. */
  x: Span;
  y: Span;
  logX?: boolean;
  logY?: boolean;
}

export function createFrame(viewport: Viewport, options: FrameOptions): PlotFrame {
  const [top, right, bottom, left] = options.margins;
  const xRange: Span = [left, viewport.width - right];
  const yRange: Span = [top, viewport.height - bottom];
  const x = createScale(options.x, xRange, options.logX);
  const y = createScale(options.y, [yRange[1], top], options.logY);
  return { ...viewport, x, y, xRange, yRange, toPixels: (point) => [x(point[0]), y(point[1])] };
}

/** Later marks are painted over earlier ones. */
export function createDrawing(frame: PlotFrame, marks: Marks): Drawing {
  const { width, height, em } = frame;
  const sizeAttributes = { width, height, viewBox: `0 0 ${width} ${height}`, overflow: "visible" };
  const textStyle = { fill: "currentColor", "font-size": em, "text-anchor": "middle" };
  return { ...frame, svg: h("svg", { ...sizeAttributes, ...textStyle }, marks) as VNode };
}

/** About `maxCount` round values within the domain. */
export function computeTicks(
  [low, high]: [number, number],
  maxCount: number,
  isLog = false,
): number[] {
  const filterInDomain = (values: number[]) =>
    values.filter((value) => value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9));
  if (isLog) {
    const firstExponent = Math.floor(Math.log10(low));
    const decadeCount = Math.ceil(Math.log10(high)) - firstExponent + 1;
    const powers = Array.from({ length: decadeCount }, (_, index) =>
      Number(`1e${firstExponent + index}`),
    );
    const fineTicks = filterInDomain(powers.flatMap((power) => [power, 2 * power, 5 * power]));
    if (fineTicks.length <= maxCount) return fineTicks;
    const coarseTicks = filterInDomain(powers);
    return coarseTicks.filter((_, index) => index % Math.ceil(coarseTicks.length / maxCount) === 0);
  }
  const step = computeNiceStep((high - low) / maxCount);
  const firstMultiple = Math.ceil(low / step - 1e-9);
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - firstMultiple + 1 },
    (_, index) => (firstMultiple + index) * step,
  );
}

/** The smallest magnitude that an axis resolves, since dividing by less could overflow. */
export const minAxisResolution = 1e-300;

/** The smallest of 1, 2 and 5 times a power of ten that is at least `minStep`. */
export function computeNiceStep(minStep: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(minStep, minAxisResolution)));
  return power * ([1, 2, 5].find((factor) => factor * power >= minStep * (1 - 1e-9)) ?? 10);
}

/** Formats 5000 as "5k" if any tick is at least 10k, and otherwise as "5,000". */
export function createTickFormatter(ticks: number[]): (value: number) => string {
  const usesThousandsSuffix = ticks.some((value) => Math.abs(value) >= 1e4);
  return (value) => {
    const magnitude = Math.abs(value);
    return usesThousandsSuffix && magnitude >= 1e3 && magnitude < 1e4
      ? `${formatTickLabel(value / 1e3)}k`
      : formatTickLabel(value);
  };
}

export const tickGapPx = 7;
const gridLineStyle = stroke("var(--line)");

export function drawGridX({ x, yRange }: PlotFrame, ticks: number[]): Marks {
  return group(
    ticks.map((value) => ruleX(x(value), yRange)),
    gridLineStyle,
  );
}

function drawGridY({ y, xRange }: PlotFrame, ticks: number[]): Marks {
  return group(
    ticks.map((value) => ruleY(y(value), xRange)),
    gridLineStyle,
  );
}

export function drawAxisX(
  frame: PlotFrame,
  ticks: number[],
  title: string,
  formatTick = createTickFormatter(ticks),
): Marks {
  const {
    x,
    em,
    xRange: [left, right],
    yRange: [, bottom],
  } = frame;
  const tickLabels = ticks.map((value) =>
    text([x(value), bottom + tickGapPx], formatTick(value), hanging),
  );
  return [
    group(tickLabels, muted, tabular),
    text([(left + right) / 2, bottom + 3 * em], title, muted, { dy: 0 }),
  ];
}

export function drawTicksY(
  { y, xRange }: PlotFrame,
  ticks: number[],
  formatTick = createTickFormatter(ticks),
): Marks {
  const tickLabels = ticks.map((value) =>
    text([xRange[0] - tickGapPx, y(value)], formatTick(value)),
  );
  return group(tickLabels, muted, tabular, alignRight);
}

/** Width of the y axis title, in ems. */
export const titleMarginEms = 1.4;

/** The font size of a vertical axis's title, which shrinks to fit, and its greatest length in ems. */
export function fitTitleY(frame: PlotFrame, title: string) {
  const { em, height } = frame;
  const [top, bottom] = frame.yRange;
  const middleY = (top + bottom) / 2;
  const availableLength = 2 * Math.min(middleY, height - middleY);
  const fontSize = Math.max(
    clampFontSize(frame, 0.75 * em),
    Math.min(em, (0.98 * availableLength) / estimateWidthEms(title)),
  );
  return { middle: middleY, fontSize, maxEms: availableLength / fontSize };
}

/** Draws the rotated title at the left edge. A long title is shrunk, and then truncated. */
export function drawTitleY(frame: PlotFrame, title?: string): Marks {
  if (!title) return null;
  const { middle, fontSize, maxEms } = fitTitleY(frame, title);
  const rotatedStyle = { transform: `rotate(-90 1 ${middle})`, "font-size": fontSize };
  return label([1, middle], title, maxEms, muted, hanging, rotatedStyle);
}

/** Draws the y axis with its grid lines. */
export function drawAxisY(frame: PlotFrame, ticks: number[], title?: string): Marks {
  return [drawGridY(frame, ticks), drawTicksY(frame, ticks), drawTitleY(frame, title)];
}

/** Draws both axes with their grids, then `dataMarks`, then the overlay. */
export function plotWithAxes(frame: PlotFrame, axesLayout: AxesLayout, dataMarks: Marks): Drawing {
  const { x, y, overlay } = axesLayout;
  const marks = [
    x.hasGrid && drawGridX(frame, x.ticks),
    y.hasGrid && drawGridY(frame, y.ticks),
    drawTicksY(frame, y.ticks, y.formatTick),
    drawTitleY(frame, y.title),
    drawAxisX(frame, x.ticks, x.title ?? "", x.formatTick),
    dataMarks,
    overlay,
  ];
  return { ...createDrawing(frame, marks), axesLayout };
}

/** The left margin that the labels of `ticks` need. */
export function computeTickMargin(ticks: number[], em: number): number {
  return 10 + 0.65 * em * Math.max(2, ...ticks.map((value) => formatTickLabel(value).length));
}

/** Width of the left margin for row names, in ems. */
export const nameMarginEms = 6;

/** Draws a row's name in the left margin. */
export const drawRowName = (name: string, y: number) =>
  label([0, y], name, 0.9 * nameMarginEms, alignLeft, bold);
