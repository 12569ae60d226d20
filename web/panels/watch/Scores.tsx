import { useEffect } from "preact/hooks";
import type { FullExperiment } from "../../engine/experiment/types.ts";
import { formatCountWithNoun, formatNumber } from "../../ui/format.ts";
import { createStoredSignal } from "../../ui/stored-signal.ts";

/** One line for each finished game, with its game key, seed and regret separated by tabs. */
const scoreLog = createStoredSignal("scores");
const maxStoredScores = 200;
const maxListedScores = 10;

/**
 * The reader's regret in each game of this kind. `regret` is the current game's, once it has ended.
 */
export function Scores({ experiment, regret }: { experiment: FullExperiment; regret?: number }) {
  const gameKey = `${JSON.stringify([experiment.environment, experiment.horizon])}\t`;
  const seedKey = `${gameKey}${experiment.seed}\t`;
  const lines = scoreLog.value.split("\n").filter(Boolean);
  useEffect(() => {
    if (regret !== undefined && !lines.some((line) => line.startsWith(seedKey)))
      scoreLog.value = [...lines, seedKey + regret].slice(-maxStoredScores).join("\n");
  }, [seedKey, regret]);
  const scores = lines.flatMap((line) =>
    line.startsWith(gameKey) ? Number(line.split("\t")[2]) : [],
  );
  if (scores.length === 0) return null;
  const recentScores = scores.slice(-maxListedScores).map((score) => formatNumber(score));
  const meanScore = scores.reduce((sum, score) => sum + score) / scores.length;
  const clearScores = () =>
    (scoreLog.value = lines.filter((line) => !line.startsWith(gameKey)).join("\n"));
  return (
    <div class="row spread">
      <p class="scores">
        Your regret in {formatCountWithNoun(scores.length, "game")}:{" "}
        {scores.length > maxListedScores && "…, "}
        {recentScores.join(", ")}. The average is <b>{formatNumber(meanScore)}</b>.
      </p>
      <button type="button" onClick={clearScores}>
        Clear the scores
      </button>
    </div>
  );
}
