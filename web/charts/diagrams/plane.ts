// Draws two coordinates of a linear bandit: its actions, and the policy's belief about θ.

import {
  alignLeft,
  bold,
  clipMarks,
  dashed,
  dot,
  fill,
  getSpanAround,
  group,
  hanging,
  label,
  line,
  muted,
  type Point,
  ruleX,
  ruleY,
  type Span,
  stroke,
  symbol,
  text,
} from "../drawing/marks.ts";
import {
  computeTickMargin,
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
import { scoreSymbol } from "../plots/beliefs.ts";

export type { Point };

export interface PlaneDiagram {
  /** Both axes span [-axisLimit, axisLimit]. */
  axisLimit: number;
  axisNames: [string, string];
  actions: { point: Point; name: string }[];
  /** Boundary of a continuous action set. */
  outline: Point[];
  played: Point;
  estimate: Point;
  /** The entries xx, xy and yy of M, for the ellipse x'M⁻¹x = 1 around the estimate. */
  ellipse?: [number, number, number];
  /** The sampled or optimistic θ for which the played action is best. */
  guess?: Point;
  /** Draws the level line of actions that score as well as the played action under this θ. */
  level?: Point;
  truth?: Point;
  colour: string;
}

export const truthSymbol = "M0-7 2-2.4l5 .4-3.8 3.3 1.2 4.9L0 3.6l-4.4 2.6 1.2-4.9L-7-2l5-.4z";
export const estimateSymbol = "M-1.5-6h3v4.5H6v3H1.5V6h-3V1.5H-6v-3h4.5z";
export const dotSymbol = "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0";

export const unitCircle = Array.from(
  { length: 97 },
  (_, index): Point => [Math.cos((index * Math.PI) / 48), Math.sin((index * Math.PI) / 48)],
);

export const unitSquare: Point[] = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
  [1, 1],
];

export function computeEllipse([x, y]: Point, [xx, xy, yy]: [number, number, number]): Point[] {
  const width = Math.sqrt(xx);
  const shear = width > 0 ? xy / width : 0;
  const height = Math.sqrt(Math.max(0, yy - shear ** 2));
  return unitCircle.map(([u, v]) => [x + width * u, y + shear * u + height * v]);
}

/** Creates a square frame with equal scales, centred in the viewport, and its axes. */
export function createSquareFrame(
  viewport: Viewport,
  axisLimit: number,
  [xName, yName]: [string, string],
) {
  const { em, width } = viewport;
  const domain: Span = [-axisLimit, axisLimit];
  const ticks = computeTicks(domain, 6);
  const leftMargin = computeTickMargin(ticks, em);
  const sideLength = Math.min(width - leftMargin - em, fitHeight(viewport, 35 * em) - 5 * em);
  const padding = (width - leftMargin - sideLength) / 2;
  const frame = createFrame(
    { ...viewport, height: sideLength + 5 * em },
    {
      margins: [1.8 * em, padding, 3.2 * em, leftMargin + padding],
      x: domain,
      y: domain,
    },
  );
  const axes = [
    drawGridX(frame, ticks),
    drawAxisX(frame, ticks, xName),
    drawAxisY(frame, ticks),
    text([leftMargin + padding, 0.3 * em], yName, alignLeft, hanging, muted),
    ruleX(frame.x(0), frame.yRange, stroke("var(--edge)", 1, 0.6)),
    ruleY(frame.y(0), frame.xRange, stroke("var(--edge)", 1, 0.6)),
  ];
  return { frame, axes };
}

export function drawPlane(plane: PlaneDiagram, viewport: Viewport): Drawing {
  const { axisLimit, actions, played, estimate, ellipse, guess, level, truth, colour } = plane;
  const { em } = viewport;
  const { frame, axes } = createSquareFrame(viewport, axisLimit, plane.axisNames);
  const { toPixels } = frame;
  // Only the direction of θ determines the action, so a distant point is drawn where its ray leaves
  // the frame.
  const clampToFrame = ([x, y]: Point): Point => {
    const overflowRatio = Math.max(1, Math.abs(x) / axisLimit, Math.abs(y) / axisLimit);
    return toPixels([x / overflowRatio, y / overflowRatio]);
  };
  const drawRay = (end: Point, rayColour: string) =>
    line([toPixels([0, 0]), clampToFrame(end)], stroke(rayColour, em / 9));
  const [dx, dy] = level ?? [0, 0];
  const halfLength = (3 * axisLimit) / Math.hypot(dx, dy);
  const levelLine = getSpanAround(0, halfLength).map((offset) =>
    toPixels([played[0] - offset * dy, played[1] + offset * dx]),
  );
  const getLabelPosition = ([x, y]: Point) => {
    const factor = 1 + (0.13 * axisLimit) / (Math.hypot(x, y) || 1);
    return toPixels([factor * x, factor * y]);
  };

  return createDrawing(frame, [
    axes,
    line(plane.outline.map(toPixels), stroke("var(--muted)", 1.5), fill("var(--muted)", 0.08)),
    clipMarks(frame.xRange, frame.yRange, [
      ellipse &&
        line(
          computeEllipse(estimate, ellipse).map(toPixels),
          stroke(colour, em / 8),
          fill(colour, 0.16),
        ),
      line(levelLine, stroke("var(--muted)", 1.5), dashed("5 4")),
    ]),
    truth && drawRay(truth, "var(--truth)"),
    guess && drawRay(guess, "var(--ink)"),
    group(
      actions.map(({ point }) => dot(toPixels(point), em / 3.2)),
      muted,
    ),
    actions.length <= 12 &&
      actions.map(({ point, name }) => label(getLabelPosition(point), name, 6, bold)),
    symbol(clampToFrame(played), dotSymbol, colour, em / 7),
    truth && symbol(clampToFrame(truth), truthSymbol, "var(--truth)", em / 10),
    symbol(clampToFrame(estimate), estimateSymbol, colour, em / 10),
    guess && symbol(clampToFrame(guess), scoreSymbol, "var(--ink)", em / 10),
  ]);
}
