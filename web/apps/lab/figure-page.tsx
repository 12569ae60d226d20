// Renders the page as a single figure, for an iframe.
import { effect } from "@preact/signals";
import { render } from "preact";
import { readLink } from "../../engine/link/link.ts";
import { readOptions } from "../../engine/link/options.ts";
import { readView } from "../../engine/link/view.ts";
import { getPageUrl } from "../../panels/share/PublicAddress.tsx";
import { watchVisibility } from "../../ui/visibility.ts";
import { FigureView } from "../embed/FigureView.tsx";
import { Figure, type FigureContent } from "../embed/figure.ts";
import { getEmbeddedContent } from "./route.ts";

async function readFigureContent(hash: string): Promise<FigureContent> {
  const embeddedContent = hash.length <= 1 ? getEmbeddedContent() : undefined;
  if (embeddedContent?.options && embeddedContent.experiment)
    return {
      document: embeddedContent.experiment,
      view: readView(embeddedContent.view),
      options: embeddedContent.options,
    };
  const parameters = new URLSearchParams(hash.slice(1));
  return { ...(await readLink(hash)), options: readOptions((key) => parameters.get(key)) };
}

/** This frame's index in each of its ancestors. Frames of one tab share its session storage. */
function getFramePath(frame: Window = window): string {
  const { parent } = frame;
  if (parent === frame) return "";
  const siblings = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return `${getFramePath(parent)}/${siblings.indexOf(frame)}`;
}

/**
 * Posts the height that needs no scrolling to the host page, in the message format that Canvas
 * handles.
 */
function reportHeight(container: HTMLElement): () => void {
  let reportedHeightPx = 0;
  const resizeObserver = new ResizeObserver(() => {
    const [labElement, scrollerElement, bodyElement] = [
      ".lab",
      ".figure-scroller",
      ".figure-body",
    ].map((selector) => container.querySelector<HTMLElement>(selector));
    // A chart-only figure fills whatever height it is given.
    if (!labElement || !scrollerElement || !bodyElement || bodyElement.matches(".alone")) return;
    const height =
      labElement.offsetHeight - scrollerElement.offsetHeight + bodyElement.offsetHeight + 1;
    if (Math.abs(height - reportedHeightPx) <= 1) return;
    reportedHeightPx = height;
    parent.postMessage({ subject: "lti.frameResize", height }, "*");
  });
  let observedBody: Element | null = null;
  const mutationObserver = new MutationObserver(() => {
    const bodyElement = container.querySelector(".figure-body");
    if (bodyElement === observedBody || !bodyElement) return;
    observedBody = bodyElement;
    resizeObserver.disconnect();
    resizeObserver.observe(bodyElement);
  });
  mutationObserver.observe(container, { childList: true, subtree: true });
  return () => {
    mutationObserver.disconnect();
    resizeObserver.disconnect();
  };
}

/** Returns a function that stops the figure. */
export function showFigurePage(container: HTMLElement): () => void {
  const { hash } = location;
  let onFirstVisible = () => {};
  const firstVisiblePromise = new Promise<void>((resolve) => (onFirstVisible = resolve));
  // A page may hold many frames, so the core loads only once this frame is visible.
  const figure = new Figure(() =>
    firstVisiblePromise.then(async () => ({
      ...(await readFigureContent(hash)),
      scope: getFramePath(),
    })),
  );
  const disposers = [
    watchVisibility(container, (isVisible) => {
      figure.isOnScreen.value = isVisible;
      if (isVisible) onFirstVisible();
    }),
    // Frames cannot share workers, so a finished frame terminates its workers when it leaves the
    // screen.
    effect(() => {
      const lab = figure.lab.value;
      // Evicted traces are recomputed while the phase stays "done", which publishes new results.
      const isDone = lab?.runner.results.value && lab.runner.phase.value === "done";
      if (!figure.isOnScreen.value && isDone) lab.engine.pool.terminateIdleWorkers();
    }),
    effect(() => {
      const { title } =
        figure.exercise.value ?? figure.lab.value?.validated.value?.experiment ?? {};
      if (title) document.title = `${title} · Regret Lab`;
    }),
    reportHeight(container),
    () => figure.close(),
  ];
  render(
    <FigureView figure={figure} base={getPageUrl()} isPage opensInSameWindow={window === parent} />,
    container,
  );
  return () => {
    for (const dispose of disposers) dispose();
  };
}
