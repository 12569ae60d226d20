// Tests best-arm identification in the shipped core against independent values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getCompatiblePolicies, getEnvironmentKind } from "../../web/engine/catalogue/lookup.ts";
import {
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  readData,
  runCli,
  runExperiment,
} from "./support.ts";

const referenceData = readData("identification.json");
const createConfidenceGoal = (delta = 0.05, threshold = "proved") => ({
  kind: "fixed-confidence",
  delta,
  threshold,
});
const budgetGoal = { kind: "fixed-budget" };
const createBernoulli = (means, overrides = {}) => ({ kind: "bernoulli", means, ...overrides });
const createPolicies = (...kinds) => kinds.map((kind) => ({ kind }));
const identificationPolicies = createPolicies(
  "track-and-stop",
  "top-two",
  "kl-lucb",
  "successive-elimination",
  "round-robin",
  "game-tracking",
);

async function computeLowerBound(environment) {
  const experiment = {
    environment,
    goal: createConfidenceGoal(),
    policies: createPolicies("round-robin"),
    horizon: 1,
    runs: 1,
  };
  return (await runExperiment(experiment)).lowerBound;
}

test("characteristic times and weights match the reference, with and without an oracle", async () => {
  for (const { family, means, time, weights } of referenceData.characteristicTimes) {
    for (const structure of [undefined, { kind: "unconstrained" }]) {
      const bound = await computeLowerBound({ kind: family, means, structure });
      assertNear(bound.characteristicTime, time, 1e-6 * time, family);
      for (const [arm, weight] of weights.entries())
        assertNear(bound.weights[arm], weight, structure ? 2e-3 : 1e-6, family);
    }
  }
  for (const { arms, means, time } of referenceData.linearCharacteristicTimes) {
    const bound = await computeLowerBound({
      kind: "gaussian",
      means,
      structure: { kind: "linear", arms },
    });
    assertNear(bound.characteristicTime, time, 1e-4 * time);
  }
});

test("two Gaussian arms have characteristic time 2(σ₁ + σ₂)²/gap², with weights proportional to σ", async () => {
  for (const structure of [undefined, { kind: "unimodal" }]) {
    const bound = await computeLowerBound({
      kind: "gaussian",
      means: [0, 2],
      variance: [1, 9],
      structure,
    });
    assertNear(bound.characteristicTime, 8, 1e-5);
    assertNear(bound.weights[1], 0.75, 1e-3);
  }
});

test("uniform sampling's error probability matches the binomial sums", async () => {
  for (const { means, pullsEach, error } of referenceData.uniformSamplingErrors) {
    const horizon = pullsEach * means.length;
    const { policies } = await runExperiment({
      environment: createBernoulli(means),
      goal: budgetGoal,
      policies: createPolicies("round-robin"),
      horizon,
      runs: 4000,
    });
    const { mean, stderr } = getFinalEstimate(policies[0], "wrong");
    assertNear(mean, error, 4 * stderr);
    assert.equal(getFinalEstimate(policies[0], "samples").mean, horizon);
  }
});

test("stopping times match Garivier and Kaufmann's table", async () => {
  const publishedTimes = { "track-and-stop": 4052, "kl-lucb": 8437, "round-robin": 6811 };
  const { policies } = await runExperiment({
    environment: createBernoulli([0.5, 0.45, 0.43, 0.4]),
    goal: createConfidenceGoal(0.1, "heuristic"),
    policies: createPolicies(...Object.keys(publishedTimes)),
    horizon: 1e9,
    runs: 400,
  });
  for (const [index, publishedTime] of Object.values(publishedTimes).entries()) {
    const { mean, stderr } = getFinalEstimate(policies[index], "samples");
    assertNear(mean, publishedTime, 4 * Math.hypot(stderr, 90), policies[index].label);
    assert.equal(policies[index].cutOff[0], 0);
  }
});

