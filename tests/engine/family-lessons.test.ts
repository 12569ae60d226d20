// Tests statements in the lessons on linear bandits and MDPs that their figures' claims do not
// cover.
import assert from "node:assert/strict";
import { testLesson } from "./lessons.ts";
import { assertNear, getFrame, runExperiment } from "./support.ts";

testLesson("linear-relatives", "the cart's gain converges to the optimal gain", async (figures) => {
  const { gain, optimalGain } = await getFrame(figures.at(-1).experiment, 2000);
  for (const [index, optimalEntry] of optimalGain[0].entries())
    assertNear(gain[0][index], optimalEntry, 0.1);
});

testLesson(
  "riverswim",
  "the optimistic policy's planned value far exceeds the optimal value",
  async ([, { experiment, view }]) => {
    const { plannedValue, optimalValue } = await getFrame(experiment, view.round, { policy: 1 });
    assert.ok(plannedValue > 3 * optimalValue);
  },
);

testLesson(
  "deep-sea",
  "doubling the size roughly quadruples the regret of PSRL and RLSVI",
  async ([{ experiment }]) => {
    const { sweep, policies } = await runExperiment(experiment);
    const [smallIndex, largeIndex] = [6, 12].map((size) =>
      sweep.points.findIndex(({ x }) => x === size),
    );
    for (const { regret } of policies.slice(0, 2))
      assertNear(regret.mean[largeIndex] / regret.mean[smallIndex], 4, 1);
    assert.equal(policies[2].optimalPlays.mean[largeIndex], 0);
  },
);
