// Tests the baseline policies and the talks' other policies against reference formulas implemented
// in this file.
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

const flatPriorTenArms = { kind: "bernoulli", arms: 10, prior: {} };

/**
 * Each arm's expected regret and information, by the midpoint rule on a uniform grid of
 * `pointCount` points in [low, high].
 */
function integrateByMidpointRule(logDensities, low, high, pointCount = 6000) {
  const x = Array.from(
    { length: pointCount },
    (_, index) => low + ((high - low) * (index + 0.5)) / pointCount,
  );
  const sumOverGrid = (term) => x.reduce((total, _, index) => total + term(index), 0);
  const arms = logDensities.map((logDensity) => {
    const logValues = x.map(logDensity);
    const maxLogDensity = Math.max(...logValues);
    const total = sumOverGrid((index) => Math.exp(logValues[index] - maxLogDensity));
    const mass = logValues.map((logValue) => Math.exp(logValue - maxLogDensity) / total);
    const computeMidpointSums = (terms, cumulativeSum = 0) =>
      terms.map((term) => {
        cumulativeSum += term;
        return cumulativeSum - term / 2;
      });
    const cdf = computeMidpointSums(mass).map((probability) => probability + 1e-300);
    return {
      mass,
      cdf,
      moment: computeMidpointSums(mass.map((pointMass, index) => pointMass * x[index])),
      mean: sumOverGrid((index) => mass[index] * x[index]),
    };
  });
  const jointCdf = x.map((_, index) => arms.reduce((product, { cdf }) => product * cdf[index], 1));
  const bestArmMasses = arms.map(({ mass, cdf }) =>
    mass.map((pointMass, index) => (pointMass * jointCdf[index]) / cdf[index]),
  );
  const bestProbabilities = bestArmMasses.map((masses) => sumOverGrid((index) => masses[index]));
  const computeConditionalMean = (bestArm, arm) =>
    sumOverGrid(
      (index) =>
        bestArmMasses[bestArm][index] *
        (arm === bestArm ? x[index] : arms[arm].moment[index] / arms[arm].cdf[index]),
    ) / bestProbabilities[bestArm];
  const computeExpectation = (getValue) =>
    bestProbabilities.reduce(
      (total, probability, bestArm) =>
        total + (probability > 0 ? probability * getValue(bestArm) : 0),
      0,
    );
  return arms.map(({ mean }, arm) => ({
    regret: computeExpectation(
      (bestArm) => computeConditionalMean(bestArm, bestArm) - computeConditionalMean(bestArm, arm),
    ),
    information: computeExpectation(
      (bestArm) => (computeConditionalMean(bestArm, arm) - mean) ** 2,
    ),
  }));
}

test("IDS computes each arm's regret and information, and the mixture with the minimum information ratio", async () => {
  const cases = [
    [
      { kind: "bernoulli", means: [0.3, 0.6, 0.5, 0.05] },
      ({ alpha, beta }) =>
        (x) =>
          (alpha - 1) * Math.log(x) + (beta - 1) * Math.log(1 - x),
      0,
      1,
    ],
    [
      { kind: "gaussian", means: [1, 0, 0.6] },
      ({ mean, variance }) =>
        (x) =>
          -((x - mean) ** 2) / (2 * variance),
      -8,
      8,
    ],
  ];
  for (const [environment, createLogDensity, low, high] of cases) {
    for (const round of [4, 30, 200, 1500]) {
      const { arms } = await getFrame(
        { environment, policies: [{ kind: "ids" }], horizon: 1500 },
        round,
      );
      const expectedArms = integrateByMidpointRule(
        arms.map(({ shape }) => createLogDensity(shape)),
        low,
        high,
      );
      const maxInformation = Math.max(...expectedArms.map(({ information }) => information));
      for (const [index, { regret, information }] of expectedArms.entries()) {
        const description = `${environment.kind}, round ${round}, arm ${index}`;
        assertNear(arms[index].expectedRegret, regret, 0.03 * regret, description);
        assertNear(arms[index].information, information, 0.03 * maxInformation, description);
      }
      const computeRatio = (probabilities) => {
        const computeMixture = (key) =>
          arms.reduce((sum, arm, index) => sum + probabilities[index] * arm[key], 0);
        return computeMixture("expectedRegret") ** 2 / computeMixture("information");
      };
      const chosenRatio = computeRatio(arms.map(({ probability }) => probability));
      for (const firstArm of arms.keys())
        for (const secondArm of arms.keys())
          for (let stepIndex = 0; stepIndex <= 100; stepIndex++) {
            const probabilities = arms.map(
              (_, index) =>
                (index === firstArm) * (stepIndex / 100) +
                (index === secondArm) * (1 - stepIndex / 100),
            );
            assert.ok(chosenRatio <= computeRatio(probabilities) * (1 + 1e-9));
          }
    }
  }
});

