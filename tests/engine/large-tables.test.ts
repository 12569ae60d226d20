import assert from "node:assert/strict";
import { test } from "node:test";
import { serialiseForCore } from "../../web/engine/wasm/large-tables.ts";
import { assertNear, engine, getFinalEstimate, runExperiment } from "./support.ts";

const roundCount = 12_000;
const createTable = (loss) => Array.from({ length: roundCount }, (_, index) => [loss, index % 2]);
const createDocument = (table, overrides = {}) => ({
  environment: { kind: "losses", table },
  policies: [{ kind: "greedy", ties: "first" }],
  horizon: 2,
  runs: 2,
  ...overrides,
});

test("a large table is excluded from the core's JSON, and round-trips intact", () => {
  const document = createDocument(createTable(0.25));
  for (const input of [document, JSON.stringify(document, null, 1)]) {
    assert.ok(serialiseForCore(input).length < 300);
    assert.deepEqual(engine.check(input).experiment.environment, document.environment);
  }
});

test("workers receive each large table, regardless of the number of earlier tables", async () => {
  const tables = [0.1, 0.2, 0.3, 0.4, 0.5].map(createTable);
  for (const table of [...tables, tables[0]]) {
    // Greedy first plays arm 1 and then arm 2, whose reward is 0.
    const [policy] = (await runExperiment(createDocument(table))).policies;
    assertNear(getFinalEstimate(policy, "reward").mean, 1 - table[0][0], 1e-12);
  }
});

test("an error in a large table gives the entry's path", () => {
  for (const [value, expectedMessage] of [
    [2, /table\[9000\]\[1\] must be between 0 and 1, not 2/],
    ["x", /table\[9000\]\[1\] must be a number/],
  ]) {
    const table = createTable(0);
    table[9000][1] = value;
    assert.throws(() => engine.check(createDocument(table)), expectedMessage);
  }
  assert.throws(() => engine.check(createDocument({ stored: 1 })), /table must be a list/);
});

test("an entry of a large table can be swept", async () => {
  const sweep = { x: { path: "environment.table[0][0]", values: [0, 1] } };
  const [policy] = (await runExperiment(createDocument(createTable(0), { sweep }))).policies;
  assert.deepEqual([...policy.reward.mean], [1, 0]);
});

test("a large table of phases round-trips intact, at any nesting level", async () => {
  const phases = createTable(0.25);
  for (const environment of [
    { kind: "switching", phases },
    { kind: "m-sets", m: 1, switching: { phases } },
  ]) {
    const documentJson = JSON.stringify({
      environment,
      policies: [{ kind: "ftpl" }],
      horizon: 2,
      runs: 1,
    });
    assert.ok(serialiseForCore(documentJson).length < 300);
    const { experiment, policies } = await runExperiment(documentJson);
    assert.deepEqual((experiment.environment.switching ?? experiment.environment).phases, phases);
    assert.equal(policies[0].error, undefined);
  }
});
