// A chart with its legend, summary and table, as plain data and pure functions. It needs no DOM.
import { h, type VNode } from "preact";
import { formatAxisValue } from "../../ui/format.ts";
import type { Drawing, Viewport } from "../drawing/plot.ts";
import { type Curves, drawCurves } from "../plots/curves.ts";
import type { Finals } from "../plots/finals.ts";
import type { HeatMap } from "../plots/heat-map.ts";
import { formatValue, formatWithInterval } from "../plots/interval.ts";
import { BoundSwatch, Swatch, type SwatchShape } from "./Swatch.tsx";

/** A legend entry. Its text has the normal colour if `isData`, and is muted otherwise. */
export type LegendEntry = { name: string; isData?: boolean } & (SwatchShape | { swatch: VNode });

/** A chart's data as text. The first cell of each row is its header. */
export interface Table {
  columns: string[];
  rows: string[][];
}

/** The points or cells of a drawing that can be inspected and selected. */
export interface PickTargets {
  label: string;
  /** Description of what selecting does, such as "open this experiment". */
  action: string;
  count: number;
  /** Index offset of the up arrow key. */
  stride: number;
  /** The target at a pixel of the drawing, if any. */
  findTarget(x: number, y: number): number | undefined;
  /** The target's position in pixels. */
  getPosition(targetIndex: number): [number, number];
  describe(targetIndex: number): string[];
}

/** The plotted data, for writers of formats other than SVG. */
export type PlotData = { curves: Curves } | { finals: Finals } | { map: HeatMap };

export interface Figure {
  plotData?: PlotData;
  draw(viewport: Viewport): Drawing;
  keys: LegendEntry[];
  /** Text alternative for screen readers. */
  summary: string;
  /** Shown under the chart, and exported with the heading. */
  footnote?: string;
  getTable(): Table;
  getTargets?(drawing: Drawing): PickTargets;
}

/** A figure with its heading, for export. */
export interface ExportFigure extends Pick<Figure, "plotData" | "draw" | "keys" | "footnote"> {
  title: string;
  notes: string[];
  /** Shown even without a heading, for example to say that the results are partial. */
  warning?: string;
  /** The colour that var(--accent) resolves to, such as "series-1". */
  accent?: string;
}

const worstCaseKey: LegendEntry = {
  name: "Worst case",
  path: "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  colour: "var(--ink)",
  isOutline: true,
};

export function createCurvesFigure(curves: Curves, summary: string): Figure {
  const { x, xLabel, series, bounds } = curves;
  return {
    plotData: { curves },
    draw: (viewport) => drawCurves(curves, viewport),
    keys: [
      ...series.map(({ index, label }) => ({
        name: label,
        swatch: h(Swatch, { index }) as VNode,
        isData: true,
      })),
      ...bounds.map(({ label, colour, dash }) => ({
        name: label,
        swatch: h(BoundSwatch, { colour, dash }) as VNode,
      })),
      ...(series.some(({ worstCase }) => worstCase) ? [worstCaseKey] : []),
    ],
    summary,
    getTable: () => ({
      columns: [xLabel, ...[...series, ...bounds].map(({ label }) => label)],
      rows: x.map((_, index) => [
        formatAxisValue(x, index),
        ...series.map((line) => formatWithInterval(line, index)),
        ...bounds.map(({ y }) => formatValue(y, index)),
      ]),
    }),
  };
}
