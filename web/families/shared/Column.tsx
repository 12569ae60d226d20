import type { ComponentChildren } from "preact";

/**
 * Charts of a watch view that share a column on a slide. Outside a slide, the wrapper has no layout
 * box.
 */
export function Column({ children }: { children: ComponentChildren }) {
  return <div class="watch-column">{children}</div>;
}
