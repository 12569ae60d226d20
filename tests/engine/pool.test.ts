import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Engine } from "../../web/engine/engine.ts";
import { Task } from "../../web/engine/execution/task.ts";
import { computeChunkEnd } from "../../web/engine/experiment/chunks.ts";
import { createJob } from "../../web/engine/experiment/job.ts";
import { FairScheduler } from "../../web/engine/workers/fair-scheduler.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { waitUntil } from "../wait.ts";
import { assertNear, engine, getFinalEstimate, getFrame, runExperiment } from "./support.ts";

const experiment = {
  environment: { kind: "gaussian", arms: 7, prior: {} },
  policies: [{ kind: "thompson" }, { kind: "kl-ucb" }, { kind: "epsilon-greedy" }],
  horizon: 3000,
  runs: 301,
};
const endlessExperiment = { ...experiment, horizon: 1e9 };

async function runOnNewEngine(workerFactory, workerCount) {
  const otherEngine = await Engine.start(workerFactory, workerCount);
  return runExperiment(experiment, otherEngine).finally(() => otherEngine.pool.close());
}

test("results are identical for any number of workers, and when workers are forbidden", async () => {
  const expectedReport = await runExperiment(experiment);
  for (const workerCount of [1, 3, 7])
    assert.deepEqual(await runOnNewEngine(spawnWorker, workerCount), expectedReport);
  assert.deepEqual(await runOnNewEngine(() => assert.fail("forbidden"), 2), expectedReport);
});

test("adding or reordering policies changes no curve", async () => {
  const originalReport = await runExperiment(experiment);
  const reorderedReport = await runExperiment({
    ...experiment,
    policies: [{ kind: "moss" }, ...experiment.policies.toReversed()],
  });
  assert.deepEqual(reorderedReport.policies.slice(1).reverse(), originalReport.policies);
});

test("a watched run equals the comparison's run of that index, for any run count", async () => {
  const getTotalRegret = async (runCount) =>
    runCount *
    getFinalEstimate((await runExperiment({ ...experiment, runs: runCount })).policies[1]).mean;
  const { primaryTotal: regret } = await getFrame(experiment, experiment.horizon, {
    policy: 1,
    run: 40,
  });
  assertNear((await getTotalRegret(41)) - (await getTotalRegret(40)), regret, 1e-8);
});

test("a different seed gives a different regret curve", async () => {
  assert.notDeepEqual(
    (await runExperiment({ ...experiment, seed: 2 })).policies[0].regret,
    (await runExperiment(experiment)).policies[0].regret,
  );
});

test("chunks cover the runs in a bounded number of steps", () => {
  const sizeArbitrary = fc.record({
    horizon: fc.integer({ min: 1, max: 1e9 }),
    runs: fc.integer({ min: 1, max: 1e5 }),
  });
  fc.assert(
    fc.property(sizeArbitrary, (size) => {
      let stepCount = 0;
      for (let firstRun = 0; firstRun < size.runs; stepCount++) {
        const endRun = computeChunkEnd({ experiment: size, relativeCost: 1.5 }, firstRun);
        assert.ok(Number.isInteger(endRun) && endRun > firstRun && endRun <= size.runs);
        firstRun = endRun;
      }
      assert.ok(stepCount <= 64 + size.runs / 16);
    }),
    { seed: 1 },
  );
});

test("editing one policy, a label or the title retains the other results", async () => {
  const comparison = engine.createComparison(() => {});
  comparison.load(engine.check(experiment));
  comparison.resume();
  await waitUntil(() => comparison.isFinished);
  const previousResults = comparison.results;
  const policies = [
    { kind: "thompson", label: "Mine" },
    { kind: "kl-ucb" },
    { kind: "epsilon-greedy", epsilon: 0.2 },
  ];
  comparison.load(engine.check({ ...experiment, title: "New", policies }));
  assert.deepEqual(
    comparison.results.map(({ outcome }) => outcome),
    [previousResults[0].outcome, previousResults[1].outcome, undefined],
  );
});

test("with a reference, editing one policy retains the paired results that exclude it", async () => {
  const policies = ["thompson", "ucb1", "moss", "epsilon-greedy"].map((kind) => ({ kind }));
  const comparison = engine.createComparison(() => {});
  const loadPolicies = (policyList) =>
    comparison.load(engine.check({ ...experiment, policies: policyList, runs: 20 }), {
      reference: 0,
    });
  loadPolicies(policies);
  comparison.resume();
  await waitUntil(() => comparison.isFinished);
  const getRetainedFlags = () => comparison.results.map(({ outcome }) => outcome !== undefined);
  loadPolicies(policies.with(3, { kind: "greedy" }));
  assert.deepEqual(getRetainedFlags(), [true, true, true, false]);
  loadPolicies(policies.with(1, { kind: "ucb" }));
  // The last policy is restored, and its paired result was cached.
  assert.deepEqual(getRetainedFlags(), [false, false, true, true]);
});

