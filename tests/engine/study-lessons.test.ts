// Tests the statements in the lessons on studies against their figures.
import assert from "node:assert/strict";
import { testLesson } from "./lessons.ts";
import {
  assertAgrees,
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  runExperiment,
} from "./support.ts";

const runFigure = ({ experiment, view }) =>
  engine.run(engine.check(experiment), {
    measures: "all",
    reference: view.reference >= 0 ? view.reference : undefined,
  });

/**
 * Returns the regret of the policy at `policyIndex` at each sweep point, or its paired difference
 * if there is a reference.
 */
function getSweepPoints({ sweep, policies }, policyIndex = 0) {
  const { mean, stderr } = (policies[policyIndex].differences ?? policies[policyIndex]).regret;
  return sweep.points.map((point, index) => ({
    ...point,
    mean: mean[index],
    stderr: stderr[index],
  }));
}

/**
 * Checks `points` against the reference values of the talk's figure `figureNumber`, where the first
 * mean is 0.5.
 */
function assertFigure(points, figureNumber) {
  for (const entry of findReferences(new RegExp(`^figure${figureNumber}/.*\\(0\\.5, `))) {
    const gap = 0.5 - Number(/, ([\d.]+)\)/.exec(entry.name)[1]);
    assertAgrees(
      points.find(({ x }) => Math.abs(x - gap) < 1e-9),
      entry,
    );
  }
}

const filterWideGaps = (points) => points.filter(({ x }) => Math.abs(x) >= 0.1);
const findMaxPoint = (points) => points.reduce((a, b) => (b.mean > a.mean ? b : a));
const quantile = (values, level) =>
  values.toSorted((a, b) => a - b)[Math.floor(level * values.length)];

testLesson(
  "thompson-against-ucb",
  "regret is below UCB's, most at the corners, and above KL-UCB+'s",
  async (figures) => {
    const [ucbPoints, heatMapPoints, klUcbPoints] = (await Promise.all(figures.map(runFigure))).map(
      (report) => getSweepPoints(report),
    );
    assertFigure(ucbPoints, 1);
    assertFigure(klUcbPoints, 2);
    for (const { mean, stderr } of filterWideGaps(ucbPoints)) assert.ok(mean + 2 * stderr < 0);
    for (const { x, y } of heatMapPoints.toSorted((a, b) => a.mean - b.mean).slice(0, 12))
      assert.ok(Math.max(x, y) <= 0.2 || Math.min(x, y) >= 0.8);
    assert.ok(
      klUcbPoints.filter(({ mean }) => mean > 0).length > klUcbPoints.length / 2 &&
        findMaxPoint(klUcbPoints).mean < 2,
    );
  },
);

testLesson(
  "pessimistic-prior",
  "the prior increases regret if its arm is best, and otherwise reduces it",
  async (figures) => {
    const [unsweptReport, sweptReport] = await Promise.all(figures.map(runFigure));
    assertAgrees(
      getFinalEstimate(unsweptReport.policies[0]),
      findReferences(/^figure3.*\(0.5, 0.4\)/)[0],
    );
    const [pessimisticPoints, flatPoints] = [0, 1].map((policyIndex) =>
      getSweepPoints(sweptReport, policyIndex),
    );
    assertFigure(pessimisticPoints, 3);
    for (const [index, { x, mean }] of pessimisticPoints.entries())
      assert.equal(Math.sign(mean - flatPoints[index].mean), Math.sign(x), `gap ${x}`);
  },
);

testLesson(
  "optimistic-prior",
  "the prior trades higher regret for lower variance",
  async (figures) => {
    const [unsweptReport, sweptReport] = await Promise.all(figures.map(runFigure));
    const [flatStderr, optimisticStderr, pessimisticStderr] = unsweptReport.policies.map(
      (policyReport) => getFinalEstimate(policyReport).stderr,
    );
    assert.ok(optimisticStderr < flatStderr && flatStderr < pessimisticStderr);
    assertFigure(getSweepPoints(sweptReport), 4);
    for (const { mean } of filterWideGaps(getSweepPoints(sweptReport)))
      assert.ok(mean < 0 && mean > -9, String(mean));
  },
);

testLesson("thompson-spread", "a lower median and a longer tail", async ([figure]) => {
  const [thompsonFinals, ucbFinals] = (await runFigure(figure)).policies.map(
    ({ finals }) => finals,
  );
  assert.ok(quantile(thompsonFinals, 0.5) < quantile(ucbFinals, 0.5) - 1);
  assert.ok(quantile(thompsonFinals, 0.99) > quantile(ucbFinals, 0.99) + 10);
});

testLesson("bayesian-guarantee", "both stay under their bounds", async ([{ experiment }]) => {
  const { policies, bounds } = await runExperiment(experiment);
  const upperBounds = bounds.filter(({ side }) => side === "upper");
  assert.equal(upperBounds.length, 2);
  assertNear(upperBounds[0].values.at(-1), Math.sqrt(10_000 * Math.LN10), 1e-9);
  for (const { policy, values } of upperBounds)
    assert.ok(policies[policy].regret.mean.every((regret, index) => regret < values[index]));
});

testLesson(
  "bayes-optimal",
  "regret matches the optimum, and grows like ln² n",
  async ([shortFigure, longFigure]) => {
    const { policies } = await runExperiment(shortFigure.experiment);
    const [optimalRegret, gittinsRegret, thompsonRegret] = policies.map((policyReport) =>
      getFinalEstimate(policyReport),
    );
    const minRegret = 200 / 3 - findReferences(/bayes_optimal_reward\/n=100/)[0].value;
    assertAgrees(optimalRegret, { name: "optimum", value: minRegret });
    assert.ok(
      gittinsRegret.mean < 1.05 * optimalRegret.mean && thompsonRegret.mean > 1.5 * minRegret,
      `${gittinsRegret.mean} ${thompsonRegret.mean}`,
    );
    const report = await runExperiment(longFigure.experiment);
    const computeRatio = (round) =>
      report.policies[0].regret.mean[report.rounds.indexOf(round)] / Math.log(round) ** 2;
    assertNear(computeRatio(10_000) / computeRatio(1000), 1, 0.15);
    assert.ok(computeRatio(10_000) < 1 / 6);
  },
);

testLesson(
  "worst-case",
  "regret peaks at an intermediate gap, which grows with the arm count",
  async (figures) => {
    const [curvesReport, heatMapReport] = await Promise.all(figures.map(runFigure));
    const peaks = [0, 1, 2].map((policyIndex) =>
      findMaxPoint(getSweepPoints(curvesReport, policyIndex)),
    );
    for (const { x, mean } of peaks)
      assert.ok(x > 0.05 && x < 0.4 && mean > Math.sqrt(10 * 1000) / 20);
    assert.equal(Math.min(...peaks.map(({ mean }) => mean)), peaks[1].mean);
    const [peakAt2, peakAt8, peakAt32] = [2, 8, 32].map((armCount) =>
      findMaxPoint(getSweepPoints(heatMapReport).filter(({ y }) => y === armCount)),
    );
    assert.ok(
      peakAt2.x < peakAt8.x &&
        peakAt8.x < peakAt32.x &&
        peakAt2.mean < peakAt8.mean &&
        peakAt8.mean < peakAt32.mean,
    );
  },
);
