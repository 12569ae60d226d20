// Times exporting a figure, opening a lesson and publishing a course.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { openSite } from "../browser/harness.ts";
import { runCli } from "../engine/support.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openLab, runToCompletion } from "./in-page.ts";
import { checkTarget } from "./measure.ts";

async function checkDuration(name, maxMs, action) {
  const startTimeMs = performance.now();
  await action();
  checkTarget(name, performance.now() - startTimeMs, " ms", { max: maxMs });
}

const createCliAction =
  (...args) =>
  () =>
    assert.equal(runCli(args).status, 0);

export async function benchFigures() {
  const directory = createTempDirectory();
  const createAxis = (arm) => ({ path: `environment.means[${arm}]`, from: 0, to: 1, steps: 41 });
  const policies = Array.from({ length: 16 }, (_, index) => ({
    kind: "ucb1",
    c: 0.1 * (index + 1),
  }));
  const figures = {
    "the first chart": [starterExperiment, {}],
    "480 single runs": [{ ...starterExperiment, policies: policies, runs: 30 }, { chart: "runs" }],
    "1,681 cells": [
      { ...starterExperiment, horizon: 20, runs: 2, sweep: { x: createAxis(0), y: createAxis(1) } },
      {},
    ],
  };
  const site = await openSite();
  for (const [name, [experiment, view]] of Object.entries(figures)) {
    const experimentPath = join(directory, "e.json");
    writeFileSync(experimentPath, JSON.stringify({ ...experiment, view }));
    await checkDuration(
      `plot ${name} as PDF`,
      3000,
      createCliAction("plot", experimentPath, "--out", join(directory, "f.pdf")),
    );
    const page = await openLab(site, { experiment, view });
    await runToCompletion(page);
    await page.locator(".compare").getByLabel("Table and downloads").click();
    await checkDuration(`Preview ${name}`, 500, async () => {
      await page.getByRole("button", { name: /^Export/ }).click();
      await page.locator(".proof img").evaluate((image) => image.decode());
    });
    await checkDuration(`Download ${name} as PDF`, 2000, () =>
      Promise.all([page.waitForEvent("download"), page.getByLabel("Download PDF").click()]),
    );
    await page.context().close();
  }

  for (const [name, hash, selector] of [
    ["The gallery", "#lessons", ".thumbnail svg"],
    ["A lesson's text", "#lesson=greedy", ".prose math"],
  ]) {
    const page = await site.newPage();
    await checkDuration(`${name}, in a fresh profile`, 600, async () => {
      await page.goto(site.address + hash, { waitUntil: "commit" });
      await page.waitForFunction((query) => document.querySelector(query), selector);
    });
    await page.context().close();
  }
  await site.close();

  const courseDirectory = join(repositoryRoot, "web/apps/lessons/content");
  await checkDuration(
    "Publish all our lessons as a course",
    8000,
    createCliAction("site", join(directory, "site"), "--lessons", courseDirectory),
  );
  await checkDuration(
    "Check one lesson",
    3000,
    createCliAction("check", join(courseDirectory, "greedy.md")),
  );
}
