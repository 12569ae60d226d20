import { useContext, useMemo, useState } from "preact/hooks";
import type { Parameter } from "../../engine/catalogue/types.ts";
import { parseTable } from "../../engine/tables/delimited-text.ts";
import { asArray } from "../../engine/util/json-access.ts";
import { isLargeTable } from "../../engine/wasm/large-tables.ts";
import { formatCountWithNoun } from "../../ui/format.ts";
import { maxTextAreaLength } from "../../ui/use-drop-and-paste.ts";
import { FormContext } from "./form-context.ts";
import type { FieldState } from "./use-field.ts";

const previewRowCount = 4;

function formatTable(rows: unknown): string {
  return Array.isArray(rows) ? rows.map((row) => [row].flat().join("  ")).join("\n") : "";
}

/**
 * Text area for rows of numbers. It retains the entered text while that parses to the draft's
 * value.
 */
export function TableInput({ field, parameter }: { field: FieldState; parameter: Parameter }) {
  const { importData } = useContext(FormContext);
  const [inputText, setInputText] = useState<string>();
  const { path, value } = field;
  const largeTable = isLargeTable(value) ? value : undefined;
  const text = useMemo(() => {
    const valueText = largeTable
      ? `${formatTable(largeTable.slice(0, previewRowCount))}\n…`
      : formatTable(value);
    return inputText !== undefined && formatTable(parseTable(inputText)) === valueText
      ? inputText
      : valueText;
  }, [value, largeTable, inputText]);
  return (
    <>
      <button type="button" class="import" onClick={() => importData?.({ path })}>
        Import
      </button>
      <textarea
        id={field.id}
        class="table-input"
        rows={Math.min(8, text.split("\n", 8).length)}
        wrap="off"
        autoComplete="off"
        spellcheck={false}
        readOnly={largeTable !== undefined}
        placeholder={parameter.required ? "A row on each line" : "Optional: a row on each line"}
        value={text}
        onInput={({ currentTarget }) => {
          const rows = parseTable(currentTarget.value);
          setInputText(currentTarget.value);
          field.set(rows.length > 0 || parameter.required ? rows : undefined);
        }}
        onPaste={(event) => {
          // Text with headings or names, or of at least `maxTextAreaLength` characters, opens the
          // import dialog.
          const pastedText = event.clipboardData?.getData("text") ?? "";
          if (
            !largeTable &&
            pastedText.length < maxTextAreaLength &&
            !/\p{L}{2}.*\n./su.test(pastedText)
          )
            return;
          event.preventDefault();
          importData?.({ path, source: pastedText });
        }}
        onBlur={() => {
          setInputText(undefined);
          field.endGesture();
        }}
        {...field.aria}
      />
      {largeTable && (
        <p class="muted">
          {formatCountWithNoun(largeTable.length, "row")} of{" "}
          {formatCountWithNoun(asArray(largeTable[0]).length, "number")}: too many to edit here.
        </p>
      )}
    </>
  );
}
