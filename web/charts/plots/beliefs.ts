// Chart of a policy's per-arm beliefs: one row for each arm, on a shared axis of mean reward.

import { formatCount, formatPercent } from "../../ui/format.ts";
import {
  alignLeft,
  alignRight,
  area,
  bold,
  dashed,
  dot,
  fill,
  group,
  label,
  line,
  muted,
  type Point,
  rect,
  ruleX,
  ruleY,
  type Span,
  stroke,
  symbol,
  tabular,
  text,
} from "../drawing/marks.ts";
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

export type ArmBelief =
  | { kind: "unknown" }
  | { kind: "point"; estimate: number }
  | { kind: "interval"; low: number; estimate: number; high: number }
  | { kind: "beta"; alpha: number; beta: number; density: [number, number][] }
  | { kind: "gaussian"; mean: number; variance: number; density: [number, number][] }
  | { kind: "density"; law: string; median: number; density: [number, number][] };

export interface BeliefRow {
  name: string;
  shape: ArmBelief;
  /** The sample or index that the policy compared. */
  score?: number;
  /** The true mean, if it is shown. */
  trueMean?: number;
  /** Number of pulls whose rewards have arrived. */
  pulls: number;
  /** Number of pulls whose rewards are pending, under a batch or a delay. */
  pending?: number;
  chanceBest: number;
  isPlayed: boolean;
}

export interface Beliefs {
  rows: BeliefRow[];
  /** True if the means lie in [0, 1]. */
  bounded: boolean;
  colour: string;
  /** Shown above the rows if they are a subset, such as "20 of 64 arms". */
  subsetLabel?: string;
  /** Overrides the labels "Pulls" and "Mean reward". */
  names?: { count: string; mean: string };
}

export const scoreSymbol = "M0-5.5 4.5 0 0 5.5-4.5 0z";

/** Placeholder text for an arm without an observed reward. */
export const describeUnknown = (pending = 0) => (pending > 0 ? "no reward yet" : "not tried yet");

/** Scales `density` to a peak of 1, and drops points at or below 0.002 of the peak. */
function normaliseDensity(density: [number, number][]): [number, number][] {
  const peakDensity = Math.max(...density.map(([, height]) => height)) || 1;
  return density
    .map(([x, height]): [number, number] => [x, height / peakDensity])
    .filter(([, height]) => height > 0.002 || peakDensity === 1);
}

function getRowExtent({ shape, score, trueMean }: BeliefRow): number[] {
  const ends =
    "density" in shape
      ? normaliseDensity(shape.density).map(([x]) => x)
      : shape.kind === "interval"
        ? [shape.low, shape.high]
        : shape.kind === "point"
          ? [shape.estimate]
          : [];
  return [...ends, score, trueMean].filter((value) => value !== undefined);
}

/** The x domain, snapped to round values so that the axis seldom changes during playback. */
function computeDomain({ rows, bounded }: Beliefs): [number, number] {
  const values = rows.flatMap(getRowExtent);
  if (values.length === 0) return bounded ? [0, 1] : [-1, 1];
  const high = Math.max(...values);
  const low = bounded ? Math.max(0, Math.min(...values)) : Math.min(...values);
  const span = high - low || 1;
  if (bounded && span > 0.4) return [0, Math.max(1, Math.ceil(high * 2) / 2)];
  const step = computeNiceStep(Math.max(span, Math.abs(high) * 1e-12) / 4);
  return [
    Math.floor(low / step) * step,
    Math.max(Math.ceil(high / step), Math.floor(low / step) + 1) * step,
  ];
}

/** Draws an estimate as a ring. */
export const drawEstimate = (point: Point, colour: string, em: number) =>
  dot(point, em / 3, fill("var(--surface)"), stroke(colour, em / 7));

/** Draws a range of values as a translucent bar. */
export const drawRange = (y: number, xSpan: Span, colour: string, em: number) =>
  ruleY(y, xSpan, stroke(colour, em / 1.8, 0.45));

const formatCompactCount = (value: number) =>
  value < 1e7 ? formatCount(value) : `${Math.floor(value / 1e6)}M`;

