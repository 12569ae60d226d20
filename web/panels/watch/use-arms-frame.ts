import { useEffect, useMemo, useState } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";

/**
 * The frame of one round of the first policy on finite arms. The previous frame is retained until
 * the next arrives.
 */
export function useArmsFrame(
  validatedExperiment: ValidatedExperiment,
  runIndex: number,
  round: number,
): FrameOf<"arms"> | undefined {
  const { engine } = useLab();
  const [frame, setFrame] = useState<FrameOf<"arms">>();
  const replay = useMemo(
    () =>
      engine.createReplayController(
        (update) => "frame" in update && setFrame(update.frame as FrameOf<"arms">),
      ),
    [engine],
  );
  useEffect(() => () => replay.close(), [replay]);
  useEffect(
    () => replay.showRound(validatedExperiment, 0, runIndex, round),
    [replay, validatedExperiment, runIndex, round],
  );
  return frame;
}

/** The arm count of a Bernoulli environment, however its arms are defined; otherwise 0. */
export function countBernoulliArms({ environment }: ValidatedExperiment["experiment"]): number {
  if (environment.kind !== "bernoulli") return 0;
  const { means, arms } = environment;
  return (Array.isArray(means) ? means.length : (means?.arms ?? arms)) ?? 0;
}
