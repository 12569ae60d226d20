// Structured bandits, through the shipped WebAssembly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { testLesson } from "./lessons.ts";
import { getInstanceEnvironment, instances, plainKlUcb } from "./structured-instances.ts";
import { assertNear, engine, getFinalEstimate, getFrame, runExperiment } from "./support.ts";

const getProperties = (environment) =>
  engine.check({ environment, policies: [plainKlUcb] }).properties;

test("every lower-bound constant and allocation matches the reference", () => {
  for (const { name, environment, constant, allocation } of instances) {
    const { lowerBound, unstructuredBound } = getProperties(environment);
    assertNear(lowerBound.constant, constant, 1e-6 * constant, name);
    assert.ok(lowerBound.constant <= unstructuredBound.constant * (1 + 1e-6), name);
    for (const [arm, expectedPulls] of (allocation ?? []).entries()) {
      if (expectedPulls === null) assert.equal(lowerBound.allocation[arm], null, name);
      else
        assertNear(
          lowerBound.allocation[arm],
          expectedPulls,
          1e-5 * Math.max(1, expectedPulls),
          name,
        );
    }
  }
});

test("the talk's own schedules give the reference regret of SP-k and SP-lambda", async () => {
  const talkSchedule = { slack: 0, optimism: 0.5, gapFloor: 0.03, memory: 1, ledger: "steps" };
  const policies = [
    { kind: "sp-k", ...talkSchedule },
    { kind: "sp-lambda", ...talkSchedule },
  ];
  const cases = {
    "seed-sparse-s1": [27, 24],
    "seed-sparse-s2": [264, 222],
    "unconstrained-gaussian": [135, 132],
    "seed-linear": [27, 30],
    "unimodal-gaussian": [225, 210],
    "sparse-bernoulli": [81, 55],
  };
  for (const [instanceName, expectedRegrets] of Object.entries(cases)) {
    const report = await runExperiment({
      environment: getInstanceEnvironment(instanceName),
      policies,
      horizon: 10_000,
      runs: 60,
    });
    for (const [index, expectedRegret] of expectedRegrets.entries()) {
      // The reference is from 40 runs, so its standard error is this run's times sqrt(60/40).
      const { mean, stderr } = getFinalEstimate(report.policies[index]);
      assertNear(
        mean,
        expectedRegret,
        4 * stderr * Math.sqrt(2.5) + 0.5,
        `${instanceName}, ${policies[index].kind}`,
      );
    }
  }
});

test("none of 500 SP runs converges to a suboptimal arm in the sparse experiment", async () => {
  const horizon = 10_000;
  for (const kind of ["sp-k", "sp-lambda"]) {
    const experiment = {
      environment: getInstanceEnvironment("seed-sparse-s1"),
      policies: [{ kind }],
      horizon,
      runs: 500,
    };
    for (let runIndex = 0; runIndex < experiment.runs; runIndex++) {
      const { primaryTotal: regret, played } = await getFrame(experiment, horizon, {
        run: runIndex,
      });
      assert.ok(
        played === 1 && regret < 0.5 * horizon * 0.1,
        `${kind}, run ${runIndex}: regret ${regret}`,
      );
    }
  }
});

