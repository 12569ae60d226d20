// Tests the decision test of `sameAs` claims: core/experiment/execution/decision_test.hpp.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "../../web/engine/engine.ts";
import { evaluateClaims } from "../../web/engine/homework/claim-evaluation.ts";
import { readClaims } from "../../web/engine/homework/claims.ts";
import { gradeSubmission } from "../../web/engine/homework/grade.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import {
  createJavaScriptPolicy,
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "./custom-code.ts";
import { engine, readData, runExperiment } from "./support.ts";

async function evaluateSameAs(
  experiment,
  referencePolicy,
  policy,
  claim = {},
  targetEngine = engine,
) {
  const policies = [
    { ...referencePolicy, label: "Reference" },
    { ...policy, label: "Submission" },
  ];
  const validatedExperiment = targetEngine.check({
    runs: 50,
    horizon: 100,
    ...experiment,
    policies,
  });
  return (
    await evaluateClaims(
      targetEngine,
      validatedExperiment,
      readClaims([{ sameAs: "Reference", ...claim }]),
    )
  )[0];
}

const bernoulliExperiment = { environment: { kind: "bernoulli", means: [0.5, 0.4, 0.2] } };
const withCode = (policy, ...replacement) => {
  const code = policy.code.replace(...replacement);
  assert.notEqual(code, policy.code);
  return { ...policy, code };
};

/**
 * The policy pulls each arm once in reverse order, and breaks ties by the highest index. `override`
 * may return another arm.
 */
const createIndexPolicy = (indexExpression, override = "") =>
  createJavaScriptPolicy(
    `${override}; if (t <= arms) return arms - t;
    const values = pulls.map((n, arm) => { const mean = sums[arm] / n; return ${indexExpression}; });
    return values.lastIndexOf(Math.max(...values));`,
    {
      top: "const pulls = [0, 0, 0], sums = [0, 0, 0];",
      learn: "pulls[arm]++; sums[arm] += reward;",
    },
  );
const ucb1 = { kind: "ucb1" };
const formatUcb1Index = (t = "t") => `mean + Math.sqrt(2 * Math.log(${t}) / n)`;

test("an index may use t - 1 or t + 1, any initial order and any tie-breaking, but not another constant", async () => {
  for (const t of ["t", "t - 1", "t + 1"]) {
    const { reason } = await evaluateSameAs(
      bernoulliExperiment,
      ucb1,
      createIndexPolicy(formatUcb1Index(t)),
    );
    assert.match(reason, /All 5,000 choices of Submission that were tested were among the best/);
  }
  const widerBonusPolicy = createIndexPolicy(formatUcb1Index("t ** 1.25"));
  assert.equal((await evaluateSameAs(bernoulliExperiment, ucb1, widerBonusPolicy)).holds, false);
  assert.equal(
    (await evaluateSameAs(bernoulliExperiment, ucb1, widerBonusPolicy, { tolerance: 0.2 })).holds,
    true,
  );
});

test("the message gives the first wrong round, with the pulls and the indices", async () => {
  const environment = { kind: "bernoulli", means: [1, 0, 0] };
  const policy = createIndexPolicy(formatUcb1Index(), "if (t === 5) return 2");
  const { holds, reason, violation } = await evaluateSameAs({ environment }, ucb1, policy);
  // 1 + sqrt(2 ln 5 / 2) and sqrt(2 ln 5).
  assert.equal(
    reason,
    "In run 1, round 5, Submission played arm 2, where Reference would play arm 0. The pulls so far were 2, 1, 1. The indices of Reference were 2.269, 1.794, 1.794. Arms count from 0.",
  );
  assert.deepEqual([holds, violation.run, violation.round], [false, 0, 5]);
  assert.match(
    (await evaluateSameAs(bernoulliExperiment, ucb1, createJavaScriptPolicy("return 0;"))).reason,
    /^In run 1, round 2, Submission played arm 0 again, .* arm 1 was untried/,
  );
});

