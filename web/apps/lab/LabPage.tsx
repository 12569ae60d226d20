import { useEffect, useState } from "preact/hooks";
import { Compare } from "../../panels/compare/Compare.tsx";
import { Notice } from "../../panels/editor/Notice.tsx";
import { LabScope } from "../../panels/LabScope.tsx";
import { Plan, useIsPlanning } from "../../panels/plan/Plan.tsx";
import { getSiteUrl } from "../../panels/share/PublicAddress.tsx";
import { useLab } from "../../state/context.ts";
import type { Lab } from "../../state/lab.ts";
import { Frame } from "../../ui/Frame.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { SkipLinks } from "../../ui/SkipLinks.tsx";
import { Editor, Watch } from "../embed/lazy-panels.ts";
import { Header } from "./Header.tsx";
import { introduction, starterExperiment, starterOptions } from "./starter-experiment.ts";

const Presentation = lazy(async () => (await import("./Presentation.tsx")).Presentation);

const skipTargets = { "the chart": ".compare", "the settings": ".editor", "one run": ".watch" };

export function LabPage({ lab, hasLessons }: { lab: Lab; hasLessons: boolean }) {
  useUndoKeys(lab);
  const [isPresentationRequested, setPresentationRequested] = useState(false);
  const isPlanning = useIsPlanning(lab);
  const failure = lab.failure.value;
  const isPresenting = isPresentationRequested && !failure;
  const { title, environment } = lab.validated.value?.experiment ?? {};
  const isStarter =
    title === starterExperiment.title && environment?.kind === starterExperiment.environment.kind;
  return (
    <Frame className={isPresenting ? "page presenting" : "page"} state={lab.state}>
      <LabScope lab={lab} site={getSiteUrl()}>
        {isPresenting ? (
          <Presentation onEnd={() => setPresentationRequested(false)} />
        ) : (
          <>
            {!isPlanning && <SkipLinks targets={skipTargets} />}
            <Header
              hasLessons={hasLessons}
              onPresent={() => {
                lab.notice.value = "";
                setPresentationRequested(true);
              }}
            />
            {failure ? (
              <FailureCard {...failure} />
            ) : isPlanning ? (
              <main class="planning">
                <Plan />
              </main>
            ) : (
              <main class="workbench">
                <Compare introduction={isStarter ? introduction : undefined} />
                <SidePanels />
              </main>
            )}
          </>
        )}
        <Notice />
      </LabScope>
    </Frame>
  );
}

const sidePanelTimeoutMs = 400;
let hasShownSidePanels = false;

/**
 * On the first load, these panels render after the first curves or `sidePanelTimeoutMs`, since
 * their layout is slow.
 */
function SidePanels() {
  const { runner } = useLab();
  const [isShown, setShown] = useState(hasShownSidePanels);
  const isReady =
    isShown ||
    runner.phase.value !== "running" ||
    runner.results.value?.policies.some(({ outcome }) => outcome);
  useEffect(() => {
    hasShownSidePanels = isShown;
    const timeoutId = setTimeout(() => setShown(true), isReady ? 0 : sidePanelTimeoutMs);
    return () => clearTimeout(timeoutId);
  }, [isReady, isShown]);
  return isShown ? (
    <>
      <Editor />
      <Watch />
    </>
  ) : null;
}

function FailureCard({ title, message }: { title: string; message: string }) {
  const lab = useLab();
  return (
    <main class="card failure">
      <div role="alert">
        <h2>{title}</h2>
        <p>{message}</p>
      </div>
      {lab.validated.value ? (
        <button type="button" class="primary" onClick={() => lab.clearFailure()}>
          Back to my experiment
        </button>
      ) : (
        <button
          type="button"
          class="primary"
          onClick={() => lab.open(lab.engine.check(starterExperiment), starterOptions)}
        >
          Start a new experiment
        </button>
      )}
    </main>
  );
}

function useUndoKeys(lab: Lab): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key?.toLowerCase();
      // Text areas and dialogs hold text that is not in the document yet.
      const ownsUndo =
        event.target instanceof Element && event.target.closest("textarea:not(.number), dialog");
      if (
        !(event.ctrlKey || event.metaKey) ||
        event.altKey ||
        ownsUndo ||
        (key !== "z" && key !== "y")
      )
        return;
      event.preventDefault();
      lab.moveInHistory(key === "y" || event.shiftKey ? "redo" : "undo");
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [lab]);
}
