// Estimates an experiment's running time before it runs. The estimate is the same on every device.
import { catalogue, getCompatiblePolicies, getEnvironmentKind } from "../catalogue/lookup.ts";
import type { ValidatedExperiment } from "./types.ts";

/** The estimated time for one run of one policy, on one CPU core. */
export function estimateRunSeconds(
  validatedExperiment: ValidatedExperiment,
  policyIndex: number,
): number {
  const { experiment, relativeCost, policyRelativeCosts, policyRounds } = validatedExperiment;
  const policyKind = getCompatiblePolicies(getEnvironmentKind(experiment.environment.kind)).find(
    ({ kind }) => kind === experiment.policies[policyIndex]?.kind,
  );
  const { nanoseconds = 0 } =
    catalogue.families.find(({ name }) => name === policyKind?.family) ?? {};
  return (
    (relativeCost *
      (policyRelativeCosts[policyIndex] ?? 1) *
      (policyRounds[policyIndex] ?? 0) *
      nanoseconds) /
    1e9
  );
}

/** The estimated time on one CPU core. For a sweep, it is the time for one point. */
export function estimateSeconds(validatedExperiment: ValidatedExperiment): number {
  const { policies, runs } = validatedExperiment.experiment;
  return (
    runs *
    policies.reduce(
      (sum, _, policyIndex) => sum + estimateRunSeconds(validatedExperiment, policyIndex),
      0,
    )
  );
}
