// Tests statements in the lessons on identification and on the two talks that their figures' claims
// do not cover.
import assert from "node:assert/strict";
import { testLesson } from "./lessons.ts";
import { assertNear, engine, getFinalEstimate, getFrame, runExperiment } from "./support.ts";

testLesson(
  "track-and-stop",
  "the stopping time approaches the bound as δ falls",
  async ([, { experiment }]) => {
    const { policies, bounds } = await runExperiment(experiment);
    const [trackingRatio, uniformRatio] = policies.map(
      ({ samples }) => samples.mean[0] / bounds[0].values[0],
    );
    assert.ok(trackingRatio > 1 && trackingRatio < 1.2 && uniformRatio > 2);
  },
);

testLesson("structure-and-identification", "T* falls from 200 to 12.5", async (figures) => {
  const [unstructuredReport, linearReport] = await Promise.all(
    figures.map(({ experiment }) => runExperiment(experiment)),
  );
  assertNear(unstructuredReport.lowerBound.characteristicTime, 200, 1);
  assertNear(linearReport.lowerBound.characteristicTime, 12.5, 1e-4);
  assertNear(linearReport.lowerBound.weights[1], 0.8, 1e-3);
  assert.ok(
    getFinalEstimate(unstructuredReport.policies[0], "samples").mean >
      10 * getFinalEstimate(linearReport.policies[0], "samples").mean,
  );
});

testLesson(
  "sion",
  "the game's bounds converge, and the minimax policy has the lowest worst-case regret",
  async ([gameFigure, sweepFigure]) => {
    const { lower, upper, prior } = await getFrame(gameFigure.experiment, 1);
    assert.ok(upper.at(-1) <= 1.005 * lower.at(-1));
    assertNear(
      prior.reduce(
        (sum, [firstMean, secondMean, mass]) => sum + mass * Math.abs(firstMean - secondMean),
        0,
      ),
      1 / 3,
      0.06,
    );
    const [minimaxWorstCase, ...otherWorstCases] = (
      await runExperiment(sweepFigure.experiment)
    ).policies.map(({ worstCase }) => worstCase.x[0]);
    assert.ok(minimaxWorstCase.mean - 2 * minimaxWorstCase.halfWidth < upper.at(-1));
    for (const { mean, halfWidth } of otherWorstCases)
      assert.ok(minimaxWorstCase.mean + minimaxWorstCase.halfWidth < mean - halfWidth);
  },
);

testLesson(
  "worst-case-rates",
  "Thompson sampling's regret outgrows MOSS's, and inflation steepens the slope",
  async ([armsFigure, linearFigure]) => {
    const [thompsonRegrets, mossRegrets] = (
      await runExperiment(armsFigure.experiment)
    ).policies.map(({ worstCase }) => worstCase.y.map(({ mean }) => mean));
    assertNear(thompsonRegrets[2] / mossRegrets[2], 1, 0.15);
    assert.ok(thompsonRegrets.at(-1) > (4 / 3) * mossRegrets.at(-1));
    const [plainSlope, inflatedSlope] = (await runExperiment(linearFigure.experiment)).policies.map(
      ({ regret }) => Math.log(regret.mean[3] / regret.mean[0]) / Math.log(8),
    );
    assertNear(plainSlope, 1, 0.2);
    assertNear(inflatedSlope, 1.5, 0.2);
  },
);

testLesson(
  "matching-the-bound",
  "each slope is near its own constant",
  async ([{ experiment }]) => {
    const validatedExperiment = engine.check(experiment);
    const { lowerBound, unstructuredBound } = validatedExperiment.properties;
    assertNear(unstructuredBound.constant / lowerBound.constant, 3, 0.3);
    const { policies } = await engine.runComparison(validatedExperiment, { measures: "all" });
    for (const [index, { outcome }] of policies.entries()) {
      const { y, halfWidth } = engine.runDistribution.computeSlopes(
        outcome,
        validatedExperiment.rounds,
      );
      const { constant } = index === 0 ? lowerBound : unstructuredBound;
      assertNear(y.at(-1), constant, 0.25 * constant + halfWidth.at(-1));
    }
  },
);

testLesson(
  "probability-matching",
  "the slide's 0.82 follows from the counts with no prior",
  async ([{ experiment }]) => {
    const policies = [{ kind: "thompson", alpha: [8, 4], beta: 7 }];
    assertNear((await getFrame({ ...experiment, policies }, 1)).arms[0].chanceBest, 0.82, 0.005);
  },
);
