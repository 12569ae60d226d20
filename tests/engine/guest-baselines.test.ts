// Tests the baselines on semibandit and contextual problems against reference formulas implemented
// in this file.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAgrees,
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);

test("on independent actions, Exp2 is Exp3 with uniform mixing", async () => {
  const environment = { kind: "m-sets", m: 2, means: [0.2, 0.5, 0.8] };
  const experiment = { environment, policies: [{ kind: "exp2", eta: 0.1 }] };
  // Each action is indexed by the coordinate that it omits.
  const lossEstimates = [0, 0, 0];
  for (let round = 1; round <= 15; round++) {
    const { action, losses, marginals } = await getFrame(experiment, round);
    const weights = lossEstimates.map((total) => Math.exp(-0.1 * total));
    const probabilities = weights.map((weight) => (0.7 * weight) / sum(weights) + 0.1);
    for (const [index, probability] of probabilities.entries())
      assertNear(marginals[index], 1 - probability, 1e-10);
    lossEstimates[3 - sum(action)] += sum(losses) / 2 / probabilities[3 - sum(action)];
  }
});

test("Exp2 satisfies its bound on paths, and rejects too many paths", async () => {
  const experiment = { environment: { kind: "paths", rows: 3, cols: 3 }, horizon: 3000, runs: 10 };
  const { policies, bounds } = await runExperiment({ ...experiment, policies: [{ kind: "exp2" }] });
  // Six paths of four edges span five dimensions.
  assertNear(bounds[0].values.at(-1), 8 * Math.sqrt(15 * 3000 * Math.log(6)), 1e-6);
  assert.ok(getFinalEstimate(policies[0]).mean < bounds[0].values.at(-1));
  assert.throws(
    () =>
      engine.check({
        environment: { kind: "paths", rows: 7, cols: 7 },
        policies: [{ kind: "exp2" }],
      }),
    /square of the coordinates/,
  );
});

test("combinatorial ε-greedy's late regret comes only from its exploration rounds", async () => {
  const environment = { kind: "m-sets", m: 2, means: [0.1, 0.2, 0.8, 0.9] };
  const policies = [{ kind: "epsilon-greedy", epsilon: 0.2 }];
  const report = await runExperiment({ environment, policies, horizon: 2000, runs: 100 });
  const { mean } = report.policies[0].regret;
  // The expected loss is 1 for a uniformly random pair, and 0.3 for the best pair.
  assertNear((mean.at(-1) - mean[report.rounds.indexOf(1000)]) / 1000, 0.2 * 0.7, 0.004);
});

test("semibandit FTPL follows its noise distribution and its resampling cap", async () => {
  let generatorState = 1;
  const sampleUniform = () => {
    generatorState = (generatorState * 48271) % 2147483647;
    return generatorState / 2147483647;
  };
  const sampleExponential = () => -Math.log(sampleUniform());
  const noiseSamplers = {
    gumbel: () => -Math.log(sampleExponential()),
    laplace: () => sampleExponential() - sampleExponential(),
    frechet: () => sampleExponential() ** -0.5,
    gaussian: () => Math.sqrt(2 * sampleExponential()) * Math.cos(2 * Math.PI * sampleUniform()),
  };
  const [means, eta, horizon, runCount] = [[0.2, 0.5, 0.8], 0.15, 60, 1000];
  const simulateRun = (sampleNoise, cap) => {
    const lossEstimates = [0, 0, 0];
    const sampleLeader = () => {
      const scores = lossEstimates.map((total) => sampleNoise() - eta * total);
      return scores.indexOf(Math.max(...scores));
    };
    let regret = 0;
    for (let round = 0; round < horizon; round++) {
      const arm = sampleLeader();
      let drawCount = 1;
      while (drawCount < cap && sampleLeader() !== arm) drawCount++;
      lossEstimates[arm] += sampleUniform() < means[arm] ? drawCount : 0;
      regret += means[arm] - 0.2;
    }
    return regret;
  };
  // Two encodings of choosing one arm of three: m-sets use the kernel, and paths use the oracle.
  const environments = [
    { kind: "m-sets", m: 1, means },
    { kind: "paths", edges: means.map(() => [1, 2]), means },
  ];
  for (const [noise, cap] of Object.keys(noiseSamplers).flatMap((noiseName) =>
    [1, 20].map((cap) => [noiseName, cap]),
  )) {
    const regrets = Array.from({ length: runCount }, () => simulateRun(noiseSamplers[noise], cap));
    const expectedRegret = sum(regrets) / runCount;
    const stderr =
      Math.sqrt(sum(regrets.map((regret) => (regret - expectedRegret) ** 2))) / runCount;
    for (const environment of environments) {
      const policies = [{ kind: "ftpl", eta, noise, cap }];
      const report = await runExperiment({ environment, policies, horizon, runs: runCount });
      assertAgrees(getFinalEstimate(report.policies[0]), {
        name: `${noise} ${cap}`,
        value: expectedRegret,
        stderr,
      });
    }
  }
  const getBounds = (overrides) =>
    engine.check({ environment: environments[0], policies: [{ kind: "ftpl", ...overrides }] })
      .bounds;
  assert.deepEqual(
    [{}, { noise: "gumbel" }, { cap: 3 }].map((overrides) => getBounds(overrides).length),
    [1, 0, 0],
  );
});

test("context-free policies see the same rows, and learn the most frequent label", async () => {
  const table = Array.from({ length: 1000 }, (_, index) => [index % 10 < 8 ? 2 : 1, index % 10]);
  const policies = [
    { kind: "best-fixed-arm" },
    { kind: "uniform" },
    { kind: "thompson" },
    { kind: "exp3", feedback: "full" },
  ];
  const environment = { kind: "contextual", table };
  const report = await runExperiment({ environment, policies, horizon: 500, runs: 100 });
  const [fixedArmReport, uniformReport, ...learnerReports] = report.policies;
  assertAgrees(getFinalEstimate(uniformReport, "mistakes"), { name: "uniform", value: 250 });
  // Mistakes minus regret equal the best fixed arm's mistakes, which depend only on the rows.
  for (const policy of report.policies)
    assertNear(
      getFinalEstimate(policy, "mistakes").mean - getFinalEstimate(policy).mean,
      getFinalEstimate(fixedArmReport, "mistakes").mean,
      1e-9,
    );
  for (const policy of learnerReports)
    assertNear(getFinalEstimate(policy).mean, 5, 5, policy.label);
});
