// Whether higher or lower values of the metric are better.
import { capitalise } from "../util/text.ts";
import { headingPatterns } from "./headings.ts";
import { TableQuestion } from "./options.ts";
import { findAssignedColumn, type ImportContext } from "./schema.ts";
import { describeColumn } from "./sheet.ts";

/** Throws a TableQuestion if the metric's heading matches `headingPatterns.adverse`. */
export function isMetricMinimised(context: ImportContext): boolean {
  const { better } = context.options;
  if (better) return better === "lower";
  if (findAssignedColumn(context, "loss")) return true;
  const metricColumn = findAssignedColumn(context, "successes", "reward", "mean", "total");
  if (!metricColumn || !headingPatterns.adverse.test(metricColumn.words)) return false;
  throw new TableQuestion(
    `${capitalise(describeColumn(context.sheet, metricColumn.index))} may be better when it is lower.`,
    [
      { label: "Lower is better", options: { better: "lower" } },
      { label: "Higher is better", options: { better: "higher" } },
    ],
  );
}
