// Properties that every policy in the catalogue must have with its default settings.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import {
  catalogue,
  filterApplicable,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../../web/engine/catalogue/lookup.ts";
import { assertNear, engine, getFinalEstimate, readData, runExperiment } from "./support.ts";

/** Returns every built-in policy that `experiment` accepts. Custom code has no defaults. */
function listDefaultPolicies(experiment) {
  return getCompatiblePolicies(getEnvironmentKind(experiment.environment.kind))
    .map(({ kind }) => ({ kind, label: kind }))
    .filter((policy) => {
      try {
        return policy.kind !== "custom" && engine.check({ ...experiment, policies: [policy] });
      } catch (error) {
        if (error.path !== "policies[0].kind") throw error;
        return false;
      }
    });
}

async function measureRegrets(environment, sizeSettings = { horizon: 150, runs: 4 }) {
  const experiment = { environment, ...sizeSettings };
  const { policies } = await runExperiment({
    ...experiment,
    policies: listDefaultPolicies(experiment),
  });
  return Object.fromEntries(policies.map((policy) => [policy.label, getFinalEstimate(policy)]));
}

// Each environment factory takes the reward scale factor c and the shift s of the means.
const transformMeans = (means, c, s) => means.map((mean) => c * mean + s);
const createGaussianFactory = (means, createStructure) => (c, s) => ({
  kind: "gaussian",
  means: transformMeans(means, c, s),
  variance: c * c,
  structure: createStructure?.(c, s),
});
const gridGraph = { kind: "grid", rows: 2, cols: 3 };
const shiftableEnvironments = {
  gaussian: createGaussianFactory([0.25, 1, -0.5]),
  "unequal variances": (c, s) => ({
    ...createGaussianFactory([0.25, 1, -0.5])(c, s),
    variance: [c * c, 4 * c * c, (c * c) / 4],
  }),
  "with a prior": (c, s) => ({
    kind: "gaussian",
    arms: 4,
    prior: { mean: s, variance: 4 * c * c },
    variance: c * c,
  }),
  drifting: (c, s) => ({
    ...createGaussianFactory([0.25, 1, -0.5])(c, s),
    change: { kind: "drift", deviation: c / 8 },
  }),
  "in batches": (c, s) => ({ ...createGaussianFactory([0.25, 1, -0.5])(c, s), batch: 7 }),
  outcomes: (c, s) => ({
    kind: "unbounded-outcomes",
    table: transformMeans([0.31, 2.13, -0.77, 0.59, 1.97, 1.21], c, s).map((x, rowIndex) => [
      1 + (rowIndex % 2),
      x,
    ]),
  }),
  unimodal: createGaussianFactory([0, 0.5, 1.25, 0.75], () => ({ kind: "unimodal" })),
  lipschitz: createGaussianFactory([0, 0.5, 1.25, 0.75], (c) => ({ kind: "lipschitz", L: 3 * c })),
  sparse: createGaussianFactory([0, 1, 0, 0], (_, s) => ({ kind: "sparse", s: 1, level: s })),
  categorised: createGaussianFactory([2, 1.5, 0, 0.5], () => ({
    kind: "categorised",
    categories: [0, 0, 1, 1],
  })),
  graph: (c, s) => ({
    kind: "graph",
    graph: gridGraph,
    means: transformMeans([0, 0.5, 1, 0.25, 1.25, 2], c, s),
    variance: c * c,
  }),
};
const planarActions = [
  [1, 0],
  [0, 1],
  [0.5, 0.75],
];
const createLinearFactory = (actionSettings) => (c) => ({
  kind: "linear",
  ...actionSettings,
  theta: [c, c / 4],
  variance: c * c,
});
// The rank-one structure is excluded: its factors lie in [0, 1] by definition.
const scalableEnvironments = {
  ...shiftableEnvironments,
  exponential: (c) => ({ kind: "exponential", means: [c, 3 * c, 2 * c] }),
  "linear structure": createGaussianFactory([1, 0.25, 0.6875], () => ({
    kind: "linear",
    arms: planarActions,
  })),
  list: createLinearFactory({ actions: planarActions }),
  "late list": createLinearFactory({ actions: planarActions, batch: 5, delay: 3 }),
  fresh: createLinearFactory({ actionSet: { kind: "fresh", count: 4 } }),
  ball: createLinearFactory({ actionSet: { kind: "ball" } }),
  cube: createLinearFactory({ actionSet: { kind: "cube" } }),
  "drawn θ": (c) => ({
    kind: "linear",
    actions: planarActions,
    prior: { variance: c * c },
    variance: c * c,
  }),
  "drawn graph": (c) => ({
    kind: "graph",
    graph: gridGraph,
    prior: { variance: c * c },
    variance: c * c,
  }),
  control: (c) => ({ kind: "linear-quadratic", F: [[0.9]], G: [[1]], variance: c * c }),
};

