import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { UndoHistory } from "../../web/state/history.ts";
import { Lab } from "../../web/state/lab.ts";
import { waitUntil } from "../wait.ts";
import { engine, getFinalEstimate, runExperiment } from "./support.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

async function waitForRun(lab) {
  await waitUntil(() => lab.state.value !== "running");
}

test("200 rapid edits end with the last edit's results, and leak no memory", async () => {
  const lab = new Lab(engine);
  lab.open(engine.check({ ...starterExperiment, horizon: 100, runs: 20 }));
  const draftRefs = [];
  for (let editIndex = 0; editIndex < 200; editIndex++) {
    lab.setValue(["environment", "means", 0], editIndex / 200);
    draftRefs.push(new WeakRef(lab.draft.value));
    await sleep(editIndex % 4);
  }
  await waitForRun(lab);
  assert.deepEqual(
    lab.runner.results.value.policies.map(({ outcome }) => getFinalEstimate(outcome.measures).mean),
    (await runExperiment(lab.draft.value)).policies.map((policy) => getFinalEstimate(policy).mean),
  );
  for (const bytes of await engine.pool.getMemoryBytes()) assert.ok(bytes < 10e6, `${bytes} bytes`);
  collectGarbage();
  assert.ok(draftRefs.filter((draftRef) => draftRef.deref()).length <= 3);
});

test("the undo history retains 200 steps of 1,000 numbers, and fewer steps of more numbers", () => {
  for (const [numberCount, expectedStepCount] of [
    [1000, 200],
    [400_000, 10],
    [1e7, 3],
  ]) {
    const history = new UndoHistory(() => numberCount);
    for (let stepIndex = 0; stepIndex < 300; stepIndex++) history.record(stepIndex);
    let stepCount = 0;
    while (history.move("undo", 0) !== undefined) stepCount++;
    assert.equal(stepCount, expectedStepCount);
  }
});

const longDocument = {
  environment: { kind: "bernoulli", means: Array(70_000).fill(0.25) },
  policies: [{ kind: "exp3" }],
  horizon: 5,
  runs: 1,
};

test("a long document is validated on a worker, through edits, errors and undo", async (t) => {
  const localValidationSpy = t.mock.method(engine.core, "check");
  const lab = new Lab(engine);
  const getFirstMean = () => lab.validated.value.experiment.environment.means[0];
  const setMean = (mean) => {
    lab.setValue(["environment", "means", 0], mean);
    lab.history.endGesture();
  };
  lab.open(await lab.validateDocument(JSON.stringify(longDocument)));
  for (const mean of [0.1, 0.2, 0.3]) setMean(mean);
  assert.deepEqual([lab.draft.value.environment.means[0], lab.state.value], [0.3, "running"]);
  await lab.waitForValidation();
  assert.equal(getFirstMean(), 0.3);

  setMean(7);
  await lab.waitForValidation();
  assert.deepEqual([getFirstMean(), lab.error.value.path], [0.3, "environment.means[0]"]);
  lab.moveInHistory("undo");
  lab.moveInHistory("undo");
  await waitForRun(lab);
  assert.deepEqual([getFirstMean(), lab.state.value], [0.2, "done"]);
  assert.equal(lab.runner.results.value.checked, lab.validated.value);
  await assert.rejects(lab.validateDocument({ ...longDocument, runs: 0 }), {
    name: "DocumentError",
    path: "runs",
  });
  assert.equal(localValidationSpy.mock.callCount(), 0);
});

test("a worker crash during validation is reported, and the draft is retained", async () => {
  const lab = new Lab(engine);
  lab.open(await lab.validateDocument(longDocument));
  const validationWorker = await engine.pool.getValidationPool().acquireWorker();
  lab.setValue(["seed"], 2);
  validationWorker.stop(new Error("out of memory"));
  await lab.waitForValidation();
  assert.equal(lab.error.value.message, "The document could not be checked: out of memory");
  lab.setValue(["runs"], 2);
  assert.equal((await lab.waitForValidation()).experiment.seed, 2);
});
