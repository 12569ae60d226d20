// Tests custom lessons, exported figures and presentation mode.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { makeLink, readLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createFigureUrl } from "../../web/panels/share/markup.ts";
import { writeCourse } from "../engine/course-fixture.ts";
import { runCli } from "../engine/support.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openHostSite } from "./host-site.ts";
import {
  assertAccessible,
  clickChartMenuItem,
  readExperiment,
  readQrCode,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const getField = (page, name) => page.getByLabel(name, { exact: true });
const projectorOptions = { viewport: { width: 1280, height: 720 } };
const smallExperiment = {
  title: "Small",
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "thompson" }, { kind: "ucb1" }],
  horizon: 100,
  runs: 8,
};

const downloadDirectory = createTempDirectory();

async function saveDownload(page, startDownload, fileName = "file") {
  const [download] = await Promise.all([page.waitForEvent("download"), startDownload()]);
  const downloadPath = join(downloadDirectory, fileName);
  await download.saveAs(downloadPath);
  return downloadPath;
}

/**
 * Waits until `selector` matches at least one element, and every match is fully inside the
 * viewport.
 */
const waitUntilInView = (page, selector) =>
  page.waitForFunction((targetSelector) => {
    const roots = [document, document.querySelector(".slide figure > div")?.shadowRoot];
    const boxes = roots
      .flatMap((root) => [...(root?.querySelectorAll(targetSelector) ?? [])])
      .map((element) => element.getBoundingClientRect());
    return (
      boxes.length > 0 &&
      boxes.every(
        ({ top, right, bottom }) => top >= 0 && right <= innerWidth && bottom <= innerHeight,
      )
    );
  }, selector);

test("a published course opens on its own gallery, even from file://", async () => {
  const siteDirectory = createTempDirectory();
  assert.equal(runCli(["site", siteDirectory, "--lessons", writeCourse()]).status, 0);
  const page = await openUrl(pathToFileURL(join(siteDirectory, "index.html")).href);
  await page.getByRole("heading", { name: 'Bandits & "more"' }).waitFor();
  await page
    .getByRole("link", { name: /Why greedy fails/ })
    .locator("svg path")
    .first()
    .waitFor();
  await page.getByRole("link", { name: /First homework/ }).waitFor();
  await getField(page, "Search the lessons").fill("which COIN");
  await page.locator(".gallery .card").first().click();
  await page.getByRole("heading", { name: "Coins & <b>luck</b>" }).waitFor();
  await page.getByAltText("A coin").evaluate((image) => image.decode());
  await getButton(page, "pull").click();
  await page.getByText("One play of an arm.").waitFor();
  await page.keyboard.press("Escape");
  await waitForState(page.locator("figure"), "done");
  await page.getByRole("link", { name: "later" }).click();
  await page.getByText("The end.").waitFor();
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await getButton(page, "Tune UCB").click();
  const policyUrls = await page
    .locator(".policy-links a")
    .evaluateAll((links) => links.map(({ href }) => href));
  await page.goto(policyUrls[0]);
  assert.equal(await page.locator(":target").innerText(), "ucb: UCB");
  await page.goto(policyUrls[1]);
  await page.getByText('.id = "ucb"').waitFor();
  await page.goto(policyUrls[2]);
  await page
    .getByRole("status")
    .getByText(/lessons with UCB/)
    .waitFor();
  assert.equal(await page.getByRole("link", { name: /Coins/ }).count(), 0);
});

