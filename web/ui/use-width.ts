import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** An element's width in pixels; 0 until it is laid out. */
export function useWidth(elementRef: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observedElement = elementRef.current;
    if (!observedElement) return;
    setWidth(observedElement.clientWidth);
    let frameRequestId = 0;
    // Measures on the next animation frame, since redrawing changes the observed sizes.
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frameRequestId);
      frameRequestId = requestAnimationFrame(() =>
        setWidth((previousWidth) => observedElement.clientWidth || previousWidth),
      );
    });
    observer.observe(observedElement);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frameRequestId);
    };
  }, [elementRef]);
  return width;
}