test("a claim's result does not depend on the number of workers", async () => {
  const rarelyWrongPolicy = createIndexPolicy(
    formatUcb1Index(),
    "if (t > 50 && random.uniform() < 0.002) return 2",
  );
  const biasedPolicy = withCode(
    createTemplatePolicy("Thompson"),
    "random.beta(",
    "random.beta(1 + ",
  );
  const singleWorkerEngine = await Engine.start(spawnWorker, 1);
  for (const [referencePolicy, policy] of [
    [ucb1, rarelyWrongPolicy],
    [{ kind: "thompson" }, biasedPolicy],
  ]) {
    const [parallelResult, serialResult] = await Promise.all(
      [engine, singleWorkerEngine].map((targetEngine) =>
        evaluateSameAs(
          { ...bernoulliExperiment, runs: 300 },
          referencePolicy,
          policy,
          {},
          targetEngine,
        ),
      ),
    );
    assert.deepEqual([parallelResult.holds, parallelResult.reason], [false, serialResult.reason]);
  }
  singleWorkerEngine.pool.close();
});

const linearExperiment = {
  environment: {
    kind: "linear",
    actions: [
      [1, 0],
      [0, 1],
      [0.6, 0.6],
    ],
    theta: [0.3, 0.5],
  },
};
const riverSwimExperiment = {
  environment: { kind: "riverswim", states: 3, length: 5 },
  horizon: 12,
};
// Thompson sampling on orthogonal actions with a standard normal prior, where V is diagonal.
const diagonalThompsonPolicy = createJavaScriptPolicy(
  `const draws = v.map((precision, arm) => b[arm] / precision + random.normal() / Math.sqrt(precision));
  return draws.indexOf(Math.max(...draws));`,
  { top: "const v = [1, 1], b = [0, 0];", learn: "v[arm]++; b[arm] += reward;" },
);
const randomisedCases = [
  [bernoulliExperiment, { kind: "uniform" }, { kind: "custom" }],
  [
    bernoulliExperiment,
    { kind: "epsilon-greedy", epsilon: 0.1 },
    { ...createTemplatePolicy("ε-greedy"), parameters: { epsilon: 0.1 } },
  ],
  [bernoulliExperiment, { kind: "thompson" }, createTemplatePolicy("Thompson")],
  [bernoulliExperiment, { kind: "exp3" }, createTemplatePolicy("Exp3")],
  [riverSwimExperiment, { kind: "psrl" }, createTemplatePolicy("PSRL")],
  [
    {
      environment: {
        ...linearExperiment.environment,
        actions: [
          [1, 0],
          [0, 1],
        ],
      },
    },
    { kind: "linear-thompson" },
    diagonalThompsonPolicy,
  ],
];

test("a correct randomised policy passes on every seed, with zero tolerance", async () => {
  for (const [experiment, referencePolicy, policy] of randomisedCases) {
    for (let seed = 1; seed <= 5; seed++) {
      const { reason } = await evaluateSameAs({ ...experiment, seed }, referencePolicy, policy, {
        tolerance: 0,
      });
      assert.match(
        reason,
        /choices of Submission that were tested fit the probabilities/,
        referencePolicy.kind,
      );
    }
  }
});

test("the threshold matches the stated false-failure rate", () => {
  // With 84 events and 20 values of λ it is ln(1680 / 3e-6) = 20.14. At E = 0.001, λ = 4 gives 4 O - 0.05.
  // At E = 1000, λ = 1/4 gives O / 4 - 284.03, and λ = -1/4 gives 221.20 - O / 4.
  const isDeviant = (observedCount, expectedCount) =>
    engine.findDeviation([{ eventCounts: [observedCount, expectedCount] }], 100, 0) !== undefined;
  for (const [expectedCount, lastPassingCount, firstFailingCount] of [
    [0.001, 5, 6],
    [1000, 1216, 1217],
    [1000, 805, 804],
  ])
    assert.deepEqual(
      [isDeviant(lastPassingCount, expectedCount), isDeviant(firstFailingCount, expectedCount)],
      [false, true],
    );
});

