// Draws a prior on two means: a disc at each pair, with area proportional to its mass.
import { dashed, dot, fill, line, stroke } from "../drawing/marks.ts";
import {
  computeTicks,
  createDrawing,
  createFrame,
  type Drawing,
  drawAxisX,
  drawAxisY,
  drawGridX,
  fitHeight,
  type Viewport,
} from "../drawing/plot.ts";

export function drawPriorSquare(
  pointMasses: [number, number, number][],
  armNames: string[],
  colour: string,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const sideLength = Math.min(viewport.width - 5.5 * em, fitHeight(viewport, 22.2 * em) - 4.2 * em);
  const frame = createFrame(
    { ...viewport, height: sideLength + 4.2 * em },
    {
      margins: [em, viewport.width - sideLength - 4.5 * em, 3.2 * em, 4.5 * em],
      x: [0, 1],
      y: [0, 1],
    },
  );
  const { x, y } = frame;
  const ticks = computeTicks([0, 1], 4);
  const maxMass = Math.max(...pointMasses.map(([, , mass]) => mass));
  return createDrawing(frame, [
    drawGridX(frame, ticks),
    drawAxisY(frame, ticks, `Mean of ${armNames[1]}`),
    drawAxisX(frame, ticks, `Mean of ${armNames[0]}`),
    line(
      [
        [x(0), y(0)],
        [x(1), y(1)],
      ],
      stroke("var(--edge)"),
      dashed("4 3"),
    ),
    pointMasses.map(([firstMean, secondMean, mass]) =>
      dot([x(firstMean), y(secondMean)], 0.5 * em * Math.sqrt(mass / maxMass), fill(colour, 0.7)),
    ),
  ]);
}
