import { useLayoutEffect, useRef } from "preact/hooks";
import type { FullExperiment } from "../../engine/experiment/types.ts";
import type { FigureOptions } from "../../engine/link/options.ts";
import type { View } from "../../engine/link/view.ts";
import { getPageUrl } from "../../panels/share/PublicAddress.tsx";
import type { Lab } from "../../state/lab.ts";
import { attachFigure } from "./attach.tsx";

export interface PreviewState {
  experiment: FullExperiment;
  view: View;
}

interface Props {
  initialState: PreviewState & { options: FigureOptions };
  onChange(state: PreviewState): void;
  /** Receives the recommended iframe height, from 600 to 900 pixels. */
  onHeight?(heightPx: number): void;
}

function StateReporter({ lab, onChange }: { lab: Lab } & Pick<Props, "onChange">) {
  const experiment = lab.validated.value?.experiment;
  const view = lab.view.value;
  useLayoutEffect(() => experiment && onChange({ experiment, view }), [experiment, view]);
  return null;
}

/** Preview of the figure as students will see it. */
export function EmbedPreview({ initialState, onChange, onHeight }: Props) {
  const hostRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { experiment: document, view, options } = initialState;
    if (hostRef.current)
      return attachFigure(
        hostRef.current,
        () => ({ document, view, options, persistence: "none" }),
        {
          base: getPageUrl(),
          renderActions: (lab) => <StateReporter lab={lab} onChange={onChange} />,
        },
      );
  }, [initialState]);
  useLayoutEffect(() => {
    const element = hostRef.current;
    if (!element || !onHeight) return;
    const observer = new ResizeObserver(() =>
      onHeight(Math.min(900, Math.max(600, Math.ceil(element.offsetHeight / 20) * 20))),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [onHeight]);
  return <div ref={hostRef} />;
}
