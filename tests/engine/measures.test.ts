// Tests measures, paired differences, bounds and the other environments against closed forms.
import assert from "node:assert/strict";
import { test } from "node:test";
import Papa from "papaparse";
import { finalsToCsv, toCsv } from "../../web/engine/report/csv.ts";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

const runAllMeasures = (experiment, options) =>
  engine.run(engine.check(experiment), { measures: "all", ...options });
const twoArms = { kind: "bernoulli", means: [0.5, 0.4] };
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const computeStandardError = (values) =>
  Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1));
const assertSeriesAgrees = (series, index, value, name) =>
  assertAgrees({ mean: series.mean.at(index), stderr: series.stderr.at(index) }, { name, value });

test("every measure of uniform play has its closed form", async () => {
  const { policies, rounds } = await runAllMeasures({
    environment: twoArms,
    policies: [{ kind: "uniform" }],
    horizon: 400,
    runs: 4000,
    seed: 2,
  });
  const [uniformReport] = policies;
  const totals = { regret: 20, realisedRegret: 20, reward: 180, optimalPlays: 200 };
  for (const [measure, expectedTotal] of Object.entries(totals)) {
    assertSeriesAgrees(uniformReport[measure], -1, expectedTotal, measure);
    for (const index of [0, 50, -1])
      assertSeriesAgrees(
        uniformReport[`${measure}PerRound`],
        index,
        expectedTotal / 400,
        `${measure} per round`,
      );
  }
  const getFinalDeviation = (series) => series.stderr.at(-1) * Math.sqrt(4000);
  assertNear(getFinalDeviation(uniformReport.regret), 1, 0.05);
  assertNear(getFinalDeviation(uniformReport.realisedRegret), Math.sqrt(400 * 0.45 * 0.55), 0.5);
  assertNear(
    getFinalDeviation(uniformReport.regretPerRound),
    0.05 / Math.sqrt(400 - rounds.at(-2)),
    0.002,
  );
  for (const [index, round] of rounds.entries())
    assertNear(
      uniformReport.arm1Plays.mean[index] + uniformReport.arm2Plays.mean[index],
      round,
      1e-9,
    );
  assert.deepEqual(uniformReport.arm1Plays, uniformReport.optimalPlays);
  // Regret is 0.1 Binomial(400, 1/2), whose standard deviation is 1.
  assert.equal(uniformReport.quantiles.runs, 1000);
  for (const [levelIndex, z] of [-1.645, -0.674, 0, 0.674, 1.645].entries())
    assertNear(uniformReport.quantiles.curves[levelIndex].at(-1), 20 + z, 0.3);
});

test("a paired difference is the mean of per-run differences, and does not change any policy's results", async () => {
  const experiment = {
    environment: twoArms,
    policies: [{ kind: "kl-ucb" }, { kind: "ucb" }, { kind: "ucb" }],
    runs: 300,
  };
  const { policies, reference } = await runAllMeasures(experiment, { reference: 1 });
  const runDifferences = policies[0].finals.map(
    (regret, index) => regret - policies[1].finals[index],
  );
  const difference = getFinalEstimate(policies[0].differences);
  assertNear(difference.mean, mean(runDifferences), 1e-9);
  assertNear(difference.stderr, computeStandardError(runDifferences), 1e-9);
  assert.ok(
    difference.stderr <
      0.7 * Math.hypot(getFinalEstimate(policies[0]).stderr, getFinalEstimate(policies[1]).stderr),
  );
  assert.deepEqual([reference, policies[1].differences], ["UCB", undefined]);
  assert.deepEqual(getFinalEstimate(policies[2].differences), { mean: 0, stderr: 0 });
  assert.deepEqual(
    policies.map(({ regret }) => regret),
    (await runExperiment(experiment)).policies.map(({ regret }) => regret),
  );
  assert.equal(
    (await getFrame(experiment, 1000, { run: 217 })).primaryTotal,
    policies[0].finals[217],
  );
  await assert.rejects(runAllMeasures(experiment, { reference: 3 }), /from 0 to 2, not 3/);
});

