import type { Language } from "../interpreter/languages.ts";
import type { FullExperiment } from "./types.ts";

/**
 * Policies that run together. Results are reported for `reportedPolicies`; any other member is the
 * reference.
 */
export interface PolicyGroup {
  policies: number[];
  reportedPolicies: number[];
}

export const isCustomPolicy = (policy?: { kind: string }) => policy?.kind === "custom";

function getLanguage(policy?: FullExperiment["policies"][number]): Language | undefined {
  return policy?.kind === "custom" ? policy.language : undefined;
}

/** Returns the distinct languages of the custom policies at `policyIndices`. */
export function getLanguages({ policies }: FullExperiment, policyIndices: number[]): Language[] {
  const languages = policyIndices.flatMap(
    (policyIndex) => getLanguage(policies[policyIndex]) ?? [],
  );
  return [...new Set(languages)].sort();
}

/**
 * Each policy runs separately, paired only with the reference, so that an edit or an error in
 * custom code affects no other policy. In a sweep the built-in policies form one group, so that
 * each point is validated once.
 */
export function groupPolicies(
  { policies, sweep }: FullExperiment,
  referenceIndex?: number,
): PolicyGroup[] {
  const nonReferencePolicies = [...policies.keys()].filter(
    (policyIndex) => policyIndex !== referenceIndex,
  );
  const builtInPolicies = nonReferencePolicies.filter(
    (policyIndex) => !isCustomPolicy(policies[policyIndex]),
  );
  const groupedPolicies = builtInPolicies.slice(
    0,
    sweep ? undefined : Number(referenceIndex !== undefined),
  );
  const firstGroup =
    referenceIndex === undefined
      ? groupedPolicies
      : [referenceIndex, ...groupedPolicies].sort((a, b) => a - b);
  return [
    ...(firstGroup.length > 0 ? [{ policies: firstGroup, reportedPolicies: firstGroup }] : []),
    ...nonReferencePolicies
      .filter((policyIndex) => !groupedPolicies.includes(policyIndex))
      .map((policyIndex) => ({
        policies: referenceIndex === undefined ? [policyIndex] : [referenceIndex, policyIndex],
        reportedPolicies: [policyIndex],
      })),
  ];
}
