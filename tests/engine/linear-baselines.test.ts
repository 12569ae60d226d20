// Tests linear IDS, the design-based policies and delayed rewards against reference formulas
// implemented in this file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { testLesson } from "./lessons.ts";
import { assertNear, engine, getFinalEstimate, getFrame, runExperiment } from "./support.ts";

const actions = [
  [1, 0],
  [0, 1],
  [0.6, 0.7],
  [-0.5, 0.4],
];
const planarEnvironment = { kind: "linear", actions, theta: [0.6, 0.3], variance: 0.25 };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (x, y) => sum(x.map((value, index) => value * y[index]));
const getSortedArms = ({ arms }) => arms.toSorted((left, right) => left.arm - right.arm);

/** Solves (ridge I + Σ w a a') x = b for x by Gauss-Jordan elimination. */
function solveWeightedSystem(points, weights, b, ridge = 0) {
  const rows = b.map((rightHandSide, i) => [
    ...b.map(
      (_, j) => (i === j ? ridge : 0) + sum(points.map((a, index) => weights[index] * a[i] * a[j])),
    ),
    rightHandSide,
  ]);
  for (const i of b.keys()) {
    const pivotRow = rows[i].map((value) => value / rows[i][i]);
    for (const [j, row] of rows.entries())
      rows[j] = j === i ? pivotRow : row.map((value, index) => value - row[i] * pivotRow[index]);
  }
  return rows.map((row) => row.at(-1));
}

async function getFrames(experiment, roundCount) {
  const frames = [];
  for (let round = 1; round <= roundCount; round++) frames.push(await getFrame(experiment, round));
  return frames;
}

test("linear IDS's regret and information match quadrature over its posterior", async () => {
  const policies = [{ kind: "ids", draws: 10000 }];
  const frame = await getFrame({ environment: planarEnvironment, policies }, 4);
  const [[xx, xy], [, yy]] = frame.ellipse;
  const [width, shear] = [Math.sqrt(xx), xy / Math.sqrt(xx)];
  const grid = Array.from({ length: 240 }, (_, index) => (index - 119.5) / 24);
  const masses = actions.map(() => 0);
  const moments = actions.map(() => actions.map(() => 0));
  for (const u of grid) {
    for (const v of grid) {
      const [x, y] = frame.estimate;
      const theta = [x + width * u, y + shear * u + Math.sqrt(yy - shear ** 2) * v];
      const means = actions.map((a) => dot(a, theta));
      const bestArm = means.indexOf(Math.max(...means));
      const mass = Math.exp(-(u * u + v * v) / 2) / (2 * Math.PI * 24 * 24);
      masses[bestArm] += mass;
      for (const [arm, mean] of means.entries()) moments[bestArm][arm] += mass * mean;
    }
  }
  const arms = getSortedArms(frame);
  for (const { arm, estimate, width, expectedRegret, information } of arms) {
    const varianceTerms = masses.map(
      (p, bestArm) => p && p * (moments[bestArm][arm] / p - estimate) ** 2,
    );
    assertNear(expectedRegret, sum(moments.map((row, bestArm) => row[bestArm] - row[arm])), 0.03);
    assertNear(information, sum(varianceTerms), 0.06 * width ** 2);
  }
  const computeRatio = (getProbability) =>
    sum(arms.map((arm) => getProbability(arm) * arm.expectedRegret)) ** 2 /
    sum(arms.map((arm) => getProbability(arm) * arm.information));
  for (const firstArm of arms) {
    for (const secondArm of arms) {
      for (let p = 0; p <= 1; p += 0.02) {
        const mixtureRatio = computeRatio(
          (arm) => p * (arm === firstArm) + (1 - p) * (arm === secondArm),
        );
        assert.ok(computeRatio((arm) => arm.probability) <= mixtureRatio * (1 + 1e-9));
      }
    }
  }
});

test("a design meets Kiefer and Wolfowitz's condition, whatever the span and the units", async () => {
  for (let seed = 1; seed <= 12; seed++) {
    const rank = 1 + (seed % 6);
    const points = Array.from({ length: 5 * seed }, (_, rowIndex) =>
      Array.from({ length: rank }, (_, index) =>
        Math.sin(seed + (rowIndex + 1) ** 2 * (index + 1.3)),
      ),
    );
    // One coordinate is scaled by 1e-7, one is a linear combination of the others, and one is 0.
    const embeddedActions = points.map(([firstCoordinate, ...otherCoordinates]) => [
      1e-7 * firstCoordinate,
      ...otherCoordinates,
      firstCoordinate - sum(otherCoordinates),
      0,
    ]);
    const environment = { kind: "linear", actions: embeddedActions, prior: {} };
    const frame = await getFrame({ environment, policies: [{ kind: "exp2" }] }, 1);
    const designWeights = getSortedArms(frame).map(({ share }) => share);
    assert.equal(frame.rank, rank);
    assertNear(sum(designWeights), 1, 1e-12);
    assert.ok(designWeights.every((weight) => weight >= 0));
    const g = Math.max(...points.map((a) => dot(a, solveWeightedSystem(points, designWeights, a))));
    assertNear(g, 1.005 * rank, 0.00501 * rank);
  }
});