test("on ten arms with a flat prior, IDS and Tsallis-INF match the published regret", async () => {
  const idsRegret = getFinalEstimate(
    (await runExperiment({ environment: flatPriorTenArms, policies: [{ kind: "ids" }], runs: 500 }))
      .policies[0],
  );
  assertNear(idsRegret.mean, 18.1, 4 * Math.hypot(idsRegret.stderr, 0.4));
  const policies = [{ kind: "tsallis-inf", estimator: "reduced-variance" }];
  const reducedVarianceRegret = getFinalEstimate(
    (await runExperiment({ environment: flatPriorTenArms, policies, horizon: 500 })).policies[0],
  );
  assertNear(reducedVarianceRegret.mean, 45, 4 * Math.hypot(reducedVarianceRegret.stderr, 1));
});

test("UCB-Tuned's index matches the paper's formula", async () => {
  const { arms } = await getFrame(
    {
      environment: { kind: "bernoulli", means: [0.97, 0.9] },
      policies: [{ kind: "ucb-tuned" }],
      horizon: 3000,
    },
    3000,
  );
  for (const { pulls, total, score } of arms) {
    const [mean, logRatio] = [total / pulls, Math.log(3000) / pulls];
    assertNear(
      score,
      mean + Math.sqrt(logRatio * Math.min(0.25, mean * (1 - mean) + Math.sqrt(2 * logRatio))),
      1e-12,
    );
  }
});

test("GLR-KL-UCB restarts in the first round in which a split's statistic exceeds the threshold", async () => {
  const table = Array.from({ length: 200 }, (_, round) => [
    Number(round < 120 ? round % 7 === 3 : round % 5 > 0),
  ]);
  const kl = (p, q) =>
    [p, 1 - p].reduce(
      (sum, x, index) => sum + (x > 0 ? x * Math.log(x / [q, 1 - q][index]) : 0),
      0,
    );
  const mean = (startRound, endRound) =>
    table.slice(startRound, endRound).reduce((sum, [loss]) => sum + 1 - loss, 0) /
    (endRound - startRound);
  const exceedsThreshold = (n) =>
    [...Array(n).keys()]
      .slice(1)
      .some(
        (s) =>
          s * kl(mean(0, s), mean(0, n)) + (n - s) * kl(mean(s, n), mean(0, n)) >
          Math.log((3 * n ** 1.5) / 0.1),
      );
  const alarmRound = [...table.keys()].find(exceedsThreshold);
  const experiment = {
    environment: { kind: "losses", table },
    policies: [{ kind: "glr-kl-ucb", delta: 0.1 }],
    horizon: 200,
  };
  assertNear(
    (await getFrame(experiment, alarmRound)).arms[0].shape.estimate,
    mean(0, alarmRound - 1),
    1e-12,
  );
  assert.equal((await getFrame(experiment, alarmRound + 1)).arms[0].shape.kind, "unknown");
});

test("the minimax game's bounds converge to the linear programme's value, and the policy attains it", async () => {
  const createExperiment = (means, horizon) => ({
    environment: { kind: "bernoulli", means },
    policies: [{ kind: "minimax" }],
    horizon,
    runs: 20000,
  });
  for (const { rounds, regret } of readData("identification.json").minimaxRegret) {
    const { lower, upper, prior } = await getFrame(createExperiment([0.5, 0.5], rounds), 1);
    assert.ok(upper.at(-1) < 1.01 * lower.at(-1));
    // The tolerance allows for the reference's different grid.
    assert.ok(lower.at(-1) < 1.001 * regret && upper.at(-1) > 0.999 * regret, `${rounds} rounds`);
    const [firstMean, secondMean] = prior.toSorted((a, b) => b[2] - a[2])[0];
    const { mean, stderr } = getFinalEstimate(
      (await runExperiment(createExperiment([firstMean, secondMean], rounds))).policies[0],
    );
    assertNear(mean, regret, 0.02 * regret + 4 * stderr);
  }
});

