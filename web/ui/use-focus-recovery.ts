import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/**
 * When the focused control is removed, moves the focus to its nearest remaining ancestor instead of
 * the body.
 */
export function useFocusRecovery(rootRef: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const rootElement = rootRef.current;
    if (!rootElement) return;
    /** The focused element, and its ancestors. */
    let focusPath: HTMLElement[] = [];
    const listenerController = new AbortController();
    const { signal } = listenerController;
    const recordFocusPath = (event: Event) => {
      focusPath = event.composedPath().filter((target) => target instanceof HTMLElement);
    };
    // Deferred, since some browsers also fire focusout when the element is removed.
    const clearFocusPath = () => {
      const blurredPath = focusPath;
      setTimeout(() => {
        if (focusPath === blurredPath) focusPath = [];
      });
    };
    rootElement.addEventListener("focusin", recordFocusPath, { signal });
    rootElement.addEventListener("focusout", clearFocusPath, { signal });
    const observer = new MutationObserver(() => {
      if (focusPath[0]?.isConnected !== false || document.activeElement !== document.body) return;
      const ancestor = focusPath.find(({ isConnected }) => isConnected);
      if (ancestor) focusElement(ancestor, { preventScroll: true });
    });
    observer.observe(rootElement, { childList: true, subtree: true });
    return () => {
      listenerController.abort();
      observer.disconnect();
    };
  }, [rootRef]);
}

/** Focuses `element`, even if it is not focusable, so that Tab continues from there. */
export function focusElement(element: HTMLElement, options?: FocusOptions): void {
  if (!element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus(options);
}