test("CSV contains every measure, and labels are escaped as text", async () => {
  const labels = ["=1+1", "+x", "-x", "@x"];
  const report = await runAllMeasures(
    {
      environment: twoArms,
      policies: labels.map((label) => ({ kind: "ucb", label })),
      horizon: 5,
      runs: 9,
    },
    { reference: 0 },
  );
  const parseCsv = (chunks) => Papa.parse([...chunks].join("").trim(), { header: true }).data;
  const rows = parseCsv(toCsv(report));
  const getDistinctValues = (csvRows, key) => [...new Set(csvRows.map((row) => row[key]))];
  for (const csvRows of [rows, parseCsv(finalsToCsv(report))])
    assert.deepEqual(
      getDistinctValues(csvRows, "policy"),
      labels.map((label) => `'${label}`),
    );
  assert.deepEqual(getDistinctValues(rows, "minus"), ["", "'=1+1"]);
  for (const measure of [
    "pseudoRegretPerRound",
    "realisedRegret",
    "arm2Plays",
    "pseudoRegretQuantile0.95",
  ])
    assert.ok(getDistinctValues(rows, "measure").includes(measure), measure);
  assert.ok(
    rows.some((row) => Number(row.mean) < 0),
    "negative numbers stay numbers",
  );
});

test("Bayes-optimal play earns the exact value, and Gittins and Thompson earn less", async () => {
  const environment = { kind: "bernoulli", arms: 2, prior: {} };
  const policies = ["bayes-optimal", "gittins", "thompson"].map((kind) => ({ kind }));
  const report = await runAllMeasures(
    { environment, policies, horizon: 60, runs: 60_000 },
    { measures: "regret", reference: 0 },
  );
  const [{ name, value }] = findReferences(/bayes_optimal_reward\/n=60/);
  assertAgrees(getFinalEstimate(report.policies[0]), { name, value: 40 - value });
  const [gittinsDifference, thompsonDifference] = report.policies
    .slice(1)
    .map(({ differences }) => getFinalEstimate(differences));
  assert.ok(
    gittinsDifference.mean > -3 * gittinsDifference.stderr &&
      gittinsDifference.mean < 0.1 &&
      thompsonDifference.mean > 0.5,
  );
  const longReport = await runExperiment({
    environment,
    policies: policies.slice(0, 1),
    horizon: 200,
    runs: 2000,
  });
  assert.ok(
    getFinalEstimate(longReport.policies[0]).mean > 1.748 &&
      getFinalEstimate(longReport.policies[0]).mean < 2.7,
  );
});

test("Beta rewards have their mean and variance", async () => {
  const environment = { kind: "beta", means: [0.3], concentration: 6 };
  const { policies, bounds, lowerBound } = await runExperiment({
    environment,
    policies: [{ kind: "thompson" }],
    horizon: 1,
    runs: 20_000,
  });
  assertSeriesAgrees(policies[0].reward, 0, 0.3, "mean");
  assertNear(policies[0].reward.stderr[0] ** 2 * 20_000, 0.03, 0.0013);
  assert.deepEqual([bounds, lowerBound], [[], undefined]);
});

test("each arm may have its own prior", async () => {
  const environment = { kind: "bernoulli", arms: 2, prior: { alpha: [1, 9], beta: 3 } };
  const policies = [1, 2].map((arm) => ({ kind: "scripted", plays: [arm] }));
  const report = await runExperiment({ environment, policies, horizon: 1, runs: 5000 });
  for (const [arm, value] of [0.25, 0.75].entries())
    assertSeriesAgrees(report.policies[arm].reward, 0, value, "mean");
  assert.throws(
    () => engine.check({ environment: { ...environment, arms: 3 }, policies }),
    /environment.prior.alpha must have one entry for each arm/,
  );
});

test("regret under changing means is against each round's best", async () => {
  const firstArmPolicy = { kind: "scripted", plays: Array(100).fill(1) };
  const runChangingMeans = (kind, means, change, runCount) =>
    runExperiment({
      environment: { kind, means, change },
      policies: [firstArmPolicy],
      horizon: 100,
      runs: runCount,
    });
  // The first arm has means 0.9, 0.1 and 0.5 in turn, for 40, 40 and 20 rounds.
  const rotatedReport = await runChangingMeans(
    "bernoulli",
    [0.9, 0.5, 0.1],
    { kind: "switch", period: 40 },
    1,
  );
  assertNear(getFinalEstimate(rotatedReport.policies[0]).mean, 40, 1e-9);
  const shuffledReport = await runChangingMeans(
    "bernoulli",
    [0.9, 0.5, 0.1],
    { kind: "switch", period: 40, order: "shuffle" },
    4000,
  );
  assertSeriesAgrees(shuffledReport.policies[0].regret, -1, 60 * 0.4, "shuffled");
  // After s steps, the other arm leads by d sqrt(s/pi) on average.
  const driftedReport = await runChangingMeans(
    "gaussian",
    [0, 0],
    { kind: "drift", deviation: 0.1 },
    4000,
  );
  const expectedRegret =
    100 * mean(Array.from({ length: 100 }, (_, stepCount) => 0.1 * Math.sqrt(stepCount / Math.PI)));
  for (const measure of ["regret", "realisedRegret"])
    assertSeriesAgrees(driftedReport.policies[0][measure], -1, expectedRegret, measure);
  // Large drift steps that reflect at the boundaries make both means uniform.
  const reflectedReport = await runChangingMeans(
    "bernoulli",
    [1, 1],
    { kind: "drift", deviation: 50 },
    2000,
  );
  assertSeriesAgrees(reflectedReport.policies[0].regret, -1, 99 / 6, "reflected");
});

