// The table reader that the page and the command line share. A table is read without a
// TableQuestion only if every column and row is accounted for, and no ignored data could change the
// result.
import { DataError } from "../util/errors.ts";
import { capitalise } from "../util/text.ts";
import { profileColumns } from "./column-profile.ts";
import { readColumns, type Table } from "./columns.ts";
import { findFlaggedControl, moveControlFirst } from "./control.ts";
import { resolveRunningTotals } from "./cumulative.ts";
import type { TableSource } from "./data-file.ts";
import { isMetricMinimised } from "./direction.ts";
import { collectRows, type YieldControl } from "./grid.ts";
import { checkGroups, checkPartitions, checkRepeatedUnits } from "./groups.ts";
import { headingPatterns } from "./headings.ts";
import { type ImportOptions, type QuestionAnswer, TableQuestion } from "./options.ts";
import { checkPooling } from "./pooling.ts";
import { recognisePurpose } from "./recognise.ts";
import { rescaleColumns } from "./rescale.ts";
import { checkRoles, resolveExplicitRoles, suggestRoles } from "./roles.ts";
import type { ImportContext, TableSchema } from "./schema.ts";
import { fillDownLabels, filterRows } from "./select-rows.ts";
import { type SelectedSheet, selectSheet } from "./select-sheet.ts";
import { describeColumn, replaceRows } from "./sheet.ts";
import { checkNesting, dropLabelledTotals, dropTotalArms } from "./totals.ts";

export interface TableLayout extends SelectedSheet {
  /** The purpose that was inferred from the table's content. */
  inferredPurpose?: string;
}

/** Step 1: reads the rows and headings. Throws DataError, which may be a TableQuestion. */
export async function readLayout(
  source: TableSource,
  options: ImportOptions,
  yieldControl?: YieldControl,
): Promise<TableLayout> {
  const selectedSheet = selectSheet(source, options);
  let { sheet } = selectedSheet;
  if (options.fillDown) sheet = await fillDownLabels(sheet, yieldControl);
  if (options.where?.length)
    sheet = await filterRows(sheet, options.where, selectedSheet.notes, yieldControl);
  return { ...selectedSheet, sheet, inferredPurpose: recognisePurpose(sheet) };
}

/**
 * Step 2: assigns each column's role. It throws no TableQuestion, so that a preview can show the
 * result.
 */
export function assignRoles(
  { sheet, notes }: TableLayout,
  schema: TableSchema,
  options: ImportOptions,
): ImportContext {
  const explicitRoles = resolveExplicitRoles(sheet, schema.roles, options);
  const assignment = suggestRoles(sheet, schema.roles, explicitRoles);
  return { sheet, schema, assignment, explicitRoles, options, notes };
}

function checkHeader({ sheet }: ImportContext): void {
  const lineNumber = sheet.sample[0]?.line ?? 0;
  if (sheet.isHeaderAmbiguous)
    throw new TableQuestion(
      `Row ${lineNumber} looks like a second header. Choose the header's row.`,
      [sheet.header, lineNumber].map((headerLine) => ({
        label: `Row ${headerLine}`,
        options: { header: headerLine },
      })),
    );
}

/** An adaptive policy's log has biased averages, which importance weights would have to correct. */
function checkPropensities({ sheet, schema, explicitRoles, assignment }: ImportContext): void {
  const isLog = schema.getRowKind?.(assignment) === "observation";
  const column = profileColumns(sheet).find(
    ({ index, words }) =>
      !explicitRoles.has(index) &&
      (headingPatterns.propensity.test(words) ||
        (isLog && !assignment[index] && /^prob/.test(words))),
  );
  if (column)
    throw new TableQuestion(
      `${capitalise(describeColumn(sheet, column.index))} holds propensities, so this is a log of a policy's choices. Each arm's average is biased unless arms were assigned at random, regardless of the visitor and the time.`,
      [
        {
          label: "Arms were assigned at random: ignore it",
          options: { columns: [["ignore", column.index]] },
        },
      ],
    );
}

/** Step 3: parses the values. `environmentKind` may be blank. Throws as readLayout() does. */
export async function readTable(
  assignedContext: ImportContext,
  environmentKind = "",
  yieldControl?: YieldControl,
): Promise<Table> {
  const alternatives: QuestionAnswer[] = [];
  const context = {
    ...assignedContext,
    notes: [...assignedContext.notes],
    alternatives,
    yieldControl,
  };
  const { schema, assignment, explicitRoles, options, notes } = context;
  checkHeader(context);
  checkPropensities(context);
  checkRoles(context.sheet, schema.roles, assignment, explicitRoles);
  schema.checkAssignment?.(context);

  const isMinimised = schema.hasControl && isMetricMinimised(context);

  const rowKind = schema.getRowKind?.(assignment);
  let sheet = dropLabelledTotals(context, rowKind === "aggregate");
  if (rowKind === "aggregate") {
    const disjointRows = checkGroups(context, await collectRows(sheet, yieldControl));
    await yieldControl?.();
    checkNesting(context, disjointRows);
    const armRows = dropTotalArms(context, disjointRows);
    await yieldControl?.();
    const rows = resolveRunningTotals(context, armRows);
    checkPooling(context, rows);
    sheet = replaceRows(sheet, rows);
  } else {
    // This pass over the rows is an extra one, so its note is discarded.
    const rows = dropLabelledTotals({ ...context, notes: [] }, false);
    await checkPartitions(context, rows, rowKind);
    if (rowKind === "observation") await checkRepeatedUnits(context, rows);
  }

  const table = await readColumns(sheet, schema.roles, assignment, options, yieldControl);
  table.notes.unshift(...notes);
  rescaleColumns(context, table, schema.getUnitColumns?.(table, environmentKind) ?? []);
  if (schema.hasControl) moveControlFirst(table, options.control ?? findFlaggedControl(context));
  else if ((options.control ?? options.better) !== undefined)
    throw new DataError("Only counts, outcomes and means take a control, or say which is better.");
  return { ...table, isMinimised, alternatives };
}