test("the z-test has its nominal level and power, and peeking inflates false positives", async () => {
  const measureRejectionRate = async (environment, policy, horizon) => {
    const { policies } = await runExperiment({
      environment,
      goal: createConfidenceGoal(),
      policies: [{ kind: "ab-test", ...policy }],
      horizon,
      runs: 2000,
    });
    return getFinalEstimate(policies[0], "stopped");
  };
  for (const { rates, visitorsEach, alpha, rejects: expectedRate } of referenceData.zTests) {
    const { mean, stderr } = await measureRejectionRate(
      createBernoulli(rates),
      { alpha },
      2 * visitorsEach,
    );
    assertNear(mean, expectedRate, 4 * stderr);
  }
  for (const { looks, alpha, falsePositives } of referenceData.peeking) {
    const { mean, stderr } = await measureRejectionRate(
      { kind: "gaussian", means: [1e6, 1e6] },
      { alpha, looks },
      2000,
    );
    assertNear(mean, falsePositives, 4 * stderr, `${looks} looks`);
  }
  const plannedExperiment = engine.check({
    environment: createBernoulli([0.05, 0.06]),
    policies: [{ kind: "ab-test", power: 0.8 }],
    horizon: 1e6,
  });
  assert.equal(plannedExperiment.diagnostics[0].resolved.size, 2 * 8158);
});

const createGaussian = (means, structure) => ({
  kind: "gaussian",
  means,
  variance: 0.25,
  structure,
});
const instances = [
  createBernoulli([0.6, 0.3, 0.35]),
  { kind: "beta", means: [0.8, 0.3] },
  {
    kind: "outcomes",
    table: [
      [1, 1],
      [1, 0.6],
      [2, 0],
      [2, 0.7],
    ],
  },
  { kind: "gaussian", means: [0, 1, 0.3], variance: [0.2, 1, 0.5] },
  { kind: "poisson", means: [3, 1.5, 0] },
  { kind: "exponential", means: [3, 1] },
  createBernoulli([0.6, 0.3], { structure: { kind: "unconstrained" } }),
  createGaussian([0, 0.5, 0, 0], { kind: "sparse", s: 1 }),
  createGaussian([1, 0.2, 0.6], {
    kind: "linear",
    arms: [
      [1, 0],
      [0, 1],
      [0.5, 0.5],
    ],
  }),
  { kind: "poisson", means: [1, 3, 1.5], structure: { kind: "unimodal" } },
  createBernoulli([0.3, 0.7, 0.35], { structure: { kind: "lipschitz", L: 1 } }),
  createGaussian([1, 0.6, 0.2], { kind: "categorised", categories: [0, 0, 1] }),
  createGaussian([0.81, 0.36, 0.36, 0.16], { kind: "rank1", rows: 2, cols: 2 }),
];

test("under the proved threshold, every rule, family and structure has error probability below δ", async () => {
  for (const environment of instances) {
    const report = await runExperiment({
      environment,
      goal: createConfidenceGoal(0.2),
      policies: identificationPolicies.filter(
        ({ kind }) =>
          kind !== "game-tracking" ||
          getEnvironmentKind(environment.kind).families.includes("structured"),
      ),
      horizon: 1e5,
      runs: 30,
    });
    for (const policy of report.policies) {
      const description = `${policy.label} on ${JSON.stringify(environment)}`;
      assert.equal(getFinalEstimate(policy, "stopped").mean, 1, description);
      assert.ok(getFinalEstimate(policy, "wrong").mean < 0.2, description);
      assert.ok(
        getFinalEstimate(policy, "samples").mean > (report.lowerBound?.samples ?? 1),
        description,
      );
    }
  }
});

