import assert from "node:assert/strict";
import { test } from "node:test";
import { readLesson } from "../../web/apps/lessons/read.ts";
import { readText } from "../../web/build/files.ts";
import { evaluateClaims } from "../../web/engine/homework/claim-evaluation.ts";
import { withQuotedValue } from "../../web/state/labels.ts";
import { listFiles } from "../sources.ts";
import { getFigures, lessons, testLesson } from "./lessons.ts";
import {
  assertNear,
  engine,
  findReferences,
  getFinalEstimate,
  getFrame,
  runExperiment,
} from "./support.ts";

for (const lesson of lessons) {
  for (const { experiment, claims } of getFigures(lesson).filter(
    (figure) => figure.claims.length > 0,
  )) {
    test(`lesson ${lesson.slug}: ${experiment.title}`, async () => {
      for (const { holds, reason } of await evaluateClaims(
        engine,
        engine.check(experiment),
        claims,
      ))
        assert.ok(holds, reason);
    });
  }
}

test("a label that quotes a tunable parameter's value is updated with that value", () => {
  const tunableFigures = lessons
    .flatMap(getFigures)
    .filter(({ options }) => options.controls.includes("policies"));
  let updatedCount = 0;
  for (const { experiment } of tunableFigures) {
    for (const [index, { label = "", ...policy }] of experiment.policies.entries()) {
      for (const [key, value] of Object.entries(policy)) {
        if (typeof value !== "number" || !label.split(/[\s,]+/).includes(String(value))) continue;
        const tunedLabel = withQuotedValue(experiment, ["policies", index, key], 0.123).policies[
          index
        ].label;
        // Two parameters may have equal values, of which the label quotes only one.
        const isUniqueValue =
          Object.values(policy).filter((otherValue) => otherValue === value).length === 1;
        if (isUniqueValue) assert.match(tunedLabel, /0\.123/, label);
        updatedCount += Number(tunedLabel !== label);
      }
    }
  }
  assert.ok(updatedCount >= 14, `${updatedCount}`);
});

test("every lesson has a figure, and a test of its claim", () => {
  const testSource = listFiles(["tests/engine"], /\.test\.ts$/)
    .map(readText)
    .join("\n");
  for (const lesson of lessons) {
    const figures = getFigures(lesson);
    assert.ok(figures.length > 0, lesson.slug);
    const isTested =
      figures.some(({ claims, assignment }) => claims.length > 0 || assignment) ||
      new RegExp(`testLesson\\(\\s*"${lesson.slug}"`).test(testSource);
    assert.ok(isTested, `${lesson.slug} has no claim and no testLesson`);
  }
});

test("the manual's example is a valid lesson, and errors in it are reported", () => {
  const example = /````markdown\n(.*?)````/s.exec(readText("docs/lessons.md"))[1];
  const lesson = readLesson("example", `\ufeff${example.replaceAll("\n", "\r\n")}`);
  assert.match(lesson.blocks[0], /data-term="arm"[^>]*>machine<.*<math/s);
  assert.equal(lesson.blocks[1].view.logX, true);
  assert.deepEqual(lesson.errors, []);
  const getFirstError = (originalText, replacementText) =>
    readLesson("x", example.replace(originalText, replacementText)).errors[0].message;
  assert.match(getFirstError("[[regret]]", "[[remorse]]"), /"remorse" is not in/);
  assert.match(getFirstError('"logX"', '"logZ"'), /view.logZ/);
  assert.match(getFirstError("title: Why", "name: Why"), /no "title"/);
});

testLesson(
  "greedy",
  "regret is linear, and the watched run is stuck",
  async ([regretFigure, watchFigure]) => {
    const { rounds, policies } = await runExperiment(regretFigure.experiment);
    const computeLateSlope = ({ regret }) =>
      (regret.mean.at(-1) - regret.mean[rounds.indexOf(2000)]) / 1000;
    const [greedySlope, epsilonGreedySlope, thompsonSlope] = policies.map(computeLateSlope);
    assert.ok(greedySlope > 0.16 * 0.2);
    assertNear(epsilonGreedySlope, 0.1 * 0.1, 0.001);
    assert.ok(thompsonSlope < 0.002);
    const { arms, played } = await getFrame(
      watchFigure.experiment,
      watchFigure.view.round,
      watchFigure.view,
    );
    assert.deepEqual([arms[0].pulls, played], [1, 1]);
  },
);

testLesson(
  "optimism",
  "the indices are nearly equal, and worse arms have fewer pulls",
  async ([{ experiment, view }]) => {
    const { arms } = await getFrame(experiment, view.round, view);
    for (const { score } of arms) assertNear(score, arms[0].score, 0.04);
    assert.ok(arms[0].pulls > arms[1].pulls && arms[1].pulls > arms[2].pulls);
  },
);

testLesson(
  "probability-matching",
  "the first arm is best, and played, with probability 0.793",
  async ([{ experiment }]) => {
    const [{ value }] = findReferences(/slide_table/);
    assertNear((await getFrame(experiment, 1)).arms[0].chanceBest, value, 1e-8);
    const { mean, stderr } = getFinalEstimate(
      (await runExperiment(experiment)).policies[0],
      "optimalPlays",
    );
    assertNear(mean, value, 4 * stderr);
  },
);

testLesson("kl-ucb", "two curves end below the bound", async ([{ experiment }]) => {
  const { policies, lowerBound } = await runExperiment(experiment);
  const policiesBelowBound = policies.filter(
    (policy) => getFinalEstimate(policy).mean < lowerBound.constant * Math.log(experiment.horizon),
  );
  assert.deepEqual(
    policiesBelowBound.map(({ label }) => label),
    ["KL-UCB+", "Thompson sampling"],
  );
});
