// The editor's changes to a lesson's Markdown.

import { formatDocument } from "../../engine/experiment/document-file.ts";
import { defaultView } from "../../engine/link/view.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import { type LabSnapshot, resolveView } from "../../state/lab-snapshot.ts";
import type { DraftStore } from "./draft-store.ts";
import { getLineNumber, parseFrontMatter } from "./front-matter.ts";
import { maxLessonLength, readLessonFromSource } from "./read.ts";
import type { LessonSource } from "./types.ts";

/** Replaces the characters from `start` up to `end`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

const listFences = (text: string) => [...text.matchAll(/^```.*?^``` *$/gms)];

/** The first offset from `offset` on that is not in the front matter, a fence or a paragraph. */
function findBlockBoundary(text: string, offset: number): number {
  const searchOffset = Math.max(offset, text.length - parseFrontMatter(text).body.length);
  const fence = listFences(text).find(
    ({ index, 0: fenceText }) => index < searchOffset && searchOffset < index + fenceText.length,
  );
  const startOffset = fence ? fence.index + fence[0].length : searchOffset;
  if (!fence && text.slice(0, startOffset).endsWith("\n\n")) return startOffset;
  const separatorMatch = /\n\n|\n(?=```)|$/.exec(text.slice(startOffset));
  return startOffset + (separatorMatch?.index ?? 0) + (separatorMatch?.[0].length ?? 0);
}

/** Inserts `block` after the block that contains `offset`. */
export function insertBlock(text: string, offset: number, block: string): TextEdit {
  const startOffset = findBlockBoundary(text, offset);
  const newlineCount = /\n{0,2}$/.exec(text.slice(Math.max(0, startOffset - 2), startOffset))?.[0]
    .length;
  return {
    start: startOffset,
    end: startOffset,
    text: `${"\n\n".slice(newlineCount)}${block}\n\n`,
  };
}

/**
 * Formats a figure's JSON, with the snapshot's experiment and view and the other keys of
 * `baseFigure`.
 */
function formatFigure(
  text: string,
  { validated, viewState }: LabSnapshot,
  baseFigure: object,
): string {
  const { experiment } = validated;
  const viewEntries = Object.entries(resolveView(viewState, experiment)).filter(
    ([key, value]) => asRecord(defaultView)[key] !== value,
  );
  const currentFields = { experiment, view: Object.fromEntries(viewEntries) };
  const json = formatDocument({ ...currentFields, ...baseFigure, ...currentFields });
  if (json.length + text.length > maxLessonLength)
    throw new Error("That experiment has too much data to go in a lesson.");
  return json;
}

export function insertFigure(text: string, offset: number, snapshot: LabSnapshot): TextEdit {
  const json = formatFigure(text, snapshot, { controls: ["environment", "view"], caption: "" });
  return insertBlock(text, offset, `\`\`\`experiment\n${json}\`\`\``);
}

/** Replaces the JSON of the figure whose opening fence is on `lineNumber`. */
export function updateFigure(text: string, lineNumber: number, snapshot: LabSnapshot): TextEdit {
  if (snapshot.error) throw new Error("The figure has a field with a bad value. Correct it first.");
  const fence = [...text.matchAll(/^(?= *(`{3,}|~{3,}) *experiment *\n(.*?)^ *\1)/gms)].find(
    ({ index }) => getLineNumber(text, index) === lineNumber,
  );
  const json = fence?.[2];
  if (!fence || json === undefined)
    throw new Error(`Line ${lineNumber} no longer starts that figure.`);
  const startOffset = text.indexOf("\n", fence.index) + 1;
  return {
    start: startOffset,
    end: startOffset + json.length,
    text: formatFigure(text, snapshot, JSON.parse(json)),
  };
}

/**
 * Adds `images` to the draft `id`, and returns the Markdown that shows them. No Markdown is
 * returned for a missing image that the text already references.
 */
export function addImages(
  draftStore: DraftStore,
  id: string,
  images: LessonSource["images"],
): string[] {
  const countShownImages = () => {
    const source = draftStore.sources.peek()[id];
    return source ? Object.keys(readLessonFromSource(undefined, source).images).length : 0;
  };
  return Object.entries(images).flatMap(([fileName, dataUrl]) => {
    const imageName = draftStore.chooseImageName(id, fileName, dataUrl);
    const previousCount = countShownImages();
    void draftStore.save(id, { images: { [imageName]: dataUrl } });
    const url = imageName.replace(/[%<>\\]/g, encodeURIComponent);
    return countShownImages() > previousCount ? [] : `![Describe the image](<${url}>)`;
  });
}
