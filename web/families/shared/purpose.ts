// A purpose is one interpretation of an imported table, with the environment that it creates.
import { catalogue } from "../../engine/catalogue/lookup.ts";
import type { Table } from "../../engine/tables/columns.ts";
import type { ColumnRole } from "../../engine/tables/roles.ts";
import type { TableSchema } from "../../engine/tables/schema.ts";
import type { TableSummary } from "../../engine/tables/summary.ts";
import type { KindEntry } from "../../state/draft.ts";

export interface Purpose extends TableSchema {
  title: string;
  /** The environment kinds that this purpose can create, if there are several. */
  kinds?: string[];
  /** True if each round consumes a row. */
  limitsHorizon?: boolean;
  /** Number of policies that the command line adds if the document has none. The default is 2. */
  defaultPolicyCount?: number;
  summarise(table: Table): TableSummary;
  /**
   * `baseEnvironment` supplies the settings that the table lacks, if its kind is compatible. This
   * may modify the table's rows and add notes.
   */
  createEnvironment(table: Table, baseEnvironment: KindEntry): KindEntry;
  /** Variant for the page, which drops incompatible settings that the command line would reject. */
  createReconciledEnvironment?(table: Table, baseEnvironment: KindEntry): KindEntry;
}

export const unitInterval: [number, number] = [0, 1];
export const maxArms = catalogue.limits.arms;
/** Clears every key that defines a combinatorial environment's losses. */
export const noLosses = { means: undefined, table: undefined, switching: undefined };
export const createNameRole = (
  name: string,
  headingPattern: RegExp,
  maxNames: number,
  group = name,
): ColumnRole => ({
  name,
  headingPattern,
  maxNames,
  group,
});

export function getBaseOrDefault(
  baseEnvironment: KindEntry,
  kinds: string[],
  defaultKind: string,
): KindEntry {
  return kinds.includes(baseEnvironment.kind) ? baseEnvironment : { kind: defaultKind };
}

/**
 * Returns undefined if `names` are consecutive numbers from `firstNumber`, which is the document's
 * default numbering.
 */
export function omitIfConsecutive(names: string[], firstNumber: number): string[] | undefined {
  return names.every((name, index) => name === String(index + firstNumber)) ? undefined : names;
}
