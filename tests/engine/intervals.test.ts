// Confidence intervals of imported estimates, of probabilities, and in the watch view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getCompatiblePolicies, getEnvironmentKind } from "../../web/engine/catalogue/lookup.ts";
import { assertNear, engine, getFrame, runCli, runExperiment } from "./support.ts";
import { getTablePath } from "./table-support.ts";

const getEstimates = (environment) =>
  engine.check({ environment, policies: [{ kind: "uniform" }] }).properties.estimates;

function assertInterval({ low, high }, expectedLow, expectedHigh) {
  assertNear(low, expectedLow, 6e-5, "low");
  assertNear(high, expectedHigh, 6e-5, "high");
}

test("an imported rate has Wilson's interval, and any other mean has Student's", () => {
  // The roots q of (q - p)^2 = 1.96^2 q(1 - q)/n, for 81/263 and 0/20.
  const rateEstimates = getEstimates({
    kind: "bernoulli",
    means: [81 / 263, 0, 0.5],
    trials: [263, 20, 0],
  });
  assertInterval(rateEstimates[0], 0.2553, 0.3662);
  assertInterval(rateEstimates[1], 0, 0.1611);
  assert.equal(rateEstimates[2].low, undefined);
  // 6, 8, 8 and 10 have the sample variance 8/3, and t(0.975, 3) = 3.182446.
  const halfWidth = 3.182446 * Math.sqrt(2 / 3);
  const table = [6, 8, 8, 10].map((reward) => [1, reward]);
  for (const environment of [
    { kind: "unbounded-outcomes", table },
    { kind: "gaussian", means: [8], variance: 8 / 3, trials: [4] },
  ])
    assertInterval(getEstimates(environment)[0], 8 - halfWidth, 8 + halfWidth);
  assert.equal(getEstimates({ kind: "bernoulli", means: [0.5] }), undefined);
});

test("the command line reports that results are based on estimates, in every format", () => {
  const pattern = /take the estimated means as true.*Control +5,000 +0\.0300 +0\.0256 to 0\.0351/s;
  const runTable = (format) => runCli(["run", getTablePath("control-last"), "--format", format]);
  assert.match(runTable("table").stdout, pattern);
  assert.match(runTable("csv").stderr, pattern);
  assert.equal(JSON.parse(runTable("json").stdout).estimates[1].count, 5000);
});

test("a probability's band is Wilson's interval, and stays within [0, 1]", () => {
  const getHalfWidth = (proportion, sampleCount) =>
    1.959964 * Math.sqrt((proportion * (1 - proportion)) / sampleCount);
  const [lowerLimits, upperLimits] = engine.runDistribution.computeProportionIntervals(
    [1 / 29, 0.95, 1, Number.NaN],
    [getHalfWidth(1 / 29, 29), 0.22, 0.14, Number.NaN],
  );
  assertInterval({ low: lowerLimits[0], high: upperLimits[0] }, 0.0061, 0.1718);
  assert.ok(lowerLimits[1] < 0.73 && upperLimits[1] > 0.95 && upperLimits[1] < 1);
  assert.deepEqual([lowerLimits[2], upperLimits[2], lowerLimits[3]], [0.86, 1, Number.NaN]);
});

test("both ends of a KL interval are at the same divergence from the average", async () => {
  const divergences = {
    poisson: (x, y) => x * Math.log(x / y) + y - x,
    exponential: (x, y) => x / y - 1 - Math.log(x / y),
  };
  for (const [kind, divergence] of Object.entries(divergences)) {
    for (const policyKind of ["kl-ucb", "kl-ucb-plus", "glr-kl-ucb"]) {
      const environment = { kind, means: [9, 5] };
      const { arms } = await getFrame({ environment, policies: [{ kind: policyKind }] }, 30);
      for (const { low, estimate, high } of arms.map(({ shape }) => shape)) {
        assert.ok(low > 0 && low < estimate, `${policyKind} on ${kind}: ${low}`);
        assertNear(divergence(estimate, low), divergence(estimate, high), 1e-6, policyKind);
      }
    }
  }
});

test("every policy's bound is finite at a horizon of 1", async () => {
  const policies = getCompatiblePolicies(getEnvironmentKind("bernoulli"))
    .filter(({ kind, structure }) => !structure && !/^(custom|scripted|minimax)$/.test(kind))
    .map(({ kind }) => ({ kind }));
  const { bounds } = await runExperiment({
    environment: { kind: "bernoulli", means: [0.5, 0.4] },
    policies,
    horizon: 5,
    runs: 1,
    sweep: { x: { path: "horizon", values: [1, 5] } },
  });
  assert.ok(bounds.some(({ policy }) => policies[policy]?.kind === "ucb"));
  for (const { label, policy, values } of bounds)
    assert.ok(values.every(Number.isFinite), `${policies[policy]?.kind}, ${label}: ${values}`);
});
