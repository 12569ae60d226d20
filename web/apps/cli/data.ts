// Builds an experiment whose environment is imported from a table.

import { getCompatiblePolicies, getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import type { Engine } from "../../engine/engine.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { type TableSource, translateDocumentError } from "../../engine/tables/data-file.ts";
import {
  assignRoles,
  readLayout,
  readTable,
  type TableLayout,
} from "../../engine/tables/import-table.ts";
import { allSheets, type ImportOptions, TableQuestion } from "../../engine/tables/options.ts";
import { describeColumn } from "../../engine/tables/sheet.ts";
import { formatSummaryCells } from "../../engine/tables/summary.ts";
import { DocumentError, getErrorMessage } from "../../engine/util/errors.ts";
import { asArray } from "../../engine/util/json-access.ts";
import { getStarter, purposes } from "../../families/registry.ts";
import type { Purpose } from "../../families/shared/purpose.ts";
import { getMaxRunCount } from "../../families/with-table.ts";
import type { KindEntry } from "../../state/draft.ts";
import { formatCount, formatCountWithNoun } from "../../ui/format.ts";
import { alignColumns } from "./align-columns.ts";
import { formatAnswers } from "./table-options.ts";
import { sanitiseText } from "./terminal.ts";
import { InputError, UsageError } from "./usage-error.ts";

const maxListedItems = 20;

function choosePurpose(
  { inferredPurpose }: TableLayout,
  options: ImportOptions,
): [string, Purpose] {
  const { purpose: requestedPurpose, columns = [] } = options;
  const hasRewardColumn = columns.some(([role]) => role === "reward" || role === "loss");
  if (requestedPurpose === "outcomes" && inferredPurpose === "counts" && !hasRewardColumn) {
    throw new InputError(
      "The table seems to count trials and successes, and to hold no single outcomes. Use --as counts, or name the reward with --columns.",
    );
  }
  const hasRoles = ({ roles }: Purpose) =>
    columns.every(([role]) => role === "ignore" || roles.some(({ name }) => name === role));
  // Roles such as "mean" occur in only one purpose.
  const matchingPurposes = Object.entries(purposes).filter(([, purpose]) => hasRoles(purpose));
  const purposeName =
    requestedPurpose ??
    (matchingPurposes.length === 1 ? matchingPurposes[0]?.[0] : inferredPurpose) ??
    "";
  const purpose = purposes[purposeName];
  if (purpose) return [purposeName, purpose];
  throw new UsageError(`--as must say what the data holds: ${Object.keys(purposes).join(", ")}.`);
}

function parseDocument(documentText: string): { environment?: KindEntry } {
  try {
    return JSON.parse(documentText) ?? {};
  } catch (error) {
    throw new DocumentError("", `is not valid JSON: ${getErrorMessage(error)}`);
  }
}

/**
 * Imports `source`, and converts a TableQuestion to an InputError that lists the resolving options.
 */
async function importTable(source: TableSource, options: ImportOptions, environmentKind?: string) {
  let layout: TableLayout | undefined;
  try {
    layout = await readLayout(source, options);
    const [purposeName, purpose] = choosePurpose(layout, options);
    const context = assignRoles(layout, purpose, options);
    const table = await readTable(context, environmentKind);
    return { ...layout, purposeName, purpose, assignment: context.assignment, table };
  } catch (error) {
    if (!(error instanceof TableQuestion)) throw error;
    const answers = formatAnswers(error, layout?.sheet);
    const instruction = ["Use --columns.", "Use:"][answers.length] ?? "Use one of:";
    throw new InputError(`${error.message} ${instruction}`, answers);
  }
}

/**
 * Validates `documentText` with its environment replaced by one imported from `source`, and prints how
 * the table was read.
 */
export async function validateWithData(
  engine: Engine,
  documentText: string,
  source: TableSource,
  options: ImportOptions,
): Promise<ValidatedExperiment> {
  const inputDocument = parseDocument(documentText);
  const baseEnvironment = inputDocument.environment ?? ({} as KindEntry);
  const { sheet, sheetName, purposeName, purpose, assignment, table } = await importTable(
    source,
    options,
    baseEnvironment.kind,
  );
  const summary = purpose.summarise(table);
  const environment = purpose.createEnvironment(table, baseEnvironment);
  const policies = getCompatiblePolicies(getEnvironmentKind(environment.kind))
    .slice(0, purpose.defaultPolicyCount ?? 2)
    .map(({ kind }) => ({ kind: getStarter(environment.kind).replacements?.[kind] ?? kind }));
  const sizeSettings = purpose.limitsHorizon && {
    horizon: table.rows.length,
    runs: Math.min(1000, getMaxRunCount(asArray(environment.table))),
  };
  let validatedExperiment: ValidatedExperiment;
  try {
    validatedExperiment = engine.check({
      policies,
      ...sizeSettings,
      ...inputDocument,
      environment,
    });
  } catch (error) {
    const isInData = error instanceof DocumentError && error.path.startsWith("environment");
    throw isInData ? translateDocumentError(error, table) : error;
  }

  const roleDescriptions = assignment
    .slice(0, maxListedItems)
    .map((role, index) => `${describeColumn(sheet, index)}: ${role || "ignored"}`);
  const sheetSuffix = sheetName && sheetName !== allSheets ? ` of sheet "${sheetName}"` : "";
  const unlistedCount = summary.arms.length - maxListedItems;
  const controlName = purpose.hasControl && summary.arms[0]?.name;
  const lines = [
    `Read ${formatCountWithNoun(table.rows.length, "row")}${sheetSuffix} as ${purposeName}; ${roleDescriptions.join("; ")}${assignment.length > maxListedItems ? "; …" : "."}`,
    ...table.notes,
    ...formatAnswers({ answers: table.alternatives ?? [] }, sheet).map(
      (line) => `Otherwise use ${line}`,
    ),
    ...alignColumns(formatSummaryCells(summary, maxListedItems)).map((line) => `  ${line}`),
    ...(unlistedCount > 0 ? [`  And ${formatCount(unlistedCount)} more.`] : []),
    ...(controlName ? [`The control is "${controlName}". To change it, use --control.`] : []),
  ];
  console.error(lines.map(sanitiseText).join("\n"));
  return validatedExperiment;
}
