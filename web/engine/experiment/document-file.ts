import { DocumentError } from "../util/errors.ts";
import { isLargeTable } from "../wasm/large-tables.ts";

// Large enough for the table of the largest data file. The core limits the rest of a document.
const maxDocumentBytes = 200e6;

/** Throws DocumentError if `byteCount` exceeds the limit. Call it before reading the file. */
export function checkFileSize(byteCount: number): void {
  if (byteCount > maxDocumentBytes)
    throw new DocumentError("", `is larger than the limit of ${maxDocumentBytes / 1e6} MB`);
}

export function decodeFile(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new DocumentError("", "is not UTF-8 text; save it again with the UTF-8 encoding");
  }
}

/**
 * Returns indented JSON, with each list of numbers on one line. A table for which isLargeTable() is
 * true has no spaces.
 */
export function formatDocument(experiment: object): string {
  const tableTexts: string[] = [];
  const indentedJson = JSON.stringify(
    experiment,
    (_, value) => {
      if (!isLargeTable(value)) return value;
      tableTexts.push(JSON.stringify(value).replaceAll("],", "],\n"));
      return [[]];
    },
    2,
  );
  return `${indentedJson.replace(/\[\n(\s+\[\]\s+|[-+.,\de\s]+)\]/g, (listText) => (listText.includes("[]") && tableTexts.shift()) || listText.replace(/\s+/g, "").replaceAll(",", ", "))}\n`;
}
