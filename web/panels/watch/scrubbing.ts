const logPositionCount = 200;

/**
 * Maps between rounds and slider positions, from 1 to `maxPosition`. Each position has a distinct
 * round, even on a log scale.
 */
export function createSeekScale(horizon: number, isLog: boolean) {
  if (!isLog || horizon <= logPositionCount)
    return { maxPosition: horizon, toRound: Number, toPosition: Number };
  const interpolateRound = (position: number) =>
    horizon ** ((position - 1) / (logPositionCount - 1));
  return {
    maxPosition: logPositionCount,
    toRound: (position: number) => Math.max(position, Math.round(interpolateRound(position))),
    toPosition: (round: number) =>
      Math.min(
        round,
        1 + Math.round(((logPositionCount - 1) * Math.log(round)) / Math.log(horizon)),
      ),
  };
}