test("phased elimination plays its quotas, and eliminates by the phase's least-squares estimate", async () => {
  // The design is half on each axis, so each has ⌈2 · 2 · ½ · 4 ln(4 · 2/δ)⌉ = 17 plays.
  const environment = { ...planarEnvironment, theta: [1, 0.1] };
  const policies = [{ kind: "phased-elimination", delta: 1 }];
  const frames = await getFrames({ environment, policies }, 35);
  const nextFrame = frames.pop();
  assert.deepEqual(frames[0].phase, { number: 1, accuracy: 0.25, lastRound: 34 });
  const theta = [0, 1].map(
    (arm) => sum(frames.filter(({ played }) => played === arm).map(({ reward }) => reward)) / 17,
  );
  const means = actions.map((a) => dot(a, theta));
  assert.deepEqual(
    [nextFrame.phase.number, nextFrame.phase.accuracy, nextFrame.activeCount],
    [2, 0.125, 2],
  );
  for (const { arm, isActive, estimate } of nextFrame.arms) {
    assert.equal(isActive, Math.max(...means) - means[arm] <= 0.5);
    if (isActive) assertNear(estimate, means[arm], 1e-8);
  }
  // With a delay, a phase waits for its own rewards and uses no others.
  const delayedExperiment = { environment: { ...environment, delay: 5 }, policies };
  assert.equal((await getFrame(delayedExperiment, 39)).phase.number, 1);
  const getEstimates = ({ arms }) => getSortedArms({ arms }).map(({ estimate }) => estimate);
  assert.deepEqual(getEstimates(await getFrame(delayedExperiment, 40)), getEstimates(nextFrame));
});

test("Exp2 weights each reward by the probabilities of the round in which it was played", async () => {
  for (const delay of [0, 3]) {
    const policies = [{ kind: "exp2", eta: 0.1, rewardSize: 2 }];
    const frames = await getFrames({ environment: { ...planarEnvironment, delay }, policies }, 14);
    const gains = [];
    for (const [index, frame] of frames.entries()) {
      const arrivedGains = gains.slice(0, Math.max(0, index - delay));
      const weights = actions.map((a) =>
        Math.exp((0.1 * sum(arrivedGains.map((x) => dot(a, x)))) / 2),
      );
      const probabilities = weights.map(
        (weight, arm) => (0.8 * weight) / sum(weights) + 0.1 * (arm < 2),
      );
      for (const { arm, probability } of frame.arms)
        assertNear(probability, probabilities[arm], 1e-10);
      gains.push(
        solveWeightedSystem(actions, probabilities, actions[frame.played]).map(
          (x) => x * frame.reward,
        ),
      );
    }
  }
});

test("an estimate uses exactly the rewards that have arrived, on every action set", async () => {
  const actionSets = [{ kind: "random" }, { kind: "fresh" }, { kind: "ball" }, { kind: "cube" }];
  for (const actionSet of actionSets) {
    const environment = { kind: "linear", actionSet, theta: [0.6, 0.3], batch: 3, delay: 2 };
    const experiment = { environment, policies: [{ kind: "linucb", lambda: 1 }] };
    const frames = await getFrames(experiment, 13);
    for (const [elapsedRounds, { estimate }] of frames.entries()) {
      const observedFrames = frames.slice(0, 3 * Math.floor(Math.max(0, elapsedRounds - 2) / 3));
      const b = [0, 1].map((i) =>
        sum(observedFrames.map(({ action, reward }) => action[i] * reward)),
      );
      const points = observedFrames.map(({ action }) => action);
      for (const [i, value] of solveWeightedSystem(points, Array(13).fill(1), b, 1).entries())
        assertNear(estimate[i], value, 1e-10, actionSet.kind);
    }
    assert.deepEqual(engine.check(experiment).bounds, []);
  }
});

test("a finite-armed policy waits for a linear problem's batches too", async () => {
  const policies = [{ kind: "thompson" }];
  const commonSettings = { policies, horizon: 200, runs: 20 };
  const means = actions.map((a) => dot(a, planarEnvironment.theta));
  const [linearReport, finiteReport] = await Promise.all(
    [planarEnvironment, { kind: "gaussian", means, variance: 0.25 }].map((environment) =>
      runExperiment({ environment: { ...environment, batch: 25 }, ...commonSettings }),
    ),
  );
  assertNear(
    getFinalEstimate(linearReport.policies[0]).mean,
    getFinalEstimate(finiteReport.policies[0]).mean,
    1e-9,
  );
});

test("an action set that is too large, or is not a list, is rejected during validation", () => {
  const assertRejects = (policy, actionSet, expectedMessage, overrides) =>
    assert.throws(
      () =>
        engine.check({
          environment: { kind: "linear", actionSet, dimension: 100, prior: {}, ...overrides },
          policies: [policy],
        }),
      expectedMessage,
    );
  assertRejects({ kind: "ids" }, { kind: "random", count: 1001 }, /at most 1,?000/);
  assertRejects({ kind: "ids" }, { kind: "ball" }, /needs a list/);
  assertRejects(
    { kind: "ids", draws: 5000 },
    { kind: "fresh", count: 50 },
    /draws times the actions/,
  );
  for (const kind of ["exp2", "phased-elimination"]) {
    assertRejects({ kind }, { kind: "random", count: 501 }, /squared dimension/);
    assertRejects({ kind }, { kind: "fresh" }, /a fixed list/);
  }
  assertRejects({ kind: "custom" }, { kind: "fresh" }, /each reward at once/, { batch: 2 });
});

testLesson(
  "optimal-design",
  "batching increases phased elimination's regret by a third",
  async ([, figure]) => {
    const { policies } = await runExperiment(figure.experiment);
    const [phasedRatio, linUcbRatio] = policies.map(
      ({ regret: { mean } }) => mean.at(-1) / mean[0],
    );
    assertNear(phasedRatio, 4 / 3, 0.1);
    assert.ok(linUcbRatio > 2);
    const costs = policies.map(({ regret: { mean } }) => mean.at(-1) - mean[0]);
    assert.ok(Math.max(...costs) < 1.3 * Math.min(...costs));
  },
);
