// Draws a controlled system's recent states.
import { dot, fill, line, stroke } from "../drawing/marks.ts";
import {
  computeNiceStep,
  computeTickMargin,
  computeTicks,
  createDrawing,
  createFrame,
  type Drawing,
  drawAxisX,
  drawAxisY,
  fitHeight,
  titleMarginEms,
  type Viewport,
} from "../drawing/plot.ts";
import { getSeriesStyle } from "../drawing/series.ts";
import { createSquareFrame } from "./plane.ts";

/** A list of values for each coordinate. */
type StatePath = number[][];

const computeAxisLimit = (path: StatePath) =>
  computeNiceStep(Math.max(1e-9, ...path.flat().map(Math.abs)));

/** Plots the first two coordinates against each other. Older steps are fainter. */
export function drawPhasePlane(
  [xs = [], ys = []]: StatePath,
  colour: string,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const { frame, axes } = createSquareFrame(viewport, computeAxisLimit([xs, ys]), [
    "State 1",
    "State 2",
  ]);
  const points = xs.map((x, index) => frame.toPixels([x, ys[index] ?? 0]));
  const segmentMarks = points.slice(1).map((_, index) => {
    const opacity = 0.15 + 0.85 * 0.93 ** (points.length - 1 - index);
    return line(points.slice(index, index + 2), stroke(colour, em / 8, opacity));
  });
  const lastPoint = points.at(-1);
  return createDrawing(frame, [
    axes,
    segmentMarks,
    lastPoint && dot(lastPoint, em / 2.4, fill(colour), stroke("var(--surface)", 1.5)),
  ]);
}

export function drawHistory(path: StatePath, lastRound: number, viewport: Viewport): Drawing {
  const { em } = viewport;
  const axisLimit = computeAxisLimit(path);
  const firstRound = lastRound + 1 - (path[0]?.length ?? 1);
  const ticks = computeTicks([-axisLimit, axisLimit], 4);
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, 13 * em, 2) },
    {
      margins: [em, 20, 3.2 * em, computeTickMargin(ticks, em) + titleMarginEms * em],
      x: [firstRound, lastRound],
      y: [-axisLimit, axisLimit],
    },
  );
  return createDrawing(frame, [
    drawAxisY(frame, ticks, "State"),
    drawAxisX(frame, computeTicks([firstRound, lastRound], 4).filter(Number.isInteger), "Round"),
    path.map((values, coordinateIndex) =>
      line(
        values.map((value, index) => frame.toPixels([firstRound + index, value])),
        stroke(getSeriesStyle(coordinateIndex).colour, em / 9),
      ),
    ),
  ]);
}
