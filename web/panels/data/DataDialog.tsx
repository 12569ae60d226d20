import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import { checkDataSize, decodeTableFile, type TableSource } from "../../engine/tables/data-file.ts";
import { allSheets, type ImportOptions, TableQuestion } from "../../engine/tables/options.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { createImportChoice } from "../../families/edits.ts";
import { purposes } from "../../families/registry.ts";
import type { DataRequest } from "../../families/shared/form-context.ts";
import { useLab } from "../../state/context.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { parseList } from "../../ui/parse.ts";
import { Select } from "../../ui/Select.tsx";
import { maxTextAreaLength, useDropAndPaste } from "../../ui/use-drop-and-paste.ts";
import {
  addDecision,
  combineDecisions,
  type Decision,
  filterGeneralDecisions,
} from "./decisions.ts";
import { ImportSummary } from "./ImportSummary.tsx";
import { Preview } from "./Preview.tsx";
import { Question } from "./Question.tsx";
import { type ImportRequest, useTableImport, yieldToPage } from "./use-table-import.ts";

/** A table and the user's decisions about it. Loading another table resets the decisions. */
interface ImportState {
  /** The file's name; empty while the table is in the text box. */
  name: string;
  source?: TableSource;
  /** Error message, if the file could not be opened. */
  loadError?: string;
  decisions: Decision[];
  kind?: string;
}

const purposeOptions = Object.entries(purposes).map(([value, { title }]) => ({
  value,
  text: title,
}));

/** Means may be a list over any number of lines. Rows of equal length are treated as a table. */
function convertListToColumn(text: string): string {
  const rowLengths = text
    .trim()
    .split(/\s*\n/, 20)
    .map((line) => parseList(line).length);
  const isTable =
    rowLengths.length > 1 && rowLengths.every((length) => length > 1 && length === rowLengths[0]);
  const items = (isTable && !text.includes("[")) || text.length > 3e6 ? [] : parseList(text);
  // A heading or an ambiguous list is passed on unchanged, for the table reader to report.
  return typeof items[0] === "number" ? items.join("\n") : text;
}

async function loadData(input: File | string): Promise<ImportState> {
  const isFile = input instanceof File;
  const name = isFile ? input.name : input.length > maxTextAreaLength ? "Pasted text" : "";
  try {
    checkDataSize(isFile ? input.size : input.length);
    const source = isFile
      ? await decodeTableFile(new Uint8Array(await input.arrayBuffer()), yieldToPage)
      : input;
    return { name, source, decisions: [] };
  } catch (error) {
    return { name, decisions: [], loadError: getErrorMessage(error) };
  }
}

