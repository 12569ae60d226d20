// Reads a submission from a source file, or from a saved experiment that contains custom code.

import { decodeFile } from "../experiment/document-file.ts";
import { isCustomPolicy } from "../experiment/groups.ts";
import { getFileLanguage, type Language } from "../interpreter/languages.ts";
import { DocumentError, getErrorMessage } from "../util/errors.ts";
import { asRecord } from "../util/json-access.ts";
import { submissionLabel } from "./claims.ts";

export interface Submission {
  language: Language;
  code: string;
  parameters?: object;
}

export const maxCodeLength = 50_000;

/**
 * Throws DocumentError if `byteCount` exceeds 4 × `maxCodeLength`, since a character takes at most
 * four bytes. Call it before reading the file.
 */
export function checkCodeSize(byteCount: number): void {
  if (byteCount > 4 * maxCodeLength)
    throw new DocumentError("", `is longer than the limit of ${maxCodeLength} characters`);
}

/** PEP 263: a comment on the first or second line. */
export const encodingDeclarationPattern =
  /^(?:[ \t]*(?:#.*)?\r?\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)/;

/** Python source is UTF-8 unless it declares another encoding. */
function decodePython(bytes: ArrayBuffer | Uint8Array): string {
  const leadingText = new TextDecoder().decode(bytes.slice(0, 500));
  const [, encoding = "utf-8"] = encodingDeclarationPattern.exec(leadingText) ?? [];
  const encodingLabel = encoding.replaceAll("_", "-").replace(/^latin-/i, "latin");
  try {
    return new TextDecoder(encodingLabel, { fatal: true }).decode(bytes);
  } catch {
    return decodeFile(bytes);
  }
}

/** The code of a .py or .js file. Throws DocumentError. */
export function readCode(fileName: string, bytes: ArrayBuffer | Uint8Array): Submission {
  const language = getFileLanguage(fileName);
  if (!language) throw new DocumentError("", "must be a .py or .js file");
  const code = (language === "python" ? decodePython : decodeFile)(bytes).replace(/\r\n?/g, "\n");
  if (!code.trim()) throw new DocumentError("", "is empty");
  if (code.includes("\0")) throw new DocumentError("", "is not plain UTF-8 text");
  if (code.length > maxCodeLength) checkCodeSize(Number.POSITIVE_INFINITY);
  return { language, code };
}

/** Returns the single custom policy of a saved experiment or report. Throws DocumentError. */
export function readSavedSubmission(bytes: ArrayBuffer | Uint8Array): Submission {
  const text = decodeFile(bytes);
  if (!text.trim()) throw new DocumentError("", "is empty");
  let savedDocument: { experiment?: unknown };
  try {
    savedDocument = asRecord(JSON.parse(text));
  } catch (error) {
    throw new DocumentError("", `is not valid JSON: ${getErrorMessage(error)}`);
  }
  const { policies } = asRecord(savedDocument.experiment ?? savedDocument);
  const customPolicies = Array.isArray(policies) ? policies.filter(isCustomPolicy) : [];
  const labelledPolicies = customPolicies.filter(({ label }) => label === submissionLabel);
  const [policy, secondPolicy] = labelledPolicies.length > 0 ? labelledPolicies : customPolicies;
  if (typeof policy?.code !== "string") throw new DocumentError("", "holds no custom policy");
  if (secondPolicy)
    throw new DocumentError("", `holds several custom policies; label one "${submissionLabel}"`);
  const { language = "javascript", code, parameters } = policy;
  return { language, code, parameters };
}

/** Formats an error from one of these readers, prefixed with `fileName`. */
export function formatFileError(fileName: string, error: unknown): string {
  const isFileLevel = error instanceof DocumentError && !error.path;
  return isFileLevel ? `${fileName} ${error.reason}` : `${fileName}: ${getErrorMessage(error)}`;
}
