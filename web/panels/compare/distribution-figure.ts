import { createCurvesFigure } from "../../charts/figure/figure.ts";
import type { Curves, Series } from "../../charts/plots/curves.ts";
import { getTraces, type RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { Outcome } from "../../engine/experiment/types.ts";
import { capitalise, formatCount, formatNumber } from "../../ui/format.ts";
import { maxTraces } from "./caption.ts";
import { getHorizonUnit, getMeasureTitle } from "./display.ts";
import type { FigureFactory } from "./export-figure.ts";

function createQuantileLine(
  outcome: Outcome,
  runDistribution: RunDistribution,
): Omit<Series, "index" | "label"> {
  const [quantile5 = [], quantile25 = [], y = [], quantile75 = [], quantile95 = []] =
    runDistribution.computeQuantiles(outcome).curves;
  return {
    y,
    halfWidth: [],
    ranges: [
      [quantile5, quantile95],
      [quantile25, quantile75],
    ],
  };
}

/** The primary measure against the round: its quantiles, or single runs around its mean. */
export const createDistributionFigure: FigureFactory = (
  results,
  { chart, logX, logY },
  runDistribution,
) => {
  const title = getMeasureTitle(results.checked.primaryMeasure);
  const series = results.policies.flatMap(({ label, outcome }, index) => {
    if (!outcome) return [];
    if (chart === "quantiles")
      return [{ index, label, ...createQuantileLine(outcome, runDistribution) }];
    return [
      {
        index,
        label,
        y: outcome.primary.mean,
        halfWidth: [],
        traces: getTraces(outcome).slice(0, maxTraces),
      },
    ];
  });
  const curves: Curves = {
    x: results.checked.rounds,
    xLabel: capitalise(getHorizonUnit(results.checked)),
    yLabel: capitalise(title),
    series,
    bounds: [],
    logX,
    logY,
    rangeNames: [
      ["5%", "95%"],
      ["25%", "75%"],
    ],
  };

  const columns = curves.series.flatMap(({ label, y, ranges, traces = [] }) => {
    const [outerRange, innerRange] = ranges ?? [];
    const namedCurves: [string, ArrayLike<number>][] =
      outerRange && innerRange
        ? [
            ["5%", outerRange[0]],
            ["25%", innerRange[0]],
            ["median", y],
            ["75%", innerRange[1]],
            ["95%", outerRange[1]],
          ]
        : [
            ["mean", y],
            ...traces.map((trace, runIndex): [string, Float32Array] => [
              `run ${runIndex + 1}`,
              trace,
            ]),
          ];
    return namedCurves.map(([name, values]) => ({ name: `${label}, ${name}`, values }));
  });
  const lastIndex = curves.x.length - 1;
  const finalValueTexts = curves.series.map(({ label, y, ranges, traces = [] }) => {
    const finalValues = (ranges?.[0] ?? traces).map((values) => values[lastIndex] ?? 0);
    return `${label} ${formatNumber(y[lastIndex] ?? 0)}, within ${formatNumber(Math.min(...finalValues))} to ${formatNumber(Math.max(...finalValues))}`;
  });
  const subject =
    chart === "quantiles"
      ? `The median and middle 90% of ${title}`
      : `The mean and single runs of ${title}`;
  const summary = `${subject} against the ${getHorizonUnit(results.checked)}. At the end: ${finalValueTexts.join("; ")}.`;
  return {
    ...createCurvesFigure(curves, summary),
    getTable: () => ({
      columns: [curves.xLabel, ...columns.map(({ name }) => name)],
      rows: curves.x.map((round, index) => [
        formatCount(round),
        ...columns.map(({ values }) => formatNumber(values[index] ?? 0)),
      ]),
    }),
  };
};
