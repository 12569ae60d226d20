import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { View } from "../../engine/link/view.ts";
import { finalsToCsv, toCsv } from "../../engine/report/csv.ts";
import { buildReport } from "../../engine/report/report.ts";
import type { RunResults } from "../../state/runner.ts";
import { downloadFile } from "../../ui/download.ts";
import { createResultsDisplay } from "./display.ts";
import { describePartialResults } from "./partial.ts";

/** With `isFinals`, the CSV has each run's final regret instead of the curves. */
export async function saveData(
  results: RunResults,
  runDistribution: RunDistribution,
  view: View,
  extension: "csv" | "json",
  isFinals: boolean,
): Promise<void> {
  const progressText = describePartialResults(results);
  const report = {
    ...(progressText && { partial: progressText }),
    ...buildReport(results, runDistribution),
  };
  // The byte-order mark tells a spreadsheet that labels such as ε-greedy are UTF-8.
  const blobParts: BlobPart[] = [
    extension === "json" ? JSON.stringify({ ...report, view }) : "\ufeff",
  ];
  const { worst } = createResultsDisplay(view, results);
  const csvChunks = isFinals ? finalsToCsv(report) : toCsv(report, worst || undefined);
  for (const chunk of extension === "json" ? [] : csvChunks) {
    blobParts.push(new Blob([chunk]));
    if (chunk.length > 1e6) await new Promise((resolve) => setTimeout(resolve));
  }
  const mimeType = extension === "json" ? "application/json" : "text/csv";
  const fileName = `${progressText ? "partial " : ""}${report.experiment.title ?? ""} results`;
  downloadFile(new Blob(blobParts, { type: mimeType }), fileName, extension);
}
