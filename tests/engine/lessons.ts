import assert from "node:assert/strict";
import { test } from "node:test";
import { readLessons } from "../../web/build/lessons.ts";

export const lessons = readLessons();

export function getFigures(lesson) {
  return lesson.blocks.filter((block) => typeof block !== "string");
}

/** Registers a test that calls `checkFigures` with the figures of the lesson `slug`. */
export function testLesson(slug, claim, checkFigures) {
  test(`lesson ${slug}: ${claim}`, () => {
    const lesson = lessons.find((candidate) => candidate.slug === slug);
    assert.ok(lesson, `there is no lesson "${slug}"`);
    return checkFigures(getFigures(lesson));
  });
}
