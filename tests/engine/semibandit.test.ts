import assert from "node:assert/strict";
import { test } from "node:test";
import { testLesson } from "./lessons.ts";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

test("reference regret and bounds on m-sets", async () => {
  const environment = { kind: "m-sets", m: 2, means: [0.2, 0.3, 0.5, 0.6, 0.7, 0.8] };
  const kindByReferenceName = { ftpl_gr: "ftpl", exp_weights: "exponential-weights", osmd: "osmd" };
  const [{ value: bounds }] = findReferences(/^bounds\/semibandit/);
  for (const entry of findReferences(/^semibandit_regret\//)) {
    const referenceName = entry.name.split("/")[1];
    const report = await runExperiment({
      environment,
      policies: [{ kind: kindByReferenceName[referenceName] }],
      runs: 600,
    });
    assertAgrees(getFinalEstimate(report.policies[0]), entry);
    assertNear(report.bounds[0].values.at(-1), bounds[referenceName], 1e-6, referenceName);
  }
});

test("weight pushing on parallel edges has the same regret distribution as enumerating them", async () => {
  const means = [0.2, 0.5, 0.6];
  const measureRegret = async (environment) =>
    getFinalEstimate(
      (
        await runExperiment({
          environment,
          policies: [{ kind: "exponential-weights" }],
          horizon: 300,
        })
      ).policies[0],
    );
  const enumerationRegret = await measureRegret({ kind: "m-sets", m: 1, means });
  const weightPushingRegret = await measureRegret({
    kind: "paths",
    edges: means.map(() => [1, 2]),
    means,
  });
  assertAgrees(weightPushingRegret, {
    name: "paths",
    value: enumerationRegret.mean,
    stderr: enumerationRegret.stderr,
  });
});

test("the stochastic policies' regret grows sublinearly on every action set", async () => {
  for (const environment of [
    { kind: "paths" },
    { kind: "matchings" },
    { kind: "spanning-trees" },
  ]) {
    const policies = [{ kind: "comb-ucb" }, { kind: "comb-thompson" }];
    const report = await runExperiment({ environment, policies, horizon: 4000, runs: 8 });
    for (const { label, regret } of report.policies) {
      assert.ok(
        regret.mean.at(-1) < 2.5 * regret.mean[report.rounds.indexOf(1000)],
        `${label} on ${environment.kind}`,
      );
    }
  }
});

test("the error for invalid input gives its path", () => {
  const cases = [
    [{ kind: "m-sets", m: 3, means: [0, 1] }, /environment.m must be at most/],
    [{ kind: "m-sets", m: 1, table: [[0, 1]] }, /table has 1 rows/],
    [
      {
        kind: "paths",
        edges: [
          [1, 2],
          [2, 1],
        ],
      },
      /edges\[\d\] lies on a cycle/,
    ],
    [
      {
        kind: "paths",
        edges: [
          [1, 2],
          [3, 4],
        ],
      },
      /edges has no route from the source, node 1, to the sink, node 4/,
    ],
    [
      {
        kind: "spanning-trees",
        edges: [
          [1, 2],
          [3, 4],
        ],
      },
      /2 separate parts/,
    ],
    [{ kind: "paths", stages: 5 }, /stages must be even/],
    [{ kind: "paths", edges: [[1, 2]], sink: 3 }, /sink must be a node, from 1 to 2/],
    [
      { kind: "paths", switching: { phases: [[0, 1]] } },
      /phases\[0\] must have one entry for each edge: 24/,
    ],
    [{ kind: "matchings", size: 8 }, /at most 5000/],
  ];
  for (const [environment, expectedMessage] of cases) {
    assert.throws(
      () => engine.check({ environment, policies: [{ kind: "exponential-weights" }] }),
      expectedMessage,
    );
  }
});

test("edges may come in any order, and those on no path are dropped", async () => {
  const policies = [{ kind: "exponential-weights" }, { kind: "ftpl" }];
  const runOnPaths = (environment) =>
    runExperiment({
      environment: { kind: "paths", ...environment },
      policies,
      horizon: 200,
      runs: 20,
    });
  const canonicalReport = await runOnPaths({
    edges: [
      [1, 2],
      [1, 3],
      [2, 3],
    ],
    means: [0.1, 0.9, 0.3],
  });
  const shuffledReport = await runOnPaths({
    edges: [
      [2, 4],
      [6, 2],
      [5, 2],
      [2, 1],
      [5, 4],
      [4, 3],
    ],
    means: [0.3, 0, 0.1, 0, 0.9, 0],
    source: 5,
    sink: 4,
  });
  assert.deepEqual(shuffledReport.policies, canonicalReport.policies);
});

test("a binomial bridge of 2j stages has 2j choose j paths", async () => {
  const experiment = {
    environment: { kind: "paths", stages: 20 },
    policies: [{ kind: "exponential-weights" }],
    horizon: 1e6,
  };
  const { properties, bounds } = engine.check(experiment);
  assert.deepEqual([properties.nodes.length, properties.edges.length], [121, 220]);
  assertNear(bounds[0].values.at(-1), Math.sqrt(2e6 * 20 * 220 * Math.log(184_756)), 1e-6);
  assert.equal((await getFrame(experiment, 5)).action.length, 20);
});

test("mean regret stays under each proved bound when losses switch", async () => {
  const phases = [
    [0, 0, 1, 1, 1, 1],
    [1, 1, 0, 0, 1, 1],
  ];
  const report = await runExperiment({
    environment: { kind: "m-sets", m: 2, switching: { phases, period: 50, growth: 3 } },
    policies: ["ftpl", "exponential-weights", "osmd", "exp3"].map((kind) => ({ kind })),
    horizon: 4000,
    runs: 40,
  });
  assert.equal(report.regretKind, "hindsight");
  assert.equal(report.bounds.length, 4);
  for (const { policy, values } of report.bounds) {
    const { label, regret } = report.policies[policy];
    assert.ok(
      regret.mean.every((mean, index) => mean <= values[index]),
      label,
    );
  }
});

testLesson(
  "price-of-efficiency",
  "enumerating the actions costs the most work",
  async ([, { experiment }]) => {
    const { sweep: _, ...unsweptExperiment } = experiment;
    const report = await runExperiment({
      ...unsweptExperiment,
      environment: { ...unsweptExperiment.environment, m: 5 },
    });
    const [ftplWork, enumerationWork, osmdWork] = report.policies.map(
      (policy) => getFinalEstimate(policy, "work").mean / 300,
    );
    assert.deepEqual([enumerationWork, osmdWork], [4368 + 16, 16]);
    assert.ok(ftplWork > osmdWork && 20 * ftplWork < enumerationWork, String(ftplWork));
  },
);
