// Measures the lower bound's speed, the talk's experiments, and the saddle-point policies' regret
// against their targets.
import { getInstanceEnvironment, instances, plainKlUcb } from "../engine/structured-instances.ts";
import { checkTarget, median, timeRun, withEngine } from "./measure.ts";

/** Creates one environment of each structure, with irregularly spaced means. */
function createEnvironments(armCount) {
  const generateList = (length, getEntry) => Array.from({ length }, (_, k) => getEntry(k));
  const getPseudoRandom = (k) => (Math.sin(12.9898 * (k + 1)) * 43758.5453 + 1e5) % 1;
  const unimodalMeans = generateList(
    armCount,
    (k) => 0.8 - 0.6 * Math.abs(k / (armCount - 1) - 0.41),
  );
  const dimension = armCount > 10 ? 6 : 3;
  const featureVectors = generateList(armCount, (k) =>
    generateList(dimension, (i) => 2 * getPseudoRandom(k * dimension + i) - 1),
  );
  const rowCount = armCount > 10 ? 5 : 2;
  const columnCount = armCount / rowCount;
  const createBernoulli = (means, structure) => ({ kind: "bernoulli", means, structure });
  return [
    createBernoulli(
      generateList(armCount, (k) => (k % 5 === 1 ? 0.3 + 0.6 * getPseudoRandom(k) : 0.2)),
      { kind: "sparse", s: armCount / 5, level: 0.2 },
    ),
    createBernoulli(unimodalMeans, { kind: "unimodal" }),
    createBernoulli(unimodalMeans, { kind: "lipschitz", L: 1 }),
    createBernoulli(
      generateList(armCount, (k) => 0.4 * getPseudoRandom(k) + (k % 5 === 0 ? 0.5 : 0.05)),
      { kind: "categorised", categories: generateList(armCount, (k) => k % 5) },
    ),
    createBernoulli(
      generateList(
        armCount,
        (k) =>
          (0.3 + 0.6 * getPseudoRandom(Math.floor(k / columnCount))) *
          (0.3 + 0.6 * getPseudoRandom(99 + (k % columnCount))),
      ),
      { kind: "rank1", rows: rowCount, cols: columnCount },
    ),
    {
      kind: "gaussian",
      means: featureVectors.map((x) => x.reduce((sum, entry, i) => sum + entry / (1 + i), 0)),
      structure: { kind: "linear", arms: featureVectors },
    },
  ];
}

export async function benchStructured() {
  await withEngine(2, async (engine) => {
    for (const [armCount, maxMs] of [
      [10, 20],
      [50, 1000],
    ]) {
      const timings = createEnvironments(armCount).map((environment) => {
        const timesMs = [0, 1, 2].map(() => {
          const startTimeMs = performance.now();
          const { error } = engine.check({ environment, policies: [plainKlUcb] }).properties
            .lowerBound;
          return error <= 1e-6 ? performance.now() - startTimeMs : Number.POSITIVE_INFINITY;
        });
        return [median(timesMs), environment.structure.kind];
      });
      const [slowestMs, kind] = timings.sort(([a], [b]) => b - a)[0];
      checkTarget(
        `The constant to 1e-6 for ${armCount} arms, slowest structure (${kind})`,
        slowestMs,
        " ms",
        { max: maxMs },
      );
    }
    const policies = [{ kind: "sp-k" }, { kind: "sp-lambda" }, { kind: "ossb" }, plainKlUcb];
    for (const instanceName of ["seed-sparse-s1", "seed-sparse-s2", "seed-linear"]) {
      const { seconds } = await timeRun(engine, {
        environment: getInstanceEnvironment(instanceName),
        policies,
        horizon: 1e5,
        runs: 100,
      });
      checkTarget(`The talk's experiment ${instanceName}, on two workers`, seconds, " s", {
        max: 10,
      });
    }
  });
}

