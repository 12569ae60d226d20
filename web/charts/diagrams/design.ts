// Draws actions in the plane, with their design weights and the design's ellipse.
import { bold, dot, fill, label, line, noFill, type Point, stroke } from "../drawing/marks.ts";
import { createDrawing, type Drawing, type Viewport } from "../drawing/plot.ts";
import { computeEllipse, createSquareFrame } from "./plane.ts";

export interface DesignDiagram {
  actions: { point: Point; name: string; weight: number; isActive: boolean; isPlayed: boolean }[];
  ellipse: [number, number, number];
  /** Both axes span [-axisLimit, axisLimit]. */
  axisLimit: number;
  colour: string;
}

export function drawDesign(
  { actions, ellipse, axisLimit, colour }: DesignDiagram,
  viewport: Viewport,
): Drawing {
  const { em } = viewport;
  const { frame, axes } = createSquareFrame(viewport, axisLimit, ["Coordinate 1", "Coordinate 2"]);
  const { toPixels } = frame;
  const getLabelPosition = ([x, y]: Point) => {
    const factor = 1 + (0.16 * axisLimit) / (Math.hypot(x, y) || 1);
    return toPixels([factor * x, factor * y]);
  };
  return createDrawing(frame, [
    axes,
    line(computeEllipse([0, 0], ellipse).map(toPixels), stroke(colour, em / 10), fill(colour, 0.1)),
    actions.map(({ point, weight, isActive, isPlayed }) => {
      const radius = Math.max(em / 3.5, em * Math.sqrt(weight));
      const styles = isActive
        ? [fill(weight > 0 ? colour : "var(--muted)")]
        : [noFill, stroke("var(--muted)")];
      return [
        dot(toPixels(point), radius, ...styles),
        isPlayed && dot(toPixels(point), radius + em / 4, noFill, stroke("var(--ink)", 1.5)),
      ];
    }),
    actions.length <= 12 &&
      actions.map(({ point, name }) => label(getLabelPosition(point), name, 6, bold)),
  ]);
}
