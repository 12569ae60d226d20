// Flattens a layout's SVG nodes into absolute paths and texts, which the PDF, PNG and TikZ writers
// paint. It supports the elements and attributes that web/charts/drawing/marks.ts makes.
import svgpath from "svgpath";
import type { SvgNode } from "./layout.ts";

export type Segment =
  | ["M" | "L", x: number, y: number]
  | ["C", x1: number, y1: number, x2: number, y2: number, x: number, y: number]
  | ["Z"];

export interface Fill {
  /** Such as "#1a2b3c". */
  colour: string;
  opacity: number;
}

export interface Stroke extends Fill {
  width: number;
  /** Alternating lengths of dashes and gaps; empty for a solid line. */
  dashes: number[];
  cap: "butt" | "round" | "square";
  join: "miter" | "round" | "bevel";
}

export interface Paint {
  fill?: Fill;
  stroke?: Stroke;
}

export interface PathItem extends Paint {
  kind: "path";
  segments: Segment[];
  /** A raster format snaps its vertices to pixels, so that adjacent cells have no seams. */
  isCrisp: boolean;
}

/** A text run. Its stroke, if any, is a halo behind the glyphs. */
export interface TextItem extends Paint {
  kind: "text";
  text: string;
  /** The point on the baseline that `anchor` refers to. */
  x: number;
  y: number;
  anchor: "start" | "middle" | "end";
  fontSize: number;
  fontWeight: number;
  /** Clockwise, in radians. */
  angle: number;
}

export interface ClipItem {
  kind: "clip";
  segments: Segment[];
  items: DisplayItem[];
}

export type DisplayItem = PathItem | TextItem | ClipItem;

type Attributes = SvgNode["attributes"];

/** The path data of a shape element; undefined for any other element. */
function getPathData(tag: string, attributes: Attributes): string | undefined {
  const numericAttributes = attributes as Record<string, number>;
  const { x = 0, y = 0, width = 0, height = 0, rx = 0 } = numericAttributes;
  const { x1, y1, x2, y2, cx = 0, cy, r = 0 } = numericAttributes;
  const radius = Math.min(rx, width / 2, height / 2);
  const formatCornerArc = (dx: number, dy: number) =>
    radius > 0 ? `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}` : "";
  const [dx, dy] = [width - 2 * radius, height - 2 * radius];
  return {
    path: String(attributes.d),
    line: `M${x1} ${y1}L${x2} ${y2}`,
    circle: `M${cx - r} ${cy}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`,
    rect: `M${x + radius} ${y}h${dx}${formatCornerArc(1, 1)}v${dy}${formatCornerArc(-1, 1)}h${-dx}${formatCornerArc(-1, -1)}v${-dy}${formatCornerArc(1, -1)}z`,
  }[tag];
}

function toSegments(pathData: string, transform: string): Segment[] {
  const segments: Segment[] = [];
  svgpath(pathData)
    .abs()
    .unarc()
    .unshort()
    .transform(transform)
    .iterate((segment, _, x, y) => {
      const [command, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0] = segment;
      if (command === "M" || command === "L") segments.push([command, a, b]);
      else if (command === "H") segments.push(["L", a, y]);
      else if (command === "V") segments.push(["L", x, a]);
      else if (command === "C") segments.push(["C", a, b, c, d, e, f]);
      else if (command === "Q") {
        const [x1, y1] = [(x + 2 * a) / 3, (y + 2 * b) / 3];
        segments.push(["C", x1, y1, (c + 2 * a) / 3, (d + 2 * b) / 3, c, d]);
      } else segments.push(["Z"]);
    });
  return segments;
}

/** The image of (x, y) under `transform`, with the transform's scale factor and rotation. */
function transformPoint(x: number, y: number, transform: string) {
  const [start = [], end = []] = toSegments(`M${x} ${y}L${x + 1} ${y}`, transform);
  const [x1, y1, x2, y2] = [start[1] ?? 0, start[2] ?? 0, end[1] ?? 0, end[2] ?? 0];
  return { x: x1, y: y1, scale: Math.hypot(x2 - x1, y2 - y1), angle: Math.atan2(y2 - y1, x2 - x1) };
}

/** The fill and stroke of SVG presentation attributes, with lengths multiplied by `scale`. */
export function getPaint(style: Attributes, scale: number): Paint {
  const getFill = (key: "fill" | "stroke"): Fill | undefined =>
    style[key] && style[key] !== "none"
      ? {
          colour: String(style[key]),
          opacity: Number(style[`${key}-opacity`] ?? 1) * Number(style.opacity ?? 1),
        }
      : undefined;
  const stroke = getFill("stroke");
  const dashes = String(style["stroke-dasharray"] ?? "").match(/[\d.]+/g) ?? [];
  return {
    fill: getFill("fill"),
    stroke: stroke && {
      ...stroke,
      width: scale * Number(style["stroke-width"] ?? 1),
      dashes: dashes.map((length) => scale * Number(length)),
      cap: (style["stroke-linecap"] ?? "butt") as Stroke["cap"],
      join: (style["stroke-linejoin"] ?? "miter") as Stroke["join"],
    },
  };
}

function toTextItem({ attributes, children }: SvgNode, style: Attributes, transform: string) {
  const fontSize = Number(style["font-size"]);
  const baseline = Number(attributes.y) + fontSize * Number.parseFloat(String(attributes.dy ?? 0));
  const { scale, ...position } = transformPoint(Number(attributes.x), baseline, transform);
  return {
    kind: "text",
    text: children
      .filter((child) => typeof child === "string")
      .join("")
      .normalize(),
    ...position,
    anchor: (style["text-anchor"] ?? "start") as TextItem["anchor"],
    fontSize: fontSize * scale,
    fontWeight: Number(style["font-weight"] ?? 400),
    ...getPaint(style, scale),
  } satisfies TextItem;
}

function flattenNode(
  node: SvgNode | string,
  inheritedStyle: Attributes,
  parentTransform: string,
): DisplayItem[] {
  if (typeof node === "string" || node.tag === "title") return [];
  const { tag, attributes, children } = node;
  const opacity = Number(inheritedStyle.opacity ?? 1) * Number(attributes.opacity ?? 1);
  const style: Attributes = { ...inheritedStyle, ...attributes, opacity };
  const transform = `${parentTransform} ${attributes.transform ?? ""}`;
  if (tag === "text") return [toTextItem(node, style, transform)];
  const pathData = getPathData(tag, attributes);
  if (pathData) {
    const paint = getPaint(
      tag === "line" ? { ...style, fill: "none" } : style,
      transformPoint(0, 0, transform).scale,
    );
    const isCrisp = style["shape-rendering"] === "crispEdges";
    return [{ kind: "path", segments: toSegments(pathData, transform), isCrisp, ...paint }];
  }
  const items = children.flatMap((child) => flattenNode(child, style, transform));
  if (tag !== "svg") return items;
  // A nested viewport, from clipMarks().
  const segments = toSegments(getPathData("rect", attributes) ?? "", transform);
  return [{ kind: "clip", segments, items }];
}

/** In painting order, with all coordinates and lengths multiplied by `scale`. */
export function toDisplayList(nodes: SvgNode["children"], scale: number): DisplayItem[] {
  return nodes.flatMap((node) => flattenNode(node, {}, `scale(${scale})`));
}
