// A draft is a document that is being edited, so any value in it may be invalid.

import { asRecord } from "../engine/util/json-access.ts";
import { getValueAtPath, type Path, withValue } from "../engine/util/path.ts";

export * from "../engine/util/path.ts";

/**
 * The key of a policy's or a sweep variable's id. As a symbol it is copied by object spread, and
 * omitted from JSON.
 */
export const idKey = Symbol("id");

export type KindEntry = { kind: string; [key: string]: unknown };
export type DraftPolicy = KindEntry & { [idKey]?: string };

export interface Draft {
  environment: KindEntry;
  policies: DraftPolicy[];
  [key: string]: unknown;
}

export const generateId = () => Math.random().toString(36).slice(2);

const listsWithIds: Path[] = [["policies"], ["sweep", "x"], ["sweep", "y"]];

/**
 * Assigns an id to each policy or variable that lacks one or has a duplicate. Existing ids are
 * copied from `sourceDraft` by index.
 */
export function assignIds(draft: Draft, sourceDraft = draft): Draft {
  const usedIds = new Set<string>();
  let updatedDraft = draft;
  for (const listPath of listsWithIds) {
    for (const [index, item] of (
      (getValueAtPath(draft, listPath) ?? []) as DraftPolicy[]
    ).entries()) {
      const sourceId = (
        getValueAtPath(sourceDraft, [...listPath, index]) as DraftPolicy | undefined
      )?.[idKey];
      const itemId = sourceId === undefined || usedIds.has(sourceId) ? generateId() : sourceId;
      usedIds.add(itemId);
      if (itemId !== item[idKey])
        updatedDraft = withValue(updatedDraft, [...listPath, index], { ...item, [idKey]: itemId });
    }
  }
  return updatedDraft;
}

/** Returns -1 if the draft has no policy with `policyId`. */
export function findPolicyIndex({ policies }: Draft, policyId: string | undefined): number {
  return policyId === undefined ? -1 : policies.findIndex((policy) => policy[idKey] === policyId);
}

export const getPolicyId = ({ policies }: Draft, policyIndex: number) =>
  policies[policyIndex]?.[idKey];

/** True if `a` and `b` are equal as JSON, regardless of key order. */
export function isDeepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  if (Array.isArray(a))
    return (
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, index) => isDeepEqual(item, b[index]))
    );
  return Object.keys({ ...a, ...b }).every((key) =>
    isDeepEqual(asRecord(a)[key], asRecord(b)[key]),
  );
}
