// Tests the coverage of confidence intervals over many seeds.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNear,
  engine,
  getFinalEstimate,
  readData,
  runCli,
  runExperiment,
} from "./support.ts";

const runOverSeeds = (experiment, seedCount) =>
  Promise.all(
    Array.from(
      { length: seedCount },
      async (_, seed) =>
        (await engine.run(engine.check({ ...experiment, seed }), { measures: "regret" })).policies,
    ),
  );
const computeFraction = (items, predicate) => items.filter(predicate).length / items.length;

/** Fails if `coverage` is more than three standard errors below 95%. */
function assertCoverage(coverage, trialCount, description) {
  assert.ok(
    coverage >= 0.95 - 3 * Math.sqrt((0.95 * 0.05) / trialCount),
    `${description}: ${coverage}`,
  );
}

test("the band allows for a rare failure that no run observed", async () => {
  // 0.55 (63 + 874 Φ(−0.55 √(63/2))).
  const expectedRegret = 35.136;
  const finalEstimates = (await runOverSeeds(readData("defaults/zero-band.json"), 100)).map(
    ([policy]) => getFinalEstimate(policy),
  );
  assert.ok(finalEstimates.every(({ stderr }) => stderr > 0.1));
  assertCoverage(
    computeFraction(
      finalEstimates,
      ({ mean, stderr }) => Math.abs(mean - expectedRegret) <= 1.962 * stderr,
    ),
    100,
    "explore-then-commit",
  );
});

test("the confidence band covers the closed-form regret, with 3 or 100 runs", async () => {
  const uniformExperiment = {
    environment: { kind: "bernoulli", means: [0.7, 0.2] },
    policies: [{ kind: "uniform" }],
    horizon: 40,
  };
  for (const [runCount, criticalValue] of [
    [3, 4.303],
    [100, 1.984],
  ]) {
    const policies = (await runOverSeeds({ ...uniformExperiment, runs: runCount }, 300)).flat();
    assertCoverage(
      computeFraction(
        policies,
        (policy) =>
          Math.abs(getFinalEstimate(policy).mean - 10) <=
          criticalValue * getFinalEstimate(policy).stderr,
      ),
      300,
      runCount,
    );
    assert.ok(policies.every(({ medians }) => !medians.heavyTailed[0]));
  }
});

test("under heavy tails the median is reported first, and its interval has the nominal coverage", async () => {
  const experiment = readData("defaults/heavy-tails.json");
  const seedCount = 60;
  const referencePolicies = (await runExperiment({ ...experiment, seed: 1000, runs: 20_000 }))
    .policies;
  const reports = await runOverSeeds({ ...experiment, runs: 400 }, seedCount);
  for (const [index, { label, medians }] of referencePolicies.entries()) {
    const [trueMedian] = medians.regret.value;
    const estimates = reports.map((policies) => policies[index].medians);
    assertCoverage(
      computeFraction(
        estimates,
        ({ regret }) => regret.low[0] <= trueMedian && trueMedian <= regret.high[0],
      ),
      seedCount,
      label,
    );
    assertCoverage(
      computeFraction(estimates, ({ heavyTailed }) => heavyTailed[0]),
      seedCount,
      `${label} is classified as heavy-tailed`,
    );
  }
  const { stdout } = runCli(["run", "-"], JSON.stringify(experiment));
  assert.match(stdout, /Policy +Median +95% interval +Mean/);
});

test("a median's interval is between the tabled order statistics", async () => {
  const experiment = {
    environment: { kind: "gaussian", arms: 3, prior: {} },
    policies: [{ kind: "uniform" }, { kind: "ucb" }],
    horizon: 20,
  };
  for (const [runCount, rank] of [
    [5, 1],
    [6, 1],
    [9, 2],
    [20, 6],
    [100, 40],
  ]) {
    const [policy, referenceReport] = (
      await engine.run(engine.check({ ...experiment, runs: runCount }), {
        measures: "all",
        reference: 1,
      })
    ).policies;
    const differences = policy.finals.map(
      (regret, runIndex) => regret - referenceReport.finals[runIndex],
    );
    for (const [values, actualMedian] of [
      [policy.finals, policy.medians.regret],
      [differences, policy.medians.difference],
    ]) {
      const sortedValues = values.toSorted((a, b) => a - b);
      const expectedMedian = (sortedValues[(runCount - 1) >> 1] + sortedValues[runCount >> 1]) / 2;
      assert.deepEqual(actualMedian, {
        value: [expectedMedian],
        low: [sortedValues[rank - 1]],
        high: [sortedValues[runCount - rank]],
      });
    }
  }
});

test("a sweep has each point's own median", async () => {
  const experiment = { ...readData("defaults/heavy-tails.json"), runs: 60 };
  const sweptReport = await runExperiment({
    ...experiment,
    sweep: { x: { path: "horizon", values: [50, 100] } },
  });
  const unsweptReport = await runExperiment(experiment);
  assert.equal(
    sweptReport.policies[1].medians.regret.high[1],
    unsweptReport.policies[1].medians.regret.high[0],
  );
});

test("deterministic runs have zero standard error", async () => {
  const tableEnvironment = {
    kind: "losses",
    table: [
      [0, 1],
      [0.2, 0.7],
      [1, 0],
    ],
  };
  const { policies } = await runExperiment({
    environment: tableEnvironment,
    policies: [{ kind: "ucb", ties: "first" }],
    horizon: 3,
  });
  assert.deepEqual(policies[0].regret.stderr, [0, 0, 0]);
});

test("a difference is exactly 0 where only the order of the pulls differs", async () => {
  const environment = { kind: "bernoulli", means: [0.1, 0.7, 0.3, 0.9, 0.45] };
  const policies = [
    { kind: "ucb" },
    { kind: "ucb", label: "Twin" },
    { kind: "greedy", ties: "first" },
  ];
  const report = await engine.run(engine.check({ environment, policies, horizon: 5 }), {
    reference: 0,
  });
  const [twinDifference, greedyDifference] = report.policies
    .slice(1)
    .map(({ differences }) => getFinalEstimate(differences));
  assert.deepEqual(twinDifference, { mean: 0, stderr: 0 });
  assert.equal(greedyDifference.mean, 0);
  // Three runs in a thousand might differ, by up to 5 × 0.8.
  assertNear(1.962 * greedyDifference.stderr, 0.012, 1e-4);
});
