// Draws an MDP as states and arrows, with a row for each action. Arrows to the right pass above the
// row, and arrows to the left below it.
import { formatNumber } from "../../ui/format.ts";
import {
  alignLeft,
  bold,
  dot,
  fill,
  group,
  label,
  lineStyle,
  muted,
  type Point,
  path,
  stroke,
  text,
} from "../drawing/marks.ts";
import { clampFontSize, type Drawing, type Viewport } from "../drawing/plot.ts";
import { createPixelDrawing } from "../drawing/sheet.ts";

export interface MdpDiagramData {
  states: string[];
  actions: { name: string; colour: string }[];
  start: number;
  moves: [state: number, action: number, next: number, probability: number][];
  /** Indexed by state, then action. */
  rewards: number[][];
}

const formatCompactNumber = (value: number) =>
  String(Number(formatNumber(value, 2))).replace(/^0\./, ".");

/** Path data of an arrowhead with its tip at the second point. */
function createArrowhead([fromX, fromY]: Point, [x, y]: Point, size: number): string {
  const angle = Math.atan2(y - fromY, x - fromX);
  const getBarb = (angleOffset: number) => [
    x - size * Math.cos(angle + angleOffset),
    y - size * Math.sin(angle + angleOffset),
  ];
  return `M${getBarb(0.42)}L${x},${y}L${getBarb(-0.42)}z`;
}

export function drawMdpDiagram(
  { states, actions, start, moves, rewards }: MdpDiagramData,
  viewport: Viewport,
): Drawing {
  const { em, width } = viewport;
  const spacing = width / states.length;
  const r = Math.min(0.3 * spacing, 1.1 * em);
  const x = (state: number) => (state + 0.5) * spacing;
  const smallFont = { "font-size": clampFontSize(viewport, 0.85 * em) };
  const haloStyle = { ...stroke("var(--surface)", 3), "paint-order": "stroke" };
  const hasNumbers = spacing > 2.8 * em;
  // An arrow's distance from the row. Longer arrows pass over the self-loops.
  const getArcHeight = (stateDistance: number) =>
    r +
    (stateDistance === 0
      ? 1.3
      : stateDistance === 1
        ? 0.2
        : 1.9 + 0.9 * Math.sqrt(stateDistance - 1)) *
      em;

  let bottom = 0;
  const rows = actions.map(({ name, colour }, action) => {
    const actionMoves = moves.filter((move) => move[1] === action && move[3] > 0);
    const getMaxArcHeight = (isAbove: boolean) =>
      Math.max(
        r - 0.6 * em,
        ...actionMoves.map(([state, , nextState]) =>
          nextState >= state === isAbove ? getArcHeight(Math.abs(nextState - state)) : 0,
        ),
      );
    const top = bottom;
    const y = top + 2.6 * em + getMaxArcHeight(true);
    const stateRewards = states.map((_, state) => rewards[state]?.[action] ?? 0);
    bottom =
      y + Math.max(getMaxArcHeight(false) + 1.3 * em, stateRewards.some(Boolean) ? r + 2 * em : 0);

    const arrows = actionMoves.map(([state, , nextState, probability]) => {
      const [side, height] = [
        nextState >= state ? -1 : 1,
        getArcHeight(Math.abs(nextState - state)),
      ];
      // The ends lie on the circles, facing each other; a self-loop's ends lie on either side of
      // the top.
      const xOffsetRatio =
        nextState === state
          ? -0.4
          : Math.sign(nextState - state) * (Math.abs(nextState - state) === 1 ? 0.85 : 0.65);
      const yOffset = side * r * Math.sqrt(1 - xOffsetRatio ** 2);
      const [from, to]: [Point, Point] = [
        [x(state) + xOffsetRatio * r, y + yOffset],
        [x(nextState) - xOffsetRatio * r, y + yOffset],
      ];
      const controlOffset = nextState === state ? -1.1 * em : 0.25 * (to[0] - from[0]);
      const controlY = y + yOffset + ((side * height - yOffset) * 4) / 3;
      const lastControlPoint: Point = [to[0] - controlOffset, controlY];
      return [
        path(
          `M${from}C${from[0] + controlOffset},${controlY} ${lastControlPoint} ${to}`,
          lineStyle,
          stroke(colour, (0.06 + 0.12 * probability) * em),
          { "data-part": "move" },
        ),
        path(createArrowhead(lastControlPoint, to, 0.62 * em), fill(colour)),
        hasNumbers &&
          text(
            [(from[0] + to[0]) / 2, y + side * (height + 0.6 * em)],
            formatCompactNumber(probability),
            smallFont,
            haloStyle,
          ),
      ];
    });
    const nodes = states.map((_, state) => [
      dot(
        [x(state), y],
        r,
        fill("var(--surface)"),
        stroke("var(--ink)", state === start ? em / 6 : 1),
      ),
      stateRewards[state] ? dot([x(state), y], r, fill("var(--brand)", 0.22)) : null,
      text([x(state), y], `${state}`, bold, smallFont),
      stateRewards[state]
        ? label(
            [x(state), y + r + em],
            `+${formatCompactNumber(stateRewards[state])}`,
            spacing / em + 1,
            bold,
            smallFont,
            fill("var(--brand)"),
            haloStyle,
          )
        : null,
    ]);
    return [label([0, top + 0.7 * em], name, width / em, alignLeft, bold), group(arrows), nodes];
  });
  const hasNames = states.some(Boolean);
  const nameLabels = states.map((name, state) =>
    label([x(state), bottom + 0.5 * em], name, spacing / em, muted),
  );
  return createPixelDrawing(viewport, bottom + (hasNames ? 1.4 * em : 0), [
    rows,
    hasNames && nameLabels,
  ]);
}
