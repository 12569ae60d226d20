import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Viewport } from "./plot.ts";

/**
 * Measures an element's size and font size once it is laid out. Its first child has a width in ems,
 * so a font size change is also observed. The height is used only if the style sheet sets it: with
 * `hasHeight`, or where `--has-max-height` is set.
 */
export function useViewport(
  containerRef: RefObject<HTMLElement | null>,
  hasHeight = false,
): Viewport | undefined {
  const [viewport, setViewport] = useState<Viewport>();
  useLayoutEffect(() => {
    const element = containerRef.current;
    if (!element) return;
    function measureViewport() {
      if (!element?.clientWidth) return;
      const style = getComputedStyle(element);
      const height = Number.parseInt(style.height, 10);
      const measuredViewport = {
        width: element.clientWidth,
        height: hasHeight ? height : 0,
        maxHeight: style.getPropertyValue("--has-max-height") ? height : undefined,
        isSlide: style.getPropertyValue("--is-on-slide") !== "",
        em: Number.parseFloat(style.fontSize),
      };
      setViewport((previousViewport) =>
        JSON.stringify(previousViewport) === JSON.stringify(measuredViewport)
          ? previousViewport
          : measuredViewport,
      );
    }
    measureViewport();
    let frameRequestId = 0;
    // Measures on the next animation frame, since redrawing changes the observed sizes.
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frameRequestId);
      frameRequestId = requestAnimationFrame(measureViewport);
    });
    for (const observedElement of [element, element.firstElementChild ?? element])
      observer.observe(observedElement);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frameRequestId);
    };
  }, [containerRef, hasHeight]);
  return viewport;
}
