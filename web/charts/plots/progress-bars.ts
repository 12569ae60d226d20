// Draws values against their targets: a bar and a tick for each row.
import {
  alignRight,
  getSpanAround,
  ruleX,
  ruleY,
  stroke,
  tabular,
  text,
} from "../drawing/marks.ts";
import {
  createDrawing,
  createFrame,
  type Drawing,
  drawRowName,
  fitHeight,
  nameMarginEms,
  type Viewport,
} from "../drawing/plot.ts";
import { estimateWidthEms } from "../drawing/text-width.ts";

export interface ProgressRow {
  name: string;
  value: number;
  target?: number;
  text: string;
  /** Rows with the same scale are drawn in proportion. */
  scale: number;
  isMarked?: boolean;
}

export function drawProgressBars(rows: ProgressRow[], colour: string, viewport: Viewport): Drawing {
  const { em, width } = viewport;
  const textEms = Math.max(8.5, ...rows.map((row) => estimateWidthEms(row.text) + 0.5));
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, 2.1 * em * rows.length, 1.4) },
    {
      margins: [0, textEms * em, 0, nameMarginEms * em],
      x: [0, 1],
      y: [rows.length - 0.5, -0.5],
    },
  );
  const marks = rows.map((row, index) => {
    const { value, target, scale, isMarked } = row;
    const y = frame.y(index);
    const x = (amount: number) => frame.x(Math.min(1, amount / scale));
    return [
      ruleY(y, frame.xRange, stroke("var(--line)", 0.8 * em)),
      // Tints the track, so that a marked row has colour even when its bar is empty.
      isMarked && ruleY(y, frame.xRange, stroke(colour, 0.8 * em, 0.3)),
      ruleY(y, [frame.x(0), x(value)], stroke(isMarked ? colour : "var(--edge)", 0.8 * em)),
      target !== undefined &&
        ruleX(
          x(target),
          getSpanAround(y, Math.min(0.75 * em, frame.height / rows.length / 2)),
          stroke("var(--ink)", em / 6),
        ),
      drawRowName(row.name, y),
      text([width, y], row.text, alignRight, tabular),
    ];
  });
  return createDrawing(frame, marks);
}
