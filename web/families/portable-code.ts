// Custom code is retained after a change of environment only if the new family calls it with the
// same arguments.

import { getParameter } from "../engine/catalogue/lookup.ts";
import type { PolicyKind } from "../engine/catalogue/types.ts";
import { isCustomPolicy } from "../engine/experiment/groups.ts";
import { findPolicyKind } from "../state/display-names.ts";
import { type Draft, type DraftPolicy, findPolicyIndex, idKey, withValue } from "../state/draft.ts";
import { withPolicies } from "../state/sweep.ts";
import { customCode } from "./registry.ts";

const getDefaultCode = (kind: PolicyKind) => getParameter(kind.parameters, "code").default;

/**
 * Removes each custom policy that the environment of `draft` cannot call, based on the drafts in
 * `history` that had the same code. A policy that still has its default code gets the new default.
 */
export function withPortableCode(draft: Draft, history: Draft[]): Draft {
  const policies = draft.policies.flatMap((policy): DraftPolicy | [] => {
    const targetKind = isCustomPolicy(policy) ? findPolicyKind(draft, policy) : undefined;
    if (!targetKind) return policy;
    const sourceKinds = history.flatMap((earlierDraft) => {
      const earlierPolicy = earlierDraft.policies[findPolicyIndex(earlierDraft, policy[idKey])];
      return (
        (earlierPolicy?.code === policy.code && findPolicyKind(earlierDraft, earlierPolicy)) || []
      );
    });
    if (sourceKinds.some((sourceKind) => policy.code === getDefaultCode(sourceKind)))
      return withValue(policy, ["code"], undefined);
    const isCallable = ({ family }: PolicyKind) =>
      family === targetKind.family ||
      customCode[family]?.compatibleFamilies?.includes(targetKind.family);
    return sourceKinds.length === 0 || sourceKinds.some(isCallable) ? policy : [];
  });
  return withPolicies(draft, policies);
}
