import Papa from "papaparse";
import { getSweptPaths } from "../experiment/grid.ts";
import type { Measures, Median, PolicyReport, Report, Series } from "./report.ts";

export type CsvRow = (string | number | undefined)[];

/**
 * Escapes spreadsheet formulas and replaces terminal control characters. `extraCell` is appended to
 * each row.
 */
export function formatCsvRows(inputRows: CsvRow[], extraCell?: string): string {
  if (inputRows.length === 0) return "";
  const rows = extraCell ? inputRows.map((row) => [...row, extraCell]) : inputRows;
  const text = Papa.unparse(rows, {
    escapeFormulae: /^[\s\p{Cc}]*[=+\-@]|^[\t\r]/u,
    newline: "\n",
  });
  return `${text.replace(/[^\P{Cc}\t\n]/gu, " ")}\n`;
}

/**
 * Yields tidy rows: one for each policy, measure and recorded round or sweep point. Each string
 * covers one policy, since the full text may exceed the maximum string length. With `worstAxis`,
 * each worst case over that sweep axis also has rows, at the point that attains it.
 */
export function* toCsv(report: Report, worstAxis?: "x" | "y"): Generator<string> {
  const { policies, rounds, regretKind, reference, sweep, partial, experiment } = report;
  const { primaryMeasure = "regret" } = report;
  const sweptColumns = getSweptPaths(sweep?.axes);
  // A policy has a value at a point only after all its runs, even if others there are unfinished.
  const runsAxisIndex = sweptColumns.findIndex((paths) => paths.split(" ").includes("runs"));
  const buildPolicyRows = ({
    label,
    runs,
    error: _,
    log: _log,
    finals: _finals,
    stops: _stops,
    worstCase,
    cutOff: _cutOff,
    resolved: _resolved,
    warning: _warning,
    medians,
    quantiles,
    differences,
    ...measures
  }: PolicyReport) => {
    const buildSeriesRows = (
      measureName: string,
      { mean, stderr }: Series,
      referenceLabel = "",
      runCount = runs,
    ) =>
      rounds.flatMap((round, index): CsvRow[] => {
        const point = sweep?.points[index];
        const measure = measureName.replace(/^regret/, `${regretKind}Regret`);
        const coordinates = [point?.x, point?.y].slice(0, sweptColumns.length);
        const completedRunCount = point
          ? (coordinates[runsAxisIndex] ?? experiment.runs)
          : runCount;
        const row = [
          label,
          measure,
          round,
          mean[index],
          stderr[index],
          completedRunCount,
          ...coordinates,
        ];
        return Number.isFinite(mean[index])
          ? [reference === undefined ? row : [...row, referenceLabel]]
          : [];
      });
    const buildMeasureRows = (seriesByName: Measures = {}, referenceLabel?: string) =>
      Object.entries(seriesByName).flatMap(([name, series]) =>
        buildSeriesRows(name, series, referenceLabel),
      );
    const quantileRows = quantiles?.curves.flatMap((mean, levelIndex) =>
      buildSeriesRows(
        `${primaryMeasure}Quantile${quantiles.levels[levelIndex]}`,
        { mean, stderr: [] },
        "",
        quantiles.runs,
      ),
    );
    const buildMedianRows = (median: Median | undefined, referenceLabel?: string) =>
      Object.entries({ "": median?.value, Low: median?.low, High: median?.high }).flatMap(
        ([suffix, values = []]) => {
          const mean = [...Array(rounds.length - values.length).fill(Number.NaN), ...values];
          return buildSeriesRows(
            `${primaryMeasure}Median${suffix}`,
            { mean, stderr: [] },
            referenceLabel,
          );
        },
      );
    const worstCases = (worstAxis && worstCase?.[worstAxis]) || [];
    const worstRows = Object.entries({ "": 0, Low: -1, High: 1 }).flatMap(([suffix, sign]) => {
      const mean: number[] = [];
      for (const worstPoint of worstCases)
        if (worstPoint)
          mean[worstPoint.point] = worstPoint.mean + (sign && sign * worstPoint.halfWidth);
      return buildSeriesRows(`${primaryMeasure}WorstCase${suffix}`, { mean, stderr: [] });
    });
    return [
      ...buildMeasureRows(measures),
      ...worstRows,
      ...buildMeasureRows(differences, reference),
      ...(quantileRows ?? []),
      ...(medians?.heavyTailed.includes(true)
        ? [
            ...buildMedianRows(medians[primaryMeasure]),
            ...buildMedianRows(medians.difference, reference),
          ]
        : []),
    ];
  };
  const columnNames = ["policy", "measure", "round", "mean", "stderr", "runs", ...sweptColumns];
  yield formatCsvRows(
    [reference === undefined ? columnNames : [...columnNames, "minus"]],
    partial && "partial",
  );
  for (const policy of policies) yield formatCsvRows(buildPolicyRows(policy), partial);
}

/** One row for each policy and run, counted from 1. A run that was cut off has no stopping time. */
export function* finalsToCsv({
  policies,
  regretKind,
  primaryMeasure,
  partial,
}: Report): Generator<string> {
  const extraColumns = policies.some(({ stops }) => stops) ? ["stoppingTime"] : [];
  yield formatCsvRows(
    [["policy", "run", primaryMeasure ?? `${regretKind}Regret`, ...extraColumns]],
    partial && "partial",
  );
  for (const { label, finals = [], stops } of policies)
    yield formatCsvRows(
      finals.map((finalValue, runIndex) => [
        label,
        runIndex + 1,
        finalValue,
        ...extraColumns.map(() => stops?.[runIndex] ?? undefined),
      ]),
      partial,
    );
}