/** Measures regret and not time, so machine load does not affect it. */
export async function benchSaddlePoint(filter = "") {
  console.log(
    "| Instance | KL-UCB (ln t) | KL-UCB+ over it | SP-k over it | SP-λ over it |\n|---|--:|--:|--:|--:|",
  );
  const regretRatios = new Map();
  await withEngine(2, async (engine) => {
    for (const { name, environment } of instances.filter((instance) =>
      instance.name.includes(filter),
    )) {
      const policies = [
        plainKlUcb,
        { kind: "kl-ucb-plus" },
        { kind: "sp-k" },
        { kind: "sp-lambda" },
      ];
      const { report } = await timeRun(engine, { environment, policies, horizon: 1e5, runs: 100 });
      const [baselineRegret, ...otherRegrets] = report.policies.map(({ regret }) =>
        regret.mean.at(-1),
      );
      regretRatios.set(name, Math.max(...otherRegrets.slice(1)) / baselineRegret);
      console.log(
        `| ${name} | ${baselineRegret.toFixed(0)} | ${otherRegrets.map((regret) => (regret / baselineRegret).toFixed(2)).join(" | ")} |`,
      );
    }
  });
  if (filter) return;
  console.log();
  checkTarget("Worst regret over KL-UCB's", Math.max(...regretRatios.values()), "x", { max: 1.25 });
  for (const instanceName of ["seed-linear", "seed-sparse-s1"])
    checkTarget(`On ${instanceName}`, regretRatios.get(instanceName), "x", { max: 0.5 });
}

const createGaussian = (means, structure, variance = 0.25) => ({
  kind: "gaussian",
  means,
  variance,
  structure,
});
// No environment in this list was used to tune the policies.
const heldOutEnvironments = [
  createGaussian([0.7, 0.4, 0.5, 0.1], { kind: "unconstrained" }),
  createGaussian([0, 0, 0.9, 0, 0.55, 0, 0], { kind: "sparse", s: 2 }, 1),
  createGaussian([0.2, 1, 0.2, 0.6, 0.2, 0.2], { kind: "sparse", s: 2, level: 0.2 }, 1),
  {
    kind: "bernoulli",
    means: [0.1, 0.45, 0.1, 0.7, 0.1, 0.3],
    structure: { kind: "sparse", s: 3, level: 0.1 },
  },
  createGaussian([0.8, 0.3, 0.54, -0.32], {
    kind: "linear",
    arms: [
      [1, 0],
      [0, 1],
      [0.45, 0.6],
      [-0.7, 0.8],
    ],
  }),
  { kind: "bernoulli", means: [0.15, 0.3, 0.5, 0.7, 0.45, 0.2], structure: { kind: "unimodal" } },
  createGaussian([0.2, 0.5, 0.8, 0.55, 0.3, 0.45], { kind: "lipschitz", L: 1.6 }),
  createGaussian([0.9, 0.6, 0.4, 0.2, 0.3, 0.1], {
    kind: "categorised",
    categories: [0, 0, 1, 1, 2, 2],
  }),
  {
    kind: "bernoulli",
    means: [0.72, 0.45, 0.27, 0.4, 0.25, 0.15],
    structure: { kind: "rank1", rows: 2, cols: 3 },
  },
];

/**
 * Measures the saddle-point policies' regret slope against ln t from 3e4 to 3e6 rounds, divided by
 * the Graves–Lai constant. Machine load does not affect the result.
 */
export async function benchSlopes() {
  console.log("| Structure | Constant | SP-k | SP-λ |\n|---|--:|--:|--:|");
  const allSlopes = [];
  await withEngine(2, async (engine) => {
    for (const environment of heldOutEnvironments) {
      const policies = [{ kind: "sp-k" }, { kind: "sp-lambda" }];
      const { report } = await timeRun(engine, { environment, policies, horizon: 3e6, runs: 60 });
      const { constant } = report.lowerBound;
      const slopes = report.policies.map(
        ({ regret: { mean } }) =>
          (mean.at(-1) - mean[report.rounds.indexOf(3e4)]) / Math.log(100) / constant,
      );
      allSlopes.push(...slopes);
      console.log(
        `| ${environment.structure.kind} | ${constant.toFixed(2)} | ${slopes.map((slope) => slope.toFixed(2)).join(" | ")} |`,
      );
    }
  });
  console.log();
  checkTarget("The steepest", Math.max(...allSlopes), "x", { max: 1.3 });
}
