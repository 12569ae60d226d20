// Tests Poisson and exponential rewards, per-arm variances, and delayed feedback.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  readData,
  runExperiment,
} from "./support.ts";

const createPolicies = (...kinds) => kinds.map((kind) => ({ kind }));
const getBoundConstant = (environment) =>
  engine.check({ environment, policies: createPolicies("uniform") }).properties.lowerBound.constant;

test("both lower bounds follow the family", () => {
  const unequalVarianceCase = {
    family: "gaussian",
    means: [1, 0, 0.5],
    variance: [9, 1, 4],
    constant: 2 + 16,
  };
  for (const { family: kind, constant, ...parameters } of [
    ...readData("identification.json").laiRobbins,
    unequalVarianceCase,
  ]) {
    assertNear(getBoundConstant({ kind, ...parameters }), constant, 1e-6 * constant, kind);
    assertNear(
      getBoundConstant({ kind, ...parameters, structure: { kind: "unconstrained" } }),
      constant,
      1e-5 * constant,
      kind,
    );
  }
  // Only the best arm's neighbour counts: 0.5/d(2.5, 3).
  const unimodalEnvironment = {
    kind: "poisson",
    means: [3, 2.5, 1],
    structure: { kind: "unimodal" },
  };
  assertNear(getBoundConstant(unimodalEnvironment), 0.5 / (2.5 * Math.log(2.5 / 3) + 0.5), 1e-4);
  assert.throws(
    () => getBoundConstant({ ...unimodalEnvironment, structure: { kind: "lipschitz", L: 9 } }),
    /needs Bernoulli or Gaussian rewards/,
  );
});

test("KL-UCB's index solves its equation in the reward family's divergence", async () => {
  const divergences = [
    [{ kind: "poisson" }, (x, y) => x * Math.log(x / y) - x + y],
    [{ kind: "exponential" }, (x, y) => x / y - 1 - Math.log(x / y)],
    [{ kind: "gaussian", variance: [4, 0.25] }, (x, y, arm) => (x - y) ** 2 / [8, 0.5][arm]],
  ];
  for (const [environment, divergence] of divergences) {
    const { arms } = await getFrame(
      {
        environment: { ...environment, means: [3, 2.8] },
        policies: [{ kind: "kl-ucb", budget: "plain" }],
      },
      50,
    );
    for (const { arm, pulls, total, score } of arms)
      assertNear(pulls * divergence(total / pulls, score, arm), Math.log(50), 1e-6);
  }
});

test("under the true prior, Thompson sampling plays the best arm with the predicted probability", async () => {
  for (const kind of ["poisson", "exponential"]) {
    const experiment = {
      environment: { kind, arms: 2, prior: { mean: [2, 3], variance: 1 } },
      policies: createPolicies("thompson"),
      horizon: 1,
      runs: 20000,
    };
    const [firstProbability, secondProbability] = (await getFrame(experiment, 1)).arms.map(
      ({ chanceBest }) => chanceBest,
    );
    const { mean, stderr } = getFinalEstimate(
      (await runExperiment(experiment)).policies[0],
      "optimalPlays",
    );
    assertNear(mean, firstProbability ** 2 + secondProbability ** 2, 4 * stderr, kind);
  }
});

test("knowing or learning each arm's variance beats assuming the largest", async () => {
  const environment = { kind: "gaussian", means: [1, 0, 0, 0], variance: [4, 0.01, 0.01, 0.01] };
  const policies = [
    { kind: "thompson", noiseVariance: 4 },
    ...createPolicies("thompson", "imed", "unknown-variance-thompson"),
  ];
  const [maxVarianceRegret, ...otherRegrets] = (
    await runExperiment({ environment, policies, horizon: 3000, runs: 200 })
  ).policies.map((policy) => policy.medians.regret);
  for (const { high } of otherRegrets) assert.ok(high[0] < maxVarianceRegret.low[0]);
});

test("a sequence of zeros does not permanently exclude an arm with rare large rewards", async () => {
  const table = Array.from({ length: 100 }, (_, rowIndex) =>
    rowIndex < 50 ? [1, rowIndex < 2 ? 100 : 0] : [2, rowIndex < 75 ? 4 : 0],
  );
  const report = await engine.run(
    engine.check({
      environment: { kind: "unbounded-outcomes", table },
      policies: createPolicies("unknown-variance-thompson"),
      horizon: 5000,
      runs: 300,
    }),
    { measures: "all" },
  );
  // Always playing the second arm would cost 10,000.
  assert.ok(report.policies[0].finals.filter((regret) => regret > 5000).length <= 3);
});

test("a reward arrives exactly `delay` rounds late, alone or with its batch", async () => {
  for (const [feedbackSettings, round, expectedPulls] of [
    [{ delay: 5 }, 6, 0],
    [{ delay: 5 }, 7, 1],
    [{ delay: 5, batch: 4 }, 9, 0],
    [{ delay: 5, batch: 4 }, 10, 4],
    [{ delay: 0 }, 7, 6],
  ]) {
    const { arms } = await getFrame(
      {
        environment: { kind: "bernoulli", means: [0.5, 0.4], ...feedbackSettings },
        policies: createPolicies("thompson"),
      },
      round,
    );
    assert.equal(arms[0].pulls + arms[1].pulls, expectedPulls);
  }
});

test("delayed losses use the importance weights of their own round, and full feedback is delayed too", async () => {
  for (const feedback of ["bandit", "full"]) {
    const experiment = {
      environment: { kind: "bernoulli", means: [1, 0], delay: 9, batch: 2 },
      policies: [{ kind: "exp3", eta: 0.02, feedback }],
      horizon: 61,
    };
    const estimates = [];
    for (let runIndex = 0; runIndex < (feedback === "full" ? 1 : 60); runIndex++)
      estimates.push(
        (await getFrame(experiment, 61, { run: runIndex })).curves[1].estimates.at(-1),
      );
    // The first 50 rounds have arrived, and arm 2 lost 1 in each.
    assertNear(
      estimates.reduce((sum, estimate) => sum + estimate) / estimates.length,
      50,
      feedback === "full" ? 1e-9 : 4.5,
    );
  }
});
