import type { EmbeddedContent } from "../../panels/share/markup.ts";
import { embeddedContentId } from "../../panels/share/markup.ts";
import type { LessonRoute } from "../lessons/types.ts";

export type Route = { page: "lab" } | ({ page: "lessons" } & LessonRoute) | { page: "figure" };

/**
 * Returns the content embedded in a self-contained page, which is shown unless the URL holds
 * another experiment.
 */
export function getEmbeddedContent(): EmbeddedContent | undefined {
  const text = document.querySelector(`script#${embeddedContentId}`)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

export function parseRoute(hash: string): Route {
  const parameters = new URLSearchParams(hash.slice(1));
  const lesson = hash.length <= 1 && !location.href.endsWith("#") && getEmbeddedContent()?.lesson;
  if (lesson) return { page: "lessons", embeddedLesson: lesson, hidesNavigation: true };
  if (["lessons", "lesson", "draft"].some((key) => parameters.has(key))) {
    const [slug, draft, policy] = ["lesson", "draft", "policy"].map(
      (key) => parameters.get(key) || undefined,
    );
    const link = parameters.has("e") ? hash : undefined;
    return {
      page: "lessons",
      slug,
      draft,
      policy,
      link,
      isEditing: parameters.has("edit"),
      hidesNavigation: parameters.has("embed"),
    };
  }
  return parameters.has("charts") || (hash.length <= 1 && getEmbeddedContent()?.options)
    ? { page: "figure" }
    : { page: "lab" };
}
