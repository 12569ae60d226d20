// Helpers for diagrams that are laid out in pixels, without axes.
import type { Marks } from "./marks.ts";
import { createDrawing, createFrame, type Drawing, type Viewport } from "./plot.ts";

export function createPixelDrawing(viewport: Viewport, height: number, marks: Marks): Drawing {
  const frame = createFrame(
    { ...viewport, height },
    { margins: [0, 0, 0, 0], x: [0, viewport.width], y: [height, 0] },
  );
  return createDrawing(frame, marks);
}

/** The opacity for a `fraction` of the range. Text stays legible at the default `maxOpacity`. */
export function computeOpacity(fraction: number, maxOpacity = 0.55): number {
  return 0.04 + (maxOpacity - 0.04) * (fraction || 0);
}