test("a file opens as a lesson, is edited beside its preview, and is shared as a link, a frame and a file", async () => {
  const courseDirectory = writeCourse();
  const page = await openLab(smallExperiment, { view: { logX: true } });
  await page.locator("header input[type=file]").setInputFiles(join(courseDirectory, "week-2.md"));
  await page.getByText("Line 11: the image images/a coin.svg is missing").waitFor();
  await getButton(page, "Edit").click();
  await page
    .locator(".writing input[type=file]")
    .setInputFiles(join(courseDirectory, "images/a coin.svg"));
  await page.getByAltText("A coin").waitFor();
  await getButton(page, "Line 8").click();
  await page.keyboard.type("Mine, ");
  await page.getByRole("region", { name: "Preview" }).getByText("Mine,").waitFor();
  await getButton(page, "The lab's experiment").click();
  await page
    .locator("figure")
    .filter({ hasText: "Small" })
    .getByLabel("Log rounds")
    .and(page.locator(":checked"))
    .waitFor();
  await assertAccessible(page, "the editor");
  const markdownText = await getField(page, "The lesson's Markdown").inputValue();
  await page.reload();
  assert.equal(await getField(page, "The lesson's Markdown").inputValue(), markdownText);

  await getButton(page, "Share the lesson").click();
  const [link, snippet] = [
    await getField(page, "Link").inputValue(),
    await getField(page, "Snippet").inputValue(),
  ];
  const lessonPath = await saveDownload(
    page,
    () => getButton(page, "Download a self-contained page").click(),
    "lesson.html",
  );
  for (const scope of [
    await openUrl(link),
    (await openUrl(host.publishPage(snippet))).frameLocator("iframe"),
    await openUrl(pathToFileURL(lessonPath).href, { offline: true }),
  ]) {
    await scope.getByText('<img src="https://example.org/x.png">').waitFor();
    await scope.getByAltText("A coin").evaluate((image) => image.decode());
    await scope.locator("figure").first().scrollIntoViewIfNeeded();
    await waitForState(scope.locator("figure").first(), "done");
    assert.equal(await scope.locator("figure").count(), 2);
  }
  await page.goto(link.slice(0, -9));
  await page.getByRole("alert").getByText("its last 9 characters are missing").waitFor();
});

test("the export dialog rejects an invalid size and matches plot's output; saved files reopen with their view", async () => {
  const page = await openLab(smallExperiment, { view: { chart: "box" } });
  const experimentPath = await saveDownload(
    page,
    () => getButton(page, "Save").click(),
    "small.json",
  );
  const reportPath = await saveDownload(
    page,
    () => clickChartMenuItem(page.locator(".compare"), /as JSON/),
    "report.json",
  );
  await clickChartMenuItem(page.locator(".compare"), /Export/);
  await getField(page, "Height (cm)").fill("2");
  await page.getByRole("alert").getByText("needs a height of at least").waitFor();
  assert.ok(await getButton(page, "Download PDF").isDisabled());
  await getField(page, "Unit").selectOption("in");
  await getField(page, "Width (in)").fill("4");
  await getField(page, "Height (in)").fill("2,5");
  await page.getByAltText("A preview of the figure").evaluate((image) => image.decode());
  await assertAccessible(page, "the export dialog");
  const pngBytes = readFileSync(
    await saveDownload(page, () => getButton(page, "Download PNG").click()),
  );
  assert.deepEqual(
    [pngBytes.readUInt32BE(16), pngBytes.readUInt32BE(20), pngBytes.toString("latin1", 37, 41)],
    [1200, 750, "pHYs"],
  );
  for (const [formatName, extension] of [
    ["PDF", "pdf"],
    ["pgfplots", "tex"],
  ]) {
    const outputPath = join(downloadDirectory, `figure.${extension}`);
    assert.equal(
      runCli(["plot", experimentPath, "--out", outputPath, "--size", "4x2.5in"]).status,
      0,
    );
    assert.ok(
      readFileSync(
        await saveDownload(page, () => getButton(page, `Download ${formatName}`).click()),
      ).equals(readFileSync(outputPath)),
      formatName,
    );
  }
  await page.keyboard.press("Escape");
  for (const path of [experimentPath, reportPath]) {
    await getField(page, "Chart").selectOption("mean");
    await page.locator("header input[type=file]").setInputFiles(path);
    await page.getByLabel("Outlying runs").waitFor();
  }
});

test("the initial viewport shows the means, the policies and the chart, without a lower bound", async () => {
  const page = await openLab(undefined, { viewport: { width: 1280, height: 800 } });
  await page.locator(".formulas math").first().waitFor();
  await waitUntilInView(page, ".arm, .policy-head, .compare .chart, .introduction, .finals");
  assert.doesNotMatch(await page.locator(".compare .legend").innerText(), /bound/);
  await selectMenuOption(page, "Add a policy", "epsilon-greedy");
  await waitUntilInView(page, ".policy:last-of-type input");
});

