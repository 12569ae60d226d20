import type { ComponentType } from "preact";
import { getSeriesStyle } from "../../charts/drawing/series.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { views } from "../../families/registry.ts";
import type { ViewProps } from "../../families/shared/page.ts";
import { useLab } from "../../state/context.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { CountInput } from "../../ui/CountInput.tsx";
import { adaptErrorToPage } from "../../ui/code-errors.ts";
import { formatCount } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { PythonProgress, usePythonProgress } from "../../ui/PythonProgress.tsx";
import { Select } from "../../ui/Select.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { getHorizonUnit } from "../compare/display.ts";
import { PlaybackControls } from "./PlaybackControls.tsx";
import { SweepNote } from "./SweepNote.tsx";
import { useReplay } from "./use-replay.ts";

const Search = lazy(async () => (await import("./Search.tsx")).Search);

function FrameCharts({ View, ...props }: ViewProps & { View: ComponentType<ViewProps> }) {
  const { frame } = props;
  return (
    <>
      {"search" in frame && frame.search && (
        <Search {...props} frame={frame} search={frame.search} />
      )}
      <View {...props} />
    </>
  );
}

export function Watch() {
  const validatedExperiment = useLab().validated.value;
  return validatedExperiment ? <WatchContent validated={validatedExperiment} /> : null;
}

function WatchContent({ validated }: { validated: ValidatedExperiment }) {
  const lab = useLab();
  const view = lab.view.value;
  const { horizon, runs } = validated.experiment;
  const policyIndex = Math.min(view.policy, validated.labels.length - 1);
  const runIndex = Math.min(view.run, runs - 1);
  const round = Math.max(1, Math.min(view.round, horizon));
  const { frameUpdate, latestUpdate } = useReplay(validated, policyIndex, runIndex, round);
  const pythonFraction = usePythonProgress();
  const waitingText =
    lab.runner.phase.value === "asking"
      ? "The replay starts when you run the experiment."
      : "Loading the replay…";
  const canRevealTruth = useIsControlEnabled("truth");
  const View = frameUpdate && (views[frameUpdate.frame.view] as ComponentType<ViewProps>);
  const colour = getSeriesStyle(policyIndex).colour;
  return (
    <div class="card watch" data-round={frameUpdate?.frame.round} style={{ "--accent": colour }}>
      <div class="watch-controls">
        <div class="card-head">
          <h2>Watch one run</h2>
          {canRevealTruth && (
            <Toggle
              label="True means"
              isOn={view.truth}
              onChange={(truth) => lab.updateView({ truth })}
            />
          )}
        </div>
        <div class="row spread">
          <Select
            label="Policy to watch"
            value={String(policyIndex)}
            options={validated.labels.map((text, index) => ({ value: String(index), text }))}
            onChange={(indexText) => lab.updateView({ policy: Number(indexText) })}
          />
          <div class="row tight nowrap">
            <CountInput
              label="Run"
              value={runIndex + 1}
              max={runs}
              onChange={(runNumber) => lab.updateView({ run: runNumber - 1 })}
            />
            <IconButton
              icon="back"
              label="Previous run"
              disabled={runIndex === 0}
              onClick={() => lab.updateView({ run: runIndex - 1 })}
            />
            <IconButton
              icon="forward"
              label="Next run"
              disabled={runIndex === runs - 1}
              onClick={() => lab.updateView({ run: runIndex + 1 })}
            />
          </div>
        </div>
        <PlaybackControls
          unit={getHorizonUnit(validated)}
          round={round}
          horizon={horizon}
          isLog={lab.view.value.logX}
          onSeek={(newRound) => lab.updateView({ round: newRound })}
        />
      </div>
      <SweepNote validated={validated} policy={policyIndex} />
      {!frameUpdate && pythonFraction !== undefined && (
        <div class="status">
          <PythonProgress fraction={pythonFraction} />
        </div>
      )}
      {!frameUpdate &&
        pythonFraction === undefined &&
        !(latestUpdate && "error" in latestUpdate) && <p class="help">{waitingText}</p>}
      {latestUpdate && "error" in latestUpdate && (
        <p class="notice bad">This run stopped: {adaptErrorToPage(latestUpdate.error)}</p>
      )}
      {latestUpdate && "progress" in latestUpdate && (
        <progress
          class="seeking"
          aria-label={`Replaying to ${getHorizonUnit(validated)} ${formatCount(round)}`}
          value={latestUpdate.progress}
        />
      )}
      {frameUpdate && View && (
        <FrameCharts
          View={View}
          frame={frameUpdate.frame}
          validated={frameUpdate.validated}
          colour={getSeriesStyle(frameUpdate.policy).colour}
          showsTruth={view.truth}
        />
      )}
    </div>
  );
}