test("each structure-specific policy beats the default KL-UCB on its structure, by four standard errors", async () => {
  const createGaussian = (means, structure) => ({
    kind: "gaussian",
    variance: 0.25,
    means,
    structure,
  });
  // One optimal arm, and twenty suboptimal arms in the same plane.
  const fanActions = [
    [1, 0],
    ...Array.from({ length: 20 }, (_, arm) => [Math.cos(2 + arm / 9), Math.sin(2 + arm / 9)]),
  ];
  const rowFactors = [0.9, 0.5, 0.5, 0.5];
  const cases = [
    [
      { kind: "osub" },
      createGaussian([0.3, 0.35, 0.4, 0.45, 0.5, 0.9, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25], {
        kind: "unimodal",
      }),
    ],
    [{ kind: "ckl-ucb" }, getInstanceEnvironment("lipschitz-bernoulli")],
    [
      { kind: "rank1-thompson" },
      {
        kind: "bernoulli",
        means: rowFactors.flatMap((u) => rowFactors.map((v) => u * v)),
        structure: { kind: "rank1", rows: 4, cols: 4 },
      },
    ],
    [
      { kind: "allocation-matching" },
      {
        kind: "gaussian",
        variance: 0.05,
        means: fanActions.map(([x]) => x),
        structure: { kind: "linear", arms: fanActions },
      },
    ],
    [
      { kind: "cat-se" },
      createGaussian([1, ...Array(9).fill(0.8), -3], {
        kind: "categorised",
        categories: [0, ...Array(10).fill(1)],
      }),
    ],
    [{ kind: "ossb", epsilon: 0.05 }, getInstanceEnvironment("seed-linear")],
  ];
  for (const [policy, environment] of cases) {
    const { policies } = await runExperiment({
      environment,
      policies: [policy, { kind: "kl-ucb" }],
      horizon: 5000,
      runs: 60,
    });
    const [specialisedRegret, generalRegret] = policies.map((report) => getFinalEstimate(report));
    const zScore =
      (generalRegret.mean - specialisedRegret.mean) /
      Math.hypot(specialisedRegret.stderr, generalRegret.stderr);
    assert.ok(zScore > 4, `${policy.kind} leads by ${zScore} standard errors`);
  }
});

test("the noise-free policy's regret is near the floored constant times ln n", async () => {
  const {
    environment,
    constant,
    eps_constant: flooredConstants,
  } = instances.find(({ name }) => name === "unimodal-gaussian");
  const { policies } = await runExperiment({
    environment,
    policies: [{ kind: "minigame" }],
    horizon: 1e5,
    runs: 2,
  });
  const regretPerLogHorizon = getFinalEstimate(policies[0]).mean / Math.log(1e5);
  assert.ok(
    regretPerLogHorizon > constant && regretPerLogHorizon < flooredConstants["0.1"],
    String(regretPerLogHorizon),
  );
});

testLesson(
  "the-bound-as-a-game",
  "both values are within 5% of 33.4",
  async ([{ experiment, view }]) => {
    const { lower, upper, value } = (await getFrame(experiment, view.round)).details;
    assertNear(value, 33.425, 0.004);
    assert.ok(lower.at(-1) > 0.95 * value && upper.at(-1) < 1.05 * value);
  },
);

testLesson(
  "where-the-bound-comes-from",
  "only the peak's neighbours are allocated",
  ([{ experiment }]) => {
    const { allocation } = getProperties(experiment.environment).lowerBound;
    assert.deepEqual(
      allocation.flatMap((pulls, arm) => (pulls > 0 ? [arm] : [])),
      [3, 5],
    );
  },
);

testLesson("end-of-optimism", "the allocation uses only the large-gap arm", ([{ experiment }]) => {
  const { constant, allocation } = getProperties(experiment.environment).lowerBound;
  assertNear(constant, 8, 1e-5);
  assertNear(allocation[2], 0, 1e-4);
});

testLesson(
  "end-of-optimism",
  "SP-lambda pulls the large-gap arm more than KL-UCB does, and the near-optimal arm less",
  async ([{ experiment }]) => {
    const [klUcb, spLambda] = (await engine.run(engine.check(experiment), { measures: "all" }))
      .policies;
    assert.ok(
      getFinalEstimate(spLambda, "arm2Plays").mean > 2 * getFinalEstimate(klUcb, "arm2Plays").mean,
    );
    assert.ok(
      getFinalEstimate(spLambda, "arm3Plays").mean < getFinalEstimate(klUcb, "arm3Plays").mean / 2,
    );
  },
);

testLesson(
  "sparse-experiment",
  "a minority of runs with linear regret dominates OSSB's mean",
  async ([{ experiment }]) => {
    const ossbExperiment = {
      ...experiment,
      policies: experiment.policies.filter(({ kind }) => kind === "ossb"),
    };
    const [policy] = (await engine.run(engine.check(ossbExperiment), { measures: "all" })).policies;
    const linearRegretCount = policy.finals.filter(
      (regret) => regret > 0.1 * experiment.horizon,
    ).length;
    assert.ok(
      linearRegretCount > 0 && linearRegretCount < 0.2 * experiment.runs,
      `${linearRegretCount} runs have linear regret`,
    );
    assert.ok(
      getFinalEstimate(policy).mean >
        10 * policy.finals.toSorted((a, b) => a - b)[experiment.runs / 2],
    );
  },
);
