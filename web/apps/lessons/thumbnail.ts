// Renders a thumbnail of a lesson's figure for the gallery.

import svgpath from "svgpath";
import { type SvgNode, toSvgNodes } from "../../charts/export/layout.ts";
import { serialiseNode } from "../../charts/export/svg.ts";
import type { Engine } from "../../engine/engine.ts";
import { estimateSeconds } from "../../engine/experiment/cost.ts";
import { countPoints } from "../../engine/experiment/grid.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { getReferenceIndex } from "../../engine/link/view.ts";
import { createViewFigure } from "../../panels/compare/figure.ts";
import type { Lesson, LessonFigure } from "./types.ts";

const timeBudgetSeconds = 0.04;
const viewport = { width: 84, height: 50, em: 3 };

/** The first figure with a Compare chart, or else the first figure. */
export function findMainFigure({ blocks }: Lesson): LessonFigure | undefined {
  const figures = blocks.filter((block) => typeof block !== "string");
  return figures.find(({ options }) => options.charts.includes("compare")) ?? figures[0];
}

/** Reduces the run count to fit the time budget, and also the horizon if two runs exceed it. */
function reduceToBudget(
  engine: Engine,
  validatedExperiment: ValidatedExperiment,
): ValidatedExperiment {
  const { experiment, axes } = validatedExperiment;
  // A sweep gets four times the budget, divided among its points, since each point needs its own
  // runs.
  const budgetSeconds = axes ? (4 * timeBudgetSeconds) / countPoints(axes) : timeBudgetSeconds;
  const affordableRunCount =
    (experiment.runs * budgetSeconds) / estimateSeconds(validatedExperiment);
  const runCount = Math.min(experiment.runs, Math.max(2, Math.floor(affordableRunCount)));
  const horizon = Math.ceil(experiment.horizon * Math.min(1, (2 * affordableRunCount) / runCount));
  try {
    return engine.check({ ...experiment, runs: runCount, horizon });
  } catch {
    return engine.check({ ...experiment, runs: runCount });
  }
}

/** Removes text, grid lines, bands and symbols, and rounds the coordinates. */
function simplifyNode(node: SvgNode | string): SvgNode[] {
  if (typeof node === "string") return [];
  const { tag, attributes } = node;
  const isDetail =
    tag === "text" ||
    tag === "circle" ||
    "transform" in attributes ||
    attributes["data-part"] === "area" ||
    attributes.stroke === "var(--line)";
  const children = node.children.flatMap(simplifyNode);
  if (isDetail || (node.children.length > 0 && children.length === 0)) return [];
  const retainedAttributes = Object.entries(attributes)
    .filter(([key]) => !/^(data-|stroke-line)/.test(key))
    .map(([key, value]) => {
      if (key === "d") return [key, svgpath(String(value)).round(1).rel().round(1).toString()];
      if (key === "stroke-dasharray") return [key, "1.5 1.5"];
      if (key === "stroke-width") return [key, attributes["data-part"] === "line" ? 0.9 : 0.4];
      return [key, typeof value === "number" ? Number(value.toFixed(2)) : value];
    });
  return [{ tag, attributes: Object.fromEntries(retainedAttributes), children }];
}

/**
 * Returns an unlabelled <svg> in the theme's colours, from as many runs as fit `timeBudgetSeconds`.
 */
export async function renderThumbnail(engine: Engine, { experiment, view }: LessonFigure) {
  const validatedExperiment = reduceToBudget(engine, engine.check(experiment));
  const isTotalRegretChart =
    view.chart === "mean" && view.measure === "regret" && view.scale === "total";
  const results = await engine.runComparison(validatedExperiment, {
    measures: isTotalRegretChart && view.centre === "mean" ? "regret" : "all",
    reference: getReferenceIndex(view, validatedExperiment.labels.length),
  });
  const thumbnailView = { ...view, chart: view.chart === "runs" ? ("mean" as const) : view.chart };
  const { svg, xRange, yRange } = createViewFigure(
    results,
    thumbnailView,
    engine.runDistribution,
  ).draw(viewport);
  const viewBox = [
    xRange[0] - 1,
    yRange[0] - 1,
    xRange[1] - xRange[0] + 2,
    yRange[1] - yRange[0] + 2,
  ];
  return serialiseNode({
    tag: "svg",
    attributes: {
      viewBox: viewBox.map((coordinate) => coordinate.toFixed(1)).join(" "),
      preserveAspectRatio: "none",
    },
    children: toSvgNodes(svg.props.children).flatMap(simplifyNode),
  });
}
