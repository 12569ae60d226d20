import { createContext } from "preact";

/** False while a figure is off screen, so that its playback pauses. */
export const OnScreenContext = createContext(true);

/**
 * Reports whether `element` is on screen, even from inside a frame. Returns a function that stops
 * observing.
 */
export function watchVisibility(
  element: Element,
  onChange: (isVisible: boolean) => void,
): () => void {
  let isIntersecting = false;
  let isCurrentSlide = true;
  const observer = new IntersectionObserver((entries) => {
    isIntersecting = entries.at(-1)?.isIntersecting ?? false;
    onChange(isIntersecting && isCurrentSlide);
  });
  // reveal.js keeps adjacent slides in the viewport, and posts a message to their frames when the
  // current slide changes.
  const onMessage = ({ source, data }: MessageEvent) => {
    if (source !== parent || (data !== "slide:start" && data !== "slide:stop")) return;
    isCurrentSlide = data === "slide:start";
    onChange(isIntersecting && isCurrentSlide);
  };
  observer.observe(element);
  addEventListener("message", onMessage);
  return () => {
    observer.disconnect();
    removeEventListener("message", onMessage);
  };
}
