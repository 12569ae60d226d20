import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { repositoryRoot } from "../../wasm/process.ts";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { runCli } from "../engine/support.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  typeIntoField,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();

test("a copied link reproduces the results and the view, and the CLI gives the same results", async () => {
  const page = await openLab(undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByLabel("Mean of arm 3", { exact: true }).fill("0.65");
  await typeIntoField(page.getByLabel("Horizon n", { exact: true }), "1,500");
  await page.getByLabel("Log rounds").check();
  await waitForState(page, "done");
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("Copied.").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, await page.getByLabel("Link", { exact: true }).inputValue());

  const otherPage = await openUrl(link);
  await waitForState(otherPage, "done");
  assert.deepEqual(await readFinalRegrets(otherPage), await readFinalRegrets(page));
  assert.ok(await otherPage.getByLabel("Log rounds").isChecked());
  const { policies, experiment } = JSON.parse(runCli(["run", link, "--format", "json"]).stdout);
  assert.equal(experiment.horizon, 1500);
  assert.deepEqual(
    policies.map(({ regret }) => regret.mean.at(-1)),
    await readFinalRegrets(page),
  );
});

test("a saved file reopens, and an invalid file leaves the experiment unchanged", async () => {
  const page = await openLab({ ...starterExperiment, title: "Week 3: priors", seed: 9 });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save" }).click(),
  ]);
  assert.equal(download.suggestedFilename(), "week-3-priors.json");
  const buffer = readFileSync(await download.path());

  const otherPage = await openLab();
  const uploadFile = (content) =>
    otherPage
      .locator("header input[type=file]")
      .setInputFiles({ name: "x.json", mimeType: "application/json", buffer: content });
  await uploadFile(buffer);
  await otherPage.waitForFunction(() => document.title.startsWith("Week 3"));
  assert.deepEqual(await readExperiment(otherPage), await readExperiment(page));
  await uploadFile(Buffer.from(JSON.stringify({ ...starterExperiment, runs: -1 })));
  await otherPage.getByText("x.json cannot be opened. runs must be between").waitFor();
  assert.deepEqual(await readFinalRegrets(otherPage), await readFinalRegrets(page));
});

test("a truncated, corrupt, newer or invalid link shows its error, and no experiment", async () => {
  const link = await makeLink(site.address, starterExperiment);
  const invalidLinkCases = [
    [link.slice(0, -20), /cut short/],
    [`${link.slice(0, -40)}${"A".repeat(10)}${link.slice(-30)}`, /corrupt/],
    [await makeLink(site.address, { ...starterExperiment, format: 2 }), /newer Regret Lab/],
    [await makeLink(site.address, { ...starterExperiment, "<img>": 1 }), /<img> is an unknown key/],
  ];
  for (const [address, expectedMessage] of invalidLinkCases) {
    const page = await openUrl(address);
    await waitForState(page, "error");
    assert.match(await page.getByRole("alert").innerText(), expectedMessage);
    assert.deepEqual([await page.locator(".chart").count(), page.url()], [0, address]);
    await page.getByRole("button", { name: "Start a new experiment" }).click();
    await waitForState(page, "done");
  }
});

test("pasting another link into the address bar opens it", async () => {
  const page = await openLab();
  const experiment = { ...starterExperiment, title: "Second", runs: 20 };
  await page.goto(await makeLink(site.address, experiment));
  await page.waitForFunction(() => document.title.startsWith("Second"));
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
});

test("the page runs from a file", async () => {
  const page = await openUrl(pathToFileURL(join(repositoryRoot, "dist", "index.html")).href);
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(starterExperiment));
});
