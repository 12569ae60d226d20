import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, engine, getFinalEstimate, runExperiment } from "./support.ts";

const table = Array.from({ length: 40 }, (_, index) => [
  index % 4 === 3 ? 1 : 1 + (index % 4),
  100 + 7 * Math.sin(index) + 9 * (index % 4),
]);
const createExperiment = (policy, overrides = {}, environment = {}) => ({
  environment: { kind: "contextual", table, ...environment },
  policies: [policy],
  horizon: 40,
  runs: 200,
  ...overrides,
});

function getRunFrame(experiment, round, runNumber = 0) {
  return new Promise((resolve, reject) => {
    const replayController = engine.createReplayController((update) => {
      if ("progress" in update) return;
      replayController.close();
      "error" in update ? reject(new Error(update.error)) : resolve(update.frame);
    });
    replayController.showRound(engine.check(experiment), 0, runNumber, round);
  });
}

async function getRunFrames(experiment, runNumber) {
  const frames = [];
  for (let round = 1; round <= 40; round++)
    frames.push(await getRunFrame(experiment, round, runNumber));
  return frames;
}

/**
 * Returns each round's predictions and widths, by directly inverting each arm's 2 by 2 Gram matrix.
 */
function computeRidgeFits(frames, lambda) {
  const mean = table.reduce((sum, [, x]) => sum + x, 0) / 40;
  const deviation = Math.sqrt(table.reduce((sum, [, x]) => sum + (x - mean) ** 2, 0) / 40);
  const sums = [0, 1, 2].map(() => ({ xx: lambda, x: 0, n: lambda, xy: 0, y: 0 }));
  return frames.map(({ row, arm }) => {
    const z = (table[row][1] - mean) / deviation;
    const fits = sums.map(({ xx, x, n, xy, y }) => {
      const [u, v] = [n * z - x, xx - x * z].map((entry) => entry / (xx * n - x * x));
      return { prediction: u * xy + v * y, width: Math.sqrt(u * z + v) };
    });
    const reward = Number(table[row][0] === arm + 1);
    const { xx, x, n, xy, y } = sums[arm];
    sums[arm] = { xx: xx + z * z, x: x + z, n: n + 1, xy: xy + z * reward, y: y + reward };
    return fits;
  });
}

test("LinUCB's scores match the ridge formula, and it plays the arm with the highest score", async () => {
  const frames = await getRunFrames(createExperiment({ kind: "linucb", c: 0.7, lambda: 2 }));
  for (const [index, fits] of computeRidgeFits(frames, 2).entries()) {
    const { scores, arm } = frames[index];
    for (const [armIndex, { prediction, width }] of fits.entries())
      assertNear(scores[armIndex], prediction + 0.7 * width, 1e-10);
    assert.equal(scores[arm], Math.max(...scores));
  }
});

test("Thompson's scores are normal about the ridge prediction", async () => {
  const standardisedScores = [];
  for (let runNumber = 0; runNumber < 8; runNumber++) {
    const frames = await getRunFrames(
      createExperiment({ kind: "linear-thompson", sigma: 0.5 }),
      runNumber,
    );
    for (const [index, fits] of computeRidgeFits(frames, 1).entries())
      standardisedScores.push(
        ...fits.map((fit, arm) => (frames[index].scores[arm] - fit.prediction) / fit.width),
      );
  }
  const computeMoment = (power) =>
    standardisedScores.reduce((sum, z) => sum + (z / 0.5) ** power, 0) / standardisedScores.length;
  assertNear(computeMoment(1), 0, 4 / Math.sqrt(standardisedScores.length));
  assertNear(computeMoment(2), 1, 4 * Math.sqrt(2 / standardisedScores.length));
});

test("a run sees each row once, in an order that all policies share", async () => {
  const getRowOrder = async (kind, runNumber) =>
    (await getRunFrames(createExperiment({ kind }), runNumber)).map(({ row }) => row);
  const order = await getRowOrder("linucb", 0);
  assert.equal(new Set(order).size, 40);
  assert.deepEqual(await getRowOrder("epsilon-greedy", 0), order);
  assert.notDeepEqual(await getRowOrder("linucb", 1), order);
});

test("the rewards of the best fixed arm and of random play match their closed forms", async () => {
  const [fixedArmReport] = (await runExperiment(createExperiment({ kind: "best-fixed-arm" })))
    .policies;
  assert.deepEqual(
    ["regret", "reward", "mistakes"].map(
      (measure) => getFinalEstimate(fixedArmReport, measure).mean,
    ),
    [0, 20, 20],
  );
  // Half the rows have the best arm's label, so its expected reward over 10 shuffled rounds is 5.
  assertNear(fixedArmReport.reward.mean[9], 5, 4 * fixedArmReport.reward.stderr[9]);
  const [randomPlayReport] = (
    await runExperiment(createExperiment({ kind: "epsilon-greedy", epsilon: 1 }))
  ).policies;
  assertNear(
    getFinalEstimate(randomPlayReport).mean,
    20 - 40 / 3,
    4 * getFinalEstimate(randomPlayReport).stderr,
  );
});

test("invalid labelled data is rejected with the path of the error", () => {
  for (const [environment, expectedMessage] of [
    [{ table: table.with(5, [1.5, 0]) }, /table\[5\]\[0\] must be an arm from 1 to 1000, not 1.5/],
    [{ table: table.with(5, [5, 0]) }, /table has no row for arm 4/],
    [{ table: table.slice(1) }, /table has 39 rows, but the horizon needs 40/],
    [{ names: ["a"] }, /names must have one entry for each arm/],
    [{ synthetic: {} }, /but not both/],
  ])
    assert.throws(
      () => engine.check(createExperiment({ kind: "linucb" }, {}, environment)),
      expectedMessage,
    );
});

test("outcomes are resampled, in their own units", async () => {
  for (const [kind, rewardScale] of [
    ["outcomes", 1],
    ["unbounded-outcomes", 50],
  ]) {
    const rewards = [0, 0.25, 1, 0.25, 1];
    const { policies } = await runExperiment({
      environment: {
        kind,
        table: rewards.map((reward, index) => [1 + (index % 2), rewardScale * reward]),
      },
      policies: [{ kind: "uniform" }],
      horizon: 100,
      runs: 4000,
    });
    // The means are 2/3 and 1/4. A round's reward has mean 11/24 and mean square 35/96.
    const { mean, stderr } = getFinalEstimate(policies[0], "reward");
    assertNear(mean, (rewardScale * 100 * 11) / 24, 4 * stderr);
    const variance = rewardScale ** 2 * 100 * (35 / 96 - (11 / 24) ** 2);
    assertNear(4000 * stderr ** 2, variance, 4 * variance * Math.sqrt(2 / 4000));
    assertNear(
      getFinalEstimate(policies[0]).mean,
      (rewardScale * 50 * 5) / 12,
      4 * getFinalEstimate(policies[0]).stderr,
    );
  }
  assert.throws(
    () => engine.check({ environment: { kind: "outcomes", table: [[1, 2]] } }),
    /table\[0\]\[1\] must be between 0 and 1, not 2/,
  );
});
