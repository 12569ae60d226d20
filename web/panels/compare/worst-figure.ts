import { dotSymbol } from "../../charts/diagrams/plane.ts";
import { createCurvesFigure } from "../../charts/figure/figure.ts";
import type { Curves } from "../../charts/plots/curves.ts";
import type { WorstCase } from "../../engine/execution/run-distribution.ts";
import { getLinesAlongAxis, getPointCoordinates } from "../../engine/experiment/grid.ts";
import type { Axes } from "../../engine/experiment/types.ts";
import { formatAxisName } from "../../state/variables.ts";
import { formatAxisValue, formatEstimate } from "../../ui/format.ts";
import { formatAxisTitle } from "./display.ts";
import type { FigureFactory } from "./export-figure.ts";
import { getMeanCurves } from "./mean-figure.ts";
import { createReferenceSlopes } from "./series.ts";

const methodNote =
  "Each half of the runs picks the worst instance for the other half to measure, so noise does not inflate it.";

/** The worst case over one axis of a sweep, against the other if there is one. */
export const createWorstCaseFigure: FigureFactory = (results, display, runDistribution) => {
  const { checked } = results;
  const axes = checked.axes as Axes;
  const maximisedAxis = display.worst === "y" ? "y" : "x";
  const axisName = formatAxisName(checked, axes[maximisedAxis] ?? axes.x);
  const lines = getLinesAlongAxis(axes, maximisedAxis);
  const worstCases = results.policies.flatMap(({ label, outcome }, index) =>
    outcome
      ? { index, label, cases: lines.map((line) => runDistribution.findWorstCase(outcome, line)) }
      : [],
  );
  const getCoordinate = (worstCase?: WorstCase) =>
    (worstCase && getPointCoordinates(axes, worstCase.point)[Number(maximisedAxis === "y")]) ??
    Number.NaN;
  const { values } = axes[maximisedAxis] ?? axes.x;
  const formatCoordinate = (worstCase?: WorstCase) =>
    worstCase ? formatAxisValue(values, values.indexOf(getCoordinate(worstCase))) : "–";
  const formatWorstCase = (worstCase?: WorstCase) =>
    worstCase ? formatEstimate(worstCase.mean, worstCase.halfWidth).join(" ± ") : "–";

  const horizontalAxis = maximisedAxis === "x" ? axes.y : axes.x;
  if (!horizontalAxis) {
    const descriptions = worstCases.map(
      ({ label, cases: [worstCase] }) =>
        `${label} ${formatWorstCase(worstCase)}, at ${formatCoordinate(worstCase)}`,
    );
    const meanCurves = getMeanCurves(results, display, runDistribution);
    const series = meanCurves.series.map((line) => {
      const policyWorstCase = worstCases.find(({ index }) => index === line.index)?.cases[0];
      const worstCase = policyWorstCase && {
        x: getCoordinate(policyWorstCase),
        y: policyWorstCase.mean,
        halfWidth: policyWorstCase.halfWidth,
      };
      return { ...line, worstCase };
    });
    const summary = `The worst case over ${axisName}: ${descriptions.join("; ")}.`;
    return {
      ...createCurvesFigure({ ...meanCurves, series }, summary),
      footnote: `${summary} ${methodNote}`,
    };
  }
  const series = worstCases.map(({ index, label, cases }) => ({
    index,
    label,
    y: cases.map((worstCase) => worstCase?.mean ?? Number.NaN),
    halfWidth: cases.map((worstCase) => worstCase?.halfWidth ?? Number.NaN),
    worstAt: cases.map(getCoordinate),
  }));
  const curves: Curves = {
    x: horizontalAxis.values,
    xLabel: formatAxisName(checked, horizontalAxis),
    yLabel: formatAxisTitle(display, checked),
    series,
    bounds: display.slopes ? createReferenceSlopes(horizontalAxis.values, series) : [],
    logX: horizontalAxis.isLog,
    logY: display.logY,
    marksPoints: true,
    worstAtLabel: axisName,
  };
  const rangeTexts = worstCases.map(({ label, cases }) => {
    const coordinates = new Set([formatCoordinate(cases[0]), formatCoordinate(cases.at(-1))]);
    return `${label} ${[...coordinates].join(" to ")}`;
  });
  const figure = createCurvesFigure(
    curves,
    `The worst case over ${axisName}, against ${curves.xLabel}.`,
  );
  // An export without a heading still has its legend.
  const scopeKey = { name: `Worst case over ${axisName}`, path: dotSymbol, colour: "var(--ink)" };
  return {
    ...figure,
    keys: [...figure.keys, scopeKey],
    getTable: () => ({
      columns: [curves.xLabel, ...worstCases.flatMap(({ label }) => [label, `at ${axisName}`])],
      rows: horizontalAxis.values.map((_, index) => [
        formatAxisValue(horizontalAxis.values, index),
        ...worstCases.flatMap(({ cases }) => [
          formatWorstCase(cases[index]),
          formatCoordinate(cases[index]),
        ]),
      ]),
    }),
    footnote: `From left to right, the worst ${axisName} is: ${rangeTexts.join("; ")}. ${methodNote}`,
  };
};