test("presentation mode shows a full chart or run with the pinned controls, and a QR code that decodes to the link", async () => {
  const page = await openLab(smallExperiment, projectorOptions);
  await getButton(page, "Present").click();
  await getButton(page, "Controls").click();
  await page.getByRole("checkbox", { name: "Mean of arm 2" }).uncheck();
  await page.getByRole("checkbox", { name: "Prior wins α" }).check();
  await assertAccessible(page, "the stage");
  await page.keyboard.press("Escape");
  await page.getByLabel("Arm 1 slider").fill("0.9");
  await waitUntilInView(page, ".chart svg, .legend, .pinned input");
  assert.equal(await page.locator(".pinned [type=range]").count(), 3);

  await page.keyboard.press("q");
  const { document, view } = await readLink(await readQrCode(page));
  assert.deepEqual(JSON.parse(document).environment.means, [0.9, 0.4]);
  assert.equal(view.pinned, "environment.means[0] horizon policies[0].alpha");
  await page.keyboard.press("q");

  await getButton(page, "One run").click();
  await waitUntilInView(page, ".watch, .watch .chart svg, .pinned input");
  await getButton(page, "End the presentation").click();
  await selectMenuOption(page, "Environment kind", "riverswim");
  await getButton(page, "Present").click();
  await getButton(page, "One run").click();
  await page.getByText("What is the start state worth?").waitFor();
  await waitUntilInView(page, ".watch, .watch .chart svg");
});

test("a lesson is presented as one slide per figure, and an embed can show only the chart", async () => {
  const page = await openUrl(`${site.address}#lesson=greedy`, projectorOptions);
  await getButton(page, "Present").click();
  await page.getByLabel("Mean of arm 1 slider").waitFor();
  await waitUntilInView(page, ".compare .chart svg, .arm, figcaption");
  await page.keyboard.press("PageDown");
  await page.getByText("2 of 2").waitFor();
  await waitUntilInView(page, ".watch .chart svg");
  await assertAccessible(page, "a slide");
  await page.keyboard.press("Escape");
  await page.getByRole("heading", { name: "Try it" }).waitFor();

  await page.goto(
    createFigureUrl(await makeLink(site.address, smallExperiment), {
      ...defaultOptions,
      charts: ["chart"],
    }),
  );
  for (const [width, height] of [
    [900, 600],
    [320, 240],
  ]) {
    await page.setViewportSize({ width, height });
    await page.waitForFunction(() => {
      const box = document.querySelector(".chart svg")?.getBoundingClientRect();
      return (
        box?.width > innerWidth - 30 && box.height > innerHeight - 70 && box.bottom <= innerHeight
      );
    });
  }
  assert.equal(await page.locator("select, table, a").count(), 0);
});

test("an MDP is edited in labelled cells, and its transition diagram is updated", async () => {
  const environment = {
    kind: "mdp",
    rewards: [[0], [1]],
    transitions: [
      [0.5, 0.5],
      [0, 1],
    ],
  };
  const page = await openLab(
    { environment, policies: [{ kind: "psrl" }], horizon: 5, runs: 2 },
    { viewport: { width: 320, height: 700 } },
  );
  await page.getByRole("img", { name: /2 states and 1 action, with 3 arrows/ }).waitFor();
  await getButton(page, "Add a state").click();
  await getField(page, "Name of state 2").fill("Home");
  await getField(page, "Action 0, from State 1 to Home").fill("0,25");
  await page.locator(".mdp-table").getByText("must sum to 1, not 1.25").waitFor();
  await assertAccessible(page, "an invalid transition row");
  await getButton(page, "Scale it to 1").click();
  await page.getByRole("img", { name: /3 states and 1 action, with 5 arrows/ }).waitFor();
  assert.deepEqual((await readExperiment(page)).environment.transitions, [
    [0.5, 0.5, 0],
    [0, 0.8, 0.2],
    [0, 0, 1],
  ]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

test("a lazy module that fails to load is named, and can be retried", async () => {
  const page = await openLab(smallExperiment);
  await page.route("**/kind-dialog.js*", (route) => route.abort());
  await getButton(page, "Add a policy").click();
  await page.getByRole("alert").getByText("kind-dialog.js could not be loaded").waitFor();
  await page.unroute("**/kind-dialog.js*");
  await getButton(page, "Try again").click();
  await page.getByRole("listbox").waitFor();
  await assertAccessible(page, "the picker");
  for (const problem of page.problems.splice(0)) assert.match(problem, /ERR_FAILED/);
});
