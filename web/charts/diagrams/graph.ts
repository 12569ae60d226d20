// Draws a graph once for each quantity that shades its nodes.

import { formatNumber, getDigitsForRange } from "../../ui/format.ts";
import {
  alignLeft,
  bold,
  dot,
  fill,
  group,
  lineStyle,
  muted,
  noFill,
  type Point,
  path,
  stroke,
  text,
  toStraightPath,
} from "../drawing/marks.ts";
import type { Drawing, Viewport } from "../drawing/plot.ts";
import { computeOpacity, createPixelDrawing } from "../drawing/sheet.ts";

export interface ShadedGraph {
  /** Each edge starts with the indices of its two nodes. */
  edges: number[][];
  /** Column count of a grid layout; 0 puts the nodes on a circle. */
  columns: number;
  played: number;
  panels: { title: string; values: number[]; colour: string }[];
}

export function drawGraph(
  { edges, columns, played, panels }: ShadedGraph,
  viewport: Viewport,
): Drawing {
  const { em, width } = viewport;
  const nodeCount = panels[0]?.values.length ?? 1;
  // A long path graph wraps into rows of alternating direction.
  const isSerpentine = columns === nodeCount;
  const gridColumnCount = isSerpentine
    ? Math.min(nodeCount, Math.max(12, Math.ceil(2 * Math.sqrt(nodeCount))))
    : columns;
  const gridRowCount = Math.ceil(nodeCount / gridColumnCount);
  const isWide = columns > 0 && gridColumnCount > 2 * gridRowCount;
  const panelsPerRow =
    viewport.maxHeight === undefined
      ? isWide
        ? 1
        : Math.max(2, Math.floor(width / (16 * em)))
      : isWide
        ? 2
        : panels.length;
  const rowCount = Math.ceil(panels.length / panelsPerRow);
  const headingHeight = 3 * em;
  const maxBodyHeight =
    (viewport.maxHeight ?? Number.POSITIVE_INFINITY) / rowCount - headingHeight - 0.6 * em;
  const columnWidth = (width + em) / panelsPerRow;
  const panelWidth = columns > 0 ? columnWidth - em : Math.min(columnWidth - em, maxBodyHeight);
  const spacing = Math.min(
    3 * em,
    columns > 0
      ? Math.min(panelWidth / gridColumnCount, Math.min(26 * em, maxBodyHeight) / gridRowCount)
      : (2.8 * panelWidth) / (nodeCount + 4),
  );
  const panelHeight =
    headingHeight + 0.6 * em + (columns > 0 ? gridRowCount * spacing : panelWidth);

  function getNodeOffset(nodeIndex: number): Point {
    if (columns === 0) {
      const angle = (2 * Math.PI * nodeIndex) / nodeCount;
      const radius = (panelWidth - spacing) / 2;
      return [panelWidth / 2 + radius * Math.sin(angle), panelWidth / 2 - radius * Math.cos(angle)];
    }
    const rowIndex = Math.floor(nodeIndex / gridColumnCount);
    const columnIndex =
      isSerpentine && rowIndex % 2 === 1
        ? gridColumnCount - 1 - (nodeIndex % gridColumnCount)
        : nodeIndex % gridColumnCount;
    return [(columnIndex + 0.5) * spacing, (rowIndex + 0.5) * spacing];
  }

  const marks = panels.map(({ title, values, colour }, panelIndex) => {
    const left = (panelIndex % panelsPerRow) * columnWidth;
    const top = Math.floor(panelIndex / panelsPerRow) * panelHeight;
    const getNodePoint = (nodeIndex: number): Point => {
      const [x, y] = getNodeOffset(nodeIndex);
      return [left + x, top + headingHeight + y];
    };
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const digitCount = getDigitsForRange([low, high], 2);
    const r = 0.38 * spacing;
    const discs = values.map((_, nodeIndex) => dot(getNodePoint(nodeIndex), r));
    return [
      text([left, top + 0.7 * em], title, alignLeft, bold),
      text(
        [left, top + 2 * em],
        `${formatNumber(low, digitCount)} faint, ${formatNumber(high, digitCount)} solid`,
        alignLeft,
        muted,
      ),
      path(
        edges.map(([i = 0, j = 0]) => toStraightPath([getNodePoint(i), getNodePoint(j)])).join(""),
        lineStyle,
        stroke("var(--edge)"),
      ),
      group(discs, fill("var(--surface)"), stroke("var(--edge)")),
      values.map((value, nodeIndex) =>
        dot(
          getNodePoint(nodeIndex),
          r,
          fill(colour, computeOpacity((value - low) / (high - low), 1)),
        ),
      ),
      played in values &&
        dot(getNodePoint(played), r + em / 5, noFill, stroke("var(--ink)", em / 6)),
    ];
  });
  return createPixelDrawing(viewport, rowCount * panelHeight, marks);
}
