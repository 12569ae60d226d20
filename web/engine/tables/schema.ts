// The description of a kind of table, and the context that the import steps share.

import { type ColumnProfile, profileColumns } from "./column-profile.ts";
import type { Table } from "./columns.ts";
import type { YieldControl } from "./grid.ts";
import type { ImportOptions, QuestionAnswer } from "./options.ts";
import type { ColumnRole, ExplicitRoles, RoleAssignment } from "./roles.ts";
import type { Sheet } from "./sheet.ts";

export interface TableSchema {
  roles: ColumnRole[];
  /**
   * What a row holds. "aggregate" rows of one arm are added up, so they must not overlap.
   * "observation" rows are single units, whose other columns are covariates. By default a row is
   * an item of its own, such as an edge.
   */
  getRowKind?(assignment: RoleAssignment): "aggregate" | "observation" | "round";
  /** The first column names the arms, of which the first is the control. */
  hasControl?: boolean;
  /** Throws a TableQuestion if the assignment is only a guess. */
  checkAssignment?(context: ImportContext): void;
  /** The positions in a row of the values that must lie in [0, 1]. */
  getUnitColumns?(table: Table, environmentKind: string): number[];
  /** Adding a constant to those values would change which action is best. */
  isShiftSensitive?: boolean;
}

export interface ImportContext {
  sheet: Sheet;
  schema: TableSchema;
  assignment: RoleAssignment;
  explicitRoles: ExplicitRoles;
  options: ImportOptions;
  /** Each step appends a sentence that describes what it omits or changes. */
  notes: string[];
  /**
   * A step that chooses an interpretation without a question adds the other interpretations here.
   */
  alternatives?: QuestionAnswer[];
  yieldControl?: YieldControl;
}

/** Returns the first column whose role is in `roleNames`. */
export function findAssignedColumn(
  { sheet, assignment }: Pick<ImportContext, "sheet" | "assignment">,
  ...roleNames: string[]
): ColumnProfile | undefined {
  return profileColumns(sheet).find(({ index }) => roleNames.includes(assignment[index] ?? ""));
}

export function getIgnoredColumns({ sheet, assignment }: ImportContext): ColumnProfile[] {
  return profileColumns(sheet).filter(({ index }) => !assignment[index]);
}

/** The assigned columns whose values add up over rows. */
export function getAdditiveColumns({ sheet, schema, assignment }: ImportContext): ColumnProfile[] {
  const additiveRoles = schema.roles.filter(({ isCount, name }) => isCount || name === "total");
  return profileColumns(sheet).filter(({ index }) =>
    additiveRoles.some(({ name }) => name === assignment[index]),
  );
}
