// Parses lessons for the build, the command line and the page. It needs no DOM.

import type { Token } from "marked";
import { glossary } from "#generated/glossary.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { formatCount } from "../../engine/util/text.ts";
import { escapeHtml } from "../../panels/share/markup.ts";
import { BlockError, findValueOffset, readExercise, readFigure } from "./figure-block.ts";
import { getLineNumber, parseFrontMatter, removeComments } from "./front-matter.ts";
import { createMarkdownRenderer } from "./markdown.ts";
import type { Lesson, LessonError, LessonSource } from "./types.ts";

export const maxLessonLength = 200_000;
const maxFigures = 50;
const maxErrors = 200;

export interface LessonContext {
  /** A course's own glossary. */
  terms?: Record<string, string>;
  /** The image `name` as a data URL, if it exists. */
  getImage?(name: string): string | undefined;
  /** Set if links between lessons can be checked. */
  hasFile?(name: string): boolean;
  /** Throws if a figure's document is invalid. */
  validate?(experiment: object): ValidatedExperiment;
}

/** Never throws: each error is added to the lesson's `errors`, and parsing continues. */
export function readLesson(slug: string, source: string, context: LessonContext = {}): Lesson {
  const errors: LessonError[] = [];
  const blocks: Lesson["blocks"] = [];
  const isTooLong = source.length > maxLessonLength;
  const { text, body, field } = parseFrontMatter(isTooLong ? "" : removeComments(source));
  const usedResources: Pick<Lesson, "images" | "terms"> = { images: {}, terms: {} };
  const addError = (offset: number, message: string) =>
    errors.length < maxErrors && errors.push({ line: getLineNumber(text, offset), message });
  if (isTooLong)
    addError(0, `it is longer than the limit of ${formatCount(maxLessonLength)} characters`);

  /** Offset of the current block. */
  let blockOffset = text.length - body.length;
  const markdown = createMarkdownRenderer({
    findTerm(termText) {
      const matchesTerm = ([name]: string[]) => name?.toLowerCase() === termText.toLowerCase();
      const courseEntry = Object.entries(context.terms ?? {}).find(matchesTerm);
      if (courseEntry) usedResources.terms[courseEntry[0]] = courseEntry[1];
      return courseEntry ?? Object.entries(glossary).find(matchesTerm);
    },
    getImage(name) {
      const dataUrl = context.getImage?.(name);
      if (!dataUrl) throw new Error(`the image ${name} is missing`);
      usedResources.images[name] = dataUrl;
      return dataUrl;
    },
    hasFile: context.hasFile,
    onError: (sourceText, message) =>
      addError(Math.max(blockOffset, text.indexOf(sourceText, blockOffset)), message),
  });

  function addProse(html: string) {
    if (typeof blocks.at(-1) === "string") blocks.push(`${blocks.pop()}${html}`);
    else if (html) blocks.push(html);
  }

  let figureCount = 0;
  function addFigure(json: string, rawText: string, readBlock = readFigure) {
    const contentOffset = blockOffset + rawText.indexOf("\n") + 1;
    try {
      if (++figureCount > maxFigures)
        throw new BlockError(`a lesson may have ${maxFigures} figures`, 0);
      const figure = readBlock(json, context.validate);
      const claimLines = figure.claims.map((_, index) =>
        getLineNumber(text, contentOffset + findValueOffset(json, ["claims", index])),
      );
      const caption = markdown.renderInline(figure.caption);
      blocks.push({ ...figure, caption, line: getLineNumber(text, blockOffset), claimLines });
    } catch (error) {
      if (!(error instanceof BlockError)) throw error;
      addError(contentOffset + error.offset, error.message);
      addProse(`<p class="notice bad">This figure is left out: ${escapeHtml(error.message)}.</p>`);
    }
  }

  let title = field("title").value;
  function addToken(token: Token) {
    if (token.type === "code" && token.lang?.trim() === "experiment") {
      addFigure(token.text, token.raw);
    } else if (token.type === "code" && token.lang?.trim() === "assignment") {
      addFigure(token.text, token.raw, readExercise);
    } else if (token.type === "heading" && token.depth === 1 && !title) {
      title = token.text.replace(/[*_`]/g, "");
    } else {
      // The title is the page's one first-level heading.
      if (token.type === "heading") token.depth = Math.max(2, token.depth);
      addProse(markdown.block(token));
    }
  }

  try {
    for (const token of markdown.tokenise(text.slice(blockOffset))) {
      blockOffset = Math.max(blockOffset, text.indexOf(token.raw, blockOffset));
      addToken(token);
      blockOffset += token.raw.length;
    }
  } catch (error) {
    // Stack overflow: a RangeError, or an InternalError in Firefox.
    if (!(error instanceof Error && /^(Range|Internal)Error$/.test(error.name))) throw error;
    addError(blockOffset, "its lists, quotations or brackets are nested too deeply");
  }

  if (!title && !isTooLong) addError(0, 'it has no "title" in its front matter, and no # heading');
  const orderField = field("order");
  if (Number.isNaN(Number(orderField.value ?? 0)))
    errors.push({ line: orderField.line, message: 'its "order" must be a number' });
  return {
    slug,
    title: title || slug,
    topic: field("topic").value ?? "",
    question: field("question").value ?? "",
    order: orderField.value === undefined ? undefined : Number(orderField.value),
    blocks,
    ...usedResources,
    errors: errors.sort((a, b) => a.line - b.line),
  };
}

/** Parses a LessonSource in the page, where image names have no directory part. */
export function readLessonFromSource(
  slug = "Untitled lesson",
  { text, images, terms }: LessonSource,
  validateExperiment?: LessonContext["validate"],
): Lesson {
  const getImage = (name: string) =>
    [name, name.split("/").at(-1) ?? ""]
      .filter((key) => Object.hasOwn(images, key))
      .map((key) => images[key])[0];
  return readLesson(slug, text, { terms, getImage, validate: validateExperiment });
}

/** Formats errors as `path:line: message`, so that an editor can jump to them. */
export function formatErrorLines(lessonPath: string, errors: LessonError[]): string[] {
  return errors.map(({ line, message }) => `${lessonPath}:${line}: ${message}`);
}
