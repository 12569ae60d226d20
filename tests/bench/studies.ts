// Times sweeps and recording, on two workers.
import { countPoints, getPointExperiment } from "../../web/engine/experiment/grid.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { openSite, waitForState } from "../browser/harness.ts";
import { calibrateRunCount, checkTarget, median, timeRun, withEngine } from "./measure.ts";
import { workloads } from "./workloads.ts";

const createMeanAxis = (arm) => ({ path: `environment.means[${arm}]`, from: 0, to: 1, steps: 21 });
const heatMapExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "thompson" }, { kind: "ucb" }],
  horizon: 1000,
  runs: 200,
  sweep: { x: createMeanAxis(0), y: createMeanAxis(1) },
};

async function measureSeconds(action) {
  const startTimeMs = performance.now();
  await action();
  return (performance.now() - startTimeMs) / 1000;
}

/**
 * Times the heat map's total run count as nine separate experiments, at a 3 × 3 subgrid of its
 * points.
 */
async function timeWithoutSweep(engine) {
  const { experiment, axes } = engine.check(heatMapExperiment);
  let totalSeconds = 0;
  for (const pointIndex of [3, 10, 17].flatMap((rowIndex) =>
    [2, 9, 16].map((columnIndex) => 21 * rowIndex + columnIndex),
  )) {
    const runCount = (countPoints(axes) * heatMapExperiment.runs) / 9;
    totalSeconds += (
      await timeRun(engine, {
        ...getPointExperiment(experiment, axes, pointIndex).experiment,
        runs: runCount,
      })
    ).seconds;
  }
  return totalSeconds;
}

/**
 * Milliseconds from opening the heat map's link in a running page to its first cells, and to
 * completion.
 */
async function timeInPage(site) {
  const page = await site.newPage();
  await page.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })`);
  await page.goto(site.address);
  await waitForState(page, "done");
  const timesMs = await page.evaluate(
    `new Promise((resolve) => {
      const startTimeMs = performance.now();
      let firstCellsMs;
      new MutationObserver(() => {
        if (document.querySelector('[aria-label*="as a heat map. From"]')) firstCellsMs ??= performance.now() - startTimeMs;
        if (firstCellsMs && document.querySelector('.lab[data-state="done"]')) resolve([firstCellsMs, performance.now() - startTimeMs]);
      }).observe(document, { childList: true, attributes: true, subtree: true });
      location.href = ${JSON.stringify(await makeLink(site.address, heatMapExperiment, { reference: 1 }))};
    })`,
  );
  await page.context().close();
  return timesMs;
}

async function benchSweep(engine) {
  await timeWithoutSweep(engine);
  const site = await openSite();
  const trials = [];
  for (let trialIndex = 0; trialIndex < 3; trialIndex++) {
    const withoutSweepSeconds = await timeWithoutSweep(engine);
    const sweepSeconds = await measureSeconds(() =>
      engine.run(engine.check(heatMapExperiment), { reference: 1 }),
    );
    const [firstCellsMs, totalMs] = await timeInPage(site);
    trials.push({
      first: firstCellsMs,
      inside: sweepSeconds,
      ratio: sweepSeconds / withoutSweepSeconds,
      pageRatio: totalMs / 1000 / withoutSweepSeconds,
    });
  }
  await site.close();
  const getMedian = (key) => median(trials.map((trial) => trial[key]));
  console.log(`- The 21 × 21 heat map takes ${getMedian("inside").toFixed(2)} s`);
  checkTarget("Its first cells, in the page", getMedian("first"), " ms", { max: 300 });
  checkTarget("Against its rounds outside a sweep", getMedian("ratio"), "x", { max: 1.25 });
  checkTarget("The same, in the page", getMedian("pageRatio"), "x", { max: 1.25 });

  const oversizedSweep = {
    ...heatMapExperiment,
    sweep: { x: { ...createMeanAxis(0), steps: 1e4 }, y: { ...createMeanAxis(1), steps: 1e4 } },
  };
  const rejectionSeconds = await measureSeconds(() =>
    Promise.resolve(oversizedSweep)
      .then((document) => engine.check(document))
      .catch(() => {}),
  );
  checkTarget("Refusing a sweep of 1e8 points", 1000 * rejectionSeconds, " ms", { max: 100 });
}

async function benchRecording(engine) {
  const { means, horizon } = workloads.short;
  for (const kind of ["thompson", "ucb1", "kl-ucb"]) {
    const experiment = { environment: { kind: "bernoulli", means }, policies: [{ kind }], horizon };
    const validatedExperiment = engine.check({
      ...experiment,
      runs: await calibrateRunCount(engine, experiment, 0.7),
    });
    const timeMeasures = (measures) =>
      measureSeconds(() => engine.run(validatedExperiment, { measures }));
    const timeRatios = [];
    for (let trialIndex = 0; trialIndex < 5; trialIndex++)
      timeRatios.push((await timeMeasures("all")) / (await timeMeasures("regret")));
    checkTarget(
      `Every measure over regret alone: ${kind}, short`,
      100 * (median(timeRatios) - 1),
      "%",
      {
        max: 25,
      },
    );
  }
}

/** `filter` is "sweep" or "recording". */
export function benchStudies(filter = "") {
  return withEngine(2, async (engine) => {
    if ("sweep".includes(filter)) await benchSweep(engine);
    if ("recording".includes(filter)) await benchRecording(engine);
  });
}
