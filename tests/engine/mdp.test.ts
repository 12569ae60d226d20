// Episodic MDPs, through the shipped WebAssembly.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

const riverSwim = { kind: "riverswim" };

async function measureRegret(environment, policy, horizon, runCount) {
  return getFinalEstimate(
    (await runExperiment({ environment, policies: [policy], horizon, runs: runCount })).policies[0],
  );
}

test("RiverSwim regret matches the reference values", async () => {
  const pessimisticCounts = [0, 1, 2, 3, 4, 5].map((state) => [
    state,
    1,
    Math.max(state - 1, 0),
    20,
  ]);
  const policies = {
    psrl_alpha_1: { kind: "psrl", alpha: 1 },
    psrl_alpha_1_over_S: { kind: "psrl" },
    psrl_alpha_10: { kind: "psrl", alpha: 10 },
    psrl_pessimistic: { kind: "psrl", pseudoCounts: pessimisticCounts },
    dither: { kind: "psrl-dithering" },
    egreedy: { kind: "epsilon-greedy" },
    ucrl2: { kind: "ucrl2" },
    ucbvi_scaled: { kind: "ucbvi" },
  };
  for (const entry of findReferences(/^riverswim_regret\//)) {
    const policyName = entry.name.split("/")[1];
    assertAgrees(
      await measureRegret(
        riverSwim,
        policies[policyName],
        100,
        policyName === "dither" ? 500 : 2000,
      ),
      entry,
    );
  }
});

test("uniform play's regret per episode is the optimal value minus the uniform policy's value", async () => {
  const [optimalValue, uniformValue] = [/optimal_value$/, /uniform_policy/].map(
    (pattern) => findReferences(pattern)[0].value,
  );
  const regret = await measureRegret(riverSwim, { kind: "epsilon-greedy", epsilon: 1 }, 10, 2000);
  assertAgrees(regret, { name: "uniform", value: 10 * (optimalValue - uniformValue) });
});

test("RiverSwim entered as tables has the built-in RiverSwim's regret", async () => {
  const tableEnvironment = {
    kind: "mdp",
    length: 8,
    rewards: [
      [0.005, 0],
      [0, 0],
      [0, 1],
    ],
    transitions: [
      [1, 0, 0],
      [0.4, 0.6, 0],
      [1, 0, 0],
      [0.05, 0.6, 0.35],
      [0, 1, 0],
      [0, 0.4, 0.6],
    ],
  };
  const policy = { kind: "psrl" };
  const { mean, stderr } = await measureRegret(
    { ...riverSwim, states: 3, length: 8 },
    policy,
    30,
    2000,
  );
  assertAgrees(await measureRegret(tableEnvironment, policy, 30, 2000), {
    name: "tables",
    value: mean,
    stderr,
  });
});

test("under the true prior, PSRL's mean planned value equals the optimal value", async () => {
  // The dense sampler is used for 5 states, and the sparse sampler for 70.
  for (const stateCount of [5, 70]) {
    const experiment = {
      environment: { kind: "random-mdp", states: stateCount, length: 4 },
      policies: [{ kind: "psrl" }],
    };
    const errors = [];
    for (let runIndex = 0; runIndex < 40; runIndex++) {
      const { plannedValue, optimalValue } = await getFrame(experiment, 30, { run: runIndex });
      errors.push(plannedValue - optimalValue);
    }
    const mean = errors.reduce((sum, error) => sum + error) / errors.length;
    const stderr = Math.hypot(...errors.map((error) => error - mean)) / errors.length;
    assertAgrees({ mean, stderr }, { name: `${stateCount} states`, value: 0 });
  }
});

test("PSRL and RLSVI solve DeepSea 12, where ε-greedy fails", async () => {
  const { rounds, policies } = await runExperiment({
    environment: { kind: "deep-sea", size: 12 },
    policies: [{ kind: "psrl" }, { kind: "rlsvi" }, { kind: "epsilon-greedy" }],
    horizon: 1000,
    runs: 12,
  });
  const [psrlRate, rlsviRate, ditheringRate] = policies.map(
    ({ optimalPlays: { mean } }) => (mean.at(-1) - mean[rounds.indexOf(900)]) / 100,
  );
  assert.ok(
    psrlRate > 0.8 && rlsviRate > 0.9 && ditheringRate < 0.1,
    `${[psrlRate, rlsviRate, ditheringRate]}`,
  );
});

test("a watched episode is consistent with its MDP", async () => {
  const deepSeaFrame = await getFrame(
    { environment: { kind: "deep-sea", size: 5 }, policies: [{ kind: "rlsvi" }] },
    20,
  );
  assertNear(deepSeaFrame.optimalValue, 0.99, 1e-8);
  assert.deepEqual(
    deepSeaFrame.optimalPolicy.map((row, step) => row[step]),
    [1, 1, 1, 1, 1],
  );
  assert.equal(
    deepSeaFrame.visits.reduce((sum, visits) => sum + visits),
    19 * 5,
  );
  for (const [step, [state, action, nextState]] of deepSeaFrame.path.slice(0, -1).entries()) {
    assert.equal(action, deepSeaFrame.policy[step][state % 5]);
    assert.equal(nextState % 5, Math.max(0, (state % 5) + 2 * action - 1));
  }
  // Before any data, each marginal of Dirichlet(1, ..., 1) is Beta(1, 5).
  const { rows } = await getFrame(
    { environment: riverSwim, policies: [{ kind: "psrl", alpha: 1 }] },
    1,
  );
  const [, trueProbability, mean, low, high] = rows[1].moves.find(([nextState]) => nextState === 1);
  const expectedValues = [0.6, 1 / 6, 1 - 0.975 ** 0.2, 1 - 0.025 ** 0.2];
  for (const [index, value] of [trueProbability, mean, low, high].entries())
    assertNear(value, expectedValues[index], 1e-4);
});

test("invalid input is rejected with the path of the error", () => {
  const customMdp = {
    kind: "mdp",
    rewards: [[0], [1]],
    transitions: [
      [0.5, 0.5],
      [0, 1],
    ],
  };
  const cases = [
    [
      {
        ...customMdp,
        transitions: [
          [0.5, 0.5],
          [0.2, 0.7],
        ],
      },
      {},
      /^environment\.transitions\[1\] \(state 1, action 0\) must sum to 1, not 0\.9$/,
    ],
    [{ ...customMdp, transitions: [[0.5, 0.5]] }, {}, /^environment\.transitions .* 2, not 1/],
    [{ ...customMdp, transitions: [[1], [1]] }, {}, /^environment\.transitions\[0\] .* 2, not 1/],
    [{ ...customMdp, start: 2 }, {}, /^environment\.start must be a state from 0 to 1/],
    [
      customMdp,
      { pseudoCounts: [[0, 1, 0, 5]] },
      /^policies\[0\]\.pseudoCounts\[0\]\[1\] must be an action/,
    ],
    [customMdp, { kind: "rlsvi", features: [[1]] }, /^policies\[0\]\.features .* 2, not 1/],
    [{ ...riverSwim, states: 2500, length: 10_000 }, {}, /^policies\[0\] would need about/],
  ];
  for (const [environment, policy, expectedMessage] of cases)
    assert.throws(() => engine.check({ environment, policies: [{ kind: "psrl", ...policy }] }), {
      message: expectedMessage,
    });
});
