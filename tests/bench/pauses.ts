// Measures the latency from a pause request until the workers are idle.
import { setTimeout } from "node:timers/promises";
import { checkTarget, withEngine } from "./measure.ts";

const createRampMeans = (armCount) =>
  Array.from({ length: armCount }, (_, k) => 0.2 + (0.6 * k) / armCount);
const lipschitzEnvironment = {
  kind: "bernoulli",
  means: createRampMeans(100),
  structure: { kind: "lipschitz", L: 1 },
};
const longRiverSwim = { kind: "riverswim", states: 50, length: 1000 };
const createRandomMdp = (stateCount, actionCount, episodeLength) => ({
  kind: "random-mdp",
  states: stateCount,
  actions: actionCount,
  length: episodeLength,
  alpha: 1,
});

// An expensive policy of each family: [policy kind, problem name, environment, optional horizon].
const pauseCases = [
  ["gittins", "4 arms", { kind: "bernoulli", means: createRampMeans(4) }, 2000],
  ["ids", "100 arms", { kind: "bernoulli", means: createRampMeans(100) }],
  ["sp-lambda", "100 Lipschitz arms", lipschitzEnvironment],
  [
    "linucb",
    "50 dimensions",
    { kind: "linear", actionSet: { kind: "ball" }, dimension: 50, prior: {} },
  ],
  ["linear-thompson", "labelled rows", { kind: "contextual", synthetic: { rows: 10_000 } }, 10_000],
  ["ftpl", "matchings of 20", { kind: "matchings", size: 20 }],
  [
    "lq-thompson",
    "2 states",
    {
      kind: "linear-quadratic",
      F: [
        [1, 1],
        [0, 1],
      ],
      G: [[0], [1]],
    },
  ],
  ["psrl", "RiverSwim, 50 states and 1,000 steps", longRiverSwim],
  ["psrl", "DeepSea 50", { kind: "deep-sea", size: 50 }],
  ["psrl-dithering", "RiverSwim, 50 states and 1,000 steps", longRiverSwim],
  [
    "psrl",
    "RiverSwim, 500 states and 10,000 steps",
    { ...longRiverSwim, states: 500, length: 10_000 },
  ],
  // The following cases are close to the memory limit.
  [
    "psrl",
    "RiverSwim, 1,000 states and 9,000 steps",
    { ...longRiverSwim, states: 1000, length: 9000 },
  ],
  ["psrl", "a random MDP of 1,200 states", createRandomMdp(1200, 2, 100)],
  ["epsilon-greedy", "a random MDP of 270 states and 100 actions", createRandomMdp(270, 100, 10)],
  [
    "rlsvi",
    "RiverSwim, 2,500 states and 600 steps",
    { ...longRiverSwim, states: 2500, length: 600 },
  ],
  ["ucrl2", "a chain of 2,500 states", { kind: "chain", states: 2500 }],
  ["minimax", "30 rounds", { kind: "bernoulli", means: createRampMeans(2) }, 30],
];

export async function benchPauses(filter = "") {
  await withEngine(1, async (engine) => {
    for (const [kind, problemName, environment, horizon = 100_000] of pauseCases) {
      if (!kind.includes(filter)) continue;
      const comparison = engine.createComparison(() => {});
      comparison.load(engine.check({ environment, policies: [{ kind }], horizon, runs: 1000 }));
      let maxDelayMs = 0;
      for (let trialIndex = 0; trialIndex < 3; trialIndex++) {
        comparison.resume();
        await setTimeout(150);
        const startTimeMs = performance.now();
        comparison.pause();
        // The reply is queued behind the slices in progress.
        await engine.pool.getMemoryBytes();
        maxDelayMs = Math.max(maxDelayMs, performance.now() - startTimeMs);
      }
      comparison.cancel();
      checkTarget(`${kind} on ${problemName} (worst of 3)`, maxDelayMs, " ms", { max: 200 });
    }
  });
}
