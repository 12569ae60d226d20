// Multiplies each size parameter by ten in turn. Time and memory should grow no faster than the
// algorithm's complexity.
import { formatNumber } from "../../web/ui/format.ts";
import { checkTarget, timeRun, withEngine } from "./measure.ts";

const createArmsExperiment = (armCount, kinds = ["thompson", "ucb1", "kl-ucb"]) => ({
  environment: { kind: "bernoulli", means: { kind: "random", arms: armCount } },
  policies: kinds.map((kind) => ({ kind })),
});

/** [name, base size, experiment for a size, exponent of the expected growth]. */
const sizeParameters = [
  ["Arms", 100, (k) => ({ ...createArmsExperiment(k), horizon: 20_000, runs: 8 }), 1],
  ["Arms and rounds", 3000, (k) => ({ ...createArmsExperiment(k), horizon: k, runs: 8 }), 2],
  ["Horizon", 1e4, (horizon) => ({ ...createArmsExperiment(10), horizon, runs: 100 }), 1],
  ["Runs", 1000, (runs) => ({ ...createArmsExperiment(10), horizon: 1000, runs }), 1],
  [
    "Dimension",
    20,
    (dimension) => ({
      environment: {
        kind: "linear",
        actionSet: { kind: "random", count: 50 },
        dimension,
        prior: {},
      },
      policies: [{ kind: "linear-thompson" }, { kind: "linucb" }],
      horizon: 1000,
      runs: 32,
    }),
    2,
  ],
  [
    "States",
    20,
    (states) => ({
      environment: { kind: "riverswim", states, length: 40 },
      policies: [{ kind: "psrl" }, { kind: "ucrl2" }, { kind: "ucbvi" }],
      horizon: 100,
      runs: 16,
    }),
    2,
  ],
  [
    "Sweep points",
    100,
    (steps) => ({
      ...createArmsExperiment(2, ["ucb1"]),
      horizon: 1000,
      runs: 100,
      sweep: { x: [{ path: "policies[0].c", from: 0.1, to: 2, steps }] },
    }),
    1,
  ],
];

/** Uses a new worker, so that its memory reflects only this experiment. */
function measureCost(experiment, warmUpExperiment) {
  return withEngine(1, async (engine) => {
    await timeRun(engine, warmUpExperiment);
    const { seconds } = await timeRun(engine, experiment);
    const [bytes] = await engine.pool.getMemoryBytes();
    return { seconds, megabytes: bytes / 1e6 };
  });
}

export async function benchGrowth() {
  console.log(
    "| Size | From, to | Seconds | Worker's MB | Time factor | Needed |\n|---|--:|--:|--:|--:|--:|",
  );
  let worstRatio = 0;
  for (const [name, baseSize, createExperiment, exponent] of sizeParameters) {
    const baseCost = await measureCost(createExperiment(baseSize), createExperiment(baseSize));
    const largeCost = await measureCost(
      createExperiment(10 * baseSize),
      createExperiment(baseSize),
    );
    const timeFactor = largeCost.seconds / baseCost.seconds;
    worstRatio = Math.max(
      worstRatio,
      Math.max(timeFactor, largeCost.megabytes / baseCost.megabytes) / 10 ** exponent,
    );
    const formatPair = (key) =>
      `${formatNumber(baseCost[key], 2)}, ${formatNumber(largeCost[key], 2)}`;
    console.log(
      `| ${name} | ${baseSize}, ${10 * baseSize} | ${formatPair("seconds")} | ${formatPair("megabytes")} | ${formatNumber(timeFactor, 2)} | ${10 ** exponent} |`,
    );
  }
  console.log();
  checkTarget("Maximum ratio of measured to expected growth", worstRatio, "x", { max: 1.3 });
}
