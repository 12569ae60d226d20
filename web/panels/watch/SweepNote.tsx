import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { getValueAtPath, parsePath } from "../../engine/util/path.ts";
import { formatPathName } from "../../state/display-names.ts";

/** A sweep's watched run has the document's own values, which need not be among the swept ones. */
export function SweepNote({
  validated,
  policy,
}: {
  validated: ValidatedExperiment;
  policy: number;
}) {
  const { axes, experiment } = validated;
  if (!axes) return null;
  const variables = [axes.x, axes.y]
    .flatMap((axis) => axis?.variables ?? [])
    .map(({ path, values }) => ({ path: parsePath(path), values }))
    .filter(({ path: [root, index] }) => root !== "policies" || index === policy)
    .map(({ path, values }) => ({ path, values, value: getValueAtPath(experiment, path) }));
  if (variables.length === 0) return null;
  const settingTexts = variables.map(
    ({ path, value }) => `${formatPathName(experiment, path)} = ${value ?? "its default"}`,
  );
  const isSwept = variables.every(({ values, value }) =>
    values.some((sweptValue) => sweptValue === value),
  );
  return (
    <p class="muted sweep-note">
      This run has {settingTexts.join(" and ")}, which is {isSwept ? "one" : "not a"} point of the
      sweep. Open a point of the chart to watch that one.
    </p>
  );
}