test("an incorrect policy with the correct regret fails, unless decisions is false", async () => {
  // On equal arms every policy has regret 0.
  const experiment = { environment: { kind: "bernoulli", means: [0.5, 0.5, 0.5] } };
  const roundRobinPolicy = createJavaScriptPolicy("return t % arms;");
  const { holds, reason } = await evaluateSameAs(experiment, { kind: "uniform" }, roundRobinPolicy);
  assert.equal(holds, false);
  assert.match(reason, /the same arm as just before 0 times\. .* about 1,650 times/);
  const regretOnlyResult = await evaluateSameAs(experiment, { kind: "uniform" }, roundRobinPolicy, {
    decisions: false,
  });
  assert.deepEqual(
    [regretOnlyResult.holds, /Only regret was compared/.test(regretOnlyResult.reason)],
    [true, true],
  );
});

test("Exp3 passes at a horizon where rounding errors would make two correct programs diverge", async () => {
  const experiment = { environment: { kind: "bernoulli", means: [0.1, 0.1] }, horizon: 4000 };
  const { holds, reason } = await evaluateSameAs(
    experiment,
    { kind: "exp3" },
    createTemplatePolicy("Exp3"),
  );
  assert.ok(holds, reason);
  assert.ok(Number(/The ([\d,]+) choices/.exec(reason)[1].replace(",", "")) < 50 * 4000, reason);
});

test("decisions are tested on contexts, and against an adversary's copy", async () => {
  const contextualExperiment = {
    environment: readData("released/contextual-synthetic.json").environment,
    horizon: 30,
  };
  const linUcb = createTemplatePolicy("Disjoint");
  assert.match(
    (await evaluateSameAs(contextualExperiment, { kind: "linucb" }, linUcb)).reason,
    /All 1,500 choices/,
  );
  assert.ok(
    (await evaluateSameAs(contextualExperiment, { kind: "linucb", c: 2 }, linUcb)).violation,
  );
  const adversarialExperiment = {
    environment: { kind: "beat-deterministic", arms: 3 },
    horizon: 30,
  };
  const { reason } = await evaluateSameAs(
    adversarialExperiment,
    { kind: "ucb1", ties: "first" },
    createTemplatePolicy("UCB1"),
  );
  assert.match(reason, /All 1,500 choices/);
});

test("if the reference's choice is not a function of the history, the message reports only regret", async () => {
  for (const [environment, referencePolicy, policy] of [
    [
      { kind: "bernoulli", means: [0.5, 0.4, 0.2], batch: 3 },
      { kind: "uniform" },
      { kind: "custom" },
    ],
    [bernoulliExperiment.environment, createTemplatePolicy("UCB1"), createTemplatePolicy("UCB1")],
  ]) {
    const { holds, reason } = await evaluateSameAs(
      { environment, horizon: 30 },
      referencePolicy,
      policy,
    );
    assert.deepEqual([holds, /Only regret was compared/.test(reason)], [true, true], reason);
  }
  // After a reward between 0 and 1, the posterior depends on a draw that is not observed.
  const betaExperiment = { environment: { kind: "beta", means: [0.5, 0.4, 0.2] } };
  assert.match(
    (await evaluateSameAs(betaExperiment, { kind: "thompson" }, createTemplatePolicy("Thompson")))
      .reason,
    /The 50 choices/,
  );
});

test("grading always enforces the run budget, and an ordinary experiment does not", async () => {
  const { language, code } = createPythonPolicy("sum(range(10 ** 6))");
  const experiment = createThreeArmExperiment([], { horizon: 40, runs: 1 });
  const check = { name: "A", experiment, claims: readClaims([{ atMost: 1 }]) };
  const sweep = { x: { path: "horizon", values: [40, 41] } };
  for (const gradedCheck of [check, { ...check, experiment: { ...experiment, sweep } }])
    assert.match(
      (await gradeSubmission(engine, gradedCheck, { language, code })).error,
      /too slow to be marked/,
    );
  const { policies } = await runExperiment({
    ...experiment,
    policies: [{ kind: "custom", language, code }],
  });
  assert.equal(policies[0].error, undefined);
});

test("an error in an MDP names its episode", async () => {
  const policies = [createJavaScriptPolicy("if (t === 3) missing(); return 0;")];
  assert.match(
    (await runExperiment({ ...riverSwimExperiment, policies, runs: 1 })).policies[0].error,
    /^run 1, episode 3, line 3: /,
  );
});