// Scaling by a power of two is exact in floating point, so each run makes the same choices.
test("scaling rewards, noise and θ scales every default's regret", async () => {
  for (const [name, createEnvironment] of Object.entries(scalableEnvironments)) {
    const baselineRegrets = await measureRegrets(createEnvironment(1, 0));
    for (const c of [2 ** -10, 2 ** 8]) {
      // A cost is quadratic in the state.
      const factor = name === "control" ? c * c : c;
      for (const [kind, { mean }] of Object.entries(await measureRegrets(createEnvironment(c, 0))))
        assertNear(
          mean / factor,
          baselineRegrets[kind].mean,
          1e-6 * Math.abs(baselineRegrets[kind].mean),
          `${kind} on ${name}, times ${c}`,
        );
    }
  }
});

test("shifting Gaussian means changes no default's regret", async () => {
  for (const [name, createEnvironment] of Object.entries(shiftableEnvironments)) {
    const baselineRegrets = await measureRegrets(createEnvironment(1, 0));
    for (const s of [-64, 1024]) {
      for (const [kind, { mean }] of Object.entries(await measureRegrets(createEnvironment(1, s))))
        assertNear(
          mean,
          baselineRegrets[kind].mean,
          1e-6 * baselineRegrets[kind].mean,
          `${kind} on ${name}, plus ${s}`,
        );
    }
  }
});

test("scaling the features leaves a logistic default's regret unchanged", async () => {
  const createLogistic = (c) => ({
    kind: "logistic",
    actions: planarActions.map((row) => transformMeans(row, c, 0)),
    theta: [2 / c, -1 / c],
  });
  const baselineRegrets = await measureRegrets(createLogistic(1));
  for (const c of [2 ** -8, 2 ** 8]) {
    for (const [kind, { mean }] of Object.entries(await measureRegrets(createLogistic(c))))
      assertNear(
        mean,
        baselineRegrets[kind].mean,
        1e-6 * baselineRegrets[kind].mean,
        `${kind}, times ${c}`,
      );
  }
});

const exemptionReasons = {
  greedy: "It never explores, so it can commit to a suboptimal arm.",
  "optimistic-greedy": "Without a step size, its optimism lasts one pull.",
  uniform: "It is the baseline.",
  scripted: "With no plays given, it plays uniformly.",
  ...Object.fromEntries(
    [
      "track-and-stop",
      "top-two",
      "game-tracking",
      "round-robin",
      "sequential-halving",
      "successive-rejects",
      "ab-test",
    ].map((kind) => [
      kind,
      "It targets best-arm identification, not regret. See identification.test.ts.",
    ]),
  ),
  "best-fixed-arm": "It is a baseline that ignores the context.",
};

const createRows = (rowCount, createRow) =>
  Array.from({ length: rowCount }, (_, index) => createRow(index));
