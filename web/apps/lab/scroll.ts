// Restores the scroll position after Back, Forward and reload. The browser cannot, since the page
// is rendered afterwards and its figures grow as they become visible.

import { LruStore, type Timestamped } from "../../state/lru-store.ts";
import { type StoredScrollPosition, scrollFormat } from "../../state/stored-schema.ts";

/** Index of the first visible block, and its offset in pixels from the top of the window. */
interface ScrollPosition extends Timestamped {
  block: number;
  top: number;
}

const restoreTimeoutMs = 5000;
const positionStore = new LruStore(() => sessionStorage, scrollFormat, 100);

function toStoredPosition(position: ScrollPosition): StoredScrollPosition {
  return { block: position.block, top: position.top, savedAt: position.savedAt };
}

function readPosition(entryId: string): ScrollPosition | undefined {
  const storedPosition = positionStore.get(entryId);
  return (
    storedPosition && {
      block: storedPosition.block,
      top: storedPosition.top,
      savedAt: storedPosition.savedAt,
    }
  );
}

/**
 * Scrolls to the position stored for `entryId`, or to the top, and then records scrolling. Returns
 * a function that stops recording.
 */
export function trackScrollPosition(container: HTMLElement, entryId: string): () => void {
  history.scrollRestoration = "manual";
  const getBlocks = () => [...container.querySelectorAll("main > *")];
  let position = readPosition(entryId);
  let isRestoring = position !== undefined;
  const resizeObserver = new ResizeObserver(() => {
    const block = isRestoring && position && getBlocks()[position.block];
    if (block && position) scrollBy(0, block.getBoundingClientRect().top - position.top);
  });
  const recordPosition = () => {
    if (isRestoring) return;
    const blockRects = getBlocks().map((block) => block.getBoundingClientRect());
    const blockIndex = blockRects.findIndex(({ bottom }) => bottom > 0);
    position =
      scrollY > 0 && blockIndex >= 0
        ? { block: blockIndex, top: blockRects[blockIndex]?.top ?? 0, savedAt: Date.now() }
        : undefined;
  };
  const savePosition = () =>
    position
      ? positionStore.put(entryId, toStoredPosition(position))
      : positionStore.remove(entryId);
  const stopRestoring = () => (isRestoring = false);

  if (!position) scrollTo(0, 0);
  resizeObserver.observe(container);
  const timeoutId = setTimeout(stopRestoring, restoreTimeoutMs);
  const listenerController = new AbortController();
  const listenerOptions = { signal: listenerController.signal, passive: true, capture: true };
  for (const eventType of ["wheel", "pointerdown", "keydown"])
    addEventListener(eventType, stopRestoring, listenerOptions);
  for (const eventType of ["scroll", "click"])
    addEventListener(eventType, recordPosition, listenerOptions);
  addEventListener("pagehide", savePosition, listenerOptions);
  return () => {
    savePosition();
    clearTimeout(timeoutId);
    resizeObserver.disconnect();
    listenerController.abort();
  };
}
