// Draws the means within their structure, an alternative, and a bar for each arm's allocation.

import {
  area,
  dashed,
  dot,
  fill,
  getSpanAround,
  line,
  type Marks,
  muted,
  noFill,
  type Point,
  rect,
  ruleX,
  ruleY,
  stroke,
  text,
} from "../../charts/drawing/marks.ts";
import {
  computeTickMargin,
  computeTicks,
  createDrawing,
  createFrame,
  type Drawing,
  drawAxisY,
  fitHeight,
  type PlotFrame,
  type Viewport,
} from "../../charts/drawing/plot.ts";
import { getSeriesStyle } from "../../charts/drawing/series.ts";
import type { Experiment } from "../../engine/experiment/types.ts";
import { formatNumber, formatPercent } from "../../ui/format.ts";

export type Structure = Extract<Experiment["environment"], { kind: "gaussian" }>["structure"];

export interface StructureDiagram {
  structure: Structure;
  means: number[];
  domain: [number, number];
  alternative?: number[];
  /** The bars' values; null means unbounded. */
  allocation?: (number | null)[];
  areFractions?: boolean;
  /** The arm at the apex of the Lipschitz cone; by default the best arm. */
  apex?: number;
}

/** Each arm's position on the horizontal axis, from 0 to 1. */
export function computeArmPositions(structure: Structure, armCount: number): number[] {
  const rawPositions = (structure?.kind === "lipschitz" && structure.positions) || [
    ...Array(armCount).keys(),
  ];
  const [firstPosition = 0, lastPosition = 1] = [rawPositions[0], rawPositions.at(-1)];
  return rawPositions.map((position) =>
    lastPosition > firstPosition
      ? (position - firstPosition) / (lastPosition - firstPosition)
      : 0.5,
  );
}

/**
 * Draws the structure's constraints behind the means. `halfWidth` is half an arm's width, in
 * pixels.
 */
function drawConstraints(
  diagram: StructureDiagram,
  frame: PlotFrame,
  points: Point[],
  halfWidth: number,
): Marks {
  const {
    structure,
    means,
    domain: [low, high],
    apex,
  } = diagram;
  const { x, y, xRange, yRange } = frame;
  const [top, bottom] = yRange;
  const backgroundFill = fill("var(--brand)", 0.12);
  const drawPolyline = (vertices: Point[]) => line(vertices, stroke("var(--edge)", 1.5));
  switch (structure?.kind) {
    case "sparse": {
      const levelY = y(structure.level ?? 0);
      return [
        rect(xRange, [bottom, Math.min(bottom, levelY)], fill("var(--line)", 0.6)),
        ruleY(levelY, xRange, stroke("var(--brand)")),
      ];
    }
    case "lipschitz": {
      const span = (structure.positions?.at(-1) ?? 1) - (structure.positions?.[0] ?? 0);
      const arm = apex ?? means.indexOf(Math.max(...means));
      const [apexPosition = 0, mean = 0] = [
        computeArmPositions(structure, means.length)[arm],
        means[arm],
      ];
      const positions = [
        ...Array.from({ length: 101 }, (_, index) => index / 100),
        apexPosition,
      ].sort((a, b) => a - b);
      const cone = area(
        positions.map((position) => {
          const maxDifference = (structure.L ?? 1) * span * Math.abs(position - apexPosition);
          const toClampedY = (value: number) => y(Math.min(high, Math.max(low, value)));
          return [x(position), toClampedY(mean - maxDifference), toClampedY(mean + maxDifference)];
        }),
        backgroundFill,
      );
      return [cone, drawPolyline(points)];
    }
    case "categorised": {
      const distinctCategories = [...new Set(structure.categories)];
      return points.map(([centreX], arm) => {
        const category = structure.categories[arm] ?? 0;
        return [
          rect(
            getSpanAround(centreX, halfWidth),
            yRange,
            fill(getSeriesStyle(distinctCategories.indexOf(category)).colour, 0.14),
          ),
          text([centreX, top + 9], `${category}`, muted),
        ];
      });
    }
    case "rank1":
      return points.map(([firstX], arm) => {
        const { cols } = structure;
        const centreX = firstX + halfWidth * (cols - 1);
        return (
          arm % cols === 0 && [
            rect(
              getSpanAround(centreX, halfWidth * cols - 2),
              [top + 2, bottom - 2],
              backgroundFill,
            ),
            text([centreX, bottom - 10], `Row ${arm / cols + 1}`, muted),
            drawPolyline(points.slice(arm, arm + cols)),
          ]
        );
      });
    case "unimodal":
      return drawPolyline(points);
    default:
      return null;
  }
}

export function drawStructure(diagram: StructureDiagram, viewport: Viewport): Drawing {
  const { structure, means, domain, alternative, allocation, areFractions } = diagram;
  const { em, width } = viewport;
  const [low, high] = domain;
  const armCount = means.length;
  const padding = 0.5 / Math.max(1, armCount - 1);
  const ticks = computeTicks(domain, 4);
  const frame = createFrame(
    { ...viewport, height: fitHeight(viewport, 17.8 * em) },
    {
      margins: [0.8 * em, 2, 6 * em, computeTickMargin(ticks, em)],
      x: [-padding, 1 + padding],
      y: domain,
    },
  );
  const points = computeArmPositions(structure, armCount).map((position, arm) =>
    frame.toPixels([position, means[arm] ?? 0]),
  );
  const halfWidth = frame.x(padding) - frame.x(0);
  const getYBelowAxis = (offsetEm: number) => frame.yRange[1] + offsetEm * em;
  const radius = Math.min(em / 2.4, width / armCount / 2.5);

  const dots = points.map(([x, y], arm) => {
    const alternativeY = frame.y(Math.min(high, Math.max(low, alternative?.[arm] ?? 0)));
    return [
      alternative && ruleX(x, [y, alternativeY], stroke("var(--truth)"), dashed("3 2")),
      dot([x, y], radius, fill("var(--ink)")),
      alternative && dot([x, alternativeY], 1.45 * radius, noFill, stroke("var(--truth)", em / 7)),
      arm % Math.ceil((armCount * 1.8 * em) / width) === 0 &&
        text([x, getYBelowAxis(1)], `${arm + 1}`, muted),
    ];
  });

  const maxAllocation = Math.max(1e-12, ...(allocation ?? []).map((pulls) => pulls ?? 0));
  const formatBarValue = (value: number | null) => {
    if (value === null) return "∞";
    if (areFractions) return formatPercent(value).replace("<0.1", "0");
    return value < 1e-4 * maxAllocation ? "0" : formatNumber(value, 2);
  };
  const bars =
    allocation &&
    points.map(([x], arm) => {
      const value = allocation[arm] ?? null;
      const top = getYBelowAxis(5.6 - (2.6 * (value ?? maxAllocation)) / maxAllocation);
      return [
        rect(
          getSpanAround(x, 0.6 * halfWidth),
          [top, getYBelowAxis(5.65)],
          fill("var(--accent)", value === null ? 0.25 : 1),
        ),
        width / armCount > 2.6 * em && text([x, top - 0.6 * em], formatBarValue(value)),
      ];
    });
  return createDrawing(frame, [
    drawAxisY(frame, ticks),
    drawConstraints(diagram, frame, points, halfWidth),
    dots,
    bars,
  ]);
}
