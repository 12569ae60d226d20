// Checks the layout of every watch view and every lesson's slide at 1280 x 720. Set
// SCREENSHOT_DIRECTORY to save screenshots. LESSON_PATTERN and VIEW_PATTERN are regular expressions
// that select cases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { createLab, switchEnvironment } from "../engine/lab-support.ts";
import { getFigures, lessons } from "../engine/lessons.ts";
import { getFrame, readData } from "../engine/support.ts";
import { readQrCode, setUpPageTests, typeIntoField } from "./pages.ts";
import { findLayoutErrors } from "./slide-layout.ts";

const { site, openUrl } = await setUpPageTests();
const projectorOptions = { viewport: { width: 1280, height: 720 } };
const { SCREENSHOT_DIRECTORY, LESSON_PATTERN = "", VIEW_PATTERN = "" } = process.env;
const getButton = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Returns the slide's layout errors. Charts redraw one frame after a resize, so only errors that
 * persist over retries count.
 */
async function inspectSlide(page, slideName) {
  let layoutErrors = [];
  for (let attemptIndex = 0; attemptIndex < 5; attemptIndex++) {
    await page.evaluate(async () => {
      await document.fonts.ready;
      for (let frameIndex = 0; frameIndex < 4; frameIndex++)
        await new Promise(requestAnimationFrame);
    });
    layoutErrors = await page.evaluate(findLayoutErrors, { minFontSize: 14 });
    if (layoutErrors.length === 0) break;
  }
  if (SCREENSHOT_DIRECTORY)
    await page.screenshot({ path: join(SCREENSHOT_DIRECTORY, `${slideName}.png`) });
  return layoutErrors.map((layoutError) => `${slideName}: ${layoutError}`);
}

const createBernoulli = (armCount, overrides = {}) => ({
  kind: "bernoulli",
  means: Array.from({ length: armCount }, (_, arm) =>
    Number((0.8 - (0.6 * arm) / armCount).toFixed(3)),
  ),
  ...overrides,
});
const readExampleEnvironment = (name) => readData(`environments/${name}.json`).environment;
const confidenceGoal = { goal: { kind: "fixed-confidence" } };
const planarEnvironment = {
  kind: "linear",
  actions: [
    [1, 0],
    [0, 1],
    [0.8, 0.6],
    [-0.5, 0.5],
  ],
  theta: [1, 0.2],
};
const unimodalEnvironment = {
  kind: "gaussian",
  means: [0.2, 0.4, 0.9, 0.7, 0.1],
  structure: { kind: "unimodal" },
};

/** Maps a case name to [environment, policy kind, document overrides, view overrides]. */
const watchCases = {
  "two-arms": [createBernoulli(2), "thompson"],
  "twenty-arms": [createBernoulli(30), "thompson"],
  "twenty-intervals": [createBernoulli(20), "ucb1"],
  batches: [createBernoulli(4, { batch: 100 }), "ucb1"],
  ids: [createBernoulli(4), "ids"],
  "ids-twenty-arms": [createBernoulli(20), "ids"],
  search: [createBernoulli(4), "track-and-stop", confidenceGoal],
  "search-twenty-arms": [createBernoulli(20), "track-and-stop", confidenceGoal],
  "search-ids": [createBernoulli(4), "ids", confidenceGoal],
  sweep: [
    createBernoulli(4),
    "ucb1",
    { sweep: { x: { path: "environment.means[0]", values: [0.1, 0.9] } } },
  ],
  chances: [createBernoulli(10), "exp3"],
  estimates: [createBernoulli(3), "exp3", {}, { picture: "estimates" }],
  simplex: [createBernoulli(3), "exp3", {}, { picture: "simplex" }],
  bound: [createBernoulli(3), "exp3", {}, { picture: "bound" }],
  noise: [createBernoulli(20), "ftpl", {}, { picture: "noise" }],
  "weights-arms": [createBernoulli(10), "exp3", {}, { picture: "arms" }],
  minimax: [createBernoulli(2), "minimax", { horizon: 6 }],
  structured: [unimodalEnvironment, "ossb"],
  "structured-search": [unimodalEnvironment, "ossb", confidenceGoal],
  minigame: [unimodalEnvironment, "minigame"],
  plane: [planarEnvironment, "linucb"],
  "plane-ids": [planarEnvironment, "ids"],
  design: [planarEnvironment, "phased-elimination"],
  exp2: [planarEnvironment, "exp2"],
  ball: [readExampleEnvironment("linear-ball"), "linucb"],
  "fresh-actions": [readExampleEnvironment("linear-fresh"), "linear-thompson"],
  "many-coordinates": [{ kind: "m-sets", m: 5, means: createBernoulli(40).means }, "comb-ucb"],
};

