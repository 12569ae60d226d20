// Times every policy of the catalogue, on a small and a large instance of each kind of problem.
import {
  catalogue,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../../web/engine/catalogue/lookup.ts";
import { formatNumber } from "../../web/ui/format.ts";
import { timeRun, withEngine } from "./measure.ts";

const createSpacedMeans = (armCount) => ({
  kind: "evenly-spaced",
  arms: armCount,
  from: 0.1,
  to: 0.6,
});
const createUnimodalMeans = (armCount) =>
  Array.from({ length: armCount }, (_, index) => 0.8 - (0.6 * Math.abs(index - 1)) / armCount);
const createSquareMatrix = (size, getEntry) =>
  Array.from({ length: size }, (_, row) =>
    Array.from({ length: size }, (_, column) => getEntry(row, column)),
  );
const createLinearEnvironment = (kind, actionSet, dimension) => ({
  kind,
  actionSet: actionSet,
  dimension,
  prior: {},
});

/** [name, environment for a size, a small and a large size, horizon, the only family to time]. */
const problems = [
  [
    "Bernoulli arms",
    (k) => ({ kind: "bernoulli", means: createSpacedMeans(k) }),
    [10, 1000],
    5000,
    "finite",
  ],
  [
    "Gaussian arms",
    (k) => ({ kind: "gaussian", means: createSpacedMeans(k) }),
    [10, 1000],
    5000,
    "finite",
  ],
  ["two arms", (k) => ({ kind: "bernoulli", means: createSpacedMeans(k) }), [2], 100, "finite"],
  ...["unimodal", "lipschitz"].map((kind) => [
    `${kind} arms`,
    (k) => ({ kind: "bernoulli", means: createUnimodalMeans(k), structure: { kind } }),
    [5, 50],
    1000,
    "structured",
  ]),
  [
    "categorised arms",
    (k) => ({
      kind: "gaussian",
      means: createUnimodalMeans(k),
      structure: {
        kind: "categorised",
        categories: createUnimodalMeans(k).map((_, index) => Number(index > k / 2)),
      },
    }),
    [6, 60],
    1000,
    "structured",
  ],
  [
    "rank-one arms",
    (k) => ({
      kind: "bernoulli",
      means: createSquareMatrix(Math.sqrt(k), (row, col) => 0.9 ** (2 + row + col)).flat(),
      structure: { kind: "rank1", rows: Math.sqrt(k), cols: Math.sqrt(k) },
    }),
    [4, 36],
    1000,
    "structured",
  ],
  [
    "linearly structured arms",
    (k) => ({
      kind: "gaussian",
      means: createUnimodalMeans(k),
      structure: {
        kind: "linear",
        arms: createUnimodalMeans(k).map((mean, index) => [mean, Math.sin(index), Math.cos(index)]),
      },
    }),
    [5, 50],
    1000,
    "structured",
  ],
  [
    "linear dimensions",
    (d) => createLinearEnvironment("linear", { kind: "random", count: 4 * d }, d),
    [5, 50],
    1000,
    "linear",
  ],
  ["ball dimensions", (d) => createLinearEnvironment("linear", { kind: "ball" }, d), [5, 50], 300],
  [
    "logistic dimensions",
    (d) => createLinearEnvironment("logistic", { kind: "random", count: 4 * d }, d),
    [3, 30],
    300,
    "logistic",
  ],
  [
    "graph nodes",
    (nodeCount) => ({ kind: "graph", graph: { kind: "path", nodes: nodeCount }, prior: {} }),
    [10, 100],
    1000,
    "spectral",
  ],
  [
    "control states",
    (d) => ({
      kind: "linear-quadratic",
      F: createSquareMatrix(d, (row, col) => (row === col ? 0.5 : 0.1 / d)),
      G: createSquareMatrix(d, (row, col) => Number(row === col)),
    }),
    [2, 8],
    1000,
  ],
  [
    "context labels",
    (labelCount) => ({ kind: "contextual", synthetic: { labels: labelCount } }),
    [4, 40],
    1000,
    "contextual",
  ],
  [
    "online dimensions",
    (d) => ({ kind: "online-linear", phases: [createUnimodalMeans(d)] }),
    [5, 50],
    1000,
  ],
  [
    "RiverSwim states",
    (stateCount) => ({ kind: "riverswim", states: stateCount, length: 20 }),
    [6, 60],
    100,
  ],
  [
    "coordinates, 2 chosen",
    (d) => ({ kind: "m-sets", m: 2, means: createUnimodalMeans(d) }),
    [10, 100],
    500,
  ],
  [
    "grid sides, paths",
    (rowCount) => ({ kind: "paths", rows: rowCount, cols: rowCount }),
    [3, 10],
    500,
  ],
  [
    "grid sides, trees",
    (rowCount) => ({ kind: "spanning-trees", rows: rowCount, cols: rowCount }),
    [3, 10],
    500,
  ],
  ["matching sides", (size) => ({ kind: "matchings", size }), [3, 10], 500],
];

/** Returns the time per round in microseconds, or undefined if the policy rejects the instance. */
async function timePolicy(engine, experiment) {
  try {
    engine.check(experiment);
  } catch {
    return undefined;
  }
  await timeRun(engine, { ...experiment, horizon: 50, runs: 4 });
  for (let runCount = 1; ; runCount *= 4) {
    const { seconds } = await timeRun(engine, { ...experiment, runs: runCount });
    if (seconds > 0.06) return (seconds * 1e6) / runCount / experiment.horizon;
  }
}

/** `filter` selects the rows whose problem or policy contains it. */
export async function benchWidth(filter = "") {
  console.log("| Problem | Policy | µs a round, small | Large |\n|---|---|--:|--:|");
  const timedPolicies = new Set();
  await withEngine(1, async (engine) => {
    for (const [problemName, createEnvironment, sizes, horizon, family] of problems) {
      for (const policy of getCompatiblePolicies(
        getEnvironmentKind(createEnvironment(sizes[0]).kind),
      )) {
        const policyKey = `${policy.family} ${policy.kind}`;
        const isRepeat = sizes.length === 1 && timedPolicies.has(policyKey);
        if ((family && policy.family !== family) || isRepeat) continue;
        if (!`${problemName} ${policy.kind}`.includes(filter)) continue;
        const roundTimesUs = [];
        for (const size of sizes) {
          const experiment = {
            environment: createEnvironment(size),
            policies: [{ kind: policy.kind }],
            horizon,
          };
          roundTimesUs.push(await timePolicy(engine, experiment));
        }
        if (roundTimesUs[0] === undefined) continue;
        timedPolicies.add(policyKey);
        const [smallTimeText, largeTimeText] = [0, 1].map((index) =>
          roundTimesUs[index] ? formatNumber(roundTimesUs[index], 2) : "–",
        );
        console.log(
          `| ${sizes.join(" and ")} ${problemName} | ${policy.kind} | ${smallTimeText} | ${largeTimeText} |`,
        );
      }
    }
  });
  const untimedPolicies = catalogue.policies
    .map(({ family, kind }) => `${family} ${kind}`)
    .filter((key) => !timedPolicies.has(key));
  if (!filter && untimedPolicies.length > 0)
    console.log(`\nNot timed: ${untimedPolicies.join(", ")}.`);
}
