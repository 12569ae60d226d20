import { getFinalValues, getTraces } from "../../engine/execution/run-distribution.ts";
import { getEstimates } from "../../engine/experiment/estimates.ts";
import { isLevel } from "../../engine/experiment/goal.ts";
import { countPoints } from "../../engine/experiment/grid.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import type { RunResults } from "../../state/runner.ts";
import { formatCount, formatCountWithNoun } from "../../ui/format.ts";
import { type Display, formatQuantityName, getHorizonUnit } from "./display.ts";
import { describePartialResults, formatCountRange } from "./partial.ts";

/** Maximum number of individual runs drawn for each policy. */
export const maxTraces = 30;

/**
 * The caption of a comparison's chart, with its run count, and the longest text that the caption
 * can have.
 */
export function createCaption(
  display: Display,
  validatedExperiment: ValidatedExperiment,
  results?: RunResults,
) {
  const { chart, policy, isMedian } = display;
  const isTraced = isMedian || display.scale === "slope";
  const { axes, experiment } = validatedExperiment;
  const { runs } = experiment;
  const allRunsText = formatCountWithNoun(runs, "run");
  const formatCaption = (runsText: string, drawnRunCount: number, progressText?: string) =>
    (progressText ? `Partial${axes ? `, ${progressText}` : ""}. ` : "") +
    describeChart(display, validatedExperiment, runsText, drawnRunCount) +
    (getEstimates(validatedExperiment) ? ", taking the estimated means as true" : "");
  const pointCountText =
    axes &&
    `${formatCount(countPoints(axes))} of ${formatCountWithNoun(countPoints(axes), "point")}`;
  const longestText = formatCaption(
    axes ? allRunsText : `${formatCount(runs)} to ${formatCount(runs)} of ${allRunsText}`,
    runs,
    pointCountText ?? allRunsText,
  );
  const progressText = results
    ? describePartialResults(results, policy)
    : (pointCountText?.replace(/^\S+/, "0") ?? allRunsText);
  if (axes) return { text: formatCaption(allRunsText, runs, progressText), longest: longestText };

  // Traces and final values are retained only for the first runs, so their count may be below
  // `outcome.runs`.
  const runCounts = results?.policies
    .filter((_, index) => index === (policy ?? index))
    .map(({ outcome }) => {
      if (!outcome || (chart === "mean" && !isTraced) || chart === "runs")
        return outcome?.runs ?? 0;
      return (chart === "quantiles" || isTraced ? getTraces(outcome) : getFinalValues(outcome))
        .length;
    }) ?? [0];
  const partialRunsText = `${progressText ? "" : "the first "}${formatCountRange(runCounts)} of ${allRunsText}`;
  return {
    text: formatCaption(
      Math.min(...runCounts) < runs ? partialRunsText : allRunsText,
      Math.max(...runCounts),
      progressText,
    ),
    longest: longestText,
  };
}

function describeChart(
  display: Display,
  validatedExperiment: ValidatedExperiment,
  runsText: string,
  drawnRunCount: number,
): string {
  const { experiment, axes, properties, countedArms } = validatedExperiment;
  const { chart, measure, scale, reference, isMedian } = display;
  const isSwept = (key: string) =>
    [axes?.x, axes?.y].some((axis) => axis?.variables.some(({ path }) => path === key));
  const runCountText = isSwept("runs") ? "the runs" : runsText;
  const isBayesian =
    "prior" in experiment.environment && measure === "regret" && properties.regretKind === "pseudo";
  const quantityName = formatQuantityName(display, validatedExperiment, true);
  if (chart === "quantiles")
    return `Median ${quantityName} over ${runCountText}, with bands for the middle 50% and 90%`;
  if (chart === "runs")
    return `The ${quantityName} of the first ${formatCountWithNoun(Math.min(maxTraces, drawnRunCount), "run")}, and the mean of ${runCountText}`;
  if (chart !== "mean" && measure === "samples")
    return `The ${quantityName} in each of ${runCountText}`;
  if (chart !== "mean") return `Final ${quantityName} in each of ${runCountText}`;
  if (experiment.runs === 1 && !isSwept("runs")) return `One run's ${quantityName}`;
  const hasBands = (!axes?.y || display.worst) && !(measure === "plays" && scale === "perRound");
  return [
    `${/^(share|chance) /.test(quantityName) && isLevel(measure) ? "The" : isMedian ? "Median" : "Mean"} ${quantityName.replace(/^average /, "")} over ${runCountText}`,
    axes && !isSwept("horizon")
      ? ` of ${formatCountWithNoun(experiment.horizon, getHorizonUnit(validatedExperiment))}`
      : "",
    isBayesian ? ` drawn from the prior${isMedian ? "" : " (Bayesian regret)"}` : "",
    measure === "plays" && (properties.armCount ?? 0) > countedArms
      ? `, for the first ${countedArms} arms`
      : "",
    scale === "slope" ? ", from a quarter of t to t" : "",
    hasBands ? `, with ${reference === undefined ? "" : "paired "}95% confidence bands` : "",
  ].join("");
}
