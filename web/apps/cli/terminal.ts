import type { MeasureName } from "#generated/results.ts";
import { catalogue } from "../../engine/catalogue/lookup.ts";
import type { Progress } from "../../engine/execution/comparison.ts";
import { estimatesNote, formatEstimates } from "../../engine/experiment/estimates.ts";
import {
  describeCutOffs,
  describeUndecided,
  getCutOffFractions,
  getGoalKind,
  unprovedNote,
} from "../../engine/experiment/goal.ts";
import { getSweptPaths } from "../../engine/experiment/grid.ts";
import type { Median, PolicyReport, Report, Series } from "../../engine/report/report.ts";
import {
  capitalise,
  formatCountWithNoun,
  formatDuration,
  formatEstimate,
  formatNumber,
  formatPercent,
  formatRange,
  regretNames,
} from "../../ui/format.ts";
import { alignColumns } from "./align-columns.ts";

/**
 * Replaces control characters, so that a document's text cannot inject terminal escape sequences.
 */
export function sanitiseText(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/**
 * Serialises `value`, and escapes the non-ASCII control characters that JSON.stringify() leaves.
 */
export function toTerminalSafeJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /\p{Cc}/gu,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
}

/** Formats a mean and its standard error. */
function formatMeanCells(series: Series | undefined, index: number, runCount: number): string[] {
  const mean = series?.mean.at(index) ?? Number.NaN;
  if (Number.isNaN(mean)) return ["-", "-"];
  const [value, stderr] = formatEstimate(mean, series?.stderr.at(index) ?? 0);
  return [value, runCount > 1 ? stderr : "-"];
}

/** Formats a median and its confidence interval. */
function formatMedianCells(median: Median | undefined, index: number): string[] {
  const [value = Number.NaN, low = 0, high = 0] = [median?.value, median?.low, median?.high].map(
    (values) => values?.at(index),
  );
  return Number.isNaN(value) ? ["-", "-"] : [formatNumber(value, 4), formatRange(low, high)];
}

type MeasureColumn = [measure: MeasureName, heading: string];

/** Table columns by goal. Paired differences use the first column's measure. */
const goalColumns: Record<string, [MeasureColumn, ...MeasureColumn[]] | undefined> = {
  "fixed-budget": [
    ["wrong", "Wrong"],
    ["simpleRegret", "Simple regret"],
    ["regret", "Regret"],
  ],
  "fixed-confidence": [
    ["samples", "Samples"],
    ["wrong", "Wrong"],
    ["simpleRegret", "Simple regret"],
  ],
};

