import assert from "node:assert/strict";
import { test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { readText } from "../../web/build/files.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createFigureUrl } from "../../web/panels/share/markup.ts";
import { listFiles } from "../sources.ts";
import { assertAccessible, clickChartMenuItem, setUpPageTests, waitForState } from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds no violation in the lab and its dialogs (${colorScheme})`, async () => {
    const page = await openLab(undefined, { colorScheme });
    await page.locator(".story").waitFor();
    await page.getByLabel("Tune Thompson sampling").click();
    await clickChartMenuItem(page.locator(".watch"), "Show the data table");
    await page.getByLabel("Mean of arm 1", { exact: true }).fill("7");
    await page.getByLabel("Remove UCB").click();
    await assertAccessible(page, "the lab");
    for (const [buttonName, contentSelector] of [
      ["Share", ".copy-field"],
      ["Recent experiments", ".recent li"],
      ["Embed", ".primary"],
      ["Embed the last valid experiment", ".copy-field"],
    ]) {
      await page.getByRole("button", { name: buttonName, exact: true }).click();
      await page.locator(`dialog ${contentSelector}`).waitFor();
      await assertAccessible(page, buttonName);
      if (buttonName !== "Embed") await page.keyboard.press("Escape");
    }
  });

  test(`axe-core finds no violation in the gallery, lessons or an embed (${colorScheme})`, async () => {
    const pageOptions = { colorScheme, viewport: { width: 1000, height: 3200 } };
    const page = await openUrl(`${site.address}#lessons`, pageOptions);
    await page.getByRole("link", { name: /Why greedy fails/ }).waitFor();
    await assertAccessible(page, "the gallery");
    for (const pageName of ["embedding", "finite-ucb"]) {
      await page.goto(`${site.address}manual/${pageName}.html`);
      await assertAccessible(page, pageName);
    }
    for (const slug of ["play", "optimism", "probability-matching"]) {
      const lessonPage = await openUrl(`${site.address}#lesson=${slug}`, pageOptions);
      for (const index of [0, 1])
        await waitForState(lessonPage.locator("figure").nth(index), "done");
      await assertAccessible(lessonPage, slug);
    }
    const allOptions = {
      ...defaultOptions,
      charts: ["compare", "watch"],
      controls: ["environment", "policies", "simulation", "view"],
    };
    const embedPage = await openUrl(
      createFigureUrl(await makeLink(site.address, starterExperiment), allOptions),
      {
        colorScheme,
        viewport: { width: 320, height: 500 },
      },
    );
    await waitForState(embedPage, "done");
    await assertAccessible(embedPage, "an embed");
  });
}

test("axe-core finds no violation in any family's editor and views", async () => {
  for (const [index, linkPath] of listFiles(["tests/data/released"], /\.link$/).entries()) {
    const page = await openUrl(
      readText(linkPath)
        .trim()
        .replace(/^[^#]*/, site.address),
      { colorScheme: index % 2 ? "dark" : "light" },
    );
    await page.locator(".compare .chart svg").first().waitFor();
    // On a slow machine, a link with custom code requires confirmation before it runs.
    const runButton = page.getByRole("button", { name: "Run it" });
    const watchChart = page.locator(".watch .chart svg");
    await watchChart.or(runButton).first().waitFor();
    if (await runButton.isVisible()) await runButton.click();
    await watchChart.first().waitFor();
    await assertAccessible(page, linkPath);
    await page.close();
  }
});

test("charts have a summary and a data table, and completion is announced", async () => {
  const page = await openLab(undefined, { reducedMotion: "reduce" });
  await page.getByRole("img", { name: /After 2,000 rounds: Thompson sampling \d/ }).waitFor();
  await page.getByRole("status").filter({ hasText: "Done: 1,000 runs" }).waitFor();
  await page.locator(".compare").getByLabel("Table and downloads").press("Enter");
  await page.getByRole("button", { name: "Show the data table" }).waitFor();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.locator(".compare .data-table").waitFor();
  const [finalRegret] = await page.locator(".finals data").allInnerTexts();
  assert.match(
    await page.locator(".compare .data-table tbody tr").last().innerText(),
    new RegExp(`^2,000\\s+${finalRegret} ±`),
  );
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
});