export function DataDialog({
  source: initialSource,
  purpose: requestedPurpose,
  path,
  onClose,
}: DataRequest & { onClose(): void }) {
  const lab = useLab();
  const fileInput = useRef<HTMLInputElement>(null);
  const latestInput = useRef(initialSource);
  const [importState, setImportState] = useState<ImportState>({ name: "", decisions: [] });
  const { name, source, decisions, kind } = importState;
  const text = typeof source === "string" ? source : "";

  async function loadInput(input: File | string | undefined) {
    if (input === undefined) return;
    latestInput.current = input;
    if (input instanceof File) setImportState({ name: `Opening ${input.name}…`, decisions: [] });
    const loadedState = await loadData(input);
    if (latestInput.current === input) setImportState(loadedState);
  }
  useLayoutEffect(() => void loadInput(initialSource), []);
  useDropAndPaste(loadInput, true);

  function applyDecision(options: ImportOptions, question?: TableQuestion) {
    const keepsKind = !("purpose" in options || "sheet" in options);
    const updatedDecisions = addDecision(decisions, { options, question });
    setImportState({
      ...importState,
      decisions: updatedDecisions,
      kind: keepsKind ? kind : undefined,
    });
  }

  const request = useMemo((): ImportRequest | undefined => {
    const draft = lab.draft.peek();
    if (!draft || source === undefined || (!name && !text.trim())) return undefined;
    const options = combineDecisions(decisions);
    const mayBeList = text && (options.purpose ?? requestedPurpose) === "means";
    const table = mayBeList ? convertListToColumn(text) : source;
    return { source: table, options, draft, kind, purpose: requestedPurpose, path };
  }, [source, decisions, kind]);
  const result = useTableImport(lab.engine, request);
  const { layout, context, purposeName, summary, updatedDraft, error } = result;
  const purpose = purposes[purposeName ?? ""];
  const isOpenQuestion = error instanceof TableQuestion && error.answers.length > 0;
  const questions = decisions.flatMap(({ question, options }) =>
    question ? { question, selected: options as ImportOptions | undefined } : [],
  );
  if (isOpenQuestion) questions.push({ question: error, selected: undefined });
  const errorMessage =
    importState.loadError ?? (error !== undefined && !isOpenQuestion && getErrorMessage(error));
  const sheetNames = Array.isArray(source) ? source.map((sheet) => sheet.name) : [];
  const sheetName = layout?.sheetName ?? request?.options.sheet;

  function applyImport() {
    if (!updatedDraft) return;
    fileInput.current?.closest("dialog")?.close();
    if (purpose)
      lab.selectOption((previousDraft) => createImportChoice(previousDraft, updatedDraft));
    else lab.editDraft(() => updatedDraft);
  }

  return (
    <Dialog title="Use your own data" onClose={onClose}>
      <div class="stack data-dialog">
        <div class="row">
          <button type="button" onClick={() => fileInput.current?.click()}>
            Choose a file
          </button>
          <span class="muted">{name || "Or drop or paste it. Nothing leaves this browser."}</span>
        </div>
        <input
          ref={fileInput}
          type="file"
          hidden
          onChange={({ currentTarget }) =>
            loadInput(currentTarget.files?.[0]).then(() => (currentTarget.value = ""))
          }
        />
        {!name && (
          <textarea
            rows={4}
            wrap="off"
            aria-label="Data"
            autofocus={requestedPurpose === "means"}
            onFocus={({ currentTarget }) =>
              requestedPurpose === "means" && text === initialSource && currentTarget.select()
            }
            placeholder="CSV, or cells from a spreadsheet"
            value={text}
            onInput={({ currentTarget }) =>
              setImportState({
                ...importState,
                source: currentTarget.value,
                decisions: filterGeneralDecisions(decisions),
              })
            }
          />
        )}
        <div class="row">
          {sheetNames.length > 1 && (
            <Select
              label="Sheet"
              value={sheetName ?? ""}
              options={[
                ...(sheetName ? [] : [{ value: "", text: "Sheet…" }]),
                ...sheetNames.map((value) => ({ value, text: `Sheet: ${value}` })),
                { value: allSheets, text: "Each sheet is an arm" },
              ]}
              onChange={(sheet) => applyDecision({ sheet })}
            />
          )}
          {!path && (
            <Select
              label="What the table holds"
              value={request?.options.purpose ?? purposeName ?? requestedPurpose ?? "rewards"}
              options={purposeOptions}
              onChange={(newValue) => applyDecision({ purpose: newValue })}
            />
          )}
          {context && purpose?.kinds && (
            <Select
              label="Environment to make"
              value={result.kind ?? ""}
              options={purpose.kinds.map((value) => ({
                value,
                text: getEnvironmentKind(value).title,
              }))}
              onChange={(newValue) => setImportState({ ...importState, kind: newValue })}
            />
          )}
        </div>
        {context && (
          <Preview
            context={context}
            isTransposed={layout?.isTransposed ?? false}
            onOptions={applyDecision}
          />
        )}
        {questions.map(({ question, selected }, index) => (
          <Question
            key={index}
            question={question}
            selected={selected}
            onAnswer={(options) => applyDecision(options, question)}
          />
        ))}
        {summary && result.isPurposeAssumed && (
          <div class="row">
            <p>The headings do not say what these numbers are. They are read as rewards.</p>
            <button type="button" onClick={() => applyDecision({ purpose: "losses" })}>
              They are losses
            </button>
          </div>
        )}
        {summary && (
          <ImportSummary
            summary={summary}
            {...result.table}
            hasControl={purpose?.hasControl}
            onOptions={applyDecision}
          />
        )}
        {errorMessage && (
          <p class="message" role="alert">
            {errorMessage}
          </p>
        )}
        <div class="row">
          <button type="button" class="primary" disabled={!updatedDraft} onClick={applyImport}>
            {request && !result.isFinished ? "Reading…" : "Use this data"}
          </button>
          {decisions.length > 0 && (
            <button type="button" onClick={() => setImportState({ name, source, decisions: [] })}>
              Choose again
            </button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
