// Assigns a role to each column.
import { DataError } from "../util/errors.ts";
import {
  type ColumnProfile,
  countDistinctValues,
  hasIndexHeading,
  hasRepeats,
  isNumeric,
  isTotalLabel,
  profileColumns,
} from "./column-profile.ts";
import { type ImportOptions, type QuestionAnswer, TableQuestion } from "./options.ts";
import { describeColumn, resolveColumn, type Sheet } from "./sheet.ts";

export interface ColumnRole {
  name: string;
  /** Matches the normalised headings that suggest this role. */
  headingPattern?: RegExp;
  /** Overrides `headingPattern`: returns the unassigned `columns` that suggest this role. */
  findColumns?(columns: ColumnProfile[], sheet: Sheet): ColumnProfile[];
  /**
   * Whether an unassigned column could have this role too. `columnsByRole` has the assigned
   * columns.
   */
  isCandidate?(
    column: ColumnProfile,
    columnsByRole: Map<string, ColumnProfile>,
    sheet: Sheet,
  ): boolean;
  /** The role accepts any number of columns. */
  isMultiColumn?: boolean;
  isOptional?: boolean;
  /** The name of the role that this one may replace. */
  alternativeTo?: string;
  /** The role's cells are names, from a list that all roles with the same `group` share. */
  group?: string;
  /** The maximum number of names in that list. */
  maxNames?: number;
  /** That list is in the file's order. Otherwise it is sorted. */
  keepsFileOrder?: boolean;
  range?: [number, number];
  /**
   * The role's values are counts. If no heading distinguishes two count columns, the first role
   * takes the larger.
   */
  isCount?: boolean;
  /** A percent sign in the heading does not scale the values. */
  keepsUnits?: boolean;
  /**
   * Applies with `isMultiColumn`. "drop" omits every column of row numbers or of totals, and "keep"
   * omits only one that is headed as an index. By default row numbers in the first column are
   * omitted too.
   */
  sequences?: "keep" | "drop";
}

/** For each column, its role's name, or "" if it is ignored. */
export type RoleAssignment = string[];

/** By column index: the roles that the user gave, with "" for an ignored column. */
export type ExplicitRoles = Map<number, string>;

const maxOfferedColumns = 50;

/** A role and those that may replace it share a slot, which one column fills. */
const getSlot = ({ name, alternativeTo = name }: ColumnRole) => alternativeTo;

export function resolveExplicitRoles(
  sheet: Sheet,
  roles: ColumnRole[],
  { columns = [] }: ImportOptions,
): ExplicitRoles {
  const explicitRoles: ExplicitRoles = new Map();
  for (const [roleName, reference] of columns) {
    const role = roles.find((candidate) => candidate.name === roleName);
    if (!role && roleName !== "ignore") {
      const roleNamesText = roles.map((candidate) => candidate.name).join(", ");
      throw new DataError(`A column's role must be ${roleNamesText} or ignore, not "${roleName}".`);
    }
    const index = resolveColumn(sheet, reference);
    for (const [otherIndex, otherName] of role && !role.isMultiColumn ? explicitRoles : []) {
      const otherRole = roles.find((candidate) => candidate.name === otherName);
      if (role && otherRole && getSlot(otherRole) === getSlot(role))
        explicitRoles.delete(otherIndex);
    }
    explicitRoles.set(index, role?.name ?? "");
  }
  return explicitRoles;
}

/**
 * Equivalent columns count once, and a non-cumulative column takes precedence over a running total.
 */
function findSuggestedColumns(
  sheet: Sheet,
  role: ColumnRole,
  columns: ColumnProfile[],
): ColumnProfile[] {
  const matches =
    role.findColumns?.(columns, sheet) ??
    columns.filter(({ words }) => role.headingPattern?.test(words));
  const nonCumulativeColumns = matches.filter(({ isCumulative }) => !isCumulative);
  const [firstColumn, ...otherColumns] =
    nonCumulativeColumns.length > 0 ? nonCumulativeColumns : matches;
  return firstColumn
    ? [
        firstColumn,
        ...otherColumns.filter((otherColumn) => !areEquivalent(sheet, firstColumn, otherColumn)),
      ]
    : [];
}

