// Positions edge labels so that none overlaps another label or a node. All coordinates are in
// pixels.
import type { Point } from "./marks.ts";

export interface Box {
  centre: Point;
  size: Point;
}

// Candidate positions as fractions of an edge's length, from best to worst.
const candidateFractions = [0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.8, 0.14, 0.86];

function areOverlapping(a: Box, b: Box): boolean {
  return ([0, 1] as const).every(
    (axis) => 2 * Math.abs(a.centre[axis] - b.centre[axis]) < a.size[axis] + b.size[axis],
  );
}

/** The point at `fraction` along the parabola through an edge's start, middle and end. */
function interpolateEdge([start, middle, end]: Point[], fraction: number): Point {
  const interpolateAxis = (axis: 0 | 1) => {
    const [a = 0, b = 0, c = 0] = [start?.[axis], middle?.[axis], end?.[axis]];
    return a + fraction * (c - a) + 4 * fraction * (1 - fraction) * (b - (a + c) / 2);
  };
  return [interpolateAxis(0), interpolateAxis(1)];
}

function getDistanceToEdge(
  [x, y]: Point,
  [[x0, y0] = [0, 0], , [x1, y1] = [0, 0]]: Point[],
): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const fraction = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(x0 + fraction * dx - x, y0 + fraction * dy - y);
}

/**
 * Greedily gives each edge the free position that is farthest from other edges, since a label on a
 * crossing is ambiguous. An edge with no free position gets undefined.
 */
export function positionLabels(
  edges: Point[][],
  labelSize: Point,
  nodeBoxes: Box[],
): (Point | undefined)[] {
  const occupiedBoxes = [...nodeBoxes];
  return edges.map((edge) => {
    const otherEdges = edges.filter((otherEdge) => otherEdge !== edge);
    const getClearance = (point: Point) =>
      Math.min(labelSize[1], ...otherEdges.map((otherEdge) => getDistanceToEdge(point, otherEdge)));
    const [centre] = candidateFractions
      .map((fraction) => interpolateEdge(edge, fraction))
      .filter(
        (point) =>
          !occupiedBoxes.some((box) => areOverlapping(box, { centre: point, size: labelSize })),
      )
      .sort((a, b) => getClearance(b) - getClearance(a));
    if (centre) occupiedBoxes.push({ centre, size: labelSize });
    return centre;
  });
}
