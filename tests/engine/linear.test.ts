// Linear, logistic, spectral and control problems, through the shipped WebAssembly.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseTable } from "../../web/engine/tables/delimited-text.ts";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  runCli,
  runExperiment,
} from "./support.ts";

const actions = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0.6, 0.8, 0],
  [0, 0.6, 0.8],
  [0.8, 0, -0.6],
];
const listEnvironment = { kind: "linear", actions, theta: [0.6, 0.4, 0.2], variance: 0.25 };
const createPolicies = (...kinds) => kinds.map((kind) => ({ kind }));
const linearPolicies = createPolicies("linear-thompson", "linucb", "greedy", "epsilon-greedy");

async function measureFinals(environment, policies, horizon, runCount, measure = "regret") {
  const report = await runExperiment({ environment, policies, horizon, runs: runCount });
  return report.policies.map((policy) => getFinalEstimate(policy, measure));
}

function assertSameMean(actual, expected, name) {
  assertAgrees(actual, { name, value: expected.mean, stderr: expected.stderr });
}

test("regret matches the reference values", async () => {
  const policies = {
    lints: { kind: "linear-thompson", lambda: 1 },
    lints_inflated_d: { kind: "linear-thompson", lambda: 1, inflation: "dimension" },
    lints_inflated_rho: { kind: "linear-thompson", lambda: 1, normBound: 1, inflation: "radius" },
    linucb: { kind: "linucb", lambda: 1, normBound: 1 },
    greedy: { kind: "greedy", lambda: 1 },
  };
  for (const entry of findReferences(/^linear_regret\//)) {
    const [regret] = await measureFinals(
      listEnvironment,
      [policies[entry.name.split("/")[1]]],
      1000,
      2000,
    );
    assertAgrees(regret, entry);
  }
});

test("on orthogonal actions, linear and finite-armed Thompson sampling are equivalent", async () => {
  const environment = { kind: "linear", actions: actions.slice(0, 3), prior: {} };
  const [linearRegret, finiteRegret] = await measureFinals(
    environment,
    createPolicies("linear-thompson", "thompson"),
    100,
    4000,
  );
  assertSameMean(linearRegret, finiteRegret, "Bayesian regret");
});

test("linear and finite-armed policies share θ and the noise", async () => {
  const environment = { kind: "linear", actions: [[1, 2]], prior: {} };
  const [linearReward, finiteReward] = await measureFinals(
    environment,
    createPolicies("linucb", "ucb1"),
    50,
    3,
    "reward",
  );
  assertNear(linearReward.mean, finiteReward.mean, 1e-9);
});

test("the cube, the equivalent polytope and the list of its corners give the same regret distribution", async () => {
  const theta = [0.5, -0.2];
  const constraints = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
  ];
  const actionSettingsList = [
    {
      actions: [
        [1, 1],
        [1, -1],
        [-1, 1],
        [-1, -1],
      ],
    },
    { actionSet: { kind: "cube" } },
    { actionSet: { kind: "polytope", constraints, limits: [1, 1, 1, 1, 2] } },
  ];
  const [listResults, ...otherResults] = await Promise.all(
    actionSettingsList.map((actionSettings) =>
      measureFinals({ kind: "linear", theta, ...actionSettings }, linearPolicies, 60, 2000),
    ),
  );
  for (const results of otherResults)
    for (const [index, { kind }] of linearPolicies.entries())
      assertSameMean(results[index], listResults[index], kind);
});

test("random play has its closed-form regret on the ball and on fresh actions", async () => {
  const randomPolicies = [{ kind: "epsilon-greedy", epsilon: 1 }];
  const measureRandomPlay = async (actionSet) =>
    (
      await measureFinals(
        { kind: "linear", theta: [0, 0.6, 0.8], actionSet },
        randomPolicies,
        100,
        1000,
      )
    )[0];
  assertAgrees(await measureRandomPlay({ kind: "ball" }), { name: "ball", value: 100 });
  // In three dimensions a random direction's mean is uniform on [-1, 1].
  assertAgrees(await measureRandomPlay({ kind: "fresh", count: 4 }), { name: "fresh", value: 60 });
});