/** Text columns are equivalent if they partition the rows identically, as a name and a code do. */
function areEquivalent(
  sheet: Sheet,
  leftColumn: ColumnProfile,
  rightColumn: ColumnProfile,
): boolean {
  const { sample, isComplete } = sheet;
  const cellPairs = sample.map(({ cells }) => [cells[leftColumn.index], cells[rightColumn.index]]);
  if (!isComplete || leftColumn.content !== "text" || rightColumn.content !== "text")
    return isComplete && cellPairs.every(([leftCell, rightCell]) => leftCell === rightCell);
  const pairCount = new Set(cellPairs.map((pair) => pair.join("\0"))).size;
  return (
    hasRepeats(leftColumn) &&
    [leftColumn, rightColumn].every((column) => countDistinctValues(column) === pairCount)
  );
}

/** Assigns roles by heading, and otherwise only where exactly one column is suitable. */
export function suggestRoles(
  sheet: Sheet,
  roles: ColumnRole[],
  explicitRoles: ExplicitRoles = new Map(),
): RoleAssignment {
  const columns = profileColumns(sheet);
  const assignment = columns.map(({ index }) => explicitRoles.get(index));
  const getUnassignedColumns = () => columns.filter(({ index }) => assignment[index] === undefined);
  const isUnfilled = (role: ColumnRole) =>
    !roles.some(
      (otherRole) => getSlot(otherRole) === getSlot(role) && assignment.includes(otherRole.name),
    );
  const assignRole = (roleName: string, chosenColumns: ColumnProfile[]) => {
    for (const { index } of chosenColumns) assignment[index] = roleName;
  };

  const singleRoles = roles.filter(({ isMultiColumn }) => !isMultiColumn);
  const contestedSlots = new Set<string>();
  for (const role of singleRoles) {
    if (!isUnfilled(role) || contestedSlots.has(getSlot(role))) continue;
    const suggestedColumns = findSuggestedColumns(sheet, role, getUnassignedColumns());
    if (suggestedColumns.length === 1) assignRole(role.name, suggestedColumns);
    if (suggestedColumns.length > 1) contestedSlots.add(getSlot(role));
  }
  const getUnfilledRoles = () =>
    singleRoles.filter((role) => isUnfilled(role) && !role.alternativeTo);
  const getDataColumns = () => getUnassignedColumns().filter(({ isIndex }) => !isIndex);
  const [nameRole, otherNameRole] = getUnfilledRoles().filter(({ group }) => group);
  const textColumns = getDataColumns().filter(({ content }) => content === "text");
  if (nameRole && !otherNameRole && !contestedSlots.has(nameRole.name) && textColumns.length === 1)
    assignRole(nameRole.name, textColumns);

  if (singleRoles.length < roles.length) {
    const booleanColumns = getDataColumns().filter(({ content }) => content === "booleans");
    if (nameRole && !nameRole.isOptional && textColumns.length === 0 && booleanColumns.length === 1)
      assignRole(nameRole.name, booleanColumns);
    for (const { name, group, sequences } of roles.filter(
      (role) => role.isMultiColumn && isUnfilled(role),
    )) {
      const isSuitable = (column: ColumnProfile) => {
        if (group) return column.content === "text" && !column.isIndex;
        const isTotal = isTotalLabel(column.words) || /^(average|avg|mean)$/.test(column.words);
        if (sequences === "drop" && (column.isSequence || isTotal)) return false;
        if (column.isIndex) return sequences === "keep" && !hasIndexHeading(column);
        return isNumeric(column) || column.content === "empty";
      };
      assignRole(name, getUnassignedColumns().filter(isSuitable));
    }
  } else if (contestedSlots.size === 0) {
    // Without other evidence, columns are in the order of their roles.
    const requiredRoles = getUnfilledRoles().filter(({ isOptional }) => !isOptional);
    const suitableColumns = getDataColumns().filter(
      (column) =>
        (isNumeric(column) || requiredRoles.some(({ group }) => group)) &&
        column.quantity !== "derived" &&
        !(column.quantity && requiredRoles.every(({ isCount, group }) => isCount || group)),
    );
    const remainingRoles = [
      requiredRoles,
      sheet.header ? [] : getUnfilledRoles().slice(0, suitableColumns.length),
    ].find(({ length }) => length === suitableColumns.length);
    const sumDigits = ({ cells }: ColumnProfile) =>
      cells.reduce((sum, cell) => sum + Number(cell.replace(/\D/g, "")), 0);
    if (remainingRoles?.every(({ isCount }) => isCount))
      suitableColumns.sort((a, b) => sumDigits(b) - sumDigits(a));
    for (const [index, role] of remainingRoles?.entries() ?? [])
      assignRole(role.name, suitableColumns.slice(index, index + 1));
  }
  return assignment.map((name) => name ?? "");
}