test("a batch's rewards are observed only once the batch is complete", async () => {
  const experiment = {
    environment: { ...twoArms, batch: 10 },
    policies: [{ kind: "ucb", ties: "first" }],
    horizon: 50,
  };
  const getObservedPulls = async (round) =>
    (await getFrame(experiment, round)).arms.map(({ pulls }) => pulls);
  assert.deepEqual(
    [
      await getObservedPulls(10),
      await getObservedPulls(11),
      await getObservedPulls(20),
      await getObservedPulls(21),
    ],
    [
      [0, 0],
      [10, 0],
      [10, 0],
      [10, 10],
    ],
  );
});

test("bounds have their stated values, and lie above the regret", async () => {
  const n = 100_000;
  const kinds = ["ucb", "ucb1", "moss", "kl-ucb-plus-plus"];
  const policies = kinds.map((kind) => ({ kind }));
  const [logHorizon, tailConstant] = [Math.log(n), 1 + Math.PI ** 2 / 3];
  const ucbBound = Math.sqrt(16 * n * logHorizon) + ((n + 2) / n) * Math.sqrt(n / (2 * logHorizon));
  const cases = [
    [
      { kind: "bernoulli", means: [0.9, 0.4] },
      [
        2 + ucbBound,
        16 * logHorizon + tailConstant / 2,
        19.5 * Math.sqrt(2 * n) + 0.5,
        38 * Math.sqrt(2 * n) + 2,
      ],
    ],
    [
      { kind: "gaussian", means: [0, -3], variance: 4 },
      [3 + 4 * ucbBound, (128 * logHorizon) / 3 + 3 * tailConstant, 78 * Math.sqrt(2 * n) + 3],
    ],
  ];
  for (const [environment, expectedBounds] of cases) {
    const report = await runExperiment({ environment, policies, horizon: n, runs: 8 });
    const upperBounds = report.bounds.filter(({ side }) => side === "upper");
    assert.equal(upperBounds.length, expectedBounds.length);
    for (const { policy, values } of upperBounds) {
      assertNear(values.at(-1), expectedBounds[policy], 1e-8, kinds[policy]);
      assert.ok(
        values.every((bound, index) => bound >= report.policies[policy].regret.mean[index]),
      );
    }
  }
});

test("a bound is offered only where its assumptions hold", () => {
  const getBoundSides = (environment, policy) =>
    engine
      .check({ environment, policies: [policy] })
      .bounds.map(({ side }) => side)
      .join(" ");
  const priorEnvironment = { kind: "bernoulli", arms: 3, prior: { alpha: 2 } };
  assert.equal(getBoundSides(twoArms, { kind: "ucb1" }), "asymptotic minimax upper");
  assert.equal(getBoundSides(twoArms, { kind: "ucb1", c: 0.1 }), "asymptotic minimax");
  assert.equal(getBoundSides(twoArms, { kind: "thompson" }), "asymptotic minimax");
  assert.equal(getBoundSides({ ...twoArms, batch: 2 }, { kind: "ucb" }), "asymptotic minimax");
  assert.equal(getBoundSides({ ...twoArms, change: { kind: "drift" } }, { kind: "ucb" }), "");
  assert.equal(getBoundSides(priorEnvironment, { kind: "thompson", alpha: 2 }), "asymptotic upper");
  assert.equal(
    getBoundSides(priorEnvironment, { kind: "thompson", alpha: [2, 2, 1] }),
    "asymptotic",
  );
  assert.equal(
    getBoundSides({ kind: "gaussian", means: [0, 1] }, { kind: "ucb", noiseVariance: 0.1 }),
    "asymptotic",
  );
});
