// Tests which controls and data an embedded figure exposes, and its layout in a host page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { makeLink, readLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createFigureUrl } from "../../web/panels/share/markup.ts";
import { getFigures, lessons } from "../engine/lessons.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { waitUntil } from "../wait.ts";
import { openHostSite } from "./host-site.ts";
import { clickChartMenuItem, selectMenuOption, setUpPageTests, waitForState } from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const smallExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "ucb1" }],
  horizon: 100,
  runs: 4,
};
const link = await makeLink(site.address, smallExperiment);

/**
 * Polls the Embed dialog's snippet until its experiment and view satisfy `predicate`, and returns
 * them.
 */
async function waitForSnippetContent(page, predicate = () => true) {
  return waitUntil(async () => {
    const snippet = await page.getByLabel("Snippet", { exact: true }).inputValue();
    const { document, view } = await readLink(`#${/e=1\.[\w.-]+/.exec(snippet)[0]}`);
    const content = { ...JSON.parse(document), view };
    assert.ok(predicate(content), JSON.stringify(content));
    return content;
  }, "the expected snippet");
}

test("the element fills flex, grid and table layouts, and shrinks with them", async () => {
  const elementHtml = `<regret-lab link="${link}"></regret-lab>`;
  const layouts = [
    `<div style="display: flex">${elementHtml}</div>`,
    `<div style="display: flex; flex-direction: column; align-items: center">${elementHtml}</div>`,
    `<div style="display: grid; justify-items: start">${elementHtml}</div>`,
    `<table><tr><td>${elementHtml}</td></tr></table>`,
    `<div style="display: flex; flex-wrap: wrap">${elementHtml}${elementHtml}</div>`,
  ];
  const page = await openUrl(
    host.publishPage(`<script src="${site.address}regret-lab.js"></script>${layouts.join("")}`),
    { viewport: { width: 800, height: 5000 } },
  );
  for (const viewportWidthPx of [800, 340]) {
    await page.setViewportSize({ width: viewportWidthPx, height: 5000 });
    await page.waitForFunction((viewportWidth) => {
      const chartWidths = [...document.querySelectorAll("regret-lab")].map(
        ({ shadowRoot }) => shadowRoot.querySelector(".chart svg")?.width.baseVal.value,
      );
      return (
        chartWidths.every(
          (chartWidth) => chartWidth > viewportWidth - 80 && chartWidth < viewportWidth,
        ) && document.documentElement.scrollWidth === viewportWidth
      );
    }, viewportWidthPx);
  }
});

test("the sweep menu offers only the paths that the figure's controls permit", async () => {
  const openFigure = (controls) => openUrl(createFigureUrl(link, { ...defaultOptions, controls }));
  const simulationOnlyPage = await openFigure(["simulation"]);
  await simulationOnlyPage.getByLabel("Runs", { exact: true }).waitFor();
  assert.equal(await simulationOnlyPage.getByRole("heading", { name: "Sweep" }).count(), 0);
  const menu = (await openFigure(["simulation", "policies"])).getByLabel("Vary a number");
  const paths = await menu.evaluate(({ options }) => [...options].map(({ value }) => value));
  assert.ok(paths.includes("horizon") && paths.some((path) => path.startsWith("policies")));
  assert.ok(!paths.some((path) => path.startsWith("environment")));
});

test("if a sandbox blocks downloads, the exported file can be shown inline", async () => {
  const figureUrl = createFigureUrl(link, { ...defaultOptions, start: "click" });
  const page = await openUrl(
    host.publishPage(
      `<iframe title="Figure" sandbox="allow-scripts" src="${figureUrl}" width="600" height="700"></iframe>`,
    ),
  );
  const frame = page.frameLocator("iframe");
  await getButton(frame, "Run the experiment").press("Enter");
  await frame.locator(".figure-scroller:focus").waitFor();
  await waitForState(frame, "done");
  await clickChartMenuItem(frame, "Download the data as CSV");
  await getButton(frame, "Show it here").click();
  assert.match(await frame.locator("dialog textarea").inputValue(), /^policy,measure,round/);
  await getButton(frame, "Close").click();
  await clickChartMenuItem(frame, "Download the chart as PNG");
  await getButton(frame, "Show it here").click();
  await frame
    .getByRole("img", { name: "The chart", exact: true })
    .evaluate((image) => image.decode());
  assert.deepEqual(
    page.problems.splice(0).filter((problem) => !/download/i.test(problem)),
    [],
  );
});

test("the full lab of an offline figure runs custom code", async () => {
  const authorPage = await openLab(smallExperiment);
  await getButton(authorPage, "Embed").click();
  const downloadPromise = authorPage.waitForEvent("download");
  await getButton(authorPage, "Download a self-contained page").click();
  const savedPagePath = join(createTempDirectory(), "figure.html");
  await (await downloadPromise).saveAs(savedPagePath);
  const page = await openUrl(pathToFileURL(savedPagePath).href, { offline: true });
  await page.getByRole("link", { name: "Open in the full lab" }).click();
  await selectMenuOption(page, "Add a policy", "custom");
  await page.locator(".cm-editor").waitFor();
  await page.locator(".finals tbody tr").nth(1).locator("data").first().waitFor();
  await waitForState(page, "done");
});

test("the snippet matches the preview, and omits the true means once they are unchecked", async () => {
  const page = await openLab(smallExperiment, { view: { truth: true } });
  await getButton(page, "Embed").click();
  const dialog = page.getByRole("dialog");
  const getCheckbox = (name) => dialog.locator(".choices").getByRole("checkbox", { name });
  await getCheckbox("Environment").check();
  await dialog.getByLabel("Log rounds").check();
  await dialog.getByLabel("Mean of arm 1", { exact: true }).fill("0.9");
  await waitForSnippetContent(
    page,
    ({ environment, view }) => environment.means[0] === 0.9 && view.logX,
  );
  await getCheckbox("True means").uncheck();
  const { environment, view } = await waitForSnippetContent(page, ({ view }) => !view.truth);
  assert.deepEqual([environment.means[0], view.logX], [0.9, true]);
});

test("an embedded game omits the plays, and an embedded exercise omits the user's code by default", async () => {
  const page = await openUrl(`${site.address}#lesson=play`);
  const figure = page.locator("figure").first();
  await figure.getByRole("button", { name: /^Arm 2/ }).click();
  await figure.getByText("39 rounds left").waitFor();
  await getButton(figure, "Embed").click();
  assert.equal((await waitForSnippetContent(page)).policies[0].plays, undefined);

  const [{ experiment }] = getFigures(lessons.find(({ slug }) => slug === "write-ucb"));
  const exercisePage = await openUrl(`${site.address}#lesson=write-ucb`);
  await exercisePage.locator("figure").scrollIntoViewIfNeeded();
  await exercisePage.locator(".cm-content").pressSequentially("/**/");
  await getButton(exercisePage, "Embed").click();
  assert.equal(
    (await waitForSnippetContent(exercisePage)).policies[0].code,
    experiment.policies[0].code,
  );
  await exercisePage.getByLabel("Include my code").check();
  await waitForSnippetContent(exercisePage, ({ policies }) => policies[0].code.includes("/**/"));
});