test("on nearly equal arms, the probability of a wrong stop stays below δ", async () => {
  for (const [kind, mean] of [
    ["bernoulli", 0.3],
    ["gaussian", 0],
    ["poisson", 2],
    ["exponential", 1],
  ]) {
    const { policies } = await runExperiment({
      environment: { kind, means: [mean, mean + 1e-9] },
      goal: createConfidenceGoal(0.3),
      policies: [...identificationPolicies.slice(1, 5), ...createPolicies("thompson")],
      horizon: 300,
      runs: 300,
    });
    for (const policy of policies)
      assert.ok(getFinalEstimate(policy, "wrongStop").mean < 0.3, `${policy.label}, ${kind}`);
  }
});

test("every finite policy samples under both goals, and finds an easy best arm", async () => {
  const policyKinds = getCompatiblePolicies(getEnvironmentKind("bernoulli")).filter(
    ({ kind, structure }) => !structure && !/^(bayes-optimal|minimax|gittins|custom)$/.test(kind),
  );
  const code = "function create({ arms }) { return { choose: (t) => t % arms, learn() {} }; }";
  const policies = [
    ...createPolicies(...policyKinds.map(({ kind }) => kind)),
    { kind: "custom", code },
  ];
  for (const goal of [budgetGoal, createConfidenceGoal(0.1)]) {
    const report = await runExperiment({
      environment: createBernoulli([0.1, 0.9, 0.2]),
      goal,
      policies,
      horizon: 200,
      runs: 20,
    });
    for (const policy of report.policies) {
      assert.equal(policy.error, undefined);
      assert.ok(getFinalEstimate(policy, "wrong").mean < 0.5, policy.label);
    }
    assert.equal(
      getFinalEstimate(report.policies.at(-1), "stopped").mean,
      goal === budgetGoal ? 0 : 1,
    );
  }
});

test("a stopped run plays its recommended arm, and does not affect the other runs in its batch", async () => {
  for (const feedbackSettings of [{}, { batch: 3, delay: 4 }]) {
    const experiment = {
      environment: createBernoulli([0.8, 0.3, 0.4], feedbackSettings),
      goal: createConfidenceGoal(0.4, "heuristic"),
      policies: createPolicies("ucb1", "thompson", "kl-lucb", "exp3"),
      horizon: 400,
      runs: 40,
    };
    const report = await engine.run(engine.check(experiment), { measures: "all" });
    for (const [
      policyIndex,
      { stops, finals, arm1Plays, arm2Plays, arm3Plays },
    ] of report.policies.entries()) {
      assertNear(
        0.5 * arm2Plays.mean.at(-1) + 0.4 * arm3Plays.mean.at(-1),
        getFinalEstimate(report.policies[policyIndex]).mean,
        1e-9,
      );
      assertNear(arm1Plays.mean.at(-1) + arm2Plays.mean.at(-1) + arm3Plays.mean.at(-1), 400, 1e-9);
      for (const runIndex of [3, 17, 39]) {
        const { search, primaryTotal: regret } = await getFrame(experiment, 400, {
          policy: policyIndex,
          run: runIndex,
        });
        assert.deepEqual([search.stoppedAt ?? null, regret], [stops[runIndex], finals[runIndex]]);
        // KL-LUCB first finishes its pair of pulls.
        if (feedbackSettings.batch && search.stoppedAt && !search.hasOwnRule)
          assert.equal((search.stoppedAt - 4) % 3, 0);
      }
    }
  }
});

test("the watched run stops in the first round in which every competing arm's evidence exceeds the threshold", async () => {
  const experiment = {
    environment: createBernoulli([0.8, 0.3, 0.4]),
    goal: createConfidenceGoal(),
    policies: createPolicies("round-robin"),
    horizon: 5000,
  };
  const exceedsThreshold = ({ search }) =>
    search.curves.every(({ evidence, threshold }) => evidence.at(-1) > threshold);
  const { stoppedAt } = (await getFrame(experiment, 5000)).search;
  assert.deepEqual(
    [
      exceedsThreshold(await getFrame(experiment, stoppedAt - 1)),
      exceedsThreshold(await getFrame(experiment, stoppedAt)),
    ],
    [false, true],
  );
});

