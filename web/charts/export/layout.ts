// Lays out a figure on its page, as a tree of SVG elements that needs no style sheet or DOM.

import { type ComponentChildren, type FunctionComponent, h, toChildArray } from "preact";
import {
  alignLeft,
  bold,
  fill,
  group,
  type Marks,
  muted,
  type Point,
  rect,
  text,
} from "../drawing/marks.ts";
import type { Drawing } from "../drawing/plot.ts";
import { estimateWidthEms } from "../drawing/text-width.ts";
import type { ExportFigure } from "../figure/figure.ts";
import { ShapeSwatch } from "../figure/Swatch.tsx";
import {
  formatPageLength,
  type PageSetup,
  palettes,
  printDashes,
  SizeError,
  validatePageSetup,
} from "./page-setup.ts";

export interface SvgNode {
  tag: string;
  attributes: Record<string, string | number>;
  children: (SvgNode | string)[];
}

export interface Layout {
  pageSetup: PageSetup;
  title: string;
  /** In the page's units. */
  width: number;
  height: number;
  /** Factor from the nodes' units to the page's. */
  scale: number;
  nodes: SvgNode["children"];
  /** The chart, without its heading and legend. */
  drawing: Drawing;
  /** The drawing's top left corner, in the nodes' units. */
  origin: Point;
  /** The background, heading, legend and footnote: all of `nodes` except the drawing. */
  frameNodes: SvgNode["children"];
  /**
   * Converts marks in the drawing's coordinates to nodes, with the same transform as the drawing.
   */
  toNodes(marks: Marks): SvgNode["children"];
}

/** Charts are drawn at this font size and then scaled, so that their line widths scale too. */
const referenceEm = 12;
/** Minimum chart height, in ems. */
const minChartHeightEms = 9;

/** Renders components to plain nodes, and resolves each colour with `resolveColour`. */
export function toSvgNodes(
  marks: ComponentChildren,
  resolveColour = (value: string) => value,
): SvgNode["children"] {
  return toChildArray(marks).flatMap((child): SvgNode["children"] => {
    if (typeof child !== "object") return [String(child)];
    const { children, ...props } = child.props as Record<string, unknown> & { children?: Marks };
    if (typeof child.type !== "string")
      return toSvgNodes((child.type as FunctionComponent)(child.props), resolveColour);
    const attributes = Object.entries(props)
      .filter(([, value]) => typeof value === "string" || typeof value === "number")
      .map(([key, value]) => [
        key,
        key === "fill" || key === "stroke" ? resolveColour(String(value)) : value,
      ]);
    return [
      {
        tag: child.type,
        attributes: Object.fromEntries(attributes),
        children: toSvgNodes(children, resolveColour),
      },
    ];
  });
}

function addPrintDashes(node: SvgNode | string): void {
  if (typeof node === "string") return;
  const { attributes } = node;
  const { colours } = palettes.print;
  const dashes = printDashes.find((_, index) => colours[`series-${index}`] === attributes.stroke);
  if (dashes?.length && /^(line|key)$/.test(String(attributes["data-part"]))) {
    const width = Number(attributes["stroke-width"]);
    attributes["stroke-dasharray"] ??= dashes.map((length) => length * width).join(" ");
    attributes["stroke-linecap"] = "round";
  }
  node.children.forEach(addPrintDashes);
}

/** Wraps `content` into lines of at most `maxEms`, between words where possible. */
function wrapText(content: string, maxEms: number): string[] {
  const lines: string[] = [];
  for (const word of content.replace(/\p{Cc}/gu, " ").match(/\s*\S{1,20}/gu) ?? []) {
    const extendedLine = (lines.at(-1) ?? "") + word;
    if (lines.length > 0 && 1.04 * estimateWidthEms(extendedLine) <= maxEms)
      lines[lines.length - 1] = extendedLine;
    else lines.push(word.trim());
  }
  return lines;
}

/** Wrapped text that starts at [x, top] and ends before `right`, and the y at which it ends. */
function drawParagraph(
  content: string,
  [x, top]: Point,
  right: number,
  fontSize: number,
  style = {},
) {
  const lines = wrapText(content, (right - x) / fontSize);
  const marks = lines.map((line, index) =>
    text(
      [x, top + (0.7 + 1.4 * index) * fontSize],
      line,
      alignLeft,
      { "font-size": fontSize },
      style,
    ),
  );
  return { marks, bottom: top + 1.4 * fontSize * lines.length };
}

