// Draws an MDP's states, and its policies as grids with a column for each state and a row for each
// step.

import { formatCount, formatTickLabel } from "../../ui/format.ts";
import {
  alignLeft,
  alignRight,
  bold,
  dot,
  fill,
  getSpanAround,
  group,
  label,
  type Marks,
  muted,
  noFill,
  rect,
  ruleY,
  type Style,
  stroke,
  text,
} from "../drawing/marks.ts";
import { clampFontSize, type Drawing, fitHeight, type Viewport } from "../drawing/plot.ts";
import { computeOpacity, createPixelDrawing } from "../drawing/sheet.ts";

export interface Cell {
  text: string;
  fill: string;
  opacity: number;
}

export interface StateGrid {
  title: string;
  /** Indexed by step, then column. An undefined cell is unreachable. */
  cells: (Cell | undefined)[][];
  /** The visited column at each step. */
  path?: number[];
}

export function createVisitCell(visitCount: number, maxVisitCount: number, colour: string): Cell {
  return {
    text:
      visitCount < 1e4
        ? formatCount(visitCount)
        : formatTickLabel(Number(visitCount.toPrecision(2))),
    fill: colour,
    opacity: computeOpacity(Math.log1p(visitCount) / Math.log1p(maxVisitCount)),
  };
}

/** Draws `grids` side by side, with steps increasing downwards. */
export function drawStateGrids(
  grids: StateGrid[],
  columnLabel: string,
  viewport: Viewport,
): Drawing {
  const { em, width } = viewport;
  const stepCount = grids[0]?.cells.length ?? 1;
  const columnCount = grids[0]?.cells[0]?.length ?? 1;
  const [margin, top] = [2.6 * em, 3.3 * em];
  const gridWidth = (width - margin + 0.8 * em) / grids.length - 0.8 * em;
  const cellWidth = gridWidth / columnCount;
  const preferredCellHeight = Math.max(0.4 * em, Math.min(1.9 * em, (21 * em) / stepCount));
  const labelsHeight = top + 1.9 * em;
  const height = fitHeight(viewport, labelsHeight + stepCount * preferredCellHeight, 1.3);
  const cellHeight = (height - labelsHeight) / stepCount;
  const getSpacedIndices = (stride: number, length: number) =>
    Array.from({ length }, (_, index) => index).filter((index) => index % Math.ceil(stride) === 0);
  const y = (step: number) => top + (step + 0.5) * cellHeight;

  const fontSize = clampFontSize(viewport, Math.min(0.9 * em, 0.95 * cellHeight));
  const isTextVisible = (cell: Cell) =>
    fontSize > 7 &&
    fontSize <= cellHeight &&
    (0.56 * cell.text.length + 0.2) * fontSize < cellWidth;

  const marks = grids.map(({ title, cells, path = [] }, index) => {
    const left = margin + index * (gridWidth + 0.8 * em);
    const x = (columnIndex: number) => left + (columnIndex + 0.5) * cellWidth;
    const drawCellBox = (columnIndex: number, step: number, inset: number, style: Style) =>
      rect(
        getSpanAround(x(columnIndex), Math.max(0, cellWidth / 2 - inset)),
        getSpanAround(y(step), cellHeight / 2 - inset),
        style,
      );
    const mapCells = (drawCell: (cell: Cell, columnIndex: number, step: number) => Marks) =>
      cells.map((row, step) =>
        row.map((cell, columnIndex) => cell && drawCell(cell, columnIndex, step)),
      );
    const visitedCellMarks = path
      .slice(0, stepCount)
      .map(
        (columnIndex, step) =>
          columnIndex < columnCount && drawCellBox(columnIndex, step, 0, { rx: 2 }),
      );
    return [
      text([left, 0.8 * em], title, alignLeft, bold),
      getSpacedIndices((1.6 * em) / cellWidth, columnCount).map((columnIndex) =>
        text([x(columnIndex), top - 0.8 * em], `${columnIndex}`, muted),
      ),
      mapCells((cell, columnIndex, step) =>
        drawCellBox(columnIndex, step, 0.5, fill(cell.fill, cell.opacity)),
      ),
      group(visitedCellMarks, noFill, stroke("var(--ink)", em / 8)),
      group(
        mapCells(
          (cell, columnIndex, step) =>
            isTextVisible(cell) && text([x(columnIndex), y(step)], cell.text),
        ),
        { "font-size": fontSize },
      ),
    ];
  });
  return createPixelDrawing(viewport, height, [
    text([margin - 0.3 * em, top - 0.8 * em], "Step", alignRight, muted),
    getSpacedIndices((1.5 * em) / cellHeight, stepCount).map((step) =>
      text([margin - 0.5 * em, y(step)], `${step + 1}`, alignRight, muted),
    ),
    text([(width + margin) / 2, y(stepCount - 0.5) + em], columnLabel, muted),
    marks,
  ]);
}

/** Draws each state with its visit count. States on this episode's path have a ring. */
export function drawStates(
  cells: Cell[],
  visitedStates: number[],
  isLine: boolean,
  viewport: Viewport,
  stateNames: string[] = [],
): Drawing {
  const { em, width } = viewport;
  const columnCount = Math.min(cells.length, Math.floor(width / (3.6 * em)));
  const spacing = width / columnCount;
  const rowCount = Math.ceil(cells.length / columnCount);
  const maxRadius = (fitHeight(viewport, 5.5 * em * rowCount, 1) / rowCount - 1.9 * em) / 2;
  const r = Math.min(0.44 * spacing, Math.max(0.5 * em, maxRadius));
  const rowHeight = 2 * r + 1.9 * em;
  const stateMarks = cells.map((cell, state) => {
    const x = ((state % columnCount) + 0.5) * spacing;
    const y = Math.floor(state / columnCount) * rowHeight + r + 0.2 * em;
    const hasNext = isLine && state + 1 < cells.length && (state + 1) % columnCount > 0;
    const name = stateNames[state] ? `${state}: ${stateNames[state]}` : `${state}`;
    return [
      hasNext && ruleY(y, [x, x + spacing], stroke("var(--edge)", 1.5)),
      dot([x, y], r, fill("var(--surface)"), stroke("var(--edge)")),
      dot([x, y], r, fill(cell.fill, cell.opacity)),
      visitedStates.includes(state) && dot([x, y], r, noFill, stroke("var(--ink)", em / 7)),
      text([x, y], cell.text, bold, { "font-size": clampFontSize(viewport, 0.9 * em) }),
      label([x, y + r + 0.8 * em], name, spacing / em, muted),
    ];
  });
  return createPixelDrawing(viewport, rowCount * rowHeight, stateMarks);
}
