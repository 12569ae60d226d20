// Reads a directory of lessons, for the build and the command line.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, sep } from "node:path";
import { getCompatiblePolicies, getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import { decodeFile } from "../../engine/experiment/document-file.ts";
import type { Experiment } from "../../engine/experiment/types.ts";
import { getPolicySlug } from "../../engine/link/site-pages.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { createDataScript } from "../../engine/util/lazy-modules.ts";
import { parseFrontMatter, removeComments, removePrivateText } from "./front-matter.ts";
import { readGlossary } from "./glossary.ts";
import { imageTypes, maxImageBytes } from "./images.ts";
import { type LessonContext, readLesson } from "./read.ts";
import { findMainFigure } from "./thumbnail.ts";
import type { Lesson, LessonCard, LessonFigure, Library } from "./types.ts";

export interface LessonFile extends Lesson {
  path: string;
  text: string;
  /** Names of the sibling files that the lesson links to. */
  linkedFiles: Set<string>;
}

const reservedFilePattern = /^(course|glossary|readme)\.md$|^[._~]/i;
// Matches the text, since malformed JSON may still be intended as an assignment.
const isAssignmentText = (text: string) => /"checks"\s*:/.test(text);
const getSlug = (path: string) => basename(path, extname(path)).normalize();

/** The error message includes `path` if the file cannot be read. */
function readText(path: string): string {
  try {
    return decodeFile(readFileSync(path));
  } catch (error) {
    throw new Error(`${path}: ${getErrorMessage(error)}`);
  }
}

/** Reads only files within `directory`, so that a lesson cannot publish any other file. */
function readImage(directory: string, fileName: string): string | undefined {
  const path = join(directory, fileName);
  const mimeType = imageTypes[extname(fileName).slice(1).toLowerCase()];
  if (!existsSync(path)) return undefined;
  if (!realpathSync(path).startsWith(realpathSync(directory) + sep))
    throw new Error(`the image ${fileName} lies outside the lessons' directory`);
  if (!mimeType) throw new Error(`the image ${fileName} is not a PNG, JPEG, GIF, WebP or SVG`);
  if (statSync(path).size > maxImageBytes)
    throw new Error(`the image ${fileName} is larger than the limit of ${maxImageBytes / 1e6} MB`);
  return `data:${mimeType};base64,${readFileSync(path, "base64")}`;
}

function createContext(
  directory: string,
  validateExperiment: LessonContext["validate"],
  linkedFiles: Set<string>,
): LessonContext {
  const glossaryPath = join(directory, "glossary.md");
  return {
    validate: validateExperiment,
    terms: existsSync(glossaryPath) ? readGlossary(readText(glossaryPath)) : {},
    getImage: (name) => readImage(directory, name),
    hasFile(name) {
      linkedFiles.add(basename(name).normalize());
      return !reservedFilePattern.test(name) && existsSync(join(directory, name));
    },
  };
}

/**
 * Reads a lesson with its sibling glossary and images, or an assignment as a lesson of one
 * exercise.
 */
export function readLessonFile(
  path: string,
  validateExperiment?: LessonContext["validate"],
): LessonFile {
  const linkedFiles = new Set<string>();
  const parseLessonText = (text: string) => ({
    ...readLesson(
      getSlug(path),
      text,
      createContext(dirname(path), validateExperiment, linkedFiles),
    ),
    linkedFiles,
    path,
    text,
  });
  const content = readText(path);
  if (!/\.json$/i.test(path)) return parseLessonText(content);

  const wrapAsLesson = (title = "Assignment") =>
    `---\ntitle: ${title.replace(/\s+/g, " ")}\ntopic: Assignments\n---\n\`\`\`assignment\n${content}\n\`\`\`\n`;
  const lesson = parseLessonText(
    wrapAsLesson(findMainFigure(parseLessonText(wrapAsLesson()))?.assignment?.title),
  );
  const errors = lesson.errors.map(({ line, message }) => ({
    line: Math.max(1, line - 5),
    message,
  }));
  return { ...lesson, errors };
}

/**
 * Returns lessons in course order: topics by their earliest lesson, and lessons by `order`, then by
 * name.
 */
export function readLessonDirectory(
  directory: string,
  validateExperiment?: LessonContext["validate"],
): LessonFile[] {
  const lessons = readdirSync(directory)
    .filter((name) => !reservedFilePattern.test(name))
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((name) => join(directory, name))
    .filter(
      (path) => /\.md$/i.test(path) || (/\.json$/i.test(path) && isAssignmentText(readText(path))),
    )
    .map((path) => readLessonFile(path, validateExperiment));
  for (const lesson of lessons) {
    const firstWithSlug = lessons.find(({ slug }) => slug === lesson.slug);
    if (firstWithSlug !== lesson)
      lesson.errors.push({
        line: 1,
        message: `${firstWithSlug?.path} has the same name; rename one`,
      });
  }
  const getRank = ({ order, path }: LessonFile) => order ?? (/\.json$/i.test(path) ? 2e300 : 1e300);
  lessons.sort((a, b) => getRank(a) - getRank(b));
  const topics = [...new Set(lessons.map(({ topic }) => topic))];
  return topics.flatMap((topic) => lessons.filter((lesson) => lesson.topic === topic));
}

/**
 * Students can read all of a published assignment, and a sibling file may be the private marking
 * version. An assignment is therefore published only if a lesson links to it or `assignmentNames`
 * lists it.
 */
export function isPublished(
  { path }: LessonFile,
  allLessons: LessonFile[],
  assignmentNames: string[],
) {
  const fileName = basename(path).normalize();
  const isLinked = allLessons.some(({ linkedFiles }) => linkedFiles.has(fileName));
  return !/\.json$/i.test(fileName) || isLinked || assignmentNames.includes(fileName);
}

/** Reads course.md, if it exists. `assignments` holds file names. */
export function readCourse(
  directory: string,
): Omit<Library, "lessons"> & { assignments: string[] } {
  const path = join(directory, "course.md");
  const { field, list, body } = parseFrontMatter(
    existsSync(path) ? removeComments(readText(path)) : "",
  );
  const builtInText = field("built-in").value ?? "yes";
  if (!/^(yes|no|true|false)$/i.test(builtInText))
    throw new Error(
      `${path}:${field("built-in").line}: "built-in" must be yes or no, not "${builtInText}"`,
    );
  const [, heading, description = body] = /^\s*# +(.+)\n?([\s\S]*)/.exec(body) ?? [];
  const assignments = list("assignments").map((listedName) => {
    const fileName = (/\.json$/i.test(listedName) ? listedName : `${listedName}.json`)
      .replace(/^\.\//, "")
      .normalize();
    const assignmentPath = join(directory, fileName);
    if (
      fileName === basename(fileName) &&
      !reservedFilePattern.test(fileName) &&
      existsSync(assignmentPath) &&
      isAssignmentText(readText(assignmentPath))
    )
      return fileName;
    throw new Error(
      `${path}: "assignments" lists ${listedName}, which is not an assignment in ${directory}`,
    );
  });
  return {
    assignments,
    title: field("title").value ?? heading?.trim(),
    about: description.trim().replace(/\s+/g, " "),
    isAlone: /^(no|false)$/i.test(builtInText),
  };
}

function listPolicySlugs({ blocks }: Lesson): string[] {
  const policySlugs = blocks.flatMap((block) => {
    if (typeof block === "string") return [];
    const { environment, policies } = block.experiment as Experiment;
    return getCompatiblePolicies(getEnvironmentKind(environment.kind))
      .filter(({ kind }) => policies.some((policy) => policy.kind === kind))
      .map(getPolicySlug);
  });
  return [...new Set(policySlugs)];
}

/**
 * Builds the site's data scripts, keyed by file name. Each lesson's images get a separate script.
 */
export async function buildLibraryFiles(
  libraryFileName: string,
  course: Omit<Library, "lessons">,
  lessons: LessonFile[],
  renderThumbnail: (figure: LessonFigure) => Promise<string>,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const createCard = async (lesson: LessonFile): Promise<LessonCard> => {
    const { slug, title, topic, question, images, terms } = lesson;
    const text = removePrivateText(lesson.text);
    const digest = createHash("sha256").update(JSON.stringify(images)).digest("hex");
    const imageFile =
      Object.keys(images).length > 0 ? `images-${digest.slice(0, 16)}.js` : undefined;
    if (imageFile) files.set(imageFile, createDataScript(imageFile, images));
    const figure = findMainFigure(lesson);
    const thumbnail = figure ? await renderThumbnail(figure) : "";
    return {
      slug,
      title,
      topic,
      question,
      text,
      terms,
      imageFile,
      thumbnail,
      policies: listPolicySlugs(lesson),
    };
  };
  const library: Library = { ...course, lessons: await Promise.all(lessons.map(createCard)) };
  return files.set(libraryFileName, createDataScript(libraryFileName, library));
}
