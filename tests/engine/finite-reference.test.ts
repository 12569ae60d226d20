// Tests the shipped WebAssembly against independently computed values.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  readData,
  runExperiment,
} from "./support.ts";

const policies = {
  ts_uniform: { kind: "thompson" },
  ts_pessimistic: { kind: "thompson", beta: [10, 1] },
  ts_optimistic: { kind: "thompson", alpha: 10 },
  ucb_delta: { kind: "ucb" },
  ucb1: { kind: "ucb1" },
  moss: { kind: "moss" },
  klucb: { kind: "kl-ucb" },
  klucb_plus: { kind: "kl-ucb-plus" },
  klucb_star: { kind: "kl-ucb-star" },
  klucb_plusplus: { kind: "kl-ucb-plus-plus" },
  greedy: { kind: "greedy" },
};

function parseEnvironment(name) {
  const means = /\((.*)\)/.exec(name)?.[1].split(",").map(Number);
  return means
    ? { kind: "bernoulli", means }
    : { kind: "bernoulli", arms: 2, prior: { alpha: 1, beta: 1 } };
}

async function measureRegret(referenceName, policyName, horizon, runCount, seed) {
  const report = await runExperiment({
    environment: parseEnvironment(referenceName),
    policies: [policies[policyName]],
    horizon,
    runs: runCount,
    seed,
  });
  return getFinalEstimate(report.policies[0]);
}

test("exact frequentist and Bayesian regret", async () => {
  for (const [seed, entry] of findReferences(/^exact_(bayes_)?regret\//).entries()) {
    const [, policyName, horizonText] = /\/(\w+)\/n=(\d+)/.exec(entry.name);
    assertAgrees(
      await measureRegret(entry.name, policyName, Number(horizonText), 40_000, seed),
      entry,
    );
  }
});

test("simulated regret over 1,000 rounds, and the differences in the talk's figures", async () => {
  for (const [seed, entry] of findReferences(/^(regret_n1000|figure\d)\//).entries()) {
    // Separate seeds make the two sides of a difference independent.
    const policyNames = entry.name.split("/")[1].split("_minus_");
    const [firstRegret, secondRegret = { mean: 0, stderr: 0 }] = await Promise.all(
      policyNames.map((policyName, sideIndex) =>
        measureRegret(entry.name, policyName, 1000, 3000, 2 * seed + sideIndex),
      ),
    );
    assertAgrees(
      {
        mean: firstRegret.mean - secondRegret.mean,
        stderr: Math.hypot(firstRegret.stderr, secondRegret.stderr),
      },
      entry,
    );
  }
});

test("Lai-Robbins constants and allocations", () => {
  const getLowerBound = (environment) =>
    engine.check({ environment, policies: [policies.ucb1] }).properties.lowerBound;
  for (const { name, value } of findReferences(/^lai_robbins\//))
    assertNear(getLowerBound(parseEnvironment(name)).constant, value, 1e-8, name);

  const unconstrainedCases = readData("lower-bounds.json").filter(
    ({ structure }) => structure.kind === "unconstrained",
  );
  assert.ok(unconstrainedCases.length > 0);
  for (const { name, family, means, variance, constant, allocation } of unconstrainedCases) {
    const bound = getLowerBound({ kind: family, means, variance: variance ?? undefined });
    assertNear(bound.constant, constant, 1e-6 * constant, name);
    for (const [arm, expectedPulls] of allocation.entries()) {
      if (expectedPulls === null) assert.equal(bound.allocation[arm], null);
      else assertNear(bound.allocation[arm], expectedPulls, 1e-5 * expectedPulls, name);
    }
  }
});

test("probabilities of being best", async () => {
  for (const { name, setting, value } of findReferences(/^prob_best\/(?!gaussian)/)) {
    const distributions = [...setting.split(":")[0].matchAll(/Beta\(([\d.]+), ?([\d.]+)\)/g)];
    const [alpha, beta] = [1, 2].map((groupIndex) =>
      distributions.map((distribution) => Number(distribution[groupIndex])),
    );
    const environment = { kind: "bernoulli", means: distributions.map(() => 0.5) };
    const { arms } = await getFrame(
      { environment, policies: [{ kind: "thompson", alpha, beta }] },
      1,
    );
    for (const [arm, probability] of [value].flat().entries())
      assertNear(arms[arm].chanceBest, probability, 1e-8, name);
  }
  const policy = { kind: "thompson", priorMean: [0.4, 0.1], priorVariance: [0.2, 0.5] };
  const { arms } = await getFrame(
    { environment: { kind: "gaussian", means: [0, 0] }, policies: [policy] },
    1,
  );
  assertNear(arms[0].chanceBest, findReferences(/^prob_best\/gaussian/)[0].value, 1e-8);
});

test("a watched KL index solves its equation", async () => {
  const experiment = {
    environment: { kind: "bernoulli", means: [0.5, 0.4, 0] },
    policies: [{ kind: "kl-ucb", budget: "plain" }],
  };
  const computeKlTerm = (x, y) => (x > 0 ? x * Math.log(x / y) : 0);
  for (const { pulls, shape, score } of (await getFrame(experiment, 700)).arms) {
    assertNear(
      pulls * (computeKlTerm(shape.estimate, score) + computeKlTerm(1 - shape.estimate, 1 - score)),
      Math.log(700),
      1e-8,
    );
  }
});