/** Draws the heading and the legend, and returns the y at which they end. */
function drawHeader(figure: ExportFigure, hasHeading: boolean, width: number, em: number) {
  const marks: Marks[] = [];
  let y = 0;
  const addParagraph = (content: string, x: number, fontSize: number, style = {}) => {
    const paragraph = drawParagraph(content, [x, y], width, fontSize, style);
    marks.push(paragraph.marks);
    y = paragraph.bottom;
  };
  if (hasHeading) addParagraph(figure.title, 0, 1.25 * em, bold);
  for (const note of hasHeading ? figure.notes : [figure.warning ?? ""])
    addParagraph(note, 0, em, muted);
  if (y > 0) y += 0.3 * em;

  let [x, top] = [Number.POSITIVE_INFINITY, y];
  for (const legendEntry of figure.keys) {
    const entryWidth = (2.3 + 1.04 * estimateWidthEms(legendEntry.name)) * em;
    if (x + entryWidth > width) [x, top] = [0, y];
    const [swatch] = toSvgNodes(
      "swatch" in legendEntry ? legendEntry.swatch : h(ShapeSwatch, legendEntry),
    );
    const swatchNodes = typeof swatch === "object" ? swatch.children : [];
    const transform = `translate(${x + 0.93 * em} ${top + 0.7 * em}) scale(${em / 14})`;
    marks.push(group(swatchNodes.map(toMarks), { transform }));
    y = top;
    addParagraph(legendEntry.name.trim() || "–", x + 2.3 * em, em);
    x += entryWidth + 0.9 * em;
  }
  return { marks, bottom: y > 0 ? y + 0.2 * em : 0 };
}

const toMarks = (node: SvgNode | string): Marks =>
  typeof node === "string" ? node : h(node.tag, node.attributes, node.children.map(toMarks));

/** Lays out `figure` on the page. Throws SizeError if it does not fit `pageSetup`. */
export function layOutFigure(figure: ExportFigure, pageSetup: PageSetup): Layout {
  const { isScreen, typeSize, palette } = pageSetup;
  if (!isScreen) validatePageSetup(pageSetup);
  const em = isScreen ? typeSize : referenceEm;
  const scale = typeSize / em;
  const margin = isScreen ? em : 0.3 * em;
  const width = isScreen ? pageSetup.width : pageSetup.width / scale - 2 * margin;
  const header = drawHeader(figure, pageSetup.hasHeading, width, em);
  const footnote = (pageSetup.hasHeading && figure.footnote) || "";
  const footer = drawParagraph(footnote, [0, footnote ? 0.4 * em : 0], width, 0.9 * em, muted);
  const textHeight = header.bottom + footer.bottom;
  const availableHeight = isScreen
    ? pageSetup.height
    : pageSetup.height / scale - 2 * margin - textHeight;
  const drawing = figure.draw({
    width,
    height: Math.max(availableHeight, minChartHeightEms * em),
    em,
    isPrint: palette === "print",
  });
  const requiredHeight = (textHeight + drawing.height + 2 * margin) * scale;
  if (!isScreen && requiredHeight > pageSetup.height + 0.01) {
    throw new SizeError(
      `With ${typeSize} pt type, this figure needs a height of at least ${formatPageLength(requiredHeight)}.`,
      requiredHeight,
    );
  }

  const pageSize = isScreen
    ? { width: Math.ceil(width + 2 * margin), height: Math.ceil(requiredHeight) }
    : pageSetup;
  const { colours } = palettes[palette];
  const resolveColour = (value: string) => {
    const colourName = value === "currentColor" ? "ink" : /^var\(--([\w-]+)\)$/.exec(value)?.[1];
    return colourName
      ? (colours[colourName === "accent" ? (figure.accent ?? "brand") : colourName] ?? "")
      : value;
  };
  const convertMarks = (marks: Marks, [x, y]: Point, style = {}) => {
    const inheritedStyle = { transform: `translate(${x} ${y})`, "font-size": em, ...style };
    const nodes = toSvgNodes(group(marks, fill("var(--ink)"), inheritedStyle), resolveColour);
    if (palette === "print") nodes.forEach(addPrintDashes);
    return nodes;
  };
  const origin: Point = [margin, margin + header.bottom];
  const toNodes = (marks: Marks) => convertMarks(marks, origin, { "text-anchor": "middle" });
  const background = rect(
    [0, pageSize.width / scale],
    [0, pageSize.height / scale],
    fill("var(--surface)"),
  );
  const frameNodes = [
    ...toSvgNodes(background, resolveColour),
    ...convertMarks(header.marks, [margin, margin]),
    ...(footnote ? convertMarks(footer.marks, [margin, origin[1] + drawing.height]) : []),
  ];
  return {
    pageSetup,
    title: figure.title,
    width: pageSize.width,
    height: pageSize.height,
    scale,
    nodes: [...frameNodes, ...toNodes(drawing.svg.props.children)],
    drawing,
    origin,
    frameNodes,
    toNodes,
  };
}

/** Returns `pageSetup` with its height increased to fit `figure`. */
export function fitPageHeight(figure: ExportFigure, pageSetup: PageSetup): PageSetup {
  try {
    layOutFigure(figure, pageSetup);
    return pageSetup;
  } catch (error) {
    const minHeight = error instanceof SizeError && error.minHeight;
    return minHeight ? { ...pageSetup, height: Math.ceil(minHeight / 3) * 3 } : pageSetup;
  }
}