test("sizes over a limit are rejected during validation", () => {
  const createValidator = (kind, armCount, horizon) => () =>
    engine.check({
      environment: { ...flatPriorTenArms, arms: armCount },
      policies: [{ kind }],
      horizon,
    });
  assert.throws(createValidator("minimax", 2, 31), /at most 30, not 31/);
  assert.throws(createValidator("minimax", 3, 5), /needs 2 arms/);
  assert.throws(createValidator("ids", 101, 5), /at most 100 arms/);
});

test("over identical instances the worst-case estimate is unbiased, unlike the maximum of the means", async () => {
  // Every seed simulates the same instance, on which uniform play has expected regret 10.
  const experiment = {
    environment: { kind: "bernoulli", means: [1, 0] },
    policies: [{ kind: "uniform" }],
    horizon: 20,
    runs: 8,
  };
  const createSeeds = (firstSeed) => Array.from({ length: 25 }, (_, index) => firstSeed + index);
  const [worstCaseEstimates, maxMeans] = [[], []];
  for (let trialIndex = 0; trialIndex < 30; trialIndex++) {
    const [{ worstCase, regret }] = (
      await runExperiment({
        ...experiment,
        sweep: { x: { path: "seed", values: createSeeds(100 * trialIndex) } },
      })
    ).policies;
    worstCaseEstimates.push(worstCase.x[0].mean);
    maxMeans.push(Math.max(...regret.mean));
    assert.equal(regret.mean[worstCase.x[0].point], maxMeans.at(-1));
  }
  const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  assertNear(computeMean(worstCaseEstimates), 10, 4 * Math.sqrt(5 / 8 / 30));
  assert.ok(computeMean(maxMeans) > 11.2);
});

test("the slope against ln t of linear regret is 3t/(4 ln 4) times its rate", async () => {
  const validatedExperiment = engine.check({
    environment: { kind: "bernoulli", means: [1, 0] },
    policies: [{ kind: "round-robin" }],
    horizon: 400,
    runs: 4,
  });
  const { policies } = await engine.runComparison(validatedExperiment, { measures: "all" });
  assertNear(
    engine.runDistribution.computeSlopes(policies[0].outcome, validatedExperiment.rounds).y.at(-1),
    150 / Math.log(4),
    1e-9,
  );
});

test("the minigame's regret fractions are its pull fractions times the gaps, and its regret satisfies the theorem", async () => {
  const means = [0.2, 0.9, 0.7];
  const { details } = await getFrame(
    { environment: { kind: "gaussian", means }, policies: [{ kind: "minigame", epsilon: 0.1 }] },
    500,
  );
  const costs = details.averageShares.map(
    (fraction, arm) => fraction * Math.max(0.1, 0.9 - means[arm]),
  );
  assertNear(details.averageRegretShares[0], costs[0] / (costs[0] + costs[1] + costs[2]), 1e-12);
  assert.ok(
    details.regrets.length > 50 &&
      details.regrets.every((regret, index) => regret <= details.bounds[index] * (1 + 1e-4)),
  );
});

test("two-armed Thompson sampling plays each arm with its probability of being best, in a long run and after a large batch", async () => {
  for (const [feedbackSettings, round] of [
    [{}, 3000],
    [{ batch: 400, change: { kind: "switch", period: 400 } }, 801],
  ]) {
    const means = feedbackSettings.batch ? [1, 0] : [0.5, 0.49];
    const experiment = {
      environment: { kind: "bernoulli", means, ...feedbackSettings },
      policies: [{ kind: "thompson", alpha: 0.5, beta: 2 }],
      horizon: round,
    };
    let [excessPlayCount, variance] = [0, 0];
    for (let runIndex = 0; runIndex < 300; runIndex++) {
      const { arms, played } = await getFrame(experiment, round, { run: runIndex });
      assert.ok(arms[played].score >= arms[1 - played].score);
      excessPlayCount += Number(played === 0) - arms[0].chanceBest;
      variance += arms[0].chanceBest * arms[1].chanceBest;
    }
    assertNear(excessPlayCount, 0, 4 * Math.sqrt(variance) + 1e-6);
  }
});
