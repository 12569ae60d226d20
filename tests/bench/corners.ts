// Times the policies with the highest cost per round.
import { checkTarget, timeRun, withEngine } from "./measure.ts";

const generateList = (length, getEntry) => Array.from({ length }, (_, k) => getEntry(k));
const createBernoulliEnvironment = (means, structure) => ({ kind: "bernoulli", means, structure });
const createLipschitzEnvironment = (armCount) =>
  createBernoulliEnvironment(
    generateList(armCount, (k) => 0.8 - 0.6 * Math.abs(k / (armCount - 1) - 0.41)),
    { kind: "lipschitz", L: 1 },
  );
const rampEnvironment = createBernoulliEnvironment(
  generateList(1000, (k) => 0.1 + (0.8 * k) / 999),
);

// [policy kind, problem name, environment, horizon, runs, maximum microseconds per round].
const benchmarkCases = [
  ["gittins", "4 arms", createBernoulliEnvironment([0.5, 0.7, 0.6, 0.35]), 2000, 4, 39],
  ["discounted-thompson", "1,000 arms", rampEnvironment, 50_000, 1, 2.2],
  ["sliding-window-thompson", "1,000 arms", rampEnvironment, 50_000, 1, 2.1],
  ["sp-k", "50 Lipschitz arms", createLipschitzEnvironment(50), 500, 1, 70],
  ["sp-k", "100 Lipschitz arms", createLipschitzEnvironment(100), 300, 1, 270],
  ["sp-lambda", "50 Lipschitz arms", createLipschitzEnvironment(50), 300, 1, 330],
  ["sp-lambda", "100 Lipschitz arms", createLipschitzEnvironment(100), 200, 1, 1250],
];

export async function benchCorners(filter = "") {
  await withEngine(1, async (engine) => {
    for (const [kind, problemName, environment, horizon, runs, maxMicroseconds] of benchmarkCases) {
      if (!kind.includes(filter)) continue;
      const experiment = { environment, policies: [{ kind }], horizon, runs };
      // Warm up until the optimising compiler has run, which can take longer than the timed run.
      for (let warmUpSeconds = 0; warmUpSeconds < 0.5; )
        warmUpSeconds += (await timeRun(engine, { ...experiment, horizon: 120 })).seconds;
      const { seconds } = await timeRun(engine, experiment);
      checkTarget(`${kind} on ${problemName}, a round`, (1e6 * seconds) / (horizon * runs), " µs", {
        max: maxMicroseconds,
      });
    }
  });
}