const offsetMeans = [100, 103, 100.5];
const alwaysExplorePolicy = { kind: "epsilon-greedy", epsilon: 1 };
const uniformExp3 = { kind: "exp3", eta: 0 };
const diamondEdges = [
  [1, 2],
  [1, 3],
  [2, 4],
  [3, 4],
];
// An easy instance of each environment, with its uniform-play baseline and the policies that are
// exempt on it.
const easyInstances = [
  { environment: { kind: "bernoulli", means: [0.15, 0.85] }, horizon: 250 },
  { environment: { kind: "bernoulli", means: [0.1, 0.9, 0.2] } },
  { environment: { kind: "beta", means: [0.1, 0.9, 0.2] } },
  { environment: { kind: "gaussian", means: offsetMeans } },
  { environment: { kind: "poisson", means: [2, 9, 3] } },
  { environment: { kind: "exponential", means: [20, 200, 10] }, horizon: 2000 },
  {
    environment: { kind: "gaussian", means: transformMeans(offsetMeans, -1e-3, 0), variance: 1e-6 },
  },
  { environment: { kind: "gaussian", arms: 3, prior: { mean: -50, variance: 100 }, variance: 4 } },
  {
    environment: {
      kind: "outcomes",
      table: createRows(20, (index) => [
        1 + (index % 2),
        Number(index % 2 === 0 ? index > 0 : index < 3),
      ]),
    },
  },
  {
    environment: {
      kind: "unbounded-outcomes",
      table: createRows(20, (index) => [1 + (index % 2), 500 + 40 * (index % 2) + index]),
    },
  },
  {
    environment: {
      kind: "losses",
      table: createRows(1000, (index) => [0.8 + (index % 3) / 10, (index % 2) / 5]),
    },
  },
  {
    environment: {
      kind: "switching",
      phases: [
        [0.9, 0.1],
        [0.8, 0.2],
      ],
    },
  },
  { environment: { kind: "sinusoid", centres: [0.15, 0.85], amplitude: 0.1 } },
  { environment: { kind: "linear", actions: planarActions, theta: [30, 20], variance: 9 } },
  {
    environment: {
      kind: "linear",
      actionSet: { kind: "ball" },
      theta: [0.03, 0.02],
      variance: 1e-4,
    },
    uniform: alwaysExplorePolicy,
  },
  {
    environment: {
      kind: "logistic",
      actions: [
        [0.01, 0],
        [0, 0.01],
        [-0.01, 0],
      ],
      theta: [300, -200],
    },
  },
  {
    environment: {
      kind: "graph",
      graph: gridGraph,
      means: transformMeans([0, 2, 4, 1, 3, 8], 1, 100),
    },
  },
  { environment: { kind: "graph", graph: gridGraph, prior: { variance: 1 }, variance: 0.01 } },
  {
    environment: { kind: "contextual", synthetic: { spread: 0.2 } },
    uniform: alwaysExplorePolicy,
    measure: "mistakes",
    exemptHere: Object.fromEntries(
      getCompatiblePolicies(getEnvironmentKind("contextual"))
        .filter(({ family }) => family === "finite")
        .map(({ kind }) => [kind, "It ignores the context, and all labels are equally frequent."]),
    ),
  },
  {
    environment: { kind: "online-linear", phases: [[0.6, -0.3]] },
    uniform: { kind: "mirror-descent", eta: 1e-9 },
  },
  {
    environment: { kind: "m-sets", m: 2, means: [0.1, 0.9, 0.1, 0.9] },
    uniform: uniformExp3,
    horizon: 4000,
  },
  {
    environment: { kind: "paths", edges: diamondEdges, means: [0.1, 0.9, 0.1, 0.9] },
    uniform: uniformExp3,
    horizon: 4000,
  },
  {
    environment: { kind: "matchings", size: 2, means: [0.1, 0.9, 0.9, 0.1] },
    uniform: uniformExp3,
    horizon: 4000,
  },
  {
    environment: {
      kind: "spanning-trees",
      edges: [
        [1, 2],
        [2, 3],
        [1, 3],
      ],
      means: [0.1, 0.1, 0.9],
    },
    uniform: uniformExp3,
    horizon: 4000,
  },
  { environment: { kind: "riverswim", states: 3, length: 6 }, uniform: alwaysExplorePolicy },
  {
    environment: { kind: "chain", states: 3, variance: 1, knownRewards: false },
    uniform: alwaysExplorePolicy,
    horizon: 3000,
  },
  {
    environment: { kind: "deep-sea", size: 3 },
    uniform: alwaysExplorePolicy,
    exemptHere: { "epsilon-greedy": "DeepSea is built to defeat dithering." },
  },
  { environment: { kind: "random-mdp", states: 3, length: 4 }, uniform: alwaysExplorePolicy },
  {
    environment: {
      kind: "mdp",
      rewards: [
        [0.1, 0],
        [0, 1],
      ],
      transitions: [
        [1, 0],
        [0.1, 0.9],
        [1, 0],
        [0.1, 0.9],
      ],
      length: 4,
    },
    uniform: alwaysExplorePolicy,
  },
];
const reasonsForNoBaseline = {
  "beat-deterministic": "No arm is better than another, so there is nothing to learn.",
  "linear-quadratic": "Its controls are unbounded. The next test compares with no control.",
};

