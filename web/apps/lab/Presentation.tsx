import { useState } from "preact/hooks";
import { RunPrompt } from "../../panels/compare/RunStatus.tsx";
import { StandaloneChart } from "../../panels/compare/StandaloneChart.tsx";
import { shareBaseUrl } from "../../panels/share/PublicAddress.tsx";
import { useLink } from "../../panels/share/use-link.ts";
import { useLab } from "../../state/context.ts";
import { Watch } from "../embed/lazy-panels.ts";
import { PresentationBar } from "../embed/PresentationBar.tsx";
import { chartOptionsPath, getPinnedPaths, PinMenu, PinnedControls } from "./Pinned.tsx";

/** Presentation mode: the chart or the watched run at full size, beside the pinned controls. */
export function Presentation({ onEnd }: { onEnd(): void }) {
  const lab = useLab();
  const [showsRun, setShowsRun] = useState(false);
  const validatedExperiment = lab.validated.value;
  const view = lab.view.value;
  const link = useLink(shareBaseUrl.value, validatedExperiment?.experiment, view);
  if (!validatedExperiment) return null;
  const pinnedPaths = getPinnedPaths(view.pinned, validatedExperiment);
  return (
    <div class="stage">
      <PresentationBar
        title={validatedExperiment.experiment.title || "Regret Lab"}
        link={link}
        onEnd={onEnd}
      >
        <fieldset class="tabs" aria-label="Show">
          {["Chart", "One run"].map((text, index) => (
            <button
              key={text}
              type="button"
              aria-pressed={showsRun === (index === 1)}
              onClick={() => setShowsRun(index === 1)}
            >
              {text}
            </button>
          ))}
        </fieldset>
        <PinMenu validated={validatedExperiment} pinned={pinnedPaths} />
      </PresentationBar>
      <main>
        {showsRun ? (
          <div class="figure-charts">
            <RunPrompt />
            <Watch />
          </div>
        ) : (
          <StandaloneChart hasHeading hasOptions={pinnedPaths.includes(chartOptionsPath)} />
        )}
        <PinnedControls validated={validatedExperiment} pinned={pinnedPaths} />
      </main>
    </div>
  );
}
