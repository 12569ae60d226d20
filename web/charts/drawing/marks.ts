// SVG shapes as Preact nodes, in pixels. A shape with a non-finite coordinate is omitted.
import * as shape from "d3-shape";
import { type ComponentChildren, h } from "preact";
import { truncateText } from "./text-width.ts";

export type Point = [number, number];
/** Two coordinates on one axis, in either order. */
export type Span = [number, number];
export type Marks = ComponentChildren;
/** SVG attributes. If several styles set an attribute, the last takes precedence. */
export type Style = Record<string, string | number | undefined>;

export const fill = (colour: string, opacity?: number): Style => ({
  fill: colour,
  "fill-opacity": opacity,
});

export const stroke = (colour: string, width = 1, opacity?: number): Style => ({
  stroke: colour,
  "stroke-width": width,
  "stroke-opacity": opacity,
});

export const dashed = (pattern?: string): Style => ({ "stroke-dasharray": pattern });
export const noFill = fill("none");
export const muted = fill("var(--muted)");
export const bold: Style = { "font-weight": 600 };
export const tabular: Style = { "font-variant": "tabular-nums" };
/** By default, text is centred on its point. */
export const alignLeft: Style = { "text-anchor": "start" };
export const alignRight: Style = { "text-anchor": "end" };
export const hanging: Style = { dy: "0.71em" };

function createElement(
  tagName: string,
  attributes: Style,
  styles: Style[],
  children?: Marks,
): Marks {
  for (const key in attributes)
    if (typeof attributes[key] === "number" && !Number.isFinite(attributes[key])) return null;
  return h(tagName, Object.assign(attributes, ...styles), children);
}

/** Groups marks under one style, which is faster than styling each. */
export const group = (marks: Marks, ...styles: Style[]) => createElement("g", {}, styles, marks);

/** trim() flattens `d`: a concatenated string is stored as a rope, at ten times its size. */
export const path = (d: string | null, ...styles: Style[]) =>
  d ? createElement("path", { d: d.trim() }, styles) : null;

export const ruleX = (x: number, [y1, y2]: Span, ...styles: Style[]) =>
  createElement("line", { x1: x, x2: x, y1, y2 }, styles);

export const ruleY = (y: number, [x1, x2]: Span, ...styles: Style[]) =>
  createElement("line", { x1, x2, y1: y, y2: y }, styles);

export const dot = ([cx, cy]: Point, r: number, ...styles: Style[]) =>
  createElement("circle", { cx, cy, r }, styles);

export function rect([x1, x2]: Span, [y1, y2]: Span, ...styles: Style[]): Marks {
  const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  return createElement("rect", { x: Math.min(x1, x2), y: Math.min(y1, y2), width, height }, styles);
}

export const getSpanAround = (centre: number, halfWidth: number): Span => [
  centre - halfWidth,
  centre + halfWidth,
];

const areFinite = (numbers: number[]) => numbers.every(Number.isFinite);
export const toStraightPath = shape.line().defined(areFinite).digits(2);
export const toCurvedPath = shape.line().defined(areFinite).digits(2).curve(shape.curveNatural);
export const lineStyle: Style = {
  fill: "none",
  "stroke-linecap": "round",
  "stroke-linejoin": "round",
};

/** The line has a gap at each non-finite point. */
export const line = (points: Point[], ...styles: Style[]) =>
  path(toStraightPath(points), lineStyle, ...styles);

type AreaSlice = [x: number, y1: number, y2: number];
const toAreaPath = shape
  .area<AreaSlice>()
  .y0((slice) => slice[2])
  .defined(areFinite)
  .digits(2);

export const area = (slices: AreaSlice[], ...styles: Style[]) =>
  path(toAreaPath(slices), ...styles);

/** Draws path data `d`, centred on the origin, at `point`. */
export function symbol(point: Point, d: string, colour: string, scale: number, ...styles: Style[]) {
  const transform = `translate(${point}) scale(${scale})`;
  return (
    areFinite(point) && path(d, { fill: colour, stroke: "var(--surface)", transform }, ...styles)
  );
}

// XML cannot contain most control characters.
const stripControlCharacters = (content: string) => content.replace(/\p{Cc}/gu, " ");

export const text = ([x, y]: Point, content: string, ...styles: Style[]) =>
  createElement("text", { x, y, dy: "0.32em" }, styles, stripControlCharacters(content));

/** Text truncated to about `maxEms`. If truncated, its tooltip has the full text. */
export function label([x, y]: Point, content: string, maxEms: number, ...styles: Style[]): Marks {
  const fullText = stripControlCharacters(content).trim();
  const visibleText = truncateText(fullText, maxEms);
  const tooltip = visibleText !== fullText && h("title", null, fullText);
  return createElement("text", { x, y, dy: "0.32em" }, styles, [visibleText, tooltip]);
}

/** Clips `marks` to a rectangle. Unlike a clip path, a nested viewport needs no unique id. */
export function clipMarks([x, right]: Span, [y, bottom]: Span, marks: Marks): Marks {
  const [width, height] = [Math.max(0, right - x), Math.max(0, bottom - y)];
  return createElement(
    "svg",
    { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` },
    [],
    marks,
  );
}
