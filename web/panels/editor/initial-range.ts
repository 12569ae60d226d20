// The initial values of a variable that is added to a sweep.
import type { Variable } from "#generated/document.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { type Draft, getValueAtPath, parsePath } from "../../state/draft.ts";
import type { DraftReconciler } from "../../state/draft-reconciler.ts";
import { type AxisName, getAxisVariables, withVariables } from "../../state/sweep.ts";
import type { SweepTarget } from "../../state/variables.ts";

/**
 * Candidate ranges in order of preference. The first is the slider's range, limited to about ten
 * times the work of the current value. The others are subranges, for when one of its ends is
 * invalid.
 */
function listRanges(
  { path, parameter }: SweepTarget,
  { experiment }: ValidatedExperiment,
): Variable[] {
  const value = getValueAtPath(experiment, parsePath(path));
  const currentValue = typeof value === "number" ? value : 1;
  const [min, max] = parameter.range ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const magnitude = Math.abs(currentValue) || 1;
  const [rangeStart, rangeEnd] = parameter.slider ?? [
    Math.max(min, currentValue - magnitude),
    Math.min(max, currentValue + magnitude),
  ];
  const limitedEnd =
    parameter.type === "integer" && value !== undefined && value !== "auto"
      ? Math.min(rangeEnd, Math.max(10 * currentValue, 10 * rangeStart))
      : rangeEnd;
  const step = (limitedEnd - rangeStart) / 10;
  const subranges =
    typeof value === "number"
      ? [
          [rangeStart, currentValue],
          [currentValue, limitedEnd],
          [currentValue - step, currentValue],
          [currentValue, currentValue + step],
        ]
      : [[limitedEnd / 10, limitedEnd]];
  const roundEnd = (end: number) =>
    parameter.type === "integer" ? Math.round(end) : Number(end.toPrecision(12));
  const spans = [
    [rangeStart, limitedEnd],
    ...subranges.map((span) => span.map(roundEnd)).filter(([from = 0, to = 0]) => from < to),
  ];
  return spans.map(([from = 0, to = 0]) => ({
    path,
    from,
    to,
    steps: 11,
    scale: from > 0 && to / from >= 100 ? "log" : "linear",
  }));
}

/**
 * Adds `target`, a numeric parameter of `validated` that has the path `path` in `draft`, to `axis`.
 */
export function withNewVariable(
  draft: Draft,
  reconciler: DraftReconciler,
  {
    axis,
    path,
    target,
    validated,
  }: { axis: AxisName; path: string; target: SweepTarget; validated: ValidatedExperiment },
): Draft {
  const variables = getAxisVariables(draft, axis);
  // Only policy parameters may have their own range. Any other variable takes all of the axis's
  // values.
  const hasOwnRange = [target, ...variables].every((variable) =>
    variable.path.startsWith("policies"),
  );
  const ranges = variables[0] && !hasOwnRange ? [variables[0]] : listRanges(target, validated);
  const drafts = ranges.map((range) =>
    withVariables(draft, (axisVariables, axisName) =>
      axisName === axis ? [...axisVariables, { ...range, path }] : axisVariables,
    ),
  );
  return drafts.find((candidate) => !reconciler.findError(candidate)) ?? drafts[0] ?? draft;
}
