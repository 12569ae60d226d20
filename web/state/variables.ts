// Lists the numeric parameters that a sweep can vary, and formats their names.

import type { Parameter } from "../engine/catalogue/types.ts";
import type { Axis, ValidatedExperiment } from "../engine/experiment/types.ts";
import { getValueAtPath, parsePath } from "../engine/util/path.ts";
import { formatFieldName } from "./display-names.ts";

export interface SweepTarget {
  path: string;
  /** "Environment", "Goal", "Simulation" or a policy's label. */
  owner: string;
  name: string;
  parameter: Parameter;
}

// Maximum number of a list's entries that the form offers. A document may sweep any entry.
const maxOfferedEntries = 20;

export function findSweepTarget(
  { sweepTargets, labels, experiment }: ValidatedExperiment,
  path: string,
): SweepTarget | undefined {
  const target = sweepTargets.find(
    (candidate) => path === candidate.path || path.startsWith(`${candidate.path}[`),
  );
  if (!target) return undefined;
  const [rootKey, policyIndex] = parsePath(path);
  const owner =
    rootKey === "policies"
      ? (labels[Number(policyIndex)] ?? "")
      : rootKey === "environment"
        ? "Environment"
        : rootKey === "goal"
          ? "Goal"
          : "Simulation";
  const name = formatFieldName(experiment, parsePath(path)) ?? target.parameter.label;
  return { path, owner, name, parameter: target.parameter };
}

export function listSweepTargets(validatedExperiment: ValidatedExperiment): SweepTarget[] {
  const listEntryPaths = (path: string): string[] => {
    const value = getValueAtPath(validatedExperiment.experiment, parsePath(path));
    if (!Array.isArray(value)) return [path];
    return value
      .slice(0, maxOfferedEntries)
      .flatMap((_, index) => listEntryPaths(`${path}[${index}]`))
      .slice(0, maxOfferedEntries);
  };
  return validatedExperiment.sweepTargets
    .filter(
      ({ path }) =>
        path !== "environment.arms" ||
        getValueAtPath(validatedExperiment.experiment, parsePath(path)),
    )
    .flatMap(({ path }) => listEntryPaths(path))
    .flatMap((path) => findSweepTarget(validatedExperiment, path) ?? []);
}

export function formatAxisName(
  validatedExperiment: ValidatedExperiment,
  { variables }: Axis,
): string {
  const names = new Set(
    variables.map(({ path }) => findSweepTarget(validatedExperiment, path)?.name ?? path),
  );
  return names.size > 2 ? "Each policy's own parameter" : [...names].join(" and ");
}
