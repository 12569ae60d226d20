import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { engine } from "./support.ts";

test("the core reads a decimal of any length to the same double as JavaScript", () => {
  const decimalArbitrary = fc.stringMatching(/^-?(0|[1-9]\d{0,4})\.\d{1,19}(e-\d)?$/);
  const meansJson = `[${fc.sample(decimalArbitrary, { seed: 1, numRuns: 5000 })}]`;
  const { experiment } = engine.check(
    `{"environment":{"kind":"gaussian","means":${meansJson}},"policies":[{"kind":"greedy"}]}`,
  );
  assert.deepEqual(experiment.environment.means, JSON.parse(meansJson));
});
