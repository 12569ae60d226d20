import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, engine, getFinalEstimate, getFrame, runExperiment } from "./support.ts";

const createExperiment = (kind, batch, horizon) => ({
  environment: { kind: "bernoulli", means: [0.3, 0.7, 0.5], batch },
  policies: [{ kind, ties: "first" }],
  horizon,
  runs: 1,
});
const usesSkipAhead = (document) => engine.check(document).policyRounds[0] < document.horizon;
const roundNumbers = (frame) =>
  JSON.parse(JSON.stringify(frame), (_, value) =>
    typeof value === "number" ? Number(value.toPrecision(7)) : value,
  );
const indexRules = ["kl-ucb", "ucb-v", "ucb-tuned", "imed", "bayes-ucb"];

test("the watch view is the same with skip-ahead as with round-by-round simulation", async () => {
  for (const kind of indexRules) {
    for (const batch of [1, 50]) {
      const [shortExperiment, longExperiment] = [9000, 1e7].map((horizon) =>
        createExperiment(kind, batch, horizon),
      );
      assert.deepEqual(
        [usesSkipAhead(shortExperiment), usesSkipAhead(longExperiment)],
        [false, true],
      );
      for (const round of [1, 2, 51, 8025]) {
        const [skipAheadFrame, steppedFrame] = [
          await getFrame(longExperiment, round),
          await getFrame(shortExperiment, round),
        ];
        assert.deepEqual(
          roundNumbers(skipAheadFrame),
          roundNumbers(steppedFrame),
          `${kind}, batch ${batch}, ${round}`,
        );
      }
    }
  }
});

test("a watched skip-ahead run equals the comparison's run", async () => {
  for (const kind of ["thompson", "ucb1", ...indexRules]) {
    for (const batch of [1, 70]) {
      const document = createExperiment(kind, batch, 2e6);
      assert.ok(usesSkipAhead(document), kind);
      const { primaryTotal: regret } = await getFrame(document, 2e6);
      assertNear(getFinalEstimate((await runExperiment(document)).policies[0]).mean, regret, 1e-9);
    }
  }
});

test("a skip-ahead run breaks random ties as a round-by-round run does", async () => {
  for (const kind of ["kl-ucb-plus", "ucb1", ...indexRules]) {
    for (const batch of [1, 100]) {
      const [shortExperiment, longExperiment] = [2000, 1e6].map((horizon) => ({
        environment: { kind: "bernoulli", means: [0.5, 0.4, 0.2], batch },
        policies: [{ kind }],
        horizon,
        runs: 12,
      }));
      assert.deepEqual(
        [usesSkipAhead(shortExperiment), usesSkipAhead(longExperiment)],
        [false, true],
      );
      const [steppedReport, skipAheadReport] = [
        await runExperiment(shortExperiment),
        await runExperiment(longExperiment),
      ];
      for (const round of [1, 2, 3, 50, 100, 1000]) {
        const [expectedRegret, actualRegret] = [steppedReport, skipAheadReport].map(
          ({ policies, rounds }) => policies[0].regret.mean[rounds.indexOf(round)],
        );
        assertNear(actualRegret, expectedRegret, 1e-9, `${kind}, batch ${batch}, round ${round}`);
      }
    }
  }
});
