// A link's fragment is `e=<version>.<length>.<data>`. The data is {experiment, view} as JSON,
// deflated and in base64url. The length distinguishes a truncated link from a corrupt one.

import { deflateBytes, fromBase64, inflateBytes, toBase64 } from "../util/bytes.ts";
import { asRecord } from "../util/json-access.ts";
import { getLargeTables } from "../wasm/large-tables.ts";
import { readView, type View } from "./view.ts";

const linkFormatVersion = 1;
export const maxDecompressedBytes = 4_000_000;
/** Firefox's maximum URL length. A longer link still works in an embed or a program. */
export const maxUrlLength = 2 ** 20;
/** Chat and mail programs truncate links near 2,000 characters. */
export const safeLinkLength = 1800;

export class LinkError extends Error {
  override name = "LinkError";
}

export interface LinkContent {
  /** The document as JSON text, not yet validated. */
  document: string;
  view: View;
}

/**
 * Stops counting at `maxDecompressedBytes`, since serialising a whole large table would block the
 * page.
 */
function exceedsLinkLimit(experiment: unknown): boolean {
  let byteCount = 0;
  for (const rows of getLargeTables(experiment)) {
    for (const row of rows) {
      byteCount += JSON.stringify(row).length;
      if (byteCount > maxDecompressedBytes) return true;
    }
  }
  return false;
}

function createTooLargeError(): LinkError {
  return new LinkError(
    `This experiment is too big for a link, whose limit is ${maxDecompressedBytes / 1e6} MB. Share it as a file, or as a self-contained page.`,
  );
}

/** Returns the link to `experiment` on the page at `baseUrl`. */
export async function makeLink(
  baseUrl: string,
  experiment: unknown,
  view?: Partial<View>,
): Promise<string> {
  if (exceedsLinkLimit(experiment)) throw createTooLargeError();
  return encodeLink(baseUrl, { experiment, view });
}

/** Returns a link that encodes any JSON `content`. */
export async function encodeLink(baseUrl: string, content: object): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(content));
  if (bytes.length > maxDecompressedBytes) throw createTooLargeError();
  const base64Data = toBase64(await deflateBytes(bytes));
  return `${baseUrl.split("#")[0]}#e=${linkFormatVersion}.${base64Data.length}.${base64Data}`;
}

/** Reads a full link or its fragment. Throws LinkError. */
export async function readLink(link: string): Promise<LinkContent> {
  const { experiment, view, lesson } = await decodeLink(link);
  if (lesson) throw new LinkError("This link holds a lesson, and not an experiment.");
  try {
    if (experiment === undefined) throw createCorruptError();
    return { document: JSON.stringify(experiment), view: readView(view) };
  } catch (error) {
    // JSON.stringify() overflowed the stack: a RangeError, or an InternalError in Firefox.
    if (error instanceof Error && /^(Range|Internal)Error$/.test(error.name))
      throw new LinkError("This link's document is nested more than 32 levels deep.");
    throw error instanceof LinkError ? error : createCorruptError();
  }
}

/** The inverse of encodeLink(). Throws LinkError. */
export async function decodeLink(link: string): Promise<Record<string, unknown>> {
  const text = await decompressLinkData(extractLinkData(link.slice(link.indexOf("#") + 1).trim()));
  try {
    return asRecord(JSON.parse(text));
  } catch {
    throw createCorruptError();
  }
}

function extractLinkData(fullFragment: string): string {
  // A figure's options, or the "lesson" marker, precede the data.
  const fragment = /^(charts=|lesson&)/.test(fullFragment)
    ? (/&(?:amp;)?(e=.*)/.exec(fullFragment)?.[1] ?? "e")
    : fullFragment;
  const linkVersion = Number(/^e=(\d+)/.exec(fragment)?.[1]);
  if (linkVersion > linkFormatVersion) {
    throw new LinkError(
      "This link was made by a newer Regret Lab, and this release cannot read it.",
    );
  }
  const match = /^e=1\.(\d+)\.([\w-]*)/.exec(fragment);
  if (!match) {
    if (/^e(=(1(\.\d*)?)?)?$/.test(fragment)) throw createTruncatedError("almost all of it is");
    throw fragment.startsWith("e=")
      ? createCorruptError()
      : new LinkError("This link does not hold a Regret Lab experiment.");
  }
  const [matchedText, lengthText = "", base64Data = ""] = match;
  const missingCount = Number(lengthText) - base64Data.length;
  // Ignore trailing characters, such as the punctuation of a surrounding sentence.
  if (missingCount <= 0) return base64Data.slice(0, Number(lengthText));
  if (/\w/.test(fragment.slice(matchedText.length))) throw createCorruptError();
  throw createTruncatedError(
    missingCount === 1 ? "its last character is" : `its last ${missingCount} characters are`,
  );
}

async function decompressLinkData(base64Data: string): Promise<string> {
  let byteCount = 0;
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      byteCount += chunk.length;
      if (byteCount > maxDecompressedBytes) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    return await new Response(
      inflateBytes(fromBase64(base64Data), 1024).pipeThrough(sizeLimiter),
    ).text();
  } catch {
    if (byteCount <= maxDecompressedBytes) throw createCorruptError();
    throw new LinkError(
      `This link unpacks to more than the limit of ${maxDecompressedBytes / 1e6} MB.`,
    );
  }
}

function createTruncatedError(missingPart: string): LinkError {
  return new LinkError(
    `This link is cut short: ${missingPart} missing. Copy the whole link, or ask for the experiment as a file.`,
  );
}

function createCorruptError(): LinkError {
  return new LinkError(
    "This link is corrupt: some of its characters have changed. Copy it again from its source.",
  );
}
