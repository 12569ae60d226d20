// Imports the whole table as soon as its options are known, so that the result is shown before it
// is applied.
import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine.ts";
import { isNumeric, profileColumns } from "../../engine/tables/column-profile.ts";
import type { Table } from "../../engine/tables/columns.ts";
import { type TableSource, translateDocumentError } from "../../engine/tables/data-file.ts";
import {
  assignRoles,
  readLayout,
  readTable,
  type TableLayout,
} from "../../engine/tables/import-table.ts";
import { type ImportOptions, TableQuestion } from "../../engine/tables/options.ts";
import type { ImportContext, TableSchema } from "../../engine/tables/schema.ts";
import type { TableSummary } from "../../engine/tables/summary.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { serialiseForCore } from "../../engine/wasm/large-tables.ts";
import { purposes } from "../../families/registry.ts";
import type { DataRequest } from "../../families/shared/form-context.ts";
import { withTable } from "../../families/with-table.ts";
import { type Draft, formatPath, withValue } from "../../state/draft.ts";

export interface ImportRequest extends Omit<DataRequest, "source"> {
  source: TableSource;
  options: ImportOptions;
  draft: Draft;
  /** The environment kind that the user selected. */
  kind?: string;
}

/** The fields are filled in as the import proceeds. */
export interface ImportResult {
  layout?: TableLayout;
  /** Absent for a field that takes the raw numbers. */
  purposeName?: string;
  /** True if the table does not say whether its numbers are rewards or losses. */
  isPurposeAssumed?: boolean;
  context?: ImportContext;
  summary?: TableSummary;
  table?: Pick<Table, "notes" | "alternatives" | "isMinimised">;
  /** Kind of the resulting environment. */
  kind?: string;
  /** Absent if the table cannot be used. */
  updatedDraft?: Draft;
  error?: unknown;
}

const plainSchema: TableSchema = {
  roles: [{ name: "numbers", isMultiColumn: true, keepsUnits: true, sequences: "keep" }],
};

/** Lets the page render and handle input, without a timer's delay. */
export function yieldToPage(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/**
 * Returns `requestedPurpose`, unless the inferred purpose is unambiguous and would be misread as
 * the requested one.
 */
function choosePurpose(
  { inferredPurpose }: TableLayout,
  requestedPurpose?: string,
): string | undefined {
  const isUnambiguous =
    inferredPurpose === "counts" ||
    (requestedPurpose === "losses" && inferredPurpose === "rewards");
  return isUnambiguous ? inferredPurpose : (requestedPurpose ?? inferredPurpose);
}

function createPurposeQuestion(): TableQuestion {
  return new TableQuestion(
    "The headings do not say what the table holds. Choose what it is.",
    Object.entries(purposes).map(([purpose, { title }]) => ({
      label: title,
      options: { purpose },
    })),
  );
}

/** Fills in `result`, and calls `onPreview` once the column roles are known. */
async function runImport(
  engine: Engine,
  { source, options, draft, kind, purpose: requestedPurpose, path }: ImportRequest,
  result: ImportResult,
  onPreview: () => void,
  yieldControl: () => Promise<unknown>,
): Promise<void> {
  const expectedPurpose = path ? "numbers" : (options.purpose ?? requestedPurpose);
  const layout = await readLayout(source, { ...options, purpose: expectedPurpose }, yieldControl);
  const resolvedPurpose = path
    ? undefined
    : (options.purpose ?? choosePurpose(layout, requestedPurpose));
  result.layout = layout;
  result.isPurposeAssumed = !path && !resolvedPurpose;
  result.purposeName = path ? undefined : (resolvedPurpose ?? "rewards");
  const purpose = purposes[result.purposeName ?? ""];
  result.context = assignRoles(layout, purpose ?? plainSchema, options);
  onPreview();
  const hasText = profileColumns(layout.sheet).some(
    (column) => !column.isIndex && !isNumeric(column),
  );
  if (result.isPurposeAssumed && hasText) throw createPurposeQuestion();

  const keepsEnvironment =
    requestedPurpose && (kind ?? draft.environment.kind) === draft.environment.kind;
  const baseEnvironment = keepsEnvironment ? draft.environment : { kind: kind ?? "" };
  result.kind = baseEnvironment.kind;
  const table = await readTable(result.context, baseEnvironment.kind, yieldControl);
  result.summary = purpose?.summarise(table);
  const { notes, alternatives, isMinimised } = table;
  result.table = { notes, alternatives, isMinimised };
  await yieldControl();
  const updatedDraft = purpose
    ? withTable(draft, purpose, table, baseEnvironment)
    : withValue(draft, path ?? [], table.rows);
  result.kind = updatedDraft.environment.kind;
  await yieldControl();
  // Serialises a large table (see `isLargeTable`) before validation, in a separate task.
  serialiseForCore(updatedDraft);
  await yieldControl();
  try {
    await engine.checkAsync(updatedDraft);
  } catch (error) {
    // An error at any other path is shown by the form.
    if (
      error instanceof DocumentError &&
      error.path.startsWith(formatPath(path ?? ["environment"]))
    )
      throw translateDocumentError(error, table);
  }
  result.updatedDraft = updatedDraft;
}

/**
 * While a new request is imported, the previous preview is retained, so that its controls keep the
 * focus.
 */
export function useTableImport(
  engine: Engine,
  request?: ImportRequest,
): ImportResult & { isFinished?: boolean } {
  const [latestResult, setLatestResult] = useState<
    ImportResult & { request: ImportRequest; isFinished?: boolean }
  >();
  useEffect(() => {
    if (!request) return setLatestResult(undefined);
    const controller = new AbortController();
    const { signal } = controller;
    const result: ImportResult = {};
    const publishResult = (extraFields = {}) =>
      signal.aborted || setLatestResult({ ...result, ...extraFields, request });
    const yieldControl = () => yieldToPage().then(() => signal.throwIfAborted());
    runImport(engine, request, result, publishResult, yieldControl).then(
      () => publishResult({ isFinished: true }),
      (error) => publishResult({ error, isFinished: true }),
    );
    return () => controller.abort();
  }, [engine, request]);
  if (!latestResult || !request) return {};
  const { layout, purposeName, context, kind } = latestResult;
  return latestResult.request === request ? latestResult : { layout, purposeName, context, kind };
}
