// Times every view's redraw, seeking in a long run, and editing 30,000 arms, in Chromium.
import { openSite } from "../browser/harness.ts";
import { openLab, runToCompletion } from "./in-page.ts";
import { checkTarget, median } from "./measure.ts";

const toPolicies = (...kinds) => kinds.map((kind) => ({ kind }));
const createSpacedArms = (armCount, kind = "bernoulli") => ({
  kind,
  means: { kind: "evenly-spaced", arms: armCount, from: 0.1, to: 0.6 },
});
const createUnimodalMeans = (armCount) =>
  Array.from({ length: armCount }, (_, index) => 0.8 - (0.6 * Math.abs(index - 1)) / armCount);
const createUnimodalEnvironment = (armCount) => ({
  kind: "gaussian",
  means: createUnimodalMeans(armCount),
  structure: { kind: "unimodal" },
});
const createLinearEnvironment = (dimension, actionCount) => ({
  kind: "linear",
  actionSet: { kind: "random", count: actionCount },
  dimension,
  prior: {},
});
const createDiagonalMatrix = (size, value) =>
  Array.from({ length: size }, (_, row) =>
    Array.from({ length: size }, (_, column) => (row === column ? value : 0)),
  );
const createControlEnvironment = (size) => ({
  kind: "linear-quadratic",
  F: createDiagonalMatrix(size, 0.5),
  G: createDiagonalMatrix(size, 1),
});
const createMeanAxis = (arm, stepCount) => ({
  path: `environment.means[${arm}]`,
  from: 0,
  to: 1,
  steps: stepCount,
});

const createUcbPolicies = (policyCount) =>
  Array.from({ length: policyCount }, (_, index) => ({ kind: "ucb1", c: index / 16 }));
const createComparison = (policyCount, runCount) => ({
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: createUcbPolicies(policyCount),
  horizon: 1000,
  runs: runCount,
});
const createHeatMap = (stepCount) => ({
  ...createComparison(1, 2),
  horizon: 20,
  sweep: { x: createMeanAxis(0, stepCount), y: createMeanAxis(1, stepCount) },
});

/** [name, view, a small and a large experiment]. */
const chartCases = [
  ...["mean", "quantiles", "runs", "histogram", "box"].map((chart) => [
    `${chart}: 3 and 64 policies`,
    { chart },
    [createComparison(3, 1000), createComparison(64, 1000)],
  ]),
  [
    "sweep: 21 and 2,000 points",
    {},
    [21, 2000].map((stepCount) => ({
      ...createComparison(3, 2),
      horizon: 20,
      sweep: { x: createMeanAxis(0, stepCount) },
    })),
  ],
  ["heat map: 21 and 100 a side", {}, [createHeatMap(21), createHeatMap(100)]],
];

/** [name, policy kind, chart tab, environment for a size, a small and a large size]. */
const watchCases = [
  ["arms, Thompson", "thompson", "", createSpacedArms, [4, 30_000]],
  ["arms, KL-UCB", "kl-ucb", "", createSpacedArms, [4, 30_000]],
  ["arms, chances", "exp3", "chances", createSpacedArms, [4, 30_000]],
  ["arms, estimates", "exp3", "estimates", createSpacedArms, [4, 30_000]],
  ["arms, noise", "ftpl", "noise", createSpacedArms, [4, 300]],
  ["arms, simplex", "tsallis-inf", "simplex", createSpacedArms, [3]],
  ["arms, structured", "sp-k", "", createUnimodalEnvironment, [5, 50]],
  ["arms, minigame", "minigame", "", createUnimodalEnvironment, [5, 50]],
  ["dimensions, linear", "linear-thompson", "", (d) => createLinearEnvironment(d, 10 * d), [2, 50]],
  [
    "nodes, graph",
    "spectral-thompson",
    "",
    (nodeCount) => ({ kind: "graph", graph: { kind: "path", nodes: nodeCount }, prior: {} }),
    [10, 200],
  ],
  [
    "labels, contextual",
    "linucb",
    "",
    (labelCount) => ({ kind: "contextual", synthetic: { labels: labelCount } }),
    [4, 40],
  ],
  ["states, control", "lq-thompson", "", createControlEnvironment, [2, 8]],
  [
    "coordinates, m-sets",
    "ftpl",
    "",
    (d) => ({ kind: "m-sets", m: 2, means: createUnimodalMeans(d) }),
    [10, 500],
  ],
  [
    "grid sides, paths",
    "ftpl",
    "",
    (rowCount) => ({ kind: "paths", rows: rowCount, cols: rowCount }),
    [3, 15],
  ],
  ["sides, matchings", "ftpl", "", (size) => ({ kind: "matchings", size }), [3, 15]],
  [
    "states, RiverSwim",
    "psrl",
    "",
    (stateCount) => ({ kind: "riverswim", states: stateCount }),
    [6, 60],
  ],
  ["sides, DeepSea", "psrl", "", (size) => ({ kind: "deep-sea", size }), [6, 30]],
];

