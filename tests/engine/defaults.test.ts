// Tests individual default parameters against independent reference values.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAgrees,
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  readData,
  runCli,
  runExperiment,
} from "./support.ts";

const runFile = async (fileStem) =>
  (await runExperiment(readData(`defaults/${fileStem}.json`))).policies;
const getDiagnostics = (environment, policy) =>
  engine.check({ environment, policies: [policy] }).diagnostics[0];
const gaussianFiveSix = { kind: "gaussian", means: [5, 6] };

test("priors and regularisers derived from the problem give the reference regret", async () => {
  const expectedRegrets = {
    "means-5-6": [
      [9.7, 0.1],
      [9.1, 0.2],
    ],
    "low-noise": [[0.88, 0.01]],
    "long-theta": [
      [9.9, 0.1],
      [32.5, 0.2],
    ],
    "unscaled-features": [
      [17.1, 0.4],
      [55.5, 0.3],
    ],
  };
  for (const [name, values] of Object.entries(expectedRegrets)) {
    const policies = await runFile(name);
    for (const [index, [value, stderr]] of values.entries())
      assertAgrees(getFinalEstimate(policies[index]), { name, value, stderr });
  }
});

test("Thompson sampling takes the environment's prior", async () => {
  const { environment } = readData("defaults/prior-100.json");
  const policies = [{ kind: "thompson" }, { kind: "thompson", priorMean: 100, priorVariance: 1 }];
  const [automaticReport, explicitReport] = (
    await runExperiment({ environment, policies, runs: 20 })
  ).policies;
  assert.deepEqual(automaticReport.regret, explicitReport.regret);
});

test("a flat prior tries each arm once, and then centres on its average", async () => {
  const experiment = {
    environment: { ...gaussianFiveSix, variance: 4 },
    policies: [{ kind: "thompson" }],
  };
  const [firstFrame, secondFrame, thirdFrame] = await Promise.all(
    [1, 2, 3].map((round) => getFrame(experiment, round)),
  );
  assert.deepEqual(
    firstFrame.arms.map(({ shape }) => shape.kind),
    ["unknown", "unknown"],
  );
  assert.notEqual(firstFrame.played, secondFrame.played);
  const { mean, variance } = thirdFrame.arms[firstFrame.played].shape;
  assert.deepEqual([mean, variance], [firstFrame.reward, 4]);
});

test("each auto parameter resolves by its documented rule", () => {
  const linearEnvironment = {
    kind: "linear",
    actions: [
      [1, 0],
      [0, 1],
    ],
    variance: 4,
  };
  const { resolved } = getDiagnostics({ ...linearEnvironment, theta: [3, 4] }, { kind: "linucb" });
  assert.deepEqual(resolved, { delta: 0.001, normBound: 5, lambda: 4 / 25, noiseVariance: 4 });
  const resolvedForPrior = getDiagnostics(
    { ...linearEnvironment, prior: { variance: 16 } },
    { kind: "linucb" },
  ).resolved;
  assert.equal(resolvedForPrior.lambda, 0.25);
  // In two dimensions P(|θ| > B) = exp(−B²/2v).
  assert.ok(Math.exp(-(resolvedForPrior.normBound ** 2) / 32) < 0.01);
  assert.equal(
    getDiagnostics(gaussianFiveSix, { kind: "thompson" }).resolved.priorVariance,
    "flat",
  );
  assert.deepEqual(
    getDiagnostics(gaussianFiveSix, { kind: "thompson", priorVariance: 2 }).resolved,
    {
      priorMean: 5.5,
      noiseVariance: 1,
    },
  );
  assert.equal(getDiagnostics(gaussianFiveSix, { kind: "optimistic-greedy" }).resolved.initial, 11);
});

test("a saved auto value keeps its meaning", () => {
  assert.equal(
    getDiagnostics(gaussianFiveSix, { kind: "optimistic-greedy", initial: "auto" }).resolved
      .initial,
    5,
  );
  const lipschitzEnvironment = { ...gaussianFiveSix, structure: { kind: "lipschitz" } };
  assert.equal(getDiagnostics(lipschitzEnvironment, { kind: "ckl-ucb", c: "auto" }).resolved.c, 7);
  const graphEnvironment = { kind: "graph", graph: { kind: "path", nodes: 2 }, means: [5, 7] };
  const { smoothing, priorMean } = getDiagnostics(graphEnvironment, {
    kind: "spectral-ucb",
    lambda: 0.1,
  }).resolved;
  assert.deepEqual([smoothing, priorMean], [1, 0]);
});

