import { effect } from "@preact/signals";
import { render } from "preact";
import { adoptStyles } from "../../ui/styles.ts";
import { watchVisibility } from "../../ui/visibility.ts";
import { type FigurePlacement, FigureView } from "./FigureView.tsx";
import { Figure, type FigureContent } from "./figure.ts";

/**
 * Renders a figure in the shadow root of `host`, which isolates its styles from the page's. `host`
 * receives `data-state` and the progress, done and error events. Returns a function that stops and
 * removes the figure.
 */
export function attachFigure(
  host: HTMLElement,
  loadContent: () => FigureContent | Promise<FigureContent>,
  placement: FigurePlacement,
): () => void {
  const shadowRoot = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  adoptStyles(shadowRoot);
  const figure = new Figure(loadContent);
  const disposers = [
    watchVisibility(host, (isVisible) => (figure.isOnScreen.value = isVisible)),
    effect(() => host.setAttribute("data-state", figure.state.value)),
    dispatchFigureEvents(host, figure),
    effect(() => {
      if (placement.slide) placement.slide.lab.value = figure.lab.value;
    }),
  ];
  render(<FigureView figure={figure} {...placement} />, shadowRoot);
  return () => {
    for (const dispose of disposers) dispose();
    figure.close();
    render(null, shadowRoot);
    host.removeAttribute("data-state");
  };
}

function dispatchFigureEvents(host: HTMLElement, figure: Figure): () => void {
  // Deferred, so that the effect does not track a listener and a listener cannot interrupt the
  // effect.
  const queueEvent = (type: string, detail: object) =>
    queueMicrotask(() => host.dispatchEvent(new CustomEvent(type, { detail })));
  const disposeProgressEffect = effect(() => {
    const progress = figure.lab.value?.runner.progress.value;
    if (progress && progress.share > 0) queueEvent("progress", progress);
  });
  const disposeCompletionEffect = effect(() => {
    const lab = figure.lab.value;
    const results = lab?.runner.results.value;
    const failedPolicy = results?.policies.find(({ error }) => error);
    const message =
      figure.failure.value ??
      (failedPolicy && `${failedPolicy.label} stopped: ${failedPolicy.error}`);
    if (lab && lab.runner.phase.value !== "done") return;
    if (message !== undefined) queueEvent("error", { message });
    else if (results) queueEvent("done", { experiment: results.checked.experiment });
  });
  return () => {
    disposeProgressEffect();
    disposeCompletionEffect();
  };
}
