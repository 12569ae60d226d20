import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { CountInput } from "../../ui/CountInput.tsx";
import { capitalise, formatCount, formatTickLabel } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { Range } from "../../ui/Range.tsx";
import { Select } from "../../ui/Select.tsx";
import { OnScreenContext } from "../../ui/visibility.ts";
import { createSeekScale } from "./scrubbing.ts";

const playbackSpeeds = [1, 4, 20, 200, 5000, 100_000, 2e6, 1e8];
const framesPerSecond = 25;

interface Props {
  /** What the horizon counts: "round" or "episode". */
  unit: string;
  round: number;
  horizon: number;
  /** True if the slider is logarithmic, like the chart's axis. */
  isLog: boolean;
  onSeek(round: number): void;
}

/** Controls to play, step and seek through a run. */
export function PlaybackControls(props: Props) {
  const { unit, round, horizon, onSeek } = props;
  const [isPlaying, setPlaying] = useState(false);
  const [roundsPerSecond, setRoundsPerSecond] = useState(4);
  const isOnScreen = useContext(OnScreenContext);
  const latestProps = useRef(props);
  latestProps.current = props;

  useEffect(() => {
    if (!isPlaying || !isOnScreen) return;
    const roundsPerFrame = Math.ceil(roundsPerSecond / framesPerSecond);
    const timerId = setInterval(
      () => {
        const { round, horizon, onSeek } = latestProps.current;
        onSeek(Math.min(horizon, round + roundsPerFrame));
        if (round + roundsPerFrame >= horizon) setPlaying(false);
      },
      (1000 * roundsPerFrame) / roundsPerSecond,
    );
    return () => clearInterval(timerId);
  }, [isPlaying, isOnScreen, roundsPerSecond]);

  function stepToRound(targetRound: number) {
    setPlaying(false);
    onSeek(targetRound);
  }

  function togglePlay() {
    if (!isPlaying && round === horizon) onSeek(1);
    setPlaying(!isPlaying);
  }

  const { maxPosition, toRound, toPosition } = createSeekScale(horizon, props.isLog);
  const availableSpeeds = playbackSpeeds.filter(
    (rate) => rate <= Math.max(roundsPerSecond, horizon / 2),
  );
  return (
    <div class="transport">
      <div class="row nowrap">
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Stop playing" : "Play"}
          primary
          onClick={togglePlay}
        />
        <Range
          label={`Scrub through the ${unit}s`}
          min={1}
          max={maxPosition}
          step={1}
          value={toPosition(round)}
          valueText={formatCount(round)}
          onInput={(position) => onSeek(toRound(position))}
        />
        <Select
          label={`${capitalise(unit)}s a second`}
          value={String(roundsPerSecond)}
          options={availableSpeeds.map((rate) => ({
            value: String(rate),
            text: `${formatTickLabel(rate)}/s`,
          }))}
          onChange={(rateText) => setRoundsPerSecond(Number(rateText))}
        />
      </div>
      <div class="row spread">
        <div class="row tight">
          <IconButton
            icon="start"
            label={`First ${unit}`}
            disabled={round === 1}
            onClick={() => stepToRound(1)}
          />
          <IconButton
            icon="back"
            label={`Previous ${unit}`}
            disabled={round === 1}
            onClick={() => stepToRound(round - 1)}
          />
          <IconButton
            icon="forward"
            label={`Next ${unit}`}
            disabled={round === horizon}
            onClick={() => stepToRound(round + 1)}
          />
        </div>
        <CountInput
          label={capitalise(unit)}
          value={round}
          max={horizon}
          onChange={stepToRound}
          onFocus={() => setPlaying(false)}
        />
      </div>
    </div>
  );
}
