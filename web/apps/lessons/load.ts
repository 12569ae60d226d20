// Loads a lesson from the site's library, a draft, a link or the page itself.

import { decodeLink, encodeLink, LinkError } from "../../engine/link/link.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import type { ModuleLoader } from "../../engine/util/lazy-modules.ts";
import type { LessonCard, LessonSource, Library } from "./types.ts";

declare const regretLabLoader: ModuleLoader;

/** The course's lessons come first, and replace any built-in lesson with the same slug. */
export async function loadLibrary(): Promise<Library> {
  const [courseLibrary, builtInLibrary] = (await Promise.all(
    ["course.js", "lessons.js"].map(regretLabLoader.load),
  )) as [Library, Library];
  const builtInLessons = courseLibrary.isAlone
    ? []
    : builtInLibrary.lessons.filter(
        ({ slug }) => !courseLibrary.lessons.some((courseLesson) => courseLesson.slug === slug),
      );
  return {
    ...courseLibrary,
    lessons: [...courseLibrary.lessons, ...builtInLessons],
    courseLessonCount: courseLibrary.lessons.length,
  };
}

export async function loadSource({ text, terms, imageFile }: LessonCard): Promise<LessonSource> {
  const images = imageFile ? await regretLabLoader.load(imageFile) : {};
  return { text, terms, images: images as LessonSource["images"] };
}

const filterStringValues = (value: unknown): LessonSource["terms"] =>
  Object.fromEntries(
    Object.entries(asRecord(value)).flatMap(([key, entry]) =>
      typeof entry === "string" ? [[key, entry]] : [],
    ),
  );

/** `data` is untrusted. */
export function readSource(data: unknown): LessonSource {
  const { text, images, terms } = asRecord(data);
  if (typeof text !== "string") throw new LinkError("This link does not hold a lesson.");
  return { text, images: filterStringValues(images), terms: filterStringValues(terms) };
}

export async function createLessonLink(baseUrl: string, lesson: LessonSource): Promise<string> {
  return (await encodeLink(baseUrl, { lesson })).replace("#", "#lesson&");
}

export async function readLessonLink(link: string): Promise<LessonSource> {
  return readSource((await decodeLink(link)).lesson);
}