const seekCases = [
  ...["thompson", "kl-ucb"].map((kind) => [
    "a long run",
    kind,
    { kind: "bernoulli", means: [0.5, 0.4, 0.3] },
    1e9,
  ]),
  ...["thompson", "kl-ucb", "exp3", "tsallis-inf", "ftpl"].map((kind) => [
    "10 arms",
    kind,
    createSpacedArms(10),
  ]),
  ["1,000 arms", "thompson", createSpacedArms(1000)],
  ["5 unimodal arms", "sp-k", createUnimodalEnvironment(5)],
  ["5 dimensions", "linear-thompson", createLinearEnvironment(5, 20)],
  ["2 of 10", "comb-ucb", { kind: "m-sets", m: 2, means: createUnimodalMeans(10) }],
  ["RiverSwim", "ucbvi", { kind: "riverswim", states: 4, length: 5 }],
];

async function withLabPage(site, settings, action) {
  const page = await openLab(site, settings);
  await runToCompletion(page);
  const result = await action(page);
  await page.context().close();
  return result;
}

/** Times redrawing the comparison at another width, up to the painted frame. */
function timeRedraws(page) {
  return page.evaluate(async () => {
    const timesMs = [];
    const chartElement = document.querySelector(".compare .chart");
    const initialWidth = chartElement.clientWidth;
    for (let trialNumber = 1; trialNumber <= 5; trialNumber++) {
      const redrawPromise = until(
        () => chartElement.querySelector("svg").width.baseVal.value === initialWidth - trialNumber,
      );
      // The chart measures its width in one frame, and draws in the next.
      const startTimeMs = await new Promise((resolve) =>
        requestAnimationFrame(() => {
          chartElement.style.width = `${initialWidth - trialNumber}px`;
          requestAnimationFrame(() => resolve(performance.now()));
        }),
      );
      await redrawPromise;
      timesMs.push((await painted()) - startTimeMs);
    }
    return timesMs;
  });
}

/** Times each seek, from moving the slider to the painted frame. */
async function timeSeeks(page, rounds) {
  await page.locator(".watch .story").first().waitFor();
  return page.getByLabel(/^Scrub through/).evaluate(async (scrubber, rounds) => {
    const timesMs = [];
    for (const round of rounds) {
      const displayPromise = until(
        () => document.querySelector(".watch").dataset.round === `${round}`,
      );
      const startTimeMs = performance.now();
      enter(scrubber, round);
      await displayPromise;
      timesMs.push((await painted()) - startTimeMs);
    }
    return timesMs;
  }, rounds);
}

const printRow = (name, timesMs) =>
  console.log(
    `| ${name} | ${[0, 1].map((index) => timesMs[index]?.toFixed(0) ?? "–").join(" | ")} |`,
  );

async function benchRedraws(site, isSelected) {
  console.log("| View | ms to redraw, small | Large |\n|---|--:|--:|");
  const smallCaseTimesMs = [];
  for (const [name, view, experiments] of chartCases.filter(([name]) =>
    isSelected(`chart ${name}`),
  )) {
    const timesMs = [];
    for (const experiment of experiments)
      timesMs.push(median(await withLabPage(site, { experiment, view }, timeRedraws)));
    printRow(name, timesMs);
    smallCaseTimesMs.push(timesMs[0]);
  }
  for (const [name, kind, picture, createEnvironment, sizes] of watchCases) {
    if (!isSelected(`watch ${name}`)) continue;
    const timesMs = [];
    for (const size of sizes) {
      const horizon = Math.max(60, size);
      const experiment = {
        environment: createEnvironment(size),
        policies: toPolicies(kind),
        horizon,
        runs: 1,
      };
      const round = horizon - 10;
      const timeSteps = (page) =>
        timeSeeks(
          page,
          [1, 2, 3, 4, 5].map((step) => round + step),
        );
      timesMs.push(
        median(await withLabPage(site, { experiment, view: { picture, round } }, timeSteps)),
      );
    }
    printRow(`${sizes.join(" and ")} ${name}`, timesMs);
    smallCaseTimesMs.push(timesMs[0]);
  }
  console.log();
  if (smallCaseTimesMs.length > 0)
    checkTarget("The slowest small view", Math.max(...smallCaseTimesMs), " ms", { max: 100 });
}

