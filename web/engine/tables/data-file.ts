import { decodeFile } from "../experiment/document-file.ts";
import { DataError, type DocumentError } from "../util/errors.ts";
import { toSentence } from "../util/text.ts";
import type { Table } from "./columns.ts";
import type { YieldControl } from "./grid.ts";
import type { Worksheet } from "./workbook.ts";

const maxFileBytes = 25e6;

/** Throws DataError if `byteCount` exceeds the limit. Call it before reading the file. */
export function checkDataSize(byteCount: number): void {
  if (byteCount > maxFileBytes)
    throw new DataError(`The data is larger than the limit of ${maxFileBytes / 1e6} MB.`);
}

/** Delimited text, or a workbook's visible sheets. */
export type TableSource = string | Worksheet[];

export async function decodeTableFile(
  bytes: Uint8Array,
  yieldControl?: YieldControl,
): Promise<TableSource> {
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "PK\x03\x04")
    return (await import("./workbook.ts")).readWorkbook(bytes, yieldControl);
  try {
    const text = decodeFile(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  throw new DataError('The file is not UTF-8 text or .xlsx. Save it again as "CSV UTF-8".');
}

/** Rewrites the core's error about an environment with the file's rows, columns and names. */
export function translateDocumentError(error: DocumentError, { lines, columns }: Table): DataError {
  const [isInTable, field, rowIndexText] =
    /\.(table|means|edges|actions)(?:\[(\d+)|$)/.exec(error.path) ?? [];
  const valueColumn = columns.find(({ role }) => ["mean", "loss", "weight"].includes(role));
  const columnText = field === "means" && valueColumn ? `, ${valueColumn.description}` : "";
  const subject = rowIndexText
    ? `Row ${lines[Number(rowIndexText)]}${columnText}`
    : isInTable
      ? "The table"
      : `The field ${error.path}`;
  const nodeNames = columns[0]?.role === "from" ? columns[0].names : [];
  const reason = error.reason.replace(/\bnode (\d+)/g, (match, nodeNumber) =>
    nodeNames[nodeNumber - 1] ? `node "${nodeNames[nodeNumber - 1]}"` : match,
  );
  return new DataError(toSentence(`${subject} ${reason}`));
}
