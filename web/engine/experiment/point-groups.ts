import { getPartitionKey } from "./job.ts";
import type { RunSpecification } from "./types.ts";

/** Policies that run together at one point of a sweep. */
export interface PointPolicyGroup {
  /** Policy indices in the point's document. The reference comes first, if the point has it. */
  policyIndices: number[];
  isPaired: boolean;
  /**
   * The policies whose results this group reports: each one's index in the sweep's document and in
   * the group.
   */
  reportedPolicies: { policy: number; indexInGroup: number }[];
  partitionKey: string;
}

/**
 * Groups the uncached policies of `sweepPolicyIndices` at a point that has `presentPolicies`.
 * Policies share a group, and so one run of the reference, only if their partition keys are equal.
 * The results are therefore bit-identical whichever other policies were cached.
 */
export function groupPointPolicies(
  specification: RunSpecification,
  presentPolicies: number[],
  sweepPolicyIndices: number[],
  referenceIndex: number | undefined,
  isCached: (policyIndex: number, partitionKey: string) => boolean,
): PointPolicyGroup[] {
  const pairedReference =
    referenceIndex !== undefined && presentPolicies.includes(referenceIndex)
      ? [referenceIndex]
      : [];
  const requestedPolicies = sweepPolicyIndices.filter((policyIndex) =>
    presentPolicies.includes(policyIndex),
  );
  // The reference's results are taken from its run with the first other policy.
  const partnerIndices = requestedPolicies
    .filter((policyIndex) => policyIndex !== referenceIndex)
    .slice(0, 1);
  const groups = new Map<string, PointPolicyGroup>();
  for (const policyIndex of requestedPolicies) {
    const memberIndices = [
      ...pairedReference,
      ...(policyIndex === referenceIndex ? partnerIndices : [policyIndex]),
    ];
    const policyIndices = memberIndices.map((memberIndex) => presentPolicies.indexOf(memberIndex));
    const partitionKey = getPartitionKey(specification, policyIndices);
    if (isCached(policyIndex, partitionKey)) continue;
    const group = groups.get(partitionKey) ?? {
      policyIndices: [],
      isPaired: pairedReference.length > 0,
      reportedPolicies: [],
      partitionKey,
    };
    group.policyIndices = [...new Set([...group.policyIndices, ...policyIndices])];
    group.reportedPolicies.push({
      policy: policyIndex,
      indexInGroup: group.policyIndices.indexOf(presentPolicies.indexOf(policyIndex)),
    });
    groups.set(partitionKey, group);
  }
  return [...groups.values()];
}