test("ties between equal actions are uniform, and logistic rewards have the correct mean", async () => {
  const environment = { kind: "logistic", actions: [[2], [-1], [2]], theta: [0.5] };
  const [firstReward] = await measureFinals(
    environment,
    createPolicies("logistic-ucb"),
    1,
    4000,
    "reward",
  );
  assertAgrees(firstReward, { name: "reward", value: 1 / (1 + Math.exp(-1)) });
  const duplicateActions = {
    kind: "linear",
    actions: [
      [1, 1],
      [1, 1],
      [1, 1],
    ],
    theta: [1, 0],
  };
  for (const policy of linearPolicies) {
    const { arms, primaryTotal: regret } = await getFrame(
      { environment: duplicateActions, policies: [policy], horizon: 3001 },
      3001,
    );
    assert.equal(regret, 0);
    for (const { pulls } of arms) assertNear(pulls, 1000, 105, policy.kind);
  }
});

test("duplicate, zero and non-spanning actions give finite, non-decreasing regret", async () => {
  const entryArbitrary = fc.constantFrom(0, 0, 1, -1, 1e-4, 1e4);
  const vectorArbitrary = fc.array(entryArbitrary, { minLength: 3, maxLength: 3 });
  const policiesByKind = {
    linear: linearPolicies,
    logistic: createPolicies("logistic-thompson", "logistic-ucb"),
  };
  const property = fc.asyncProperty(
    fc.array(vectorArbitrary, { minLength: 1, maxLength: 5 }),
    vectorArbitrary,
    fc.constantFrom(1e-6, 1, 1e6),
    async (rows, theta, lambda) => {
      for (const [kind, policies] of Object.entries(policiesByKind)) {
        const report = await runExperiment({
          environment: { kind, actions: rows, theta },
          policies: policies.map((policy) => ({ ...policy, lambda })),
          horizon: 60,
          runs: 2,
        });
        for (const { regret } of report.policies)
          assert.ok(
            [...regret.mean].every(
              (value, index, values) => Number.isFinite(value) && value >= (values[index - 1] ?? 0),
            ),
          );
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

const integratorEnvironment = {
  kind: "linear-quadratic",
  F: [
    [1, 1],
    [0, 1],
  ],
  G: [[0], [1]],
};

test("both controllers learn the reference gain", async () => {
  const { K, average_cost } = findReferences(/^lq_riccati/)[0].value;
  for (const policy of createPolicies("lq-thompson", "certainty-equivalence")) {
    const experiment = { environment: integratorEnvironment, policies: [policy], horizon: 40_000 };
    const { gain, averageCost, primaryTotal: regret } = await getFrame(experiment, 40_000);
    assertNear(averageCost, average_cost, 1e-8);
    for (const [index, entry] of K.entries()) assertNear(gain[0][index], entry, 0.1, policy.kind);
    assertNear(
      (regret - (await getFrame(experiment, 20_000)).primaryTotal) / 20_000,
      0,
      0.5,
      policy.kind,
    );
  }
});

test("a diverging controller is reported, and its results stay finite", async () => {
  const experiment = {
    environment: { kind: "linear-quadratic", F: [[1000]], G: [[1]] },
    policies: createPolicies("lq-thompson"),
    horizon: 100,
    runs: 20,
  };
  const [policy] = (await runExperiment(experiment)).policies;
  assert.equal(getFinalEstimate(policy, "blowUps").mean, 1);
  assert.ok(Number.isFinite(getFinalEstimate(policy).stderr));
  assert.match(
    runCli(["run", "-"], JSON.stringify(experiment)).stdout,
    /LQ Thompson blew up in 100.0% of runs/,
  );
  assert.equal((await getFrame(experiment, 100)).blownUp, true);
});

test("a swept point is the experiment at that value", async () => {
  const sweeps = [
    [listEnvironment, "linucb", "environment.theta[1]", 0.9, { theta: [0.6, 0.9, 0.2] }],
    [
      integratorEnvironment,
      "lq-thompson",
      "environment.F[0][1]",
      2,
      {
        F: [
          [1, 2],
          [0, 1],
        ],
      },
    ],
    [
      { kind: "linear", actionSet: { kind: "ball" }, dimension: 2, prior: {} },
      "greedy",
      "environment.dimension",
      5,
      { dimension: 5 },
    ],
    [{ kind: "deep-sea", size: 2 }, "psrl", "environment.size", 4, { size: 4 }],
  ];
  for (const [environment, kind, path, value, overrides] of sweeps) {
    const [sweptReport] = (
      await runExperiment({
        environment,
        policies: [{ kind }],
        horizon: 20,
        runs: 5,
        sweep: { x: { path, values: [value - 1, value] } },
      })
    ).policies;
    const [unsweptRegret] = await measureFinals(
      { ...environment, ...overrides },
      [{ kind }],
      20,
      5,
    );
    assertNear(
      sweptReport.regret.mean[1],
      unsweptRegret.mean,
      1e-9 * Math.abs(unsweptRegret.mean),
      path,
    );
  }
});

test("invalid input is rejected with the path of the error", () => {
  const createPolytope = (constraints, limits) => ({
    kind: "linear",
    theta: [1, 1],
    actionSet: { kind: "polytope", constraints, limits },
  });
  const cases = [
    [
      {
        ...listEnvironment,
        actions: [
          [1, 0, 0],
          [1, 0],
        ],
      },
      /^environment\.actions\[1\] has 2 entries, but the first row has 3/,
    ],
    [
      { ...listEnvironment, theta: [1, 0] },
      /^environment\.actions\[0\] has 3 entries, but θ has 2/,
    ],
    [{ ...listEnvironment, prior: {} }, /^environment\.prior cannot be used with "theta"/],
    [
      createPolytope(
        [
          [1, 0],
          [-1, 0],
        ],
        [1, -2],
      ),
      /^environment\.actionSet\.constraints .* empty/,
    ],
    [
      createPolytope(
        [
          [1, 0],
          [-1, 0],
          [0, -1],
        ],
        [1, 1, 1],
      ),
      /constraints .* unbounded: coordinate 2/,
    ],
    [
      createPolytope(
        [
          [1, 0],
          [0, 1],
          [0, -1],
        ],
        [1, 1, 1],
      ),
      /constraints .* unbounded/,
    ],
    [createPolytope([[1, 0]], [1, 1]), /^environment\.actionSet\.limits .* 1, not 2/],
    [
      { kind: "graph", graph: { kind: "edges", nodes: 3, edges: [[1, 4]] }, prior: {} },
      /^environment\.graph\.edges\[0\]\[1\] must be a node from 1 to 3/,
    ],
    [
      { kind: "graph", graph: { kind: "path", nodes: 3 }, means: [1] },
      /^environment\.means .* 3, not 1/,
    ],
    [{ ...integratorEnvironment, G: [[1]] }, /^environment\.G must be 2 by 1, not 1 by 1/],
    [{ ...integratorEnvironment, G: [[1], [0]] }, /^environment\.G cannot stabilise "F"/],
    [
      { ...integratorEnvironment, R: [[0]] },
      /^environment\.R must be symmetric and positive definite/,
    ],
    [
      { kind: "linear", theta: [1], actionSet: { kind: "ball" } },
      /^policies\[0\]\.kind "ucb" .* fixed list/,
      "ucb",
    ],
    [
      { kind: "linear", dimension: 13, prior: {}, actionSet: { kind: "cube" } },
      /^policies\[0\]\.kind .* at most 12/,
    ],
  ];
  for (const [environment, expectedMessage, kind = "linucb"] of cases)
    assert.throws(() => engine.check({ environment, policies: [{ kind }] }), {
      message: expectedMessage,
    });
});

test("pasted tables are parsed in all common notations", () => {
  const texts = [
    "1 0\n0.5 -2",
    "1,0\r\n0.5,-2\r\n",
    "[[1, 0], [0.5, −2]]",
    "1;0\n0,5;-2",
    "1\t0\n0,5\t-2",
    "(1, 0) (.5, -2)",
  ];
  for (const text of texts)
    assert.deepEqual(
      parseTable(text),
      [
        [1, 0],
        [0.5, -2],
      ],
      text,
    );
  assert.deepEqual(parseTable("1,0\n0,1"), [
    [1, 0],
    [0, 1],
  ]);
  assert.deepEqual(parseTable("1 x"), [[1, "x"]]);
});
