// Edits a draft's sweep. Sweep variables refer to policies and arms by index, so their paths change
// when those indices change.
import type { Variable } from "#generated/document.ts";
import {
  assignIds,
  type Draft,
  findPolicyIndex,
  getPolicyId,
  getValueAtPath,
  type idKey,
  type KindEntry,
  parsePath,
} from "./draft.ts";

export type AxisName = "x" | "y";
const axisNames = ["x", "y"] as const;

export function getAxisVariables(draft: Draft, axis: AxisName): Variable[] {
  return [getValueAtPath(draft, ["sweep", axis]) ?? []].flat() as Variable[];
}

export function getSweepVariables(draft: Draft): (Variable & { [idKey]?: string })[] {
  return axisNames.flatMap((axis) => getAxisVariables(draft, axis));
}

/** Returns whether a sweep variable targets `path`, or a list that contains `path`. */
export function isSwept(draft: Draft, path: string): boolean {
  return getSweepVariables(draft).some((variable) => `${path}[`.startsWith(`${variable.path}[`));
}

/**
 * Applies `mapVariables` to each axis. An axis that becomes empty is removed, and y then becomes x.
 */
export function withVariables(
  draft: Draft,
  mapVariables: (variables: Variable[], axis: AxisName) => Variable[],
): Draft {
  const [x, y] = axisNames
    .map((axis) => mapVariables(getAxisVariables(draft, axis), axis))
    .filter((variables) => variables.length > 0);
  const { sweep: _, ...unsweptDraft } = draft;
  return x ? { ...unsweptDraft, sweep: { x, ...(y && { y }) } } : unsweptDraft;
}

/** Applies `mapPath` to each variable's path, and removes the variable if it returns undefined. */
export function withPaths(draft: Draft, mapPath: (path: string) => string | undefined): Draft {
  return withVariables(draft, (variables) =>
    variables.flatMap((variable) => {
      const path = mapPath(variable.path);
      return path === undefined ? [] : { ...variable, path };
    }),
  );
}

/**
 * Translates `path` from `fromDraft` to `toDraft`, where its policy may have another index. Returns
 * undefined if `toDraft` lacks the policy.
 */
export function translatePath(path: string, fromDraft: Draft, toDraft: Draft): string | undefined {
  const [rootKey, policySegment] = parsePath(path);
  if (rootKey !== "policies") return path;
  const policyIndex = findPolicyIndex(toDraft, getPolicyId(fromDraft, Number(policySegment)));
  return policyIndex < 0 ? undefined : path.replace(/\d+/, String(policyIndex));
}

/**
 * Replaces the policies and updates the sweep's paths. Use it to add, remove or reorder policies.
 */
export function withPolicies(draft: Draft, policies: KindEntry[]): Draft {
  const changedDraft = assignIds({ ...draft, policies });
  return withPaths(changedDraft, (path) => translatePath(path, draft, changedDraft));
}

export function withoutPolicy(draft: Draft, policyIndex: number): Draft {
  return withPolicies(
    draft,
    draft.policies.filter((_, index) => index !== policyIndex),
  );
}
