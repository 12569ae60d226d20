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

test("adversarial policies match the reference regret and the proved bounds", async () => {
  const policies = {
    exp3: { kind: "exp3" },
    exp3_ix: { kind: "exp3-ix" },
    tsallis_inf: { kind: "tsallis-inf" },
    log_barrier: { kind: "mirror-descent", potential: "log-barrier" },
  };
  const [{ value: bounds }] = findReferences(/^bounds\/adversarial/);
  const measureRegret = async (environment, policy) =>
    getFinalEstimate(
      (await runExperiment({ environment, policies: [policy], runs: 1500 })).policies[0],
    );
  for (const entry of findReferences(/^adversarial_regret\//)) {
    const policyName = entry.name.split("/")[1];
    assertAgrees(
      await measureRegret(
        { kind: "bernoulli", means: [0.7, 0.5, 0.5, 0.4, 0.3] },
        policies[policyName],
      ),
      entry,
    );
    const { mean } = await measureRegret(
      { kind: "beat-deterministic", arms: 5 },
      policies[policyName],
    );
    const bound = bounds[policyName] ?? bounds.tsallis_anytime;
    assert.ok(mean < bound, policyName);
    const reportedBounds = engine.check({
      environment: { kind: "beat-deterministic", arms: 5 },
      policies: [policies[policyName]],
    }).bounds;
    assertNear(reportedBounds[0].values.at(-1), bound, 1e-8, policyName);
  }
});

test("the error for an out-of-range loss gives its path, and Gaussian rewards are rejected", () => {
  const createValidator = (environment) => () =>
    engine.check({ environment, policies: [{ kind: "exp3" }], horizon: 1 });
  assert.throws(
    createValidator({
      kind: "losses",
      table: [
        [0, 1],
        [0, 2],
      ],
    }),
    /environment.table\[1\]\[1\] must be between 0 and 1/,
  );
  assert.throws(
    createValidator({ kind: "gaussian", means: [0] }),
    /"exp3" cannot run on "gaussian"/,
  );
});

testLesson(
  "randomness-is-necessary",
  "regret is 500 with fixed tie-breaking and about 50 with random tie-breaking",
  async ([{ experiment }]) => {
    const { policies, regretKind } = await runExperiment(experiment);
    assert.equal(regretKind, "hindsight");
    assert.deepEqual(getFinalEstimate(policies[0]), { mean: 500, stderr: 0 });
    assert.ok(
      Math.abs(getFinalEstimate(policies[1]).mean - 50) < 15,
      String(getFinalEstimate(policies[1]).mean),
    );
  },
);

test("FTPL with Gumbel noise has Exp3's regret, and every noise distribution beats uniform play", async () => {
  const environment = { kind: "bernoulli", means: [0.7, 0.5, 0.5, 0.4, 0.3] };
  const policies = ["gumbel", "laplace", "frechet", "gaussian"].map((noise) => ({
    kind: "ftpl",
    noise,
  }));
  const finalEstimates = (await runExperiment({ environment, policies, runs: 300 })).policies.map(
    (policy) => getFinalEstimate(policy),
  );
  assertAgrees(finalEstimates[0], findReferences(/^adversarial_regret\/exp3$/)[0]);
  // Uniform play has regret 220.
  for (const { mean } of finalEstimates) assert.ok(mean < 150, String(mean));
});

testLesson("gumbel-trick", "Gumbel noise has Exp3's regret", async ([{ experiment }]) => {
  const [exp3, gumbel] = (await runExperiment(experiment)).policies.map((policy) =>
    getFinalEstimate(policy),
  );
  assertAgrees(gumbel, { name: "Gumbel", value: exp3.mean, stderr: exp3.stderr });
});

test("mean regret stays under each proved bound, in every round and against every adversary", async () => {
  const policies = [
    { kind: "exp3" },
    { kind: "exp3", feedback: "full" },
    { kind: "exp3-ix" },
    { kind: "tsallis-inf" },
    { kind: "mirror-descent", potential: "log-barrier" },
    { kind: "ftpl" },
    { kind: "ftpl", feedback: "full" },
    { kind: "ftpl", noise: "laplace" },
  ];
  for (const environment of [
    {
      kind: "switching",
      phases: [
        [0, 1, 1],
        [1, 0, 1],
      ],
      period: 20,
      growth: 2,
    },
    { kind: "sinusoid", centres: [0.3, 0.5, 0.7] },
    { kind: "beat-deterministic", arms: 3 },
  ]) {
    const report = await runExperiment({ environment, policies, runs: 200 });
    assert.equal(report.bounds.length, policies.length);
    for (const { policy, values } of report.bounds) {
      const { label, regret } = report.policies[policy];
      const isBelowBound = (mean, index) => mean <= values[index] + 4 * regret.stderr[index];
      assert.ok(regret.mean.every(isBelowBound), `${label} on ${environment.kind}`);
    }
  }
});

test("full feedback on fixed losses gives Hedge's exact regret", async () => {
  const eta = Math.sqrt((8 * Math.log(2)) / 100);
  let expectedRegret = 0;
  for (let elapsedRounds = 0; elapsedRounds < 100; elapsedRounds++)
    expectedRegret += 0.5 / (1 + Math.exp(0.5 * eta * elapsedRounds));
  const report = await runExperiment({
    environment: { kind: "switching", phases: [[0.25, 0.75]], noisy: false },
    policies: ["exp3", "ftpl"].map((kind) => ({ kind, feedback: "full" })),
    horizon: 100,
    runs: 4000,
  });
  for (const policy of report.policies)
    assertAgrees(getFinalEstimate(policy), { name: policy.label, value: expectedRegret });
});

test("probabilities and estimates stay finite for 1e8 rounds", async () => {
  const policies = [{ kind: "exp3", eta: 0.5 }, { kind: "tsallis-inf" }];
  const environment = { kind: "bernoulli", means: [0.6, 0.1] };
  const experiment = { environment, policies, horizon: 1e8, runs: 1 };
  const frames = await Promise.all(
    policies.map((_, policyIndex) => getFrame(experiment, 1e8, { policy: policyIndex })),
  );
  for (const { curves, rounds } of frames) {
    assert.ok(rounds.length > 100 && rounds.length <= 202);
    assert.ok(curves.every(({ estimates }) => estimates.every(Number.isFinite)));
    for (const [index, probability] of curves[0].chances.entries())
      assertNear(probability + curves[1].chances[index], 1, 1e-8);
  }
});

const getLastValue = (values) => values.at(-1);

testLesson(
  "importance-weighting",
  "the worst arm's loss estimate has the largest increments",
  async ([figure]) => {
    const { curves } = await getFrame(figure.experiment, figure.view.round);
    const getMaxIncrement = ({ estimates }) =>
      Math.max(...estimates.map((y, index) => y - (estimates[index - 1] ?? 0)));
    assert.ok(getMaxIncrement(curves[2]) > 5 * getMaxIncrement(curves[0]));
    assertNear(getLastValue(curves[0].truths), 0.3 * 1999, 1e-8);
    assertNear(getLastValue(curves[0].estimates), 0.3 * 1999, 60);
  },
);

testLesson(
  "mirror-descent",
  "only the quadratic potential reaches the simplex's boundary, and Gumbel noise matches negentropy",
  async ([potentialsFigure, noiseFigure]) => {
    for (const policyIndex of [0, 1, 2, 3]) {
      const { curves } = await getFrame(potentialsFigure.experiment, potentialsFigure.view.round, {
        policy: policyIndex,
      });
      assert.equal(
        curves.some(({ chances }) => chances.includes(0)),
        policyIndex === 0,
      );
    }
    const measureMaxDistance = async (policyIndex) => {
      const { curves } = await getFrame(noiseFigure.experiment, noiseFigure.view.round, {
        policy: policyIndex,
      });
      return Math.max(
        ...curves.flatMap(({ chances, counterpart }) =>
          chances.map((p, index) => Math.abs(p - counterpart[index])),
        ),
      );
    };
    assert.ok((await measureMaxDistance(0)) < 1e-9);
    assert.ok((await measureMaxDistance(1)) > 0.03);
  },
);
