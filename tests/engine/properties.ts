// By default each property runs its declared case count from a fixed seed. If PROPERTY_SECONDS is
// set, each file runs for that duration from a random seed.
import { test } from "node:test";
import fc from "fast-check";

const durationSeconds = Number(process.env.PROPERTY_SECONDS ?? 0);

/**
 * Registers a test for each entry of `entries`: a name, a property, and the case count of its
 * default run.
 */
export function testProperties(entries) {
  const timedOptions = {
    numRuns: 1e9,
    interruptAfterTimeLimit: (1000 * durationSeconds) / entries.length,
  };
  for (const [name, property, numRuns] of entries) {
    test(name, async (context) => {
      const details = await fc.check(
        property,
        durationSeconds > 0 ? timedOptions : { seed: 1, numRuns },
      );
      if (details.failed) throw new Error(fc.defaultReportMessage(details));
      if (durationSeconds > 0)
        context.diagnostic(`${details.numRuns} cases from seed ${details.seed}`);
    });
  }
}

/**
 * Arbitrary list of text edits. Each deletes some characters at a position, and inserts a value of
 * `insertion` there.
 */
export function createSpliceArbitrary(insertion) {
  const splice = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 1, 2, 9), insertion);
  return fc.array(splice, { minLength: 1, maxLength: 4 });
}

export function applySplices(text, edits) {
  return edits.reduce((result, [position, deleteCount, insertion]) => {
    const index = position % (result.length + 1);
    return result.slice(0, index) + insertion + result.slice(index + deleteCount);
  }, text);
}
