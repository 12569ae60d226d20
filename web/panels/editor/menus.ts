import { catalogue, getCompatiblePolicies } from "../../engine/catalogue/lookup.ts";
import type { EnvironmentKind, PolicyKind } from "../../engine/catalogue/types.ts";

/** Policies from another family are grouped under one heading. */
export function listPolicyMenu(environment: EnvironmentKind): PolicyKind[] {
  const otherFamilies = catalogue.families.filter(({ name }) => name !== environment.families[0]);
  return getCompatiblePolicies(environment).map((policy) => {
    const otherFamily = otherFamilies.find(({ name }) => name === policy.family);
    return { ...policy, group: otherFamily?.guestGroup ?? policy.group };
  });
}