test("on an easy instance, every default has under half of uniform play's regret", async () => {
  const testedKinds = new Set();
  const failures = [];
  for (const {
    environment,
    horizon = 1000,
    uniform = { kind: "uniform" },
    measure,
    exemptHere = {},
  } of easyInstances) {
    const experiment = { environment, horizon, runs: 16 };
    const learnerPolicies = listDefaultPolicies(experiment)
      .filter(({ kind }) => !(kind in exemptionReasons || kind in exemptHere))
      // The cost of Gittins indices grows as the cube of the horizon.
      .filter(({ kind }) => kind !== "gittins" || horizon <= 250);
    const [baselineReport, ...learnerReports] = (
      await runExperiment({ ...experiment, policies: [uniform, ...learnerPolicies] })
    ).policies;
    for (const policy of learnerReports) {
      testedKinds.add(policy.label);
      const regretRatio =
        getFinalEstimate(policy, measure).mean / getFinalEstimate(baselineReport, measure).mean;
      if (!(regretRatio < 0.5))
        failures.push(
          `${policy.label} on ${JSON.stringify(environment).slice(0, 70)}: ${regretRatio}`,
        );
    }
  }
  assert.deepEqual(failures, []);
  assert.deepEqual(
    new Set([
      ...easyInstances.map(({ environment }) => environment.kind),
      ...Object.keys(reasonsForNoBaseline),
    ]),
    new Set(catalogue.environments.map(({ kind }) => kind)),
  );
  // The structure-specific policies are tested in structured.test.ts.
  const kindsTestedElsewhere = [
    "osub",
    "ckl-ucb",
    "rank1-thompson",
    "allocation-matching",
    "cat-se",
    "lq-thompson",
    "certainty-equivalence",
    "custom",
    // The minimax policy's horizon is at most 30: see baselines.test.ts.
    "minimax",
  ];
  const untestedPolicies = catalogue.policies.filter(
    ({ kind }) => !testedKinds.has(kind) && !(kind in exemptionReasons),
  );
  assert.deepEqual(
    new Set(untestedPolicies.map(({ kind }) => kind)),
    new Set(kindsTestedElsewhere),
  );
});

test("both controllers have under half the regret of no control", async () => {
  const [f, variance, horizon] = [0.95, 1e-4, 2000];
  const environment = { kind: "linear-quadratic", F: [[f]], G: [[1]], variance };
  const optimalCost = (f * f + Math.sqrt(f ** 4 + 4)) / 2;
  const uncontrolledRegret = horizon * variance * (1 / (1 - f * f) - optimalCost);
  const { policies } = await runExperiment({
    environment,
    policies: listDefaultPolicies({ environment }),
    horizon,
    runs: 40,
  });
  for (const { label, medians } of policies)
    assert.ok(medians.regret.high[0] < uncontrolledRegret / 2, label);
});

test("every auto setting reports its resolved value, and gives no warning", () => {
  for (const fileName of readdirSync(join(repositoryRoot, "tests/data/environments"))) {
    const exampleExperiment = readData(`environments/${fileName}`);
    const environmentKind = getEnvironmentKind(exampleExperiment.environment.kind);
    const { experiment, diagnostics } = engine.check({
      ...exampleExperiment,
      policies: listDefaultPolicies(exampleExperiment),
    });
    for (const [index, policy] of experiment.policies.entries()) {
      const { parameters } = getCompatiblePolicies(environmentKind).find(
        (entry) => entry.kind === policy.kind,
      );
      const description = `${policy.kind} in ${fileName}`;
      assert.equal(diagnostics[index].warning, undefined, description);
      for (const { key } of filterApplicable(parameters, environmentKind).filter(
        ({ key }) => policy[key] === "auto",
      ))
        assert.match(
          String(diagnostics[index].resolved[key]),
          /^(?!undefined|null)/,
          `${key} of ${description}`,
        );
    }
  }
});
