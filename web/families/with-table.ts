// Imports a table into the current draft.

import { catalogue, getParameter } from "../engine/catalogue/lookup.ts";
import type { Table } from "../engine/tables/columns.ts";
import { asArray } from "../engine/util/json-access.ts";
import type { Draft, KindEntry } from "../state/draft.ts";
import { withArms } from "./finite/arms.ts";
import type { Purpose } from "./shared/purpose.ts";

// Limit on cell count × run count, so that a table with many rows gives a first result in seconds.
const maxTotalCells = 3e7;

export function getMaxRunCount(rows: unknown[]): number {
  return Math.max(4, Math.floor(maxTotalCells / rows.length / asArray(rows[0]).length));
}

/** Resets `horizon` and `runs` if they were derived from the previous table. */
function withoutTableLimits(draft: Draft): Draft {
  const { table } = draft.environment;
  if (!Array.isArray(table) || draft.horizon !== table.length) return draft;
  const getDefault = (key: string) => getParameter(catalogue.document, key).default;
  const runCount = draft.runs === getMaxRunCount(table) ? getDefault("runs") : draft.runs;
  return { ...draft, horizon: getDefault("horizon"), runs: runCount };
}

/** Per-arm, per-node and per-feature values are retained only if their length still matches. */
export function withTable(
  draft: Draft,
  purpose: Purpose,
  table: Table,
  baseEnvironment: KindEntry,
): Draft {
  const environment =
    purpose.createReconciledEnvironment?.(table, baseEnvironment) ??
    purpose.createEnvironment(table, baseEnvironment);
  let updatedDraft: Draft = { ...withoutTableLimits(draft), environment };
  const arms = environment.names ?? environment.means;
  // Resize the policies' per-arm lists, and then restore the environment.
  if (Array.isArray(arms))
    updatedDraft = { ...withArms(updatedDraft, {}, arms.length), environment };
  if (!purpose.limitsHorizon) return updatedDraft;
  const horizon = table.rows.length;
  const runCount = Math.min(
    Number(updatedDraft.runs) || 1000,
    getMaxRunCount(asArray(environment.table)),
  );
  return { ...updatedDraft, horizon, runs: runCount };
}
