// Draws paths of distributions over three arms in the probability simplex, over contours.
import {
  bold,
  dashed,
  dot,
  fill,
  label,
  line,
  lineStyle,
  noFill,
  type Point,
  path,
  type Style,
  stroke,
  toStraightPath,
} from "../drawing/marks.ts";
import { type Drawing, fitHeight, type Viewport } from "../drawing/plot.ts";
import { createPixelDrawing } from "../drawing/sheet.ts";

type Probabilities = number[];

export interface SimplexDiagram {
  corners: string[];
  contours: Probabilities[][];
  policyPath: Probabilities[];
  counterpartPath: Probabilities[];
  colour: string;
}

export function drawSimplex(
  { corners, contours, policyPath, counterpartPath, colour }: SimplexDiagram,
  viewport: Viewport,
): Drawing {
  const { em, width } = viewport;
  const sideLength = Math.min(
    width - 2 * em,
    ((fitHeight(viewport, 27.4 * em) - 4 * em) * 2) / Math.sqrt(3),
  );
  const height = (sideLength * Math.sqrt(3)) / 2;
  const toPixels = ([top = 0, left = 0, right = 0]: Probabilities): Point => [
    width / 2 + ((right - left) * sideLength) / 2,
    2 * em + (1 - top) * height,
  ];
  const drawEndPoint = (points: Probabilities[], r: number, ...styles: Style[]) =>
    points.slice(-1).map((lastPoint) => dot(toPixels(lastPoint), r, ...styles));
  const vertices = [0, 1, 2].map((cornerIndex) =>
    toPixels([0, 1, 2].map((arm) => Number(arm === cornerIndex))),
  );
  return createPixelDrawing(viewport, height + 4 * em, [
    line(vertices, fill("var(--sunken)")),
    contours.map((ring) => line(ring.map(toPixels), stroke("var(--edge)", 1, 0.45))),
    path(`${toStraightPath(vertices)}z`, lineStyle, stroke("var(--edge)", 1.5)),
    line(policyPath.map(toPixels), stroke(colour, em / 6)),
    line(counterpartPath.map(toPixels), stroke("var(--ink)", em / 10), dashed("1 3")),
    drawEndPoint(policyPath, em / 2.6, fill(colour), stroke("var(--surface)", 1.5)),
    drawEndPoint(counterpartPath, em / 1.9, noFill, stroke("var(--ink)", 1.5)),
    vertices.map(([x, y], index) =>
      label([x, index === 0 ? y - em : y + em], corners[index] ?? "", sideLength / em / 2.2, bold, {
        "text-anchor": ["middle", "start", "end"][index],
      }),
    ),
  ]);
}
