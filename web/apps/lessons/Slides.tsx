import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ChartName } from "../../engine/link/options.ts";
import { defaultView } from "../../engine/link/view.ts";
import { asRecord } from "../../engine/util/json-access.ts";
import { createFigureUrl } from "../../panels/share/markup.ts";
import { shareBaseUrl } from "../../panels/share/PublicAddress.tsx";
import { type LinkState, useLink } from "../../panels/share/use-link.ts";
import type { Lab } from "../../state/lab.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { isOverlayOpen, isTyping, PresentationBar } from "../embed/PresentationBar.tsx";
import { LiveFigure } from "./LiveFigure.tsx";
import type { Lesson, LessonFigure } from "./types.ts";

interface Props {
  lesson: Lesson;
  figures: LessonFigure[];
  /** Link to the lesson, which an exercise's QR code opens. */
  link?: LinkState;
  isTrusted?: boolean;
  onEnd(): void;
}

/** The link to a figure as it is on screen, with its author's charts and controls. */
function useFigureLink({ options }: LessonFigure, lab?: Lab): LinkState | undefined {
  const experiment = lab?.validated.value?.experiment;
  const link = useLink(shareBaseUrl.value, experiment, lab?.view.value ?? defaultView);
  if (!lab) return undefined;
  return link && "url" in link ? { url: createFigureUrl(link.url, options) } : link;
}

/**
 * Shows a slide for each chart of each figure. A figure's slides share its lab. Page Up and Page
 * Down (a presentation remote) always change slide; the arrow keys do unless a slider has the
 * focus.
 */
export function Slides({ lesson, figures, link, isTrusted, onEnd }: Props) {
  const [slideIndex, setSlideIndex] = useState(0);
  const slides = figures.flatMap((figure) =>
    figure.options.charts.map((chartName) => ({ figure, chartName })),
  );
  const { figure, chartName } = slides[slideIndex] as (typeof slides)[number];
  const chartSignal = useSignal<ChartName>(chartName);
  useLayoutEffect(() => {
    chartSignal.value = chartName;
  }, [chartName]);
  const labSignal = useSignal<Lab | undefined>(undefined);
  const figureLink = useFigureLink(figure, labSignal.value);
  const lastIndex = slides.length - 1;
  const moveSlideIndex = (step: number) =>
    setSlideIndex((previousIndex) => Math.max(0, Math.min(lastIndex, previousIndex + step)));
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
      const [target] = event.composedPath();
      const isConsumed =
        isTyping(event) ||
        (target instanceof Element && target.matches("input, [role=slider], .handle"));
      if (!step || (isConsumed && event.key.startsWith("Arrow")) || isOverlayOpen()) return;
      event.preventDefault();
      event.stopPropagation();
      moveSlideIndex(step);
    }
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, [lastIndex]);
  const { title = lesson.title } = asRecord(figure.assignment ?? figure.experiment);
  return (
    <div class="stage">
      <PresentationBar
        title={String(title)}
        link={figure.assignment ? link : figureLink}
        onEnd={onEnd}
      >
        <div class="row tight nowrap">
          <IconButton
            icon="back"
            label="Previous slide"
            disabled={slideIndex === 0}
            onClick={() => moveSlideIndex(-1)}
          />
          <span role="status">
            {slideIndex + 1} of {slides.length}
          </span>
          <IconButton
            icon="forward"
            label="Next slide"
            disabled={slideIndex === lastIndex}
            onClick={() => moveSlideIndex(1)}
          />
        </div>
      </PresentationBar>
      <main class="slide">
        <LiveFigure
          key={figure.line}
          {...{ figure, isTrusted }}
          slide={{ chart: chartSignal, lab: labSignal }}
        />
      </main>
    </div>
  );
}
