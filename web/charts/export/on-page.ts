// Converts a chart on the page to an ExportFigure.
import { h, type VNode } from "preact";
import { downloadFile } from "../../ui/download.ts";
import type { Drawing } from "../drawing/plot.ts";
import type { ExportFigure } from "../figure/figure.ts";
import { type Writer, writers } from "./formats.ts";
import { layOutFigure } from "./layout.ts";
import type { PageSetup } from "./page-setup.ts";
import { toPng } from "./png.ts";

export interface DisplayedChart extends Pick<ExportFigure, "draw"> {
  /** The chart's own element. */
  element: Element;
  drawing: Drawing;
  /** The experiment's title. */
  title?: string;
  figure?: ExportFigure;
}

const toVNode = (element: Element): VNode =>
  h(
    element.localName,
    Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    [...element.children].map(toVNode),
  ) as VNode;

/**
 * Reads a chart's context from the page: its card's heading, and the legend directly before it, or
 * after it and before the next chart.
 */
export function createExportFigure({
  element,
  draw,
  title: experimentTitle,
  figure,
}: DisplayedChart): ExportFigure {
  if (figure) return figure;
  const cardElement = element.closest<HTMLElement>(".card");
  const headingTexts = [
    ...(cardElement?.querySelectorAll(".card-head :is(h2, p), .story") ?? []),
  ].map((child) => child.textContent ?? "");
  const siblings = [...(element.parentElement?.children ?? [])];
  const chartIndex = siblings.indexOf(element);
  const nextSibling = siblings
    .slice(chartIndex + 1)
    .find((sibling) => sibling.matches(".legend, .chart-figure"));
  const legend = [siblings[chartIndex - 1], nextSibling].find((sibling) =>
    sibling?.matches(".legend"),
  );
  const keys = [...(legend?.children ?? [])].map((item) => ({
    swatch: toVNode(item.querySelector("svg") ?? item),
    name: item.textContent ?? "",
  }));
  const [title = "Chart", ...notes] = experimentTitle
    ? [experimentTitle, ...headingTexts]
    : headingTexts;
  const accent = /series-\d/.exec(cardElement?.style.getPropertyValue("--accent") ?? "")?.[0];
  return { draw, title, notes, keys, accent };
}

/** Saves the chart at its on-screen size and in its current theme. */
export async function saveDisplayedChart(
  chart: DisplayedChart,
  format: "svg" | "png" | "csv",
): Promise<void> {
  const { width, height, em } = chart.drawing;
  const isDark = chart.element.closest('[data-theme="dark"]');
  const pageSetup: PageSetup = {
    width,
    height,
    typeSize: em,
    hasHeading: true,
    palette: isDark ? "dark" : "light",
    isScreen: true,
  };
  const figure = createExportFigure(chart);
  const writeFigure: Writer =
    format === "png" ? () => toPng(layOutFigure(figure, pageSetup)) : writers[format];
  downloadFile(await writeFigure(figure, pageSetup), figure.title, format);
}