test("a misspecified explicit prior runs unchanged, with a warning", async () => {
  const misspecifiedPolicy = { kind: "thompson", priorMean: 0, priorVariance: 1 };
  const experiment = { environment: gaussianFiveSix, policies: [misspecifiedPolicy] };
  const [policy] = (await runExperiment(experiment)).policies;
  assert.ok(getFinalEstimate(policy).mean > 400);
  assert.match(policy.warning, /arm 2's mean lies about 6 /);
  assert.match(
    runCli(["run", "-"], JSON.stringify(experiment)).stdout,
    /prior is far from the truth/,
  );
  const longThetaEnvironment = readData("defaults/long-theta.json").environment;
  const cases = [
    [{ kind: "bernoulli", means: [0.5, 0.4] }, { kind: "bayes-ucb", beta: 20 }, { beta: 2 }],
    [gaussianFiveSix, { kind: "optimistic-greedy", initial: 5 }, { initial: 7 }],
    [longThetaEnvironment, { kind: "linear-thompson", lambda: 1 }, { lambda: 0.01 }],
    [longThetaEnvironment, { kind: "linucb", normBound: 1 }, { normBound: 20 }],
    [
      { kind: "graph", graph: { kind: "path", nodes: 2 }, means: [100, 101] },
      { kind: "spectral-thompson", lambda: 0.1 },
      { priorMean: 100 },
    ],
    [
      { kind: "linear-quadratic", F: [[1]], G: [[1]] },
      { kind: "lq-thompson", lambda: 100 },
      { lambda: 1 },
    ],
    [{ kind: "riverswim" }, { kind: "psrl", alpha: 100 }, { alpha: 0.2 }],
  ];
  for (const [environment, misspecifiedPrior, wellSpecifiedPrior] of cases) {
    assert.ok(getDiagnostics(environment, misspecifiedPrior).warning, misspecifiedPrior.kind);
    assert.equal(
      getDiagnostics(environment, { ...misspecifiedPrior, ...wellSpecifiedPrior }).warning,
      undefined,
      misspecifiedPrior.kind,
    );
  }
});

test("explore-then-commit waits for its rewards", async () => {
  // The policy alternates during the first batch of 250, and then commits to the best arm with
  // probability near 1.
  const [policy] = await runFile("commit-before-feedback");
  assertNear(getFinalEstimate(policy).mean, 125 * 0.8, 1e-9);
});

test("OSSB warns if epsilon is at least 1/k", () => {
  const validateEpsilon = (epsilon) =>
    engine.check({ environment: gaussianFiveSix, policies: [{ kind: "ossb", epsilon }] });
  assert.equal(validateEpsilon(0.49).diagnostics[0].warning, undefined);
  const { experiment, diagnostics } = validateEpsilon(0.5);
  assert.equal(experiment.policies[0].epsilon, 0.5);
  assert.match(diagnostics[0].warning, /explores all of them equally/);
});

test("a system is rejected if and only if it is not stabilisable", () => {
  const computeAverageCost = (F, G) =>
    engine.check({
      environment: { kind: "linear-quadratic", F, G },
      policies: [{ kind: "lq-thompson" }],
    }).properties.averageCost;
  const { F, G } = readData("defaults/controllable.json").environment;
  // Reference value from the plain Riccati iteration, in 80-digit arithmetic.
  assertNear(computeAverageCost(F, G), 728194503.0055506, 100);
  for (const [f, g] of [
    [1, 1e-4],
    [1e3, 1],
    [0.5, 2],
  ]) {
    // The positive root of g²P² + (1 − f² − g²)P − 1.
    const b = f * f + g * g - 1;
    const p = (b + Math.sqrt(b * b + 4 * g * g)) / (2 * g * g);
    assertNear(computeAverageCost([[f]], [[g]]), p, 1e-7 * p);
  }
  for (const f of [1, 1.001, 30])
    assert.throws(
      () =>
        computeAverageCost(
          [
            [f, 0],
            [0, 0.5],
          ],
          [[0], [1]],
        ),
      /cannot stabilise/,
    );
});

test("CombUCB breaks ties uniformly at random, or takes the first action", async () => {
  const environments = [
    [{ kind: "m-sets", m: 2, means: [0.5, 0.5, 0.5, 0.5] }, 6],
    [{ kind: "paths", rows: 3, cols: 3 }, 6],
    [{ kind: "matchings", size: 3 }, 6],
    [{ kind: "spanning-trees", rows: 2, cols: 2 }, 4],
  ];
  const runCount = 240;
  for (const [environment, actionCount] of environments) {
    const countFirstActions = async (ties, sampleCount) => {
      const countByAction = new Map();
      for (let runIndex = 0; runIndex < sampleCount; runIndex++) {
        const { action } = await getFrame(
          { environment, policies: [{ kind: "comb-ucb", ties }] },
          1,
          { run: runIndex },
        );
        const key = action.toSorted().join();
        countByAction.set(key, (countByAction.get(key) ?? 0) + 1);
      }
      return [...countByAction.values()];
    };
    assert.deepEqual(await countFirstActions("first", 5), [5]);
    const playCounts = await countFirstActions("random", runCount);
    assert.equal(playCounts.length, actionCount);
    for (const playCount of playCounts)
      assertNear(
        playCount,
        runCount / actionCount,
        4 * Math.sqrt((runCount / actionCount) * (1 - 1 / actionCount)),
        environment.kind,
      );
  }
});
