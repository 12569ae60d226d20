// The reader acts as the first policy: each click appends an arm to its list of plays.
import type { FrameOf } from "#generated/results.ts";
import type { FullExperiment, ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";
import { formatArmName } from "../../state/display-names.ts";
import { getValueAtPath, withValue } from "../../state/draft.ts";
import { formatCountWithNoun, formatNumber } from "../../ui/format.ts";
import { Compare } from "../compare/Compare.tsx";
import { Scores } from "./Scores.tsx";
import { countBernoulliArms, useArmsFrame } from "./use-arms-frame.ts";

const playsPath = ["policies", 0, "plays"];

export function supportsPlay(experiment: FullExperiment): boolean {
  const armCount = countBernoulliArms(experiment);
  return (
    armCount >= 2 &&
    armCount <= 9 &&
    experiment.policies[0]?.kind === "scripted" &&
    experiment.runs === 1
  );
}

export function Play() {
  const validatedExperiment = useLab().validated.value;
  if (validatedExperiment && supportsPlay(validatedExperiment.experiment))
    return <Game validated={validatedExperiment} />;
  return (
    <p class="notice bad">
      Playing needs 2 to 9 Bernoulli arms, one run, and "scripted" as the first policy.
    </p>
  );
}

const getPlays = (document: unknown) => (getValueAtPath(document, playsPath) ?? []) as number[];

/** An arm's pulls and wins, up to and including the frame's round. */
function getArmRecord(frame: FrameOf<"arms"> | undefined, arm: number) {
  const row = frame?.arms[arm];
  if (!frame || !row) return { pulls: 0, wins: 0 };
  return frame.played === arm
    ? { pulls: row.pulls + 1, wins: row.total + frame.reward }
    : { pulls: row.pulls, wins: row.total };
}

function Game({ validated }: { validated: ValidatedExperiment }) {
  const lab = useLab();
  const { horizon, seed } = validated.experiment;
  const playedCount = Math.min(horizon, getPlays(validated.experiment).length);
  const latestFrame = useArmsFrame(validated, 0, Math.max(1, playedCount));
  const frame = latestFrame && latestFrame.round <= playedCount ? latestFrame : undefined;
  const isOver = frame?.round === horizon;
  const records = Array.from({ length: countBernoulliArms(validated.experiment) }, (_, arm) =>
    getArmRecord(frame, arm),
  );
  const totalWins = records.reduce((sum, { wins }) => sum + wins, 0);

  function pullArm(arm: number) {
    lab.editDraft((draft) =>
      getPlays(draft).length < horizon
        ? withValue(draft, playsPath, [...getPlays(draft), arm + 1])
        : draft,
    );
  }

  function onKeyDown(event: KeyboardEvent) {
    const arm = Number(event.key) - 1;
    if (arm in records && !event.ctrlKey && !event.metaKey && !event.altKey) pullArm(arm);
  }

  const restartGame = () =>
    lab.editDraft((draft) => ({ ...withValue(draft, playsPath, undefined), seed: seed + 1 }));
  const lastOutcomeText = frame
    ? `${formatArmName(validated, frame.played)} ${frame.reward === 1 ? "won" : "lost"}.`
    : "Pick an arm.";

  return (
    <>
      <fieldset class="card game" aria-label="Play the bandit" onKeyDown={onKeyDown}>
        <div class="card-head">
          <h2>
            {isOver
              ? "The means are revealed"
              : `Round ${Math.min(playedCount + 1, horizon)} of ${horizon}`}
          </h2>
          <button type="button" class={isOver ? "primary" : undefined} onClick={restartGame}>
            New game
          </button>
        </div>
        <progress aria-label="Rounds played" value={playedCount / horizon} />
        <div class="machines">
          {records.map(({ pulls, wins }, arm) => (
            <button
              key={arm}
              type="button"
              class="machine"
              aria-keyshortcuts={String(arm + 1)}
              aria-disabled={isOver}
              onClick={() => pullArm(arm)}
            >
              <b>{formatArmName(validated, arm)}</b>
              <span
                class="outcome"
                data-reward={frame?.played === arm && !isOver ? frame.reward : undefined}
              >
                {isOver
                  ? formatNumber(frame.arms[arm]?.mean ?? 0, 2)
                  : frame?.played === arm
                    ? frame.reward === 1
                      ? "Win"
                      : "Loss"
                    : "?"}
              </span>
              <span>
                {formatCountWithNoun(wins, "win")} in {pulls}
              </span>
            </button>
          ))}
        </div>
        <p class="story" role="status">
          {isOver
            ? `You won ${totalWins} of ${horizon} rounds, and your regret is ${formatNumber(frame.primaryTotal)}.`
            : `${lastOutcomeText} ${formatCountWithNoun(totalWins, "win")} so far, and ${formatCountWithNoun(horizon - playedCount, "round")} left.`}
        </p>
        <Scores
          experiment={validated.experiment}
          regret={isOver && playedCount === horizon ? frame.primaryTotal : undefined}
        />
        {!isOver && (
          <p class="footnote">
            Click an arm. After that, or after tabbing to one, the keys 1 to {records.length} play
            too.
          </p>
        )}
      </fieldset>
      {isOver && <Compare />}
    </>
  );
}