test("identification handles equal arms, one arm, deterministic arms and a short horizon", async () => {
  const runIdentification = async (means, horizon = 2000) => {
    const report = await runExperiment({
      environment: createBernoulli(means),
      goal: createConfidenceGoal(0.001),
      policies: identificationPolicies,
      horizon,
      runs: 10,
    });
    return {
      ...report,
      each: (measure) =>
        new Set(report.policies.map((policy) => getFinalEstimate(policy, measure).mean)),
    };
  };
  const equalArmsReport = await runIdentification([0.5, 0.5]);
  assert.deepEqual(
    [equalArmsReport.each("stopped"), equalArmsReport.each("wrong"), equalArmsReport.lowerBound],
    [new Set([0]), new Set([0]), undefined],
  );
  assert.deepEqual((await runIdentification([0.5])).each("samples"), new Set([1]));
  const deterministicReport = await runIdentification([0, 1]);
  assertNear(deterministicReport.lowerBound.characteristicTime, 1 / Math.LN2, 1e-9);
  assert.deepEqual(
    [deterministicReport.each("stopped"), deterministicReport.each("wrong")],
    [new Set([1]), new Set([0])],
  );
  const shortHorizonReport = await runIdentification([0.5, 0.4], 20);
  assert.deepEqual(
    [shortHorizonReport.each("samples"), shortHorizonReport.policies[0].cutOff],
    [new Set([20]), [10]],
  );
  assert.match(
    runCli(["run", "-"], JSON.stringify(shortHorizonReport.experiment)).stdout,
    /cut off 100\.0% of the runs of Track-and-Stop/,
  );
});

test("an invalid δ, or a problem with no fixed best mean, is rejected", () => {
  const createValidator = (environment, goal) => () =>
    engine.check({ environment, goal, policies: createPolicies("uniform") });
  for (const delta of [0, 1, -1, 2])
    assert.throws(
      createValidator(createBernoulli([0.5, 0.4]), createConfidenceGoal(delta)),
      /goal\.delta must be between/,
    );
  for (const environment of [
    createBernoulli([0.5, 0.4], { change: { kind: "drift" } }),
    { kind: "beat-deterministic" },
    { kind: "riverswim" },
  ])
    assert.throws(
      createValidator(environment, budgetGoal),
      /goal\.kind asks for the best arm, which needs/,
    );
});

test("δ can be swept, with paired differences and the lower bound at each point", async () => {
  const experiment = {
    environment: createBernoulli([0.7, 0.3]),
    goal: createConfidenceGoal(),
    policies: createPolicies("round-robin", "top-two"),
    horizon: 1e4,
    runs: 50,
    sweep: { x: { path: "goal.delta", values: [1e-6, 0.1] } },
  };
  const { policies, bounds } = await engine.run(engine.check(experiment), { reference: 0 });
  const [strictSamples, looseSamples] = policies[0].samples.mean;
  assert.ok(
    strictSamples > looseSamples &&
      bounds[0].values[0] < strictSamples &&
      bounds[0].values[1] < bounds[0].values[0],
  );
  assertNear(
    policies[1].differences.samples.mean[0],
    policies[1].samples.mean[0] - strictSamples,
    1e-9,
  );
});

test("observed counts give each rate's posterior and its probability of being best", () => {
  // P(Beta(2, 1) > Beta(1, 2)) = 5/6.
  const { observedArms } = engine.check({
    environment: createBernoulli([1, 0], { trials: [1, 1] }),
    policies: createPolicies("uniform"),
  }).properties;
  assertNear(observedArms[0].chanceBest, 5 / 6, 1e-8);
  assertNear(observedArms[0].low, Math.sqrt(0.025), 1e-8);
});

const runAbTest = async (environment, policy, horizon, overrides = {}) => {
  const experiment = {
    environment,
    goal: createConfidenceGoal(),
    horizon,
    runs: 2000,
    ...overrides,
  };
  return (await runExperiment({ policies: [{ kind: "ab-test", ...policy }], ...experiment }))
    .policies[0];
};