/**
 * Throws a TableQuestion about the first role that has no column, or has several candidate columns.
 */
export function checkRoles(
  sheet: Sheet,
  roles: ColumnRole[],
  assignment: RoleAssignment,
  explicitRoles: ExplicitRoles,
): void {
  const columns = profileColumns(sheet);
  const columnsByRole = new Map(columns.map((column) => [assignment[column.index] ?? "", column]));
  const unassignedColumns = columns.filter(
    ({ index }) => !assignment[index] && !explicitRoles.has(index),
  );
  for (const role of roles.filter(({ alternativeTo }) => !alternativeTo)) {
    const slotRoles = roles.filter((otherRole) => getSlot(otherRole) === role.name);
    const currentRole = slotRoles.find(({ name }) => columnsByRole.has(name));
    const currentColumn = currentRole && columnsByRole.get(currentRole.name);
    if (currentColumn && (role.isMultiColumn || explicitRoles.has(currentColumn.index))) continue;
    // A heading that equals the role's name is unambiguous.
    if (currentColumn && currentColumn.words === currentRole.name) continue;

    const candidates = new Map<ColumnProfile, ColumnRole>(
      currentColumn ? [[currentColumn, currentRole]] : [],
    );
    const addCandidates = (slotRole: ColumnRole, matches: ColumnProfile[]) => {
      for (const column of matches) {
        const isRedundant =
          currentColumn && (column.isCumulative || areEquivalent(sheet, currentColumn, column));
        if (!candidates.has(column) && !isRedundant) candidates.set(column, slotRole);
      }
    };
    // Under a header, a column with no heading holds notes or a second table.
    const dataColumns = unassignedColumns.filter(
      ({ isIndex, content, words }) => !isIndex && content !== "empty" && (words || !sheet.header),
    );
    for (const slotRole of currentColumn ? [] : slotRoles)
      addCandidates(slotRole, findSuggestedColumns(sheet, slotRole, unassignedColumns));
    for (const slotRole of slotRoles) {
      const isCandidate = (column: ColumnProfile) =>
        slotRole.isCandidate?.(column, columnsByRole, sheet);
      addCandidates(slotRole, dataColumns.filter(isCandidate));
    }
    if (!currentColumn && !role.isOptional && candidates.size === 0)
      addCandidates(role, role.group ? unassignedColumns : dataColumns.filter(isNumeric));
    else if (candidates.size === (currentColumn ? 1 : 0)) continue;

    const offeredColumns = [...candidates]
      .sort(([a], [b]) => a.index - b.index)
      .slice(0, maxOfferedColumns);
    const answers: QuestionAnswer[] = offeredColumns.map(([{ index }, { name }]) => ({
      label:
        (sheet.names[index] || `Column ${index + 1}`) + (name === role.name ? "" : ` (${name})`),
      options: { columns: [[name, index]] },
    }));
    if (role.isOptional && !currentColumn) {
      const ignoreEntries = offeredColumns.map(([{ index }]): [string, number] => [
        "ignore",
        index,
      ]);
      answers.push({ label: "None of them", options: { columns: ignoreEntries } });
    }
    const descriptions = offeredColumns
      .slice(0, 6)
      .map(([{ index }]) => describeColumn(sheet, index));
    const listText = [...descriptions, ...(offeredColumns.length > 6 ? ["another"] : [])].join(
      ", or ",
    );
    throw new TableQuestion(
      `Choose the column for "${role.name}".${listText && ` It could be ${listText}.`}`,
      answers,
    );
  }
}