// Adds each environment with its menu's defaults, and the policy that is watched by default.
for (const { kind } of catalogue.environments.filter(({ kind }) => kind !== "bernoulli")) {
  const lab = createLab();
  switchEnvironment(lab, kind);
  const { environment, policies } = (await lab.waitForValidation()).experiment;
  watchCases[`first-${kind}`] = [
    environment,
    policies[lab.view.value.policy].kind,
    { horizon: Math.min(100, lab.draft.value.horizon) },
  ];
  lab.close();
}

function createExperiment([environment, kind, overrides]) {
  return { environment, policies: [{ kind }], horizon: 100, runs: 1, ...overrides };
}

test("the cases cover every kind of frame", async () => {
  const coveredViews = new Set();
  for (const watchCase of Object.values(watchCases))
    coveredViews.add((await getFrame(createExperiment(watchCase), 1)).view);
  const frameTypeSource = readFileSync(join(repositoryRoot, "build/generated/results.ts"), "utf8");
  const expectedViews = [...frameTypeSource.matchAll(/^view: "(.+)";/gm)].map(([, view]) => view);
  assert.deepEqual(coveredViews, new Set(expectedViews));
});

test("every watch view is fully visible, with a font size of at least 14 px", async () => {
  const page = await openUrl(site.address, projectorOptions);
  await getButton(page, "Present").click();
  await getButton(page, "One run").click();
  const layoutErrors = [];
  for (const [caseName, watchCase] of Object.entries(watchCases)) {
    if (!caseName.match(VIEW_PATTERN)) continue;
    const experiment = { ...createExperiment(watchCase), title: caseName };
    const view = { ...defaultView, truth: true, round: 60, ...watchCase[3] };
    await page.goto(await makeLink(site.address, experiment, view));
    await page.getByRole("heading", { name: caseName, exact: true }).waitFor();
    await page.locator('.lab[data-state="done"] .watch[data-round] .chart svg').first().waitFor();
    layoutErrors.push(...(await inspectSlide(page, `view-${caseName}`)));
  }
  assert.deepEqual(layoutErrors, []);
});

const contentSelectors = {
  compare: ".compare .chart svg, .plan .chart svg, .exercise .cm-editor",
  watch: ".watch[data-round] .chart svg",
  play: ".machine",
  counts: ".counts .chart svg",
};

test("every lesson's slide is fully visible, with a font size of at least 14 px", async () => {
  const page = await openUrl(site.address, projectorOptions);
  const layoutErrors = [];
  for (const lesson of lessons.filter(({ slug }) => slug.match(LESSON_PATTERN))) {
    const charts = getFigures(lesson).flatMap(({ options }) => options.charts);
    if (charts.length === 0) continue;
    await page.goto(`${site.address}#lesson=${lesson.slug}`);
    await page.getByRole("heading", { name: lesson.title, level: 1 }).waitFor();
    await getButton(page, "Present").click();
    for (const [index, chart] of charts.entries()) {
      await page.getByText(`${index + 1} of ${charts.length}`, { exact: true }).waitFor();
      await page.locator(contentSelectors[chart]).first().waitFor();
      layoutErrors.push(...(await inspectSlide(page, `${lesson.slug}-${index + 1}`)));
      await page.keyboard.press("PageDown");
    }
  }
  assert.deepEqual(layoutErrors, []);
});

test("a finished game and its comparison are fully visible", async () => {
  const page = await openUrl(`${site.address}#lesson=play`, projectorOptions);
  await getButton(page, "Present").click();
  await page.locator(".machine").first().focus();
  await page.keyboard.type("1".repeat(40));
  await page.locator('.lab[data-state="done"] .finals').waitFor();
  assert.deepEqual(await inspectSlide(page, "play-finished"), []);
});

test("One run offers to run an experiment that awaits confirmation", async () => {
  const experiment = {
    environment: createBernoulli(2),
    policies: [{ kind: "exp3" }],
    horizon: 1e5,
    runs: 1e7,
  };
  const page = await openUrl(await makeLink(site.address, experiment), projectorOptions);
  await getButton(page, "Run it").waitFor();
  await getButton(page, "Present").click();
  await getButton(page, "One run").click();
  await getButton(page, "Run it").click();
  await page.locator(".watch .chart svg").waitFor();
});

test("a slide's QR code opens the figure's current state, and focus is restored after it and after Present", async () => {
  const page = await openUrl(`${site.address}#lesson=greedy`, projectorOptions);
  await getButton(page, "Present").click();
  const meanField = page.getByLabel("Mean of arm 1", { exact: true });
  await typeIntoField(meanField, "0.31");
  await getButton(page, "Show a QR code (Q)").click();
  const decodedUrl = await readQrCode(page);
  await page.keyboard.press("q");
  await getButton(page, "Show a QR code (Q)").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("Escape");
  await getButton(page, "Present").and(page.locator(":focus")).waitFor();

  const phonePage = await openUrl(decodedUrl);
  assert.equal(await phonePage.getByLabel("Mean of arm 1", { exact: true }).inputValue(), "0.31");
});
