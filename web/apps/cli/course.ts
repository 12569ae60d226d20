// Implements `regret-lab check` for lessons, and the lessons of `regret-lab site`.
import { statSync } from "node:fs";
import { Engine } from "../../engine/engine.ts";
import { evaluateClaims } from "../../engine/homework/claim-evaluation.ts";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { getDefaultWorkerCount, spawnWorker } from "../../engine/workers/spawn-node.ts";
import { formatCountWithNoun } from "../../ui/format.ts";
import {
  buildLibraryFiles,
  isPublished,
  type LessonFile,
  readCourse,
  readLessonDirectory,
  readLessonFile,
} from "../lessons/directory.ts";
import { formatErrorLines } from "../lessons/read.ts";
import { renderThumbnail } from "../lessons/thumbnail.ts";
import { printLine } from "./files.ts";
import { sanitiseText } from "./terminal.ts";
import { InputError, UsageError } from "./usage-error.ts";

/** Calls `readInput`, and rethrows any error as an InputError. */
function readOrThrowInputError<T>(readInput: () => T): T {
  try {
    return readInput();
  } catch (error) {
    throw new InputError(getErrorMessage(error));
  }
}

function loadLessons(directory: string, engine: Engine): LessonFile[] {
  const lessons = readOrThrowInputError(() =>
    readLessonDirectory(directory, (experiment) => engine.check(experiment)),
  );
  if (lessons.length === 0)
    throw new UsageError(`${directory} holds no lesson (.md) or assignment (.json).`);
  return lessons;
}

/** Prints the lessons' errors, and returns their count. */
function printErrors(lessons: LessonFile[]): number {
  const errorLines = lessons.flatMap(({ path, errors }) => formatErrorLines(path, errors));
  for (const line of errorLines) console.error(sanitiseText(line));
  return errorLines.length;
}

/** Builds the files of a course, keyed by their names in the site. */
export async function buildCourseFiles(directory: string) {
  const engine = await Engine.start(spawnWorker, getDefaultWorkerCount());
  const { assignments, ...course } = readOrThrowInputError(() => readCourse(directory));
  const allLessons = loadLessons(directory, engine);
  const lessons = allLessons.filter((lesson) => isPublished(lesson, allLessons, assignments));
  if (lessons.length === 0)
    throw new InputError(
      `${directory} has no lesson to publish. List each assignment that students may read under "assignments" in the front matter of course.md.`,
    );
  const errorCount = printErrors(lessons);
  if (errorCount > 0)
    throw new InputError(
      `${formatCountWithNoun(errorCount, "error")} in ${directory}, so nothing was changed.`,
    );
  const files = await buildLibraryFiles("course.js", course, lessons, (figure) =>
    renderThumbnail(engine, figure),
  );
  engine.pool.close();
  const publishedPaths = lessons.map(({ path }) => path);
  const withheldPaths = allLessons
    .map(({ path }) => path)
    .filter((path) => !publishedPaths.includes(path));
  return { files, title: course.title, paths: publishedPaths, withheldPaths };
}

/**
 * Runs each figure that has claims. Returns the number of claims that hold, and appends each failed
 * claim to the lesson's `errors`.
 */
async function evaluateLessonClaims(
  engine: Engine,
  { blocks, errors }: LessonFile,
): Promise<number> {
  let passedCount = 0;
  for (const block of blocks) {
    if (typeof block === "string" || block.claims.length === 0) continue;
    const claimResults = await evaluateClaims(engine, engine.check(block.experiment), block.claims);
    for (const [index, { holds, reason }] of claimResults.entries()) {
      if (holds) passedCount++;
      else
        errors.push({
          line: block.claimLines?.[index] ?? block.line,
          message: `a claim fails: ${reason}`,
        });
    }
  }
  return passedCount;
}

/** `path` is a lesson, an assignment, or a directory of them. */
export async function checkLessons(path: string, engine: Engine): Promise<void> {
  const isDirectory = readOrThrowInputError(() => statSync(path).isDirectory());
  if (isDirectory) readOrThrowInputError(() => readCourse(path));
  const lessons = isDirectory
    ? loadLessons(path, engine)
    : [readOrThrowInputError(() => readLessonFile(path, (experiment) => engine.check(experiment)))];
  const isMalformed = lessons.some(({ errors }) => errors.length > 0);
  let errorCount = 0;
  for (const lesson of lessons) {
    const passedCount = await evaluateLessonClaims(engine, lesson);
    const figureCount = lesson.blocks.filter((block) => typeof block !== "string").length;
    errorCount += printErrors([lesson]);
    if (lesson.errors.length === 0)
      await printLine(
        sanitiseText(
          `${lesson.path}: valid, with ${formatCountWithNoun(figureCount, "figure")} and ${formatCountWithNoun(passedCount, "claim")}.`,
        ),
      );
  }
  if (errorCount > 0)
    throw new (isMalformed ? InputError : Error)(
      `${formatCountWithNoun(errorCount, "error")} in ${path}.`,
    );
}
