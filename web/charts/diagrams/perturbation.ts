// Draws each arm's score before and after its perturbation.

import { getSpanAround, ruleX, stroke, symbol } from "../drawing/marks.ts";
import {
  computeNiceStep,
  computeTicks,
  createDrawing,
  createFrame,
  type Drawing,
  drawAxisX,
  drawGridX,
  drawRowName,
  fitHeight,
  nameMarginEms,
  type Viewport,
} from "../drawing/plot.ts";
import { drawRange, scoreSymbol } from "../plots/beliefs.ts";

export interface PerturbedRow {
  name: string;
  start: number;
  end: number;
  isPlayed: boolean;
}

export function drawPerturbation(
  rows: PerturbedRow[],
  colour: string,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const values = [-2, 4, ...rows.flatMap(({ start, end }) => [start, end])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = computeNiceStep((high - low) / 4);
  const domain: [number, number] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const ticks = computeTicks(domain, 6);
  const rowHeight = (rows.length <= 5 ? 3.4 : 1.9) * em;
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, rowHeight * rows.length + 3.2 * em) },
    {
      margins: [0, em, 3.2 * em, nameMarginEms * em],
      x: domain,
      y: [rows.length - 0.5, -0.5],
    },
  );
  const { x, y } = frame;
  return createDrawing(frame, [
    drawGridX(frame, ticks),
    drawAxisX(frame, ticks, "Score"),
    rows.map(
      ({ end, isPlayed }) => isPlayed && ruleX(x(end), frame.yRange, stroke(colour, 1, 0.6)),
    ),
    rows.map(({ name, start, end, isPlayed }, rowIndex) => [
      drawRange(y(rowIndex), [x(start), x(end)], isPlayed ? colour : "var(--muted)", em),
      ruleX(x(start), getSpanAround(y(rowIndex), 0.65 * em), stroke("var(--ink)", em / 6)),
      symbol([x(end), y(rowIndex)], scoreSymbol, isPlayed ? colour : "var(--ink)", em / 10),
      drawRowName(name, y(rowIndex)),
    ]),
  ]);
}
