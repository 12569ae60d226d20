import { catalogue } from "#generated/catalogue.ts";
import type { EnvironmentKind, Parameter, PolicyKind } from "./types.ts";

export { catalogue };

function requireEntry<T>(item: T | undefined, name: string): T {
  if (item === undefined) throw new Error(`The catalogue has no "${name}"`);
  return item;
}

export function getEnvironmentKind(kind: string): EnvironmentKind {
  return requireEntry(
    catalogue.environments.find((entry) => entry.kind === kind),
    kind,
  );
}

export function getParameter(parameters: Parameter[], key: string): Parameter {
  return requireEntry(
    parameters.find((parameter) => parameter.key === key),
    key,
  );
}

/** Returns the parameters or formulas that apply to `environment`. */
export function filterApplicable<T extends { when?: string }>(
  items: T[],
  environment: EnvironmentKind,
): T[] {
  return items.filter(({ when }) => when === undefined || environment.traits.includes(when));
}

/**
 * Returns the policies that can run on `environment`. If two share a kind, the first family's takes
 * precedence.
 */
export function getCompatiblePolicies(environment: EnvironmentKind): PolicyKind[] {
  return environment.families
    .flatMap((family) => catalogue.policies.filter((policy) => policy.family === family))
    .filter(
      (policy, index, policies) => policies.findIndex(({ kind }) => kind === policy.kind) === index,
    )
    .filter(({ needs }) => needs === undefined || environment.traits.includes(needs));
}