test("an A/B test names a variant only if it is significantly above the control", async () => {
  // C is always significantly worse. B is a false winner if z > 2.241, where z has mean -0.359.
  for (const goal of [createConfidenceGoal(), budgetGoal]) {
    const harmfulReport = await runAbTest(createBernoulli([0.05, 0.048, 0.02]), {}, 9000, { goal });
    assertNear(getFinalEstimate(harmfulReport, "wrong").mean, 0.0047, 4 * Math.sqrt(0.0047 / 2000));
  }
  // A harmful variant does not stop a test with interim looks, so B is still found.
  const peekingReport = await runAbTest(createBernoulli([0.3, 0.36, 0.01]), { looks: 30 }, 15_000, {
    runs: 200,
  });
  assert.ok(getFinalEstimate(peekingReport, "rightStop").mean > 0.95);
});

test("an A/B test's size gives its power, whatever each arm's variance", async () => {
  const outcomeRows = [
    ...[0, 0, 0, 40].map((reward) => [1, reward]),
    ...[6, 8, 8, 10].map((reward) => [2, reward]),
  ];
  for (const environment of [
    { kind: "unbounded-outcomes", table: outcomeRows },
    { kind: "beta", means: [0.5, 0.53], concentration: 9 },
    { kind: "gaussian", means: [0, 0.5], variance: [9, 0.5] },
  ]) {
    const { mean, stderr } = getFinalEstimate(
      await runAbTest(environment, { power: 0.8 }, 1e5),
      "stopped",
    );
    // The size comes from a normal approximation, whose power is off by up to 0.02 for skewed
    // rewards.
    assertNear(mean, 0.8, 0.02 + 4 * stderr, environment.kind);
  }
});

test("an A/B test that ends undecided is finished, and not cut off", async () => {
  const environment = createBernoulli([0.5, 0.4]);
  for (const horizon of [40, 1000]) {
    const policy = await runAbTest(environment, { size: 40 }, horizon);
    assert.deepEqual([getFinalEstimate(policy, "samples").mean, policy.cutOff], [40, [0]]);
    assertNear(
      getFinalEstimate(policy, "stopped").mean + getFinalEstimate(policy, "undecided").mean,
      1,
      1e-12,
    );
    assert.ok(getFinalEstimate(policy, "wrong").mean < 0.02);
  }
  assert.deepEqual((await runAbTest(environment, { size: 40 }, 39)).cutOff, [2000]);
  const policies = [{ kind: "ab-test", size: 40 }];
  const experiment = {
    environment,
    goal: createConfidenceGoal(),
    policies,
    horizon: 1000,
    runs: 50,
  };
  const { stdout } = runCli(["run", "-"], JSON.stringify(experiment));
  assert.match(stdout, /ended with no winner/);
  assert.doesNotMatch(stdout, /horizon cut off/);
  const { search } = await getFrame({ ...experiment, environment: createBernoulli([0, 0]) }, 1000);
  assert.deepEqual([search.stoppedAt, search.isUndecided, search.recommended], [40, true, 0]);
});

test("sequential halving's error just before its budget is that of its final answer", async () => {
  const { policies, rounds } = await runExperiment({
    environment: createBernoulli([0.6, 0.45, 0.45, 0.4, 0.4, 0.4, 0.3, 0.3]),
    goal: budgetGoal,
    policies: createPolicies("sequential-halving"),
    horizon: 400,
    runs: 8000,
  });
  const { mean, stderr } = policies[0].wrong;
  const lateErrors = mean.filter((_, index) => rounds[index] >= 300);
  assert.ok(Math.min(...lateErrors) > mean.at(-1) - 2 * stderr.at(-1));
  assertNear(mean[rounds.findLastIndex((round) => round < 396)], mean.at(-1), 4 * stderr.at(-1));
});
