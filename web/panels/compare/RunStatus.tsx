import { countPoints } from "../../engine/experiment/grid.ts";
import { useLab } from "../../state/context.ts";
import { formatCountWithNoun, formatDuration, toSentence } from "../../ui/format.ts";
import { PythonProgress, usePythonProgress } from "../../ui/PythonProgress.tsx";

export function RunStatus() {
  const { runner, validated, errorMessage, isValidating } = useLab();
  const phase = isValidating.value ? "checking" : runner.phase.value;
  const { share, secondsLeft } = runner.progress.value;
  const pythonProgress = usePythonProgress();
  const isLoadingPython = phase === "running" && pythonProgress !== undefined;
  const percentText = `${Math.floor(100 * share)}%`;
  const remainingTime = secondsLeft === undefined ? undefined : formatDuration(secondsLeft);
  const remainingText = remainingTime ? `, about ${remainingTime} left` : "";
  const { runs = 0, horizon = 0 } = validated.value?.experiment ?? {};
  const axes = validated.value?.axes;
  const hasOutcome = runner.results.value?.policies.some(({ outcome }) => outcome);
  const statusText = {
    checking: "Checking the experiment…",
    running: `Running: ${percentText}${remainingText}`,
    paused: `Paused at ${percentText}${remainingText}`,
    asking: `This experiment would take about ${remainingTime} on this device.`,
    cancelled: hasOutcome
      ? "Cancelled. The chart shows what finished."
      : "Cancelled. No run has finished with these settings.",
    done: runner.hasErrors.value
      ? "A policy stopped early."
      : axes
        ? `Done: ${formatCountWithNoun(countPoints(axes), "point")}`
        : `Done: ${formatCountWithNoun(runs, "run")} of ${formatCountWithNoun(horizon, validated.value?.properties.unit ?? "round")}`,
  }[phase];
  const resumeLabel = {
    checking: undefined,
    running: undefined,
    paused: "Resume",
    asking: "Run it",
    cancelled: hasOutcome ? "Run again" : "Run it",
    done: runner.hasErrors.value ? "Run again" : undefined,
  }[phase];
  // The buttons are shown only if the run is paused or has a `remainingTime`, since a shorter run
  // finishes before one could be pressed.
  const isLong = phase === "paused" || (phase === "running" && remainingTime !== undefined);
  return (
    <>
      <div class="status" data-phase={phase}>
        {isLoadingPython ? <PythonProgress fraction={pythonProgress} /> : <span>{statusText}</span>}
        {!isLoadingPython && (phase === "running" || phase === "paused") && (
          <progress aria-label="Progress" value={share} />
        )}
        {(isLong || resumeLabel) && (
          <button
            type="button"
            class={resumeLabel && "primary"}
            onClick={() => (resumeLabel ? runner.resume() : runner.pause())}
          >
            {resumeLabel ?? "Pause"}
          </button>
        )}
        {isLong && (
          <button type="button" onClick={() => runner.cancel()}>
            Cancel
          </button>
        )}
        <span class="unseen" role="status">
          {phase === "running" || phase === "checking" ? "" : statusText}
        </span>
      </div>
      {errorMessage.value && (
        <p class="notice bad">
          Showing the last valid experiment. {toSentence(errorMessage.value)}
        </p>
      )}
    </>
  );
}

/**
 * For a layout without a chart: shows the status while the lab awaits confirmation or has an error.
 */
export function RunPrompt() {
  const { error, runner } = useLab();
  return error.value || runner.phase.value === "asking" ? (
    <div class="card run-prompt">
      <RunStatus />
    </div>
  ) : null;
}
