import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { extendRange } from "../../web/families/shared/slider-range.ts";
import { testProperties } from "./properties.ts";

test("a slider's range expands to round endpoints, within the limits", () => {
  assert.deepEqual(extendRange([-2, 2], [5, 6]), [-2, 10]);
  assert.deepEqual(extendRange([-2, 2], [-100, "x"]), [-200, 2]);
  assert.deepEqual(extendRange([0.01, 100], [0.0003, 0]), [0.0002, 100]);
  assert.deepEqual(extendRange([0, 0.5], [0.9, 7], [0, 1]), [0, 1]);
});

const valueArbitrary = fc.double({ min: -1e9, max: 1e9, noNaN: true });

testProperties([
  [
    "an expanded range contains the values and the declared range, and expansion is idempotent",
    fc.property(fc.array(valueArbitrary), (values) => {
      const [low, high] = extendRange([-2, 2], values, [-1e9, 1e9]);
      assert.ok([-2, 2, ...values].every((bound) => low <= bound && bound <= high));
      assert.ok(low >= -1e9 && high <= 1e9);
      assert.deepEqual(extendRange([low, high], [low, ...values, high]), [low, high]);
    }),
    200,
  ],
]);
