import { Engine } from "../../web/engine/engine.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";

export async function withEngine(workerCount, action) {
  const engine = await Engine.start(spawnWorker, workerCount);
  try {
    return await action(engine);
  } finally {
    engine.pool.close();
  }
}

/** Returns the report of `experiment`, and the wall-clock time to validate and run it. */
export async function timeRun(engine, experiment) {
  const startTimeMs = performance.now();
  const report = await engine.run(engine.check(experiment));
  return { seconds: (performance.now() - startTimeMs) / 1000, report };
}

/** Warms up the engine, and returns the run count that takes about `targetSeconds`. */
export async function calibrateRunCount(engine, experiment, targetSeconds) {
  for (let runCount = 4; ; runCount *= 4) {
    const trialResult = await timeRun(engine, { ...experiment, runs: runCount });
    if (trialResult.seconds > targetSeconds / 6)
      return Math.ceil((runCount * targetSeconds) / trialResult.seconds);
  }
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Prints `value` beside its target. A missed target makes the benchmark fail. */
export function checkTarget(name, value, unit, { min, max }) {
  const isMet = min === undefined ? value <= max : value >= min;
  const targetText = min === undefined ? `at most ${max}` : `at least ${min}`;
  console.log(
    `- ${name}: ${Number(value.toPrecision(4))}${unit} (${targetText}${unit})${isMet ? "" : " MISSED"}`,
  );
  if (!isMet) process.exitCode = 1;
}

export const computeGeometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
