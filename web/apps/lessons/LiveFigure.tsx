import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Experiment, FullExperiment } from "../../engine/experiment/types.ts";
import type { View } from "../../engine/link/view.ts";
import { getPageUrl } from "../../panels/share/PublicAddress.tsx";
import { isDeepEqual } from "../../state/draft.ts";
import type { Lab } from "../../state/lab.ts";
import type { LabSnapshot } from "../../state/lab-snapshot.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { attachFigure } from "../embed/attach.tsx";
import type { FigurePlacement } from "../embed/FigureView.tsx";
import type { LessonFigure } from "./types.ts";

const EmbedDialog = lazy(async () => (await import("../embed/EmbedDialog.tsx")).EmbedDialog);

/** The figure restarts only when this key changes, and not when the surrounding text is edited. */
export const getFigureKey = ({ experiment, assignment, view, options }: LessonFigure) =>
  JSON.stringify([assignment ?? experiment, view, options]);

export interface FigureProps {
  figure: LessonFigure;
  isTrusted?: boolean;
  /** Set if the figure is shown as a slide. */
  slide?: FigurePlacement["slide"];
  /** Set in the editor's preview, which offers to write the figure's changes to the Markdown. */
  onUpdate?(figure: LessonFigure, snapshot: LabSnapshot): void;
}

/** Shown once the lab's experiment or view has changed from `view` and the figure's own document. */
function UpdateButton({ lab, view, onClick }: { lab: Lab; view: View; onClick(): void }) {
  const isChanged =
    lab.current.value?.isUserOwned || lab.isPoint.value || !isDeepEqual(lab.view.value, view);
  return isChanged ? (
    <IconButton icon="edit" label="Update the Markdown" text primary onClick={onClick} />
  ) : null;
}

export function LiveFigure(props: FigureProps) {
  const { figure, isTrusted, slide, onUpdate } = props;
  const hostRef = useRef<HTMLDivElement>(null);
  // Editing the surrounding text changes the props without restarting the figure.
  const latestProps = useRef(props);
  latestProps.current = props;
  const [embedState, setEmbedState] = useState<{ experiment: FullExperiment; view: View }>();
  useLayoutEffect(() => {
    if (!hostRef.current) return;
    const openEmbedDialog = async (lab: Lab) => {
      const validatedExperiment = await lab.waitForValidation();
      setEmbedState(
        validatedExperiment && { experiment: validatedExperiment.experiment, view: lab.view.value },
      );
    };
    const updateMarkdown = async (lab: Lab) => {
      await lab.waitForValidation();
      const snapshot = lab.current.peek();
      if (snapshot) latestProps.current.onUpdate?.(latestProps.current.figure, snapshot);
    };
    // A random seed gives each reader a different game.
    const seed = figure.options.charts.includes("play")
      ? 1 + Math.floor(Math.random() * 999_999)
      : undefined;
    return attachFigure(
      hostRef.current,
      () => ({
        ...figure,
        document: figure.assignment ?? figure.experiment,
        persistence: onUpdate ? undefined : "recent",
        scope: onUpdate && "preview",
        isTrusted,
        seed,
      }),
      {
        base: getPageUrl(),
        opensInSameWindow: window === parent,
        slide,
        renderActions: (lab) => (
          <>
            {onUpdate && (
              <UpdateButton lab={lab} view={figure.view} onClick={() => updateMarkdown(lab)} />
            )}
            <IconButton icon="embed" label="Embed" onClick={() => openEmbedDialog(lab)} />
          </>
        ),
      },
    );
  }, [getFigureKey(figure)]);
  return (
    <figure>
      <div ref={hostRef} />
      {figure.caption && (
        <figcaption class="prose" dangerouslySetInnerHTML={{ __html: figure.caption }} />
      )}
      {embedState && (
        <EmbedDialog
          {...embedState}
          initial={figure.options}
          lesson={figure.experiment as Experiment}
          onClose={() => setEmbedState(undefined)}
        />
      )}
    </figure>
  );
}
