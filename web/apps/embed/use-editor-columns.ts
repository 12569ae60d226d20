import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/**
 * Column count of the editor within `bodyRef` on the slide `slideKey`: 1, or 2 once a single column
 * has overflowed. Undefined if `slideKey` is undefined. A code editor always uses one column.
 */
export function useEditorColumns(bodyRef: RefObject<HTMLElement | null>, slideKey?: string) {
  const [overflowingKey, setOverflowingKey] = useState<string>();
  useLayoutEffect(() => {
    const element = bodyRef.current;
    if (!element || slideKey === undefined) return;
    const resizeObserver = new ResizeObserver(() => {
      const editor = element.querySelector(".editor:not(:has(.code-form))");
      if (editor && editor.scrollHeight > editor.clientHeight + 1) setOverflowingKey(slideKey);
    });
    // The editor loads later, and its cards are added and removed.
    const observeCards = () => {
      for (const child of element.querySelectorAll(".editor, .editor > .card"))
        resizeObserver.observe(child);
    };
    const mutationObserver = new MutationObserver(observeCards);
    mutationObserver.observe(element, { childList: true, subtree: true });
    observeCards();
    return () => {
      mutationObserver.disconnect();
      resizeObserver.disconnect();
    };
  }, [bodyRef, slideKey]);
  return slideKey === undefined ? undefined : slideKey === overflowingKey ? 2 : 1;
}