export function drawBeliefs(beliefs: Beliefs, viewport: Viewport): Drawing {
  const { rows, colour } = beliefs;
  const { em, width } = viewport;
  const hasPending = rows.some(({ pending }) => pending !== undefined);
  // If a third column would leave too little width, the pending count goes below the pull count.
  const hasTwoLines =
    (viewport.maxHeight ?? Number.POSITIVE_INFINITY) > (3 * rows.length + 6.2) * em;
  const isStacked = hasPending && width < 32 * em && hasTwoLines;
  const [top, bottom] = [(isStacked ? 3 : 1.9) * em, 3.2 * em];
  const columnsWidthEms = hasPending && !isStacked ? 15 : 10.5;
  const preferredRowHeight =
    em * (rows.length <= 3 ? 7 : rows.length <= 5 ? 5.6 : rows.length <= 10 ? 3.8 : 3);
  const height = fitHeight(viewport, rows.length * preferredRowHeight + top + bottom);
  const rowHeight = (height - top - bottom) / rows.length;
  // A compact row has its name beside its belief, and any other row has it above.
  const isCompact = rowHeight < 2.9 * em;
  const [low, high] = computeDomain(beliefs);
  // Row i spans y from i to i + 1, downwards.
  const frame = createFrame(
    { ...viewport, height },
    {
      margins: [top, columnsWidthEms * em, bottom, (isCompact ? nameMarginEms : 0.7) * em],
      x: [low, high],
      y: [rows.length, 0],
    },
  );
  const { x, y, xRange, yRange } = frame;
  const [left, right] = xRange;
  const labelWidth = Math.max(
    4,
    1 + Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low)),
  );
  const ticks = computeTicks(
    [low, high],
    Math.max(2, Math.min(5, Math.floor((right - left) / (labelWidth * 0.8 * em)))),
  );
  const getXFromRight = (ems: number) => width - ems * em;
  const [pullsX, pendingX, probabilityX] = [columnsWidthEms - 4.9, 5.6, 0.6].map(getXFromRight) as [
    number,
    number,
    number,
  ];
  const getBaseline = (shape: ArmBelief, rowIndex: number) =>
    y(rowIndex + ("density" in shape ? 0.9 : isCompact ? 0.5 : 0.66));
  const getRowColour = (isPlayed: boolean) => (isPlayed ? colour : "var(--muted)");

  const shapes = rows.map(({ shape, isPlayed, pending }, rowIndex) => {
    const [baseline, rowColour] = [getBaseline(shape, rowIndex), getRowColour(isPlayed)];
    if (shape.kind === "unknown")
      return text([(left + right) / 2, baseline], describeUnknown(pending), muted);
    if ("estimate" in shape)
      return [
        "low" in shape &&
          drawRange(baseline, [x(Math.max(low, shape.low)), x(shape.high)], rowColour, em),
        drawEstimate([x(shape.estimate), baseline], rowColour, em),
      ];
    const peakHeight = 0.9 * rowHeight - (isCompact ? 0 : 1.55 * em);
    const outline = normaliseDensity(shape.density).map(
      ([mean, height]): Point => [x(mean), baseline - height * peakHeight],
    );
    return [
      ruleY(baseline, xRange, stroke("var(--edge)", 1, 0.5)),
      group(area(outline.map((point) => [...point, baseline])), fill(rowColour, 0.25), {
        "data-part": "area",
      }),
      line(outline, stroke(rowColour, em / 8)),
    ];
  });

  const annotations = rows.map((belief, rowIndex) => {
    const { name, shape, score, trueMean, pulls, pending, chanceBest, isPlayed } = belief;
    const middleY = y(rowIndex + 0.5);
    const drawBar = (fraction: number, barColour: string) =>
      !isCompact &&
      ruleY(
        middleY + em,
        [getXFromRight(4.6), getXFromRight(4.6 - 4 * fraction)],
        stroke(barColour, em / 4),
      );
    return [
      trueMean !== undefined &&
        ruleX(
          x(trueMean),
          [y(rowIndex) + (isCompact ? 0 : 1.45 * em), y(rowIndex + 0.98)],
          stroke("var(--truth)", em / 6),
          dashed("4 2"),
        ),
      score !== undefined &&
        symbol(
          [x(score), getBaseline(shape, rowIndex)],
          scoreSymbol,
          isPlayed ? colour : "var(--ink)",
          em / 10,
        ),
      isCompact
        ? drawRowName(name, middleY)
        : label([left, y(rowIndex) + 0.75 * em], name, (right - left) / em, alignLeft, bold),
      text([pullsX, middleY], formatCompactCount(pulls + (pending ?? 0)), alignRight, tabular),
      pending !== undefined &&
        text(
          [pendingX, middleY + (isStacked ? 1.1 * em : 0)],
          formatCompactCount(pending),
          alignRight,
          tabular,
          muted,
        ),
      text([probabilityX, middleY], formatPercent(chanceBest), alignRight, tabular, bold),
      drawBar(1, "var(--line)"),
      drawBar(chanceBest, getRowColour(isPlayed)),
    ];
  });

  const playedScore = rows.find((row) => row.isPlayed)?.score;
  return createDrawing(frame, [
    rows.map(
      ({ isPlayed }, rowIndex) =>
        isPlayed &&
        rect([0, width], [y(rowIndex), y(rowIndex + 1)], fill(colour, 0.09), { rx: em / 2 }),
    ),
    drawGridX(frame, ticks),
    drawAxisX(frame, ticks, beliefs.names?.mean ?? "Mean reward"),
    shapes,
    playedScore !== undefined && ruleX(x(playedScore), yRange, stroke(colour, 1, 0.6)),
    beliefs.subsetLabel !== undefined && text([0, em], beliefs.subsetLabel, alignLeft, muted),
    text([pullsX, em], beliefs.names?.count ?? "Pulls", alignRight, muted),
    hasPending && text([pendingX, (isStacked ? 2.1 : 1) * em], "Pending", alignRight, muted),
    text([probabilityX, em], "P(best)", alignRight, muted),
    annotations,
  ]);
}