export function formatReportTable({
  experiment,
  policies,
  rounds,
  regretKind,
  primaryMeasure = "regret",
  lowerBound,
  reference,
  sweep,
  unproved,
  estimates,
  unit = "round",
}: Report): string {
  const goalKind = getGoalKind(experiment);
  const { title, horizon, runs, seed } = experiment;
  const sweptColumns = getSweptPaths(sweep?.axes);
  // With --measures regret, the goal's measures are not recorded.
  const columns = policies.some(({ wrong }) => wrong) ? goalColumns[goalKind] : undefined;
  const heavyTailedPolicies = policies.filter(
    ({ medians }) => !columns && medians?.heavyTailed.includes(true),
  );
  const formatRow = (policy: PolicyReport, entryIndex: number) => {
    const { label, optimalPlays, differences, medians } = policy;
    const point = sweep?.points[entryIndex];
    const keyCells = [
      sanitiseText(label),
      ...[point?.x, point?.y].slice(0, sweptColumns.length).map(String),
    ];
    const formatCells = (series?: Series) =>
      formatMeanCells(series, entryIndex, point?.runs ?? runs);
    if (columns) {
      const [[primaryMeasure]] = columns;
      return [
        ...keyCells,
        ...columns.flatMap(([measure]) => formatCells(policy[measure])),
        ...(reference === undefined ? [] : formatCells(differences?.[primaryMeasure])),
        ...(goalKind === "fixed-confidence"
          ? [String(policy.cutOff?.at(entryIndex) ?? "-").replace("NaN", "-")]
          : []),
      ];
    }
    const meanOptimalPlays = optimalPlays?.mean.at(entryIndex) ?? Number.NaN;
    return [
      ...keyCells,
      ...(heavyTailedPolicies.length > 0
        ? formatMedianCells(medians?.[primaryMeasure], entryIndex)
        : []),
      ...(heavyTailedPolicies.length > 0 && reference !== undefined
        ? formatMedianCells(medians?.difference, entryIndex)
        : []),
      ...formatCells(policy[primaryMeasure]),
      ...(reference === undefined ? [] : formatCells(differences?.[primaryMeasure])),
      Number.isNaN(meanOptimalPlays)
        ? "-"
        : formatPercent(meanOptimalPlays / (rounds.at(entryIndex) ?? horizon)),
    ];
  };
  const entryIndices = sweep ? [...sweep.points.keys()] : [-1];
  const pairedHeadings =
    reference === undefined ? [] : [sanitiseText(`Minus ${reference}`), "Std. error"];
  const pairedMedianHeadings =
    reference === undefined ? [] : [sanitiseText(`Median minus ${reference}`), "95% interval"];
  const { title: primaryTitle = "" } =
    catalogue.measures.find(({ name }) => name === primaryMeasure) ?? {};
  const leadingHeadings =
    heavyTailedPolicies.length > 0
      ? ["Median", "95% interval", ...pairedMedianHeadings, "Mean"]
      : [capitalise(primaryTitle)];
  const headings = columns
    ? [
        ...columns.flatMap(([, heading]) => [heading, "Std. error"]),
        ...pairedHeadings,
        ...(goalKind === "fixed-confidence" ? ["Cut off"] : []),
      ]
    : [...leadingHeadings, "Std. error", ...pairedHeadings, "Optimal plays"];
  const statisticName = columns
    ? "Means"
    : `${heavyTailedPolicies.length > 0 ? "Median and mean" : "Mean"} ${primaryMeasure === "regret" && regretKind ? regretNames[regretKind] : primaryTitle}`;
  const tableRows = [
    ["Policy", ...sweptColumns, ...headings],
    ...policies.flatMap((policy) => entryIndices.map((index) => formatRow(policy, index))),
  ];
  const formatAmount = (key: string, value: number, noun: string) =>
    sweptColumns.join(" ").split(" ").includes(key)
      ? `the swept ${noun}s`
      : formatCountWithNoun(value, noun);
  const lines = [
    ...(title ? [sanitiseText(title)] : []),
    `${statisticName} after ${formatAmount("horizon", horizon, unit)}, over ${formatAmount("runs", runs, "run")} (seed ${seed})`,
    "",
    ...alignColumns(tableRows),
  ];
  for (const { label } of heavyTailedPolicies)
    lines.push(
      `A few runs carry the mean of ${sanitiseText(label)}${sweep ? " at some points" : ""}, so its standard error is no guide.`,
    );
  if (goalKind === "fixed-confidence") {
    const cutOffFractions = policies.map((policy) => ({
      label: sanitiseText(policy.label),
      fractions: getCutOffFractions(policy, sweep !== undefined),
    }));
    for (const policy of sweep ? [] : policies)
      lines.push(...describeUndecided(sanitiseText(policy.label), policy));
    lines.push(...describeCutOffs(cutOffFractions), ...(unproved ? [unprovedNote] : []));
  }
  for (const { label, warning } of policies)
    if (warning) lines.push(`${sanitiseText(label)}: ${warning}`);
  for (const { label, blowUps } of policies) {
    const blowUpFraction = Math.max(0, ...(blowUps?.mean.filter(Number.isFinite) ?? []));
    if (blowUpFraction > 0)
      lines.push(
        `${sanitiseText(label)} blew up in ${sweep ? "up to " : ""}${formatPercent(blowUpFraction)} of runs.`,
      );
  }
  for (const { label, log } of policies) {
    if (log === undefined) continue;
    lines.push("", `${sanitiseText(label)} printed:`);
    lines.push(...log.split("\n").map((line) => `  ${sanitiseText(line)}`));
  }
  if (lowerBound?.characteristicTime !== undefined) {
    const { characteristicTime, weights = [], samples } = lowerBound;
    const weightsText =
      weights.length > 20
        ? ""
        : `, with shares ${weights.map((weight) => formatNumber(weight)).join(", ")}`;
    lines.push("", `Characteristic time: ${formatNumber(characteristicTime, 4)}${weightsText}`);
    if (samples !== undefined)
      lines.push(`Lower bound on mean samples: ${formatNumber(samples, 4)}`);
  } else if (lowerBound) {
    const { constant } = lowerBound;
    lines.push(
      "",
      `Lower bound (asymptotic): ${formatNumber(constant, 4)} ln n = ${formatNumber(constant * Math.log(horizon))}`,
    );
  }
  if (estimates) lines.push("", ...describeEstimates({ estimates, experiment }));
  return `${lines.join("\n")}\n`;
}

/** Returns no lines unless the means are estimated from data. */
export function describeEstimates({
  estimates,
  experiment,
}: Pick<Report, "estimates" | "experiment">): string[] {
  if (!estimates) return [];
  const rows = formatEstimates(estimates, experiment).map((cells) => cells.map(sanitiseText));
  return [estimatesNote, ...alignColumns(rows).map((line) => `  ${line}`)];
}

/** Creates a progress bar that is drawn only if `stream` is a TTY. */
export function createProgressBar(stream: NodeJS.WriteStream) {
  const barCharacterCount = 24;
  let lastDrawTimeMs = performance.now();
  const drawLine = (text: string) => stream.isTTY && stream.write(`\r${text}\x1b[K`);
  return {
    show({ share, secondsLeft }: Progress): void {
      if (performance.now() - lastDrawTimeMs < 100) return;
      lastDrawTimeMs = performance.now();
      const bar = "█".repeat(Math.floor(share * barCharacterCount)).padEnd(barCharacterCount, "░");
      drawLine(
        `${bar} ${Math.floor(100 * share)}%${secondsLeft === undefined ? "" : `, about ${formatDuration(secondsLeft)} left`}`,
      );
    },
    clear: () => void drawLine(""),
  };
}
