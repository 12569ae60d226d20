// Measures how the worker pool scales, and each worker's memory.
import { setTimeout as sleep } from "node:timers/promises";
import { calibrateRunCount, checkTarget, median, timeRun, withEngine } from "./measure.ts";
import { workloads } from "./workloads.ts";

const policies = [{ kind: "thompson" }, { kind: "ucb1" }, { kind: "kl-ucb" }];
const tenArmExperiment = {
  environment: { kind: "bernoulli", means: workloads.long.means },
  policies,
};

/** Times a job of about 60 ms, alone and concurrently with a job of 1e9 rounds per run. */
export async function benchSharing() {
  await withEngine(2, async (engine) => {
    await calibrateRunCount(engine, { ...tenArmExperiment, horizon: 1000 }, 2);
    const jobsByName = {
      "many runs": {
        ...tenArmExperiment,
        horizon: 1000,
        runs: Math.ceil(
          0.06 * (await calibrateRunCount(engine, { ...tenArmExperiment, horizon: 1000 }, 1)),
        ),
      },
      "one run": { ...tenArmExperiment, policies: policies.slice(0, 1), horizon: 300_000, runs: 1 },
    };
    const measureMedianSeconds = async (smallJob) => {
      const timesSeconds = [];
      for (let trialIndex = 0; trialIndex < 15; trialIndex++) {
        await sleep(60);
        timesSeconds.push((await timeRun(engine, smallJob)).seconds);
      }
      return median(timesSeconds);
    };
    for (const [name, smallJob] of Object.entries(jobsByName)) {
      const aloneSeconds = await measureMedianSeconds(smallJob);
      const controller = new AbortController();
      const backgroundJob = engine.check({ ...tenArmExperiment, horizon: 1e9, runs: 1000 });
      const backgroundRun = engine
        .run(backgroundJob, { signal: controller.signal })
        .catch(() => {});
      await sleep(1000);
      const concurrentSeconds = await measureMedianSeconds(smallJob);
      controller.abort();
      await backgroundRun;
      const description = `A job of ${name} (${Math.round(1000 * aloneSeconds)} ms) beside a huge one, against alone`;
      checkTarget(description, concurrentSeconds / aloneSeconds, "x", { max: 3 });
    }
  });
}

export async function benchWorkers() {
  const experiment = { ...tenArmExperiment, horizon: workloads.long.horizon };
  await withEngine(1, (oneWorkerEngine) =>
    withEngine(2, async (twoWorkerEngine) => {
      await calibrateRunCount(twoWorkerEngine, experiment, 1);
      const calibratedExperiment = {
        ...experiment,
        runs: await calibrateRunCount(oneWorkerEngine, experiment, 3),
      };
      const speedups = [];
      for (let trialIndex = 0; trialIndex < 3; trialIndex++) {
        speedups.push(
          (await timeRun(oneWorkerEngine, calibratedExperiment)).seconds /
            (await timeRun(twoWorkerEngine, calibratedExperiment)).seconds,
        );
      }
      checkTarget("Two workers against one", median(speedups), "x", { min: 1.8 });
    }),
  );

  for (const [name, runSettings] of [
    ["1e8 rounds", { horizon: 1e8, runs: 1 }],
    ["1e6 runs", { horizon: 100, runs: 1e6 }],
  ]) {
    await withEngine(1, async (engine) => {
      await timeRun(engine, { ...tenArmExperiment, ...runSettings });
      const [memoryBytes] = await engine.pool.getMemoryBytes();
      checkTarget(
        `A worker's WebAssembly memory after ${name} on 10 arms`,
        memoryBytes / 1e6,
        " MB",
        {
          max: 64,
        },
      );
    });
  }
}
