import type { ValidatedExperiment } from "../../engine/experiment/types.ts";

/** The resolved value of the policy parameter at this path, if it depends on the problem. */
export function getResolvedValue(
  validatedExperiment: ValidatedExperiment | undefined,
  [root, policyIndex, key]: readonly (string | number)[],
): string | undefined {
  const value =
    root === "policies"
      ? validatedExperiment?.diagnostics[Number(policyIndex)]?.resolved[String(key)]
      : undefined;
  return typeof value === "number" ? String(Number(value.toPrecision(4))) : value;
}
