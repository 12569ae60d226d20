// Tests each preset against its published or exact value. Values read from plots are accurate to
// about 0.02.
import assert from "node:assert/strict";
import { testLesson } from "./lessons.ts";
import { assertAgrees, assertNear, engine, getFinalEstimate, getFrame } from "./support.ts";

const runFigure = ({ experiment }) => engine.run(engine.check(experiment), { measures: "all" });

/**
 * Checks each policy's final fraction of optimal plays. The tolerance is three standard errors,
 * including those of the source's 2,000 runs, plus the source's rounding.
 */
async function assertOptimalFractions(figure, publishedFractions) {
  const { policies } = await runFigure(figure);
  for (const [index, publishedFraction] of publishedFractions.entries()) {
    const { mean, stderr } = getFinalEstimate(policies[index], "optimalPlaysPerRound");
    assertNear(mean, publishedFraction, 3 * Math.SQRT2 * stderr + 0.005, policies[index].label);
  }
}

testLesson("ten-armed-testbed", "figure 2.2", ([figure]) =>
  assertOptimalFractions(figure, [0.37, 0.61, 0.8]),
);

testLesson("optimistic-starts", "figures 2.3 and 2.4", async ([optimisticFigure, ucbFigure]) => {
  await assertOptimalFractions(optimisticFigure, [0.85, 0.76]);
  const { mean } = (await runFigure(ucbFigure)).policies[0].rewardPerRound;
  assert.ok(
    mean[10] > mean[9] + 0.8 &&
      mean.slice(11, 16).every((laterReward) => laterReward < mean[10] - 0.1),
  );
});

testLesson("gradient-bandit", "figure 2.5", ([figure]) =>
  assertOptimalFractions(figure, [0.85, 0.73, 0.49, 0.27]),
);

testLesson("gradient-bandit", "the fractions match the caption", async ([figure]) => {
  for (const [index, policy] of (await runFigure(figure)).policies.entries())
    assertNear(
      getFinalEstimate(policy, "optimalPlaysPerRound").mean,
      [0.84, 0.74, 0.48, 0.3][index],
      0.01,
    );
});

testLesson("parameter-study", "figure 2.6", async ([figure]) => {
  const peaks = (await runFigure(figure)).policies.map(
    ({ reward }) => Math.max(...reward.mean.filter(Number.isFinite)) / 1000,
  );
  for (const [index, publishedPeak] of [1.31, 1.4, 1.5, 1.45].entries())
    assertNear(peaks[index], publishedPeak, 0.05);
  assert.ok(peaks[0] < peaks[1] && peaks[1] < peaks[3] && peaks[3] < peaks[2]);
});

testLesson("two-humps", "regret is near 0 or near 10", async ([figure]) => {
  const [{ finals }] = (await runFigure(figure)).policies;
  const getFractionInRange = (low, high) =>
    finals.filter((regret) => regret >= low && regret < high).length / finals.length;
  assert.ok(
    getFractionInRange(0, 1) > 0.4 &&
      getFractionInRange(9, 10) > 0.25 &&
      getFractionInRange(3, 7) < 0.05,
  );
});

testLesson("explore-then-commit", "regret matches the exact formula", async ([figure]) => {
  const { policies, bounds, sweep } = await runFigure(figure);
  const exactBounds = bounds.filter(({ side }) => side === "exact");
  const pointIndex = sweep.points.findIndex(({ x }) => x === 0.2);
  for (const [index, publishedRegret] of [50.55, 38.56, 33.76, 32.58].entries()) {
    const { mean, stderr } = policies[index].regret;
    assertNear(exactBounds[index].values[pointIndex], publishedRegret, 0.005);
    // At larger gaps, wrong commitments are too rare for 1,000 runs to estimate the variance.
    for (let gapIndex = 0; gapIndex <= 6; gapIndex++)
      assertAgrees(
        { mean: mean[gapIndex], stderr: stderr[gapIndex] },
        { name: policies[index].label, value: exactBounds[index].values[gapIndex] },
      );
  }
});

testLesson(
  "thompson-tutorial",
  "Thompson sampling converges to the best arm, and greedy does not",
  async ([figure]) => {
    const { policies, rounds } = await runFigure(figure);
    const getFinalPlayFraction = ({ arm3Plays: { mean } }) =>
      (mean.at(-1) - mean.at(-2)) / (1000 - rounds.at(-2));
    assert.ok(getFinalPlayFraction(policies[0]) < 0.8);
    assertNear(getFinalPlayFraction(policies[1]), 0.98, 0.005);
    const [greedyRegrets, thompsonRegrets] = policies.map(
      ({ regretPerRound }) => regretPerRound.mean,
    );
    assert.ok(
      greedyRegrets.at(-1) > 0.95 * greedyRegrets[rounds.indexOf(500)] &&
        thompsonRegrets.at(-1) < 0.6 * thompsonRegrets[rounds.indexOf(500)],
    );
  },
);

testLesson(
  "delayed-feedback",
  "the slope approaches the lower-bound constant",
  async ([{ experiment }]) => {
    const { policies, rounds, lowerBound } = await runFigure({
      experiment: { ...experiment, policies: experiment.policies.slice(0, 1) },
    });
    assertNear(lowerBound.constant, 44.7, 0.005);
    const { mean } = policies[0].regret;
    assertNear((mean.at(-1) - mean[rounds.indexOf(10_000)]) / Math.log(1000), 44.7, 0.2 * 44.7);
  },
);

testLesson(
  "how-long-is-asymptotic",
  "each slope matches its proved constant",
  async ([{ experiment }]) => {
    const { policies, rounds } = await runFigure({ experiment });
    const bound = 0.1 / (0.8 * Math.log(0.8 / 0.9) + 0.2 * Math.log(0.2 / 0.1));
    for (const [index, slope] of [bound, bound, 2 / 0.1].entries()) {
      const { mean } = policies[index].regret;
      assertNear((mean.at(-1) - mean[rounds.indexOf(1e6)]) / Math.log(1000), slope, 0.3 * slope);
    }
  },
);

testLesson(
  "delayed-feedback",
  "batches of 1,000 multiply regret by the stated factors",
  async ([, figure]) => {
    const [thompsonRatio, ucbRatio] = (await runFigure(figure)).policies.map(
      ({ regret: { mean } }) => mean.at(-1) / mean[0],
    );
    assertNear(thompsonRatio, 1.2, 0.1);
    assertNear(ucbRatio, 3, 0.3);
  },
);

testLesson(
  "mirror-descent",
  "each arm's probability exceeds 0.5 in some round",
  async ([, { experiment }]) => {
    const { curves, rounds } = await getFrame(experiment, experiment.horizon);
    for (const { chances } of curves) assert.ok(rounds.some((_, index) => chances[index] > 0.5));
  },
);

testLesson(
  "rare-wins",
  "the lower-bound constant and the box plots match the text",
  async ([, figure]) => {
    const { policies, lowerBound } = await runFigure(figure);
    assertNear(lowerBound.constant, 17.445, 0.0005);
    assert.ok(Math.max(...policies[2].finals) < policies[0].quantiles.curves[2].at(-1));
  },
);