test("pausing stops the work, and resuming continues it", async () => {
  let sliceCount = 0;
  const comparison = engine.createComparison(() => sliceCount++);
  comparison.load(engine.check(endlessExperiment));
  comparison.resume();
  await waitUntil(() => sliceCount >= 4);
  comparison.pause();
  // A worker replies in order, so this call waits for the slices in flight.
  await engine.pool.getMemoryBytes();
  const sliceCountAtPause = sliceCount;
  await sleep(100);
  assert.equal(sliceCount, sliceCountAtPause);
  comparison.resume();
  await waitUntil(() => sliceCount !== sliceCountAtPause);
  comparison.cancel();
});

test("aborted runs free their memory", async () => {
  const largeExperiment = engine.check({
    ...endlessExperiment,
    environment: { kind: "gaussian", arms: 20_000, prior: {} },
  });
  for (let trialIndex = 0; trialIndex < 60; trialIndex++) {
    const abortController = new AbortController();
    const runPromise = engine.run(largeExperiment, {
      signal: abortController.signal,
      onProgress: () => abortController.abort(),
    });
    await assert.rejects(runPromise, { name: "AbortError" });
  }
  for (const bytes of await engine.pool.getMemoryBytes()) assert.ok(bytes < 40e6, `${bytes} bytes`);
});

test("a callback that throws rejects its own run, and no other", async () => {
  const onProgress = ({ secondsLeft }) => secondsLeft.toFixed();
  const rejectionPromises = [endlessExperiment, experiment, experiment].map((document) =>
    assert.rejects(engine.run(engine.check(document), { onProgress }), TypeError),
  );
  const [concurrentReport] = await Promise.all([runExperiment(experiment), ...rejectionPromises]);
  assert.deepEqual(await runExperiment(experiment), concurrentReport);
});

test("a run of horizon 3,000 finishes while runs of horizon 1e9 continue", {
  timeout: 60_000,
}, async () => {
  const abortController = new AbortController();
  const { signal } = abortController;
  const runPromises = [];
  for (const seed of [1, 2, 3]) {
    const largeExperiment = engine.check({ ...endlessExperiment, seed });
    await new Promise((onProgress) =>
      runPromises.push(engine.run(largeExperiment, { signal, onProgress })),
    );
  }
  const concurrentReport = await runExperiment(experiment);
  abortController.abort();
  for (const { reason } of await Promise.allSettled(runPromises))
    assert.equal(reason.name, "AbortError");
  assert.deepEqual(concurrentReport, await runExperiment(experiment));
});