/**
 * Times seeks after the replay has prefetched. A seek before that must simulate every round up to
 * its target.
 */
async function benchScrubbing(site, isSelected) {
  for (const [name, kind, environment, horizon = 1e6] of seekCases) {
    if (!isSelected(`scrub ${name} ${kind}`)) continue;
    const experiment = { environment, policies: toPolicies(kind), horizon, runs: 1 };
    const rounds = Array.from({ length: 12 }, (_, index) =>
      Math.ceil(horizon * ((0.618034 * (index + 1)) % 1)),
    );
    const [firstSeekMs] = await withLabPage(site, { experiment }, (page) =>
      timeSeeks(page, [horizon]),
    );
    const laterSeekMs = await withLabPage(site, { experiment }, async (page) => {
      await page.waitForTimeout(2 * firstSeekMs);
      return timeSeeks(page, rounds);
    });
    checkTarget(
      `Scrubbing ${horizon.toExponential()} rounds, ${kind} on ${name} (at once to the end: ${firstSeekMs.toFixed(0)} ms), worst of 12`,
      Math.max(...laterSeekMs),
      " ms",
      { max: horizon > 1e6 ? 200 : 100 },
    );
  }
}

/**
 * Times each input up to the next painted frame, while the runs that it triggers are in progress.
 */
function timeInputs(control, values) {
  return control.evaluate(async (input, values) => {
    const timesMs = [];
    for (const value of values) {
      const startTimeMs = performance.now();
      enter(input, value);
      timesMs.push((await painted()) - startTimeMs);
      await new Promise((resolve) => setTimeout(resolve, 60));
    }
    return timesMs;
  }, values);
}

async function benchHomework(site, isSelected) {
  const listedMeans = Array.from({ length: 30_000 }, (_, arm) => ((arm * 7919) % 9973) / 10_000);
  for (const [name, environment, label] of [
    ["generated", createSpacedArms(30_000), "Last mean"],
    ["listed", { kind: "bernoulli", means: listedMeans }, "Mean of arm 1"],
  ]) {
    if (!isSelected(`homework ${name}`)) continue;
    const policies = toPolicies("thompson", "ucb", "greedy");
    const experiment = { environment, policies, horizon: 30_000, runs: 4 };
    await withLabPage(site, { experiment, view: { round: 15_000 } }, async (page) => {
      const createValues = (firstValue) =>
        Array.from({ length: 15 }, (_, index) => (firstValue + index / 100).toFixed(2));
      await page.evaluate(() => longTasks.splice(0));
      const typingTimesMs = await timeInputs(
        page.getByLabel(label, { exact: true }),
        createValues(0.7),
      );
      const dragTimesMs = await timeInputs(page.getByLabel(`${label} slider`), createValues(0.3));
      await runToCompletion(page);
      const longestTaskMs = await page.evaluate(() =>
        Math.max(0, ...longTasks.map((task) => task.duration)),
      );
      const description = `30,000 ${name} means`;
      checkTarget(`${description}: a key typed (median of 15)`, median(typingTimesMs), " ms", {
        max: 100,
      });
      checkTarget(`${description}: a step of a drag (median of 15)`, median(dragTimesMs), " ms", {
        max: 100,
      });
      checkTarget(`${description}: the longest task over 50 ms`, longestTaskMs, " ms", {
        max: 200,
      });
    });
  }
}

/** `filter` is "chart", "watch", "scrub" or "homework", optionally followed by a row's name. */
export async function benchViews(filter = "") {
  const isSelected = (name) => name.includes(filter);
  const site = await openSite();
  try {
    for (const runSection of [benchRedraws, benchScrubbing, benchHomework])
      await runSection(site, isSelected);
  } finally {
    await site.close();
  }
}
