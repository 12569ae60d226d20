// Tests mirror descent on the ball, the cube and the simplex, and the two terms of its regret
// bound.
import assert from "node:assert/strict";
import { test } from "node:test";
import { testLesson } from "./lessons.ts";
import {
  assertAgrees,
  assertNear,
  engine,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (x, y) => sum(x.map((value, index) => value * y[index]));
const subtractScaled = (x, y, factor = 1) => x.map((value, index) => value - factor * y[index]);
/**
 * Applies `f` to the norm of `x` on the ball, or to each entry's magnitude on the cube, preserving
 * direction.
 */
const mapRadially = (actionSet, f, x) =>
  x.map((value) => {
    const length = actionSet === "ball" ? Math.hypot(...x) : Math.abs(value);
    return length && (value * f(length)) / length;
  });
const computeEntropy = (r) => ((1 + r) * Math.log1p(r) + (1 - r) * Math.log1p(-r)) / 2;

test("on the ball and the cube, the steps and the terms follow their formulas", async () => {
  const phases = [
    [-0.9, 0.3, 0],
    [0.2, -0.8, 0.4],
  ];
  const eta = 0.3;
  for (const set of ["ball", "cube"]) {
    const computeNegentropy = (x) =>
      set === "ball" ? computeEntropy(Math.hypot(...x)) : sum(x.map(computeEntropy));
    const computeGradient = (x) => mapRadially(set, Math.atanh, x);
    const rules = {
      quadratic: {
        step: (x, y) => mapRadially(set, (r) => Math.min(r, 1), subtractScaled(x, y, eta)),
        term: (x, nextPoint, y) =>
          dot(subtractScaled(x, nextPoint), y) -
          Math.hypot(...subtractScaled(x, nextPoint)) ** 2 / 2 / eta,
        range: 0.5,
      },
      negentropy: {
        step: (x, y) => mapRadially(set, Math.tanh, subtractScaled(computeGradient(x), y, eta)),
        term: (x, nextPoint) =>
          (computeNegentropy(x) -
            computeNegentropy(nextPoint) -
            dot(computeGradient(nextPoint), subtractScaled(x, nextPoint))) /
          eta,
        range: Math.LN2,
      },
    };
    for (const [potential, { step, term, range }] of Object.entries(rules)) {
      const environment = { kind: "online-linear", set, phases, period: 8, noisy: false };
      const policies = [{ kind: "mirror-descent", potential, eta }];
      const { next, terms } = await getFrame({ environment, policies }, 24);
      let [x, lossSum, incurredLoss, stability] = [[0, 0, 0], [0, 0, 0], 0, 0];
      for (let round = 1; round <= 24; round++) {
        const y = phases[Math.floor((round - 1) / 8) % 2];
        incurredLoss += dot(x, y);
        lossSum = subtractScaled(lossSum, y, -1);
        stability += term(x, step(x, y), y);
        x = step(x, y);
        const regret =
          incurredLoss + (set === "ball" ? Math.hypot(...lossSum) : sum(lossSum.map(Math.abs)));
        assertNear(terms.regret[round], regret, 1e-9);
        assertNear(terms.stability[round], stability, 1e-9);
        assertNear(terms.divergence[round], (range * (set === "ball" ? 1 : 3)) / eta, 1e-9);
      }
      for (const [index, value] of x.entries()) assertNear(next[index], value, 1e-9);
    }
  }
});

test("against Rademacher losses, the regret is a random walk's mean distance", async () => {
  const environment = { kind: "online-linear", phases: [[0]] };
  const experiment = { environment, policies: [{ kind: "mirror-descent" }], horizon: 100 };
  const { policies, bounds } = await runExperiment(experiment);
  // 100 C(100, 50) / 2^100.
  assertAgrees(getFinalEstimate(policies[0]), { name: "walk", value: 7.95892 });
  assertNear(bounds[0].values.at(-1), 10, 1e-9);
  assert.throws(
    () =>
      engine.check({
        ...experiment,
        environment: { ...environment, phases: [Array(201).fill(0)] },
      }),
    /limit of 200/,
  );
});

test("on the simplex, Exp3's terms are ln k/η and the summed KL divergences over η", async () => {
  const environment = { kind: "bernoulli", means: [0.7, 0.5, 0.3] };
  const policies = [{ kind: "mirror-descent", eta: 0.1 }];
  const { curves, terms } = await getFrame({ environment, policies }, 150);
  let [stability, incurredLoss] = [0, 0];
  for (let index = 1; index < 150; index++) {
    for (const { chances: p, estimates } of curves) {
      stability += (p[index - 1] * Math.log(p[index - 1] / p[index])) / 0.1;
      incurredLoss += p[index - 1] * (estimates[index] - estimates[index - 1]);
    }
    assertNear(terms.stability[index], stability, 1e-8);
    assertNear(terms.divergence[index], Math.log(3) / 0.1, 1e-8);
    assertNear(
      terms.regret[index],
      incurredLoss - Math.min(...curves.map((curve) => curve.estimates[index])),
      1e-8,
    );
  }
});

test("the two terms bound the regret in every run, also after the history is downsampled", async () => {
  const phases = [
    [0.1, 0.6, 0.5],
    [0.7, 0.2, 0.5],
  ];
  const cases = [
    ...["negentropy", "tsallis", "log-barrier", "quadratic"].flatMap((potential) =>
      ["bandit", "full"].map((feedback) => [{ kind: "switching" }, { potential, feedback }]),
    ),
    ...["negentropy", "quadratic"].flatMap((potential) =>
      ["ball", "cube"].map((set) => [{ kind: "online-linear", set }, { potential }]),
    ),
  ];
  for (const [runIndex, [environment, policy]] of cases.entries()) {
    const experiment = {
      environment: { ...environment, phases },
      policies: [{ kind: "mirror-descent", ...policy }],
    };
    const { terms, rounds } = await getFrame(experiment, 1000, { run: runIndex });
    assert.ok(rounds.length > 100 && rounds.length < 403);
    for (const index of rounds.keys()) {
      assert.ok(terms.stability[index] > -1e-5);
      assert.ok(terms.regret[index] <= terms.divergence[index] + terms.stability[index] + 1e-5);
    }
  }
});

testLesson(
  "gradient-descent",
  "the learning rate trades off divergence against stability",
  async ([, figure]) => {
    const finalTerms = [];
    for (const policyIndex of [0, 1, 2]) {
      const { terms } = await getFrame(figure.experiment, figure.view.round, {
        policy: policyIndex,
      });
      finalTerms.push([terms.divergence.at(-1), terms.stability.at(-1)]);
    }
    const [slowTerms, tunedTerms, fastTerms] = finalTerms;
    assert.ok(slowTerms[0] > 20 * slowTerms[1] && fastTerms[1] > 20 * fastTerms[0]);
    assertNear(tunedTerms[1] / tunedTerms[0], 1, 0.1);
    assert.ok(sum(tunedTerms) < sum(slowTerms) / 2 && sum(tunedTerms) < sum(fastTerms) / 2);
  },
);