test("owners get equal time, regardless of their slice lengths and task counts", () => {
  const slicesArbitrary = fc.array(fc.integer({ min: 1, max: 25 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(
      fc.array(slicesArbitrary, { minLength: 2, maxLength: 5 }),
      (sliceLengthsByOwner) => {
        const scheduler = new FairScheduler();
        const owners = sliceLengthsByOwner.map((sliceLengths) =>
          sliceLengths.map((sliceMs) => ({ slice: sliceMs, elapsedMs: 0, progress: 0 })),
        );
        for (const owner of owners) for (const task of owner) scheduler.add(task, owner);
        for (let turnIndex = 0; turnIndex < 1000; turnIndex++) {
          const [[task]] = scheduler.getQueues();
          task.elapsedMs += task.slice;
          task.progress += 1e-6;
        }
        const elapsedTimesMs = owners.map((owner) =>
          owner.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0),
        );
        // The bound is a new owner's time credit plus one slice.
        assert.ok(
          Math.max(...elapsedTimesMs) - Math.min(...elapsedTimesMs) <= 125,
          String(elapsedTimesMs),
        );
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test("slices are shortened only after a second owner joins", () => {
  const scheduler = new FairScheduler();
  const createTask = () => ({ elapsedMs: 0, progress: 0, isFinished: false });
  for (const task of [createTask(), createTask()]) scheduler.add(task, scheduler);
  const singleOwnerSliceMs = scheduler.maxSliceMs;
  scheduler.add(createTask(), {});
  assert.ok(scheduler.maxSliceMs < singleOwnerSliceMs / 4);
});

test("a run's time estimate is extrapolated neither from its setup nor from the rounds before skip-ahead", async () => {
  const estimateTotalSeconds = async (kind) => {
    const slices = [
      { progress: 1e-9, elapsedMs: 300 },
      { progress: 1e-5 + 1e-9, elapsedMs: 100 },
    ];
    const worker = { isAlive: true, call: async () => slices.shift() };
    const environment = { kind: "bernoulli", means: [0.5, 0.4, 0.3] };
    const validatedExperiment = engine.check({
      environment,
      policies: [{ kind }],
      horizon: 1e9,
      runs: 1,
    });
    const task = new Task(undefined, createJob(validatedExperiment, [0], "regret"), () => {});
    while (slices.length > 0) await task.dispatch(worker, true, 25);
    return task.elapsedMs / task.progress / 1000;
  };
  assert.ok((await estimateTotalSeconds("kl-ucb")) < 10);
  assert.equal(Math.round(await estimateTotalSeconds("epsilon-greedy")), 10_000);
});

test("idle workers that are terminated as the last slice returns are not restarted", async () => {
  const otherEngine = await Engine.start(spawnWorker, 1);
  await new Promise((resolve) => {
    const comparison = otherEngine.createComparison(
      () => comparison.isFinished && resolve(otherEngine.pool.terminateIdleWorkers()),
    );
    comparison.load(otherEngine.check({ ...experiment, runs: 1 }));
    comparison.resume();
  });
  await new Promise((resolve) => setTimeout(resolve));
  assert.equal(otherEngine.pool.startingWorkers.size, 0);
  otherEngine.pool.close();
});

/**
 * Starts an engine in which the worker that receives slice number `fatalSliceNumber` crashes (or
 * hangs, if `hangs`) with that request pending.
 */
async function startFailingEngine(workerCount, fatalSliceNumber, { hangs = false } = {}) {
  const endpoints = [];
  let sliceCount = 0;
  const spawnFailingWorker = (onReply, onFailure) => {
    const endpoint = spawnWorker(onReply, onFailure);
    endpoints.push(endpoint);
    let isDead = false;
    const postRequest = (request) => {
      isDead ||= request.method === "advance" && ++sliceCount === fatalSliceNumber;
      if (!isDead) endpoint.post(request);
      else if (!hangs) setTimeout(onFailure, 0, new Error("out of memory"));
    };
    return { ...endpoint, post: postRequest };
  };
  return { endpoints, failingEngine: await Engine.start(spawnFailingWorker, workerCount) };
}

test("a crashed worker is replaced, and the results are unchanged", async () => {
  const sweep = { x: { path: "horizon", values: [500, 1000, 2000] } };
  for (const document of [experiment, { ...experiment, sweep }]) {
    const { endpoints, failingEngine } = await startFailingEngine(2, 3);
    assert.deepEqual(await runExperiment(document, failingEngine), await runExperiment(document));
    assert.equal(endpoints.length, 3);
  }
});

test("a task whose workers crash repeatedly is reported as failed", async () => {
  const { endpoints, failingEngine } = await startFailingEngine(1);
  const validatedExperiment = failingEngine.check({
    ...endlessExperiment,
    policies: [{ kind: "ucb" }],
  });
  const report = await failingEngine.run(validatedExperiment, {
    onProgress: () => endpoints.at(-1).terminate(),
  });
  assert.equal(report.policies[0].error, "its worker stopped");
  assert.deepEqual(await runExperiment(experiment, failingEngine), await runExperiment(experiment));
});

test("a worker that hangs in cancelled work is replaced", { timeout: 30_000 }, async () => {
  const { endpoints, failingEngine } = await startFailingEngine(1, 1, { hangs: true });
  const comparison = failingEngine.createComparison(() => {});
  comparison.load(failingEngine.check(endlessExperiment));
  await failingEngine.pool.acquireWorker();
  comparison.resume();
  await sleep(0);
  comparison.cancel();
  assert.deepEqual(await runExperiment(experiment, failingEngine), await runExperiment(experiment));
  assert.equal(endpoints.length, 2);
});

test("after traces are evicted, quantiles use the retained runs", async () => {
  const environment = { kind: "bernoulli", means: [0.5, 0.4] };
  const comparison = engine.createComparison(() => {});
  comparison.load(
    engine.check({ environment, policies: [{ kind: "ucb1" }], horizon: 200, runs: 1000 }),
    { measures: "all" },
  );
  comparison.resume();
  await waitUntil(() => comparison.isFinished);
  const [{ outcome }] = comparison.results;
  assert.equal(engine.runDistribution.computeQuantiles(outcome).runs, 1000);
  comparison.evictTraces();
  const { runs, curves } = engine.runDistribution.computeQuantiles(outcome);
  assert.ok(runs > 0 && runs < 1000, `${runs} runs`);
  assert.ok(curves.flat().every(Number.isFinite));
});
