// Tests markup in every user-supplied text, and worker crashes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { makeLink } from "../../web/engine/link/link.ts";
import { createTempDirectory } from "../temp-directory.ts";
import {
  clickChartMenuItem,
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const getButton = (page, name) => page.getByRole("button", { name, exact: true });

async function downloadText(page, controlName) {
  const downloadPromise = page.waitForEvent("download");
  if (controlName instanceof RegExp)
    await clickChartMenuItem(page.locator(".compare"), controlName);
  else await page.getByRole("button", { name: controlName }).first().click();
  return readFileSync(await (await downloadPromise).path(), "utf8");
}

test("markup is escaped in the page, its exports and the offline file", async () => {
  const markup = `='"></script></title><!--<script><x-mark>&amp;$&\u2028`;
  const code = `function create() { console.log("</script><x-mark><!--"); return { choose: () => 1, learn() {} }; }`;
  const page = await openLab({
    title: markup,
    environment: { kind: "bernoulli", means: [0.5, 0.25], names: [markup, "\u0001<x-mark>"] },
    policies: [
      { kind: "ucb1", label: markup },
      { kind: "custom", code, label: "@SUM(1)\n<x-mark>" },
    ],
    horizon: 8,
    runs: 2,
  });
  const experiment = await readExperiment(page);
  for (const [menuLabel, optionValue] of [
    ["Measure", "plays"],
    ["Measure", "regret"],
    ["Chart", "box"],
    ["Chart", "histogram"],
  ]) {
    await page.getByLabel(menuLabel, { exact: true }).selectOption(optionValue);
    const svgChecks = await page.evaluate(
      (text) => {
        const svgDocument = new DOMParser().parseFromString(text, "image/svg+xml");
        return [
          svgDocument.querySelector("parsererror, x-mark, script")?.textContent,
          svgDocument.documentElement.textContent.includes("<x-mark>"),
        ];
      },
      await downloadText(page, /as SVG/),
    );
    assert.deepEqual(svgChecks, [undefined, true], optionValue);
    const cells = Papa.parse(await downloadText(page, /as CSV/)).data.flat();
    assert.ok(
      cells.includes(`'${markup}`) && !cells.some((cell) => /^[=@]/.test(cell)),
      optionValue,
    );
    assert.equal(await page.locator("x-mark").count(), 0);
  }

  await getButton(page, "Share").click();
  const downloadPromise = page.waitForEvent("download");
  await getButton(page, "Download a self-contained page").click();
  const savedPagePath = join(createTempDirectory(), "offline.html");
  await (await downloadPromise).saveAs(savedPagePath);
  const offlinePage = await openUrl(pathToFileURL(savedPagePath).href, { offline: true });
  await waitForState(offlinePage, "done");
  const { view, ...document } = JSON.parse(await downloadText(offlinePage, "Save"));
  assert.deepEqual([document, view.chart], [experiment, "histogram"]);
  assert.deepEqual(await readFinalRegrets(offlinePage), await computeNodeRegrets(experiment));
  assert.equal(await offlinePage.locator("x-mark").count(), 0);
});

test("a crashed worker's runs are retried; repeated crashes are reported, and the experiment can be rerun", async () => {
  const experiment = {
    environment: { kind: "bernoulli", means: [0.5, 0.4] },
    policies: [{ kind: "ucb" }],
    horizon: 200,
    runs: 50,
  };
  const page = await openUrl("about:blank");
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    window.remainingCrashCount = 1;
    Worker.prototype.postMessage = function (request) {
      if (request.method !== "advance" || window.remainingCrashCount-- <= 0)
        return postMessage.call(this, request);
      this.terminate();
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
    };
  });
  await page.goto(await makeLink(site.address, experiment));
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));

  await page.evaluate(() => (window.remainingCrashCount = 1e9));
  await page.getByLabel("Runs", { exact: true }).fill("60");
  await page.getByRole("cell", { name: "Stopped: its worker stopped (out of memory)" }).waitFor();
  await page.evaluate(() => (window.remainingCrashCount = 0));
  await getButton(page, "Run again").click();
  await waitForState(page, "done");
  assert.deepEqual(
    await readFinalRegrets(page),
    await computeNodeRegrets({ ...experiment, runs: 60 }),
  );
});

test("a 100,000-arm document opens from a file, and Save immediately after an edit includes that edit", async () => {
  const page = await openLab();
  const experiment = {
    title: "Long",
    environment: {
      kind: "bernoulli",
      means: Array.from({ length: 1e5 }, (_, index) => (index % 8) / 8),
    },
    policies: [{ kind: "exp3" }],
    horizon: 20,
    runs: 2,
  };
  const buffer = Buffer.from(JSON.stringify(experiment));
  await page
    .locator("header input[type=file]")
    .setInputFiles({ name: "long.json", mimeType: "application/json", buffer });
  await page.getByText("Arms 1 to 12 of 100,000").waitFor();
  const downloadPromise = page.waitForEvent("download");
  await page.getByLabel("Seed", { exact: true }).evaluate((input) => {
    input.value = "5";
    input.dispatchEvent(new Event("input", { bubbles: true }));
    [...document.querySelectorAll("header button")]
      .find((button) => button.textContent === "Save")
      .click();
  });
  assert.equal(JSON.parse(readFileSync(await (await downloadPromise).path(), "utf8")).seed, 5);
  await waitForState(page, "done");
  assert.deepEqual(
    await readFinalRegrets(page),
    await computeNodeRegrets({ ...experiment, seed: 5 }),
  );
});
