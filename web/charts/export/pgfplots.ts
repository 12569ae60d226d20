// Writes a layout as pgfplots source, to be typeset in the document's fonts. The axes and data are
// native pgfplots; the heading, legend and annotations are TikZ, at the layout's positions.

import { group, type Marks, path } from "../drawing/marks.ts";
import { type AxesLayout, type Axis, fitTitleY, tickGapPx } from "../drawing/plot.ts";
import { truncateText } from "../drawing/text-width.ts";
import type { ExportFigure } from "../figure/figure.ts";
import { type PathItem, toDisplayList } from "./display-list.ts";
import { getLayers, type Layer } from "./layers.ts";
import { type Layout, layOutFigure } from "./layout.ts";
import { type PageSetup, palettes } from "./page-setup.ts";
import { escapeTex } from "./tex-text.ts";
import { formatFont, formatLength, formatPoint, TikzWriter } from "./tikz.ts";

const formatNumber = (value: number) =>
  Number.isFinite(value) ? String(Number(value.toPrecision(7))) : "nan";

function formatLayer(layer: Layer, layout: Layout, tikz: TikzWriter): string[] {
  const { name, rows, columns = ["x", "y"], style, marker, isClipped } = layer;
  // Translates by minus the drawing's origin, so that a marker is centred on (0, 0).
  const transform = `translate(${layout.origin.map((offset) => -offset)})`;
  const sampleMark = group(marker ?? path("M0 0", { fill: "none", ...style }), { transform });
  const [item] = toDisplayList(layout.toNodes(sampleMark), layout.scale) as [PathItem];
  const options = marker ? `only marks, ${tikz.formatPlotMark(item)}` : tikz.formatPaint(item);
  const tableLines = [columns, ...rows.map((row) => row.map(formatNumber))].map(
    (row) => `${row.join(" ")}\\\\`,
  );
  const plotLines = [
    `\\addplot[${options}] table[row sep=\\\\] {`,
    ...tableLines,
    !marker && item.fill ? "} -- cycle;" : "};",
  ];
  const clipCommand = "\\begin{scope} \\clip (rel axis cs:0,0) rectangle (rel axis cs:1,1);";
  return [
    `% ${escapeTex(name)}`,
    ...(isClipped ? [clipCommand, ...plotLines, "\\end{scope}"] : plotLines),
  ];
}

function formatAxisOptions(
  { plotData }: ExportFigure,
  { drawing, origin, scale, pageSetup }: Layout,
  { x, y }: AxesLayout,
  tikz: TikzWriter,
): string[] {
  const { colours } = palettes[pageSetup.palette];
  const [[left, right], [top, bottom]] = [drawing.xRange, drawing.yRange];
  const toLength = (pixels: number) => formatLength(pixels * scale);
  const curves = plotData && "curves" in plotData ? plotData.curves : undefined;
  const formatAxis = (axisName: "x" | "y", axis: Axis, isLog = false) => {
    const [from, to] = drawing[axisName].domain();
    const labels = axis.ticks.map((tick) => `{${escapeTex(axis.formatTick(tick))}}`);
    return [
      `${axisName}mode=${isLog ? "log" : "normal"}${from > to ? `, ${axisName} dir=reverse` : ""}`,
      `${axisName}min=${formatNumber(Math.min(from, to))}, ${axisName}max=${formatNumber(Math.max(from, to))}`,
      labels.length > 0
        ? `${axisName}tick={${axis.ticks.map(formatNumber)}}, ${axisName}ticklabels={${labels}}`
        : `${axisName}tick=\\empty`,
      ...(axis.hasGrid ? [`${axisName}majorgrids`] : []),
    ];
  };
  const { fontSize, maxEms } = fitTitleY(drawing, y.title ?? "");
  const textStyle = `text=${tikz.formatColour(colours.muted)}, inner sep=0pt`;
  return [
    `at={${formatPoint((origin[0] + left) * scale, (origin[1] + bottom) * scale)}}, anchor=south west`,
    `scale only axis, width=${toLength(right - left)}, height=${toLength(bottom - top)}`,
    `xlabel={${escapeTex(x.title ?? "")}}, ylabel={${escapeTex(truncateText(y.title ?? "", maxEms))}}`,
    ...formatAxis("x", x, curves?.logX),
    ...formatAxis("y", y, curves?.logY),
    `every axis x label/.style={at={(0.5,0)}, yshift=${toLength(-3 * drawing.em)}, anchor=base, ${textStyle}}`,
    `every axis y label/.style={at={(0,0.5)}, xshift=${toLength(1 + 0.71 * fontSize - left)}, rotate=90, anchor=base, ${textStyle}, font=${formatFont(fontSize * scale)}}`,
    `ticklabel style={${textStyle}}, ticklabel shift=${toLength(tickGapPx)}, scaled ticks=false`,
    `grid style={${tikz.formatColour(colours.line)}, line width=${toLength(1)}}`,
    "axis line style={draw=none}, tick style={draw=none}, tickwidth=0pt",
    "clip=false, unbounded coords=jump",
  ];
}

/** Returns a tikzpicture for \input. Throws SizeError. */
export function toPgfplots(figure: ExportFigure, pageSetup: PageSetup): string {
  const { plotData, title, notes } = figure;
  const layout = layOutFigure(figure, pageSetup);
  const { drawing, scale, width, height } = layout;
  const { axesLayout } = drawing;
  if (!plotData || !axesLayout)
    throw new Error("only the charts of Compare can be written for pgfplots");
  const tikz = new TikzWriter(palettes[pageSetup.palette].colours);
  const formatMarks = (marks: Marks) =>
    tikz.formatItems(toDisplayList(layout.toNodes(marks), scale));
  const bodyLines = [
    `\\useasboundingbox (0,0) rectangle ${formatPoint(width, height)};`,
    ...tikz.formatItems(toDisplayList(layout.frameNodes, scale)),
    "\\begin{axis}[",
    ...formatAxisOptions(figure, layout, axesLayout, tikz).map((option) => `  ${option},`),
    "]",
    ...getLayers(plotData, drawing).flatMap((layer) => formatLayer(layer, layout, tikz)),
    "\\end{axis}",
    ...formatMarks(axesLayout.overlay),
  ];
  return [
    `% ${escapeTex([title, ...notes].join(". "))}`,
    "% From Regret Lab. In the preamble: \\usepackage{pgfplots} \\pgfplotsset{compat=1.16}",
    `\\begin{tikzpicture}[font=${formatFont(pageSetup.typeSize)}]`,
    ...tikz.getDefinitions(),
    ...bodyLines,
    "\\end{tikzpicture}%\n",
  ].join("\n");
}
