import { useEffect, useMemo, useState } from "preact/hooks";
import type { ReplayUpdate } from "../../engine/execution/replay-controller.ts";
import { isCustomPolicy } from "../../engine/experiment/groups.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";

/** The replay's latest update, and its latest frame, which stays visible during a seek. */
export function useReplay(
  validatedExperiment: ValidatedExperiment,
  policyIndex: number,
  runIndex: number,
  round: number,
) {
  const { engine, runner } = useLab();
  const phase = runner.phase.value;
  const isAwaitingConfirmation = phase === "asking";
  const [state, setState] = useState<{
    latestUpdate?: ReplayUpdate;
    frameUpdate?: Extract<ReplayUpdate, { frame: unknown }>;
  }>({});
  const replay = useMemo(
    () =>
      engine.createReplayController((latestUpdate) =>
        setState(({ frameUpdate }) => ({
          latestUpdate,
          frameUpdate:
            "frame" in latestUpdate
              ? latestUpdate
              : "error" in latestUpdate
                ? undefined
                : frameUpdate,
        })),
      ),
    [engine],
  );
  useEffect(() => () => replay.close(), [replay]);
  useEffect(() => {
    if (isAwaitingConfirmation) replay.pause();
    else replay.showRound(validatedExperiment, policyIndex, runIndex, round);
  }, [replay, validatedExperiment, policyIndex, runIndex, round, isAwaitingConfirmation]);
  // A finished comparison has already simulated this run, so prefetching up to the horizon has an
  // acceptable cost.
  const { axes, experiment } = validatedExperiment;
  const canPrefetch =
    phase === "done" && !axes && !isCustomPolicy(experiment.policies[policyIndex]);
  const lastRound = canPrefetch ? experiment.horizon : undefined;
  useEffect(() => replay.prefetch(lastRound), [replay, lastRound]);
  // While a new experiment awaits confirmation, no frame will arrive to replace the stale one.
  return isAwaitingConfirmation && state.frameUpdate?.validated !== validatedExperiment
    ? {}
    : state;
}
