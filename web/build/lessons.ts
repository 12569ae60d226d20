// The lessons in web/apps/lessons/content/.
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import {
  buildLibraryFiles,
  type LessonFile,
  readLessonDirectory,
} from "../apps/lessons/directory.ts";
import { formatErrorLines, type LessonContext } from "../apps/lessons/read.ts";
import { renderThumbnail } from "../apps/lessons/thumbnail.ts";
import { Engine } from "../engine/engine.ts";
import { createDataScript } from "../engine/util/lazy-modules.ts";
import { getDefaultWorkerCount, spawnWorker } from "../engine/workers/spawn-node.ts";
import { computeCached, readText } from "./files.ts";

/** Returns the lessons in order. `validateDocument` throws if a figure's document is invalid. */
export function readLessons(validateDocument?: LessonContext["validate"]): LessonFile[] {
  const lessons = readLessonDirectory(
    join(repositoryRoot, "web/apps/lessons/content"),
    validateDocument,
  );
  const errors = lessons.flatMap(({ path, errors }) => formatErrorLines(path, errors));
  if (errors.length > 0) throw new Error(errors.join("\n"));
  return lessons;
}

/**
 * Returns the lesson files, keyed by path in the site. `regret-lab site --lessons` fills in
 * course.js.
 */
export async function buildLessonFiles(): Promise<Map<string, string>> {
  const engine = await Engine.start(spawnWorker, getDefaultWorkerCount());
  const thumbnailSource = readText("web/apps/lessons/thumbnail.ts");
  const lessons = readLessons((experiment) => engine.check(experiment));
  const files = await buildLibraryFiles("lessons.js", {}, lessons, (figure) =>
    computeCached("thumbnails", [thumbnailSource, figure.experiment, figure.view], () =>
      renderThumbnail(engine, figure),
    ),
  );
  engine.pool.close();
  return files.set("course.js", createDataScript("course.js", { lessons: [] }));
}
