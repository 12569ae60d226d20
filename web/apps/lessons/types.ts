import type { Assignment } from "../../engine/homework/assignment.ts";
import type { Claim } from "../../engine/homework/claims.ts";
import type { FigureOptions } from "../../engine/link/options.ts";
import type { View } from "../../engine/link/view.ts";
import type { LabSnapshot } from "../../state/lab-snapshot.ts";

export interface LessonFigure {
  experiment: object;
  view: View;
  options: FigureOptions;
  /** HTML. */
  caption: string;
  claims: Claim[];
  /**
   * Set for an exercise. `experiment` is then that of its last check, and is only a placeholder.
   */
  assignment?: Assignment;
  /** Line numbers of the opening fence, and of each claim. */
  line: number;
  claimLines?: number[];
}

export interface LessonError {
  line: number;
  message: string;
}

/** The input from which a lesson is parsed. */
export interface LessonSource {
  text: string;
  /** Data URLs by file name. */
  images: Record<string, string>;
  /** Definitions that extend the built-in glossary. */
  terms: Record<string, string>;
}

/** A parsed lesson, with only the images and terms that it uses. */
export interface Lesson extends Omit<LessonSource, "text"> {
  slug: string;
  title: string;
  topic: string;
  question: string;
  order?: number;
  /** HTML strings and figures, in document order. */
  blocks: (string | LessonFigure)[];
  errors: LessonError[];
}

/** A lesson in the gallery. */
export interface LessonCard
  extends Pick<Lesson, "slug" | "title" | "topic" | "question" | "terms"> {
  text: string;
  /** Name of the script that holds the lesson's images, if any. */
  imageFile?: string;
  /** SVG markup, or empty. */
  thumbnail: string;
  /** Slugs of the policies in the lesson's figures; see web/engine/link/site-pages.ts. */
  policies: string[];
}

/** The data of lessons.js or course.js. */
export interface Library {
  title?: string;
  about?: string;
  /** True if the course replaces the built-in lessons instead of preceding them. */
  isAlone?: boolean;
  /** Sorted in course order. */
  lessons: LessonCard[];
  /** Number of leading lessons that belong to the course. */
  courseLessonCount?: number;
}

/** Selects the gallery if `slug`, `draft`, `link` and `embeddedLesson` are all unset. */
export interface LessonRoute {
  slug?: string;
  draft?: string;
  link?: string;
  /** The lesson of a self-contained page. */
  embeddedLesson?: unknown;
  /** Filters the gallery to the lessons that use this policy. */
  policy?: string;
  /** Id of the entry in the browser's history. */
  entryId?: string;
  isEditing?: boolean;
  /** Hides the navigation to the rest of the site, as in an embed. */
  hidesNavigation?: boolean;
}

/**
 * Returns the snapshot of this tab's lab. If the tab has shown none, returns the starter experiment
 * with `isDefault` set.
 */
export type GetLabSnapshot = () => Promise<{ snapshot: LabSnapshot; isDefault: boolean }>;
