// Draws the path of an online learner through a convex set, in two coordinates.
import { fill, line, type Point, stroke, symbol } from "../drawing/marks.ts";
import { createDrawing, type Drawing, type Viewport } from "../drawing/plot.ts";
import { createSquareFrame, dotSymbol, truthSymbol } from "./plane.ts";

export interface DescentDiagram {
  outline: Point[];
  path: Point[];
  played: Point;
  /** The loss vector. An arrow from the played point shows its negative. */
  loss: Point;
  best: Point;
  colour: string;
}

export function drawDescent(
  { outline, path, played, loss, best, colour }: DescentDiagram,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const { frame, axes } = createSquareFrame(viewport, 1.3, ["Coordinate 1", "Coordinate 2"]);
  const { toPixels } = frame;
  const lossNorm = Math.hypot(...loss);
  const [dx, dy] = [-loss[0] / lossNorm, -loss[1] / lossNorm];
  const getArrowPoint = (forwardOffset: number, sideOffset = 0) =>
    toPixels([
      played[0] + forwardOffset * dx - sideOffset * dy,
      played[1] + forwardOffset * dy + sideOffset * dx,
    ]);
  const arrowPoints = [
    getArrowPoint(0),
    getArrowPoint(0.28),
    getArrowPoint(0.22, 0.04),
    getArrowPoint(0.28),
    getArrowPoint(0.22, -0.04),
  ];
  return createDrawing(frame, [
    axes,
    line(outline.map(toPixels), stroke("var(--muted)", 1.5), fill("var(--muted)", 0.08)),
    line(path.map(toPixels), stroke(colour, em / 7)),
    lossNorm > 0 && line(arrowPoints, stroke("var(--ink)", em / 9)),
    symbol(toPixels(best), truthSymbol, "var(--truth)", em / 10),
    symbol(toPixels(played), dotSymbol, colour, em / 9),
  ]);
}
