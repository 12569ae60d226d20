// Tests that edits persist across a reload, Back and a closed tab, and that partial results are
// labelled.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import {
  clickChartMenuItem,
  readExperiment,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const smallExperiment = { ...starterExperiment, horizon: 50, runs: 8 };
const createMeanAxis = (arm, stepCount) => ({
  path: `environment.means[${arm}]`,
  from: 0,
  to: 1,
  steps: stepCount,
});
const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const getField = (page, name) => page.getByLabel(name, { exact: true });
const getCodeEditor = (page, policyNumber) =>
  page.getByRole("textbox", { name: `Code of policy ${policyNumber}` });

async function downloadFile(page, controlName) {
  const downloadPromise = page.waitForEvent("download");
  if (controlName instanceof RegExp)
    await clickChartMenuItem(page.locator(".compare"), controlName);
  else await getButton(page, controlName).click();
  const download = await downloadPromise;
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

function dropFile(target, text) {
  return target.evaluate((element, content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "data.csv"));
    const { x, y } = element.getBoundingClientRect();
    const eventInit = {
      dataTransfer,
      bubbles: true,
      cancelable: true,
      clientX: x + 5,
      clientY: y + 5,
    };
    element.dispatchEvent(new DragEvent("drop", eventInit));
  }, text);
}

test("a reload during an edit, with a delayed response, retains an invalid draft, its code and its view", async () => {
  const page = await openLab(smallExperiment);
  await page.route(site.address, async (route) => {
    await sleep(600);
    await route.continue();
  });
  await getField(page, "Log rounds").check();
  await getField(page, "Mean of arm 2").fill("");
  await getField(page, "Horizon n").fill("77");
  await selectMenuOption(page, "Add a policy", "custom");
  await getCodeEditor(page, 4).click();
  await page.keyboard.type("// half a th");
  await page.reload();
  await getCodeEditor(page, 4).getByText("// half a th").waitFor();
  assert.equal(await page.locator(".policy").count(), 4);
  assert.equal(await getField(page, "Mean of arm 2").inputValue(), "");
  assert.ok(await getField(page, "Log rounds").isChecked());

  await getButton(page, "Save").click();
  await page.locator("dialog").getByText("Mean of arm 2 must be a number").waitFor();
  await getButton(page, "Go back and fix it").click();
  await getField(page, "Mean of arm 2").fill("0.9");
  assert.equal(JSON.parse((await downloadFile(page, "Save")).text).horizon, 77);
});

test("a reload retains an edit that was not yet written to the URL", async () => {
  const page = await openLab(smallExperiment);
  await page.route(site.address, async (route) => {
    await sleep(1500);
    await route.continue();
  });
  const loadPromise = page.waitForEvent("load");
  // The second edit comes just after the first one's URL update, so its own update is throttled.
  await getField(page, "Runs").evaluate(async (input) => {
    const initialHash = location.hash;
    const timeoutSignal = AbortSignal.timeout(30_000);
    for (const value of ["7", "9"]) {
      while (value === "9" && location.hash === initialHash) {
        timeoutSignal.throwIfAborted();
        await new Promise((resolve) => setTimeout(resolve));
      }
      input.value = value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    location.reload();
  });
  await loadPromise;
  await waitForState(page, "done");
  assert.equal(await getField(page, "Runs").inputValue(), "9");
});

test("opening a heat map cell adds a history entry, which persists across edits and a reload", async () => {
  const page = await openLab({
    ...smallExperiment,
    sweep: { x: createMeanAxis(0, 3), y: createMeanAxis(1, 3) },
  });
  assert.equal(await getField(page, "Mean of arm 1").isDisabled(), true);
  const heatMapCells = page.getByLabel("Cells of the heat map");
  for (const key of ["ArrowRight", "Enter"]) await heatMapCells.press(key);
  await getButton(page, "Back to the sweep").waitFor();
  await getField(page, "Runs").fill("9");
  await page.goBack();
  await page.getByText("Done: 9 points").first().waitFor();
  await page.goForward();
  await page.getByText("Done: 9 runs").first().waitFor();
  await page.reload();
  await page.getByText("Done: 9 runs").first().waitFor();
  await getButton(page, "Back to the sweep").click();
  await heatMapCells.waitFor();
  assert.equal((await readExperiment(page)).runs, 8);
});

test("a cancelled heat map draws only the finished cells, and every export is labelled partial", async () => {
  // The cell with horizon 10 finishes immediately. The cell with horizon 1e9 outlasts the test.
  const x = { path: "horizon", values: [10, 1e9] };

  const page = await openLab(
    { ...smallExperiment, runs: 200, sweep: { x, y: createMeanAxis(0, 2) } },
    { state: "waiting" },
  );
  await page.getByText("Partial, 1 of 4 points.").waitFor();
  await getButton(page, "Run it").click();
  await getButton(page, "Cancel").click();
  await getField(page, "Title").fill("Halted");
  await page.locator('[data-phase="cancelled"]').waitFor();

  const svgFile = await downloadFile(page, /as SVG/);
  assert.match(svgFile.text, /Partial, 1 of 4 points.*Not run/s);
  // Each hatched cell has 3 strokes, so the 3 unfinished cells have 9.
  assert.equal(/<path d="([^"]*)"[^>]*"outstanding"/.exec(svgFile.text)[1].match(/M/g).length, 9);
  const csvFile = await downloadFile(page, /as CSV/);
  assert.equal(csvFile.name, "partial-halted-results.csv");
  for (const row of csvFile.text.trim().split("\n").slice(1))
    assert.match(row, /,200,10,0,1 of 4 points$/);
  const { partial, sweep } = JSON.parse((await downloadFile(page, /as JSON/)).text);
  assert.deepEqual(
    [partial, sweep.points.map(({ runs }) => runs)],
    ["1 of 4 points", [200, 0, 0, 0]],
  );
});

test("the lab's state persists across a visit to the lessons, and a lesson retains its edit and scroll position", async () => {
  const page = await openLab(smallExperiment);
  await getField(page, "Title").fill("Mine");
  await page.getByRole("link", { name: "Lessons" }).click();
  const card = page.locator('a[href="#lesson=two-humps"]');
  await card.scrollIntoViewIfNeeded();
  const waitForTop = async (target, expectedTop) =>
    page.waitForFunction(
      ([element, top]) => Math.abs(element.getBoundingClientRect().top - top) < 2,
      [await target.elementHandle(), expectedTop],
    );
  const topInGallery = (await card.boundingBox()).y;
  await card.click();
  await page.locator("figure").scrollIntoViewIfNeeded();
  await getField(page, "Mean of arm 1").fill("0.31");
  await waitForState(page, "done");
  await page.mouse.wheel(0, 150);
  await page.waitForFunction(() => scrollY > 0);
  const link = page.getByRole("link", { name: "Open in the full lab" });
  await link.hover();
  const topInLesson = (await page.locator("figure").boundingBox()).y;
  await link.click();
  await page.locator(".workbench").waitFor();
  await page.goBack();
  await page.locator("figure").getByLabel("Undo").waitFor();
  assert.equal(await getField(page, "Mean of arm 1").inputValue(), "0.31");
  await waitForTop(page.locator("figure"), topInLesson);
  await page.goBack();
  await waitForTop(card, topInGallery);
  await page.reload();
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  assert.equal(await getField(page, "Title").inputValue(), "Mine");
});

test("a closed tab's 30,000-row table reopens from the recent list, which can be cleared", async () => {
  const firstPage = await openLab(smallExperiment);
  const rows = Array.from(
    { length: 30_000 },
    (_, index) => `${"AB"[index % 2]},${1 / (3 + index)}`,
  );
  await dropFile(firstPage.locator("body"), `arm,reward\n${rows.join("\n")}`);
  await getButton(firstPage, "Use this data").click();
  await getField(firstPage, "Title").fill("Trial");
  await firstPage.waitForFunction(() => Object.values(localStorage).join().includes("Trial"));
  const page = await firstPage.context().newPage();
  await firstPage.close();
  await page.goto(site.address);
  await getButton(page, "Recent experiments").click();
  await page.getByRole("button", { name: /^Trial/ }).click();
  await page.getByText("30,000 rows of 2 numbers").waitFor();
  await getButton(page, "Recent experiments").click();
  await getButton(page, "Clear the list").click();
  await getButton(page, "Yes, clear it for good").click();
  await page.getByText("There are none.").waitFor();
  await page.reload();
  await page.getByText("30,000 rows of 2 numbers").waitFor();
});

test("if storage is unavailable, the page shows an alert before any edit", async () => {
  const page = await openUrl("about:blank");
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await page.goto(site.address);
  await page.getByRole("alert").getByText("not storing your work").waitFor();
});

test("the notice lists the policies that an environment change removes, and Undo restores them", async () => {
  const page = await openLab({
    ...smallExperiment,
    policies: [{ kind: "custom", label: "Homework" }],
  });
  const initialExperiment = await readExperiment(page);
  await selectMenuOption(page, "Environment kind", "linear-quadratic");
  await page.getByRole("status").getByText("Set aside with Bernoulli: Homework").waitFor();
  await getButton(page, "Undo this").click();
  assert.deepEqual(await readExperiment(page), initialExperiment);
});

test("a code editor stays bound to its policy, and does not insert a dropped file", async () => {
  const policies = ["// first", "// second"].map((code) => ({ kind: "custom", code }));
  const page = await openLab({ ...smallExperiment, policies }, { state: "error" });
  await getCodeEditor(page, 2).waitFor();
  await page.getByRole("button", { name: /^Remove Your own code$/ }).click();
  await getCodeEditor(page, 1).getByText("// second").click();
  await page.keyboard.press("Control+z");
  await dropFile(getCodeEditor(page, 1), "arm,reward\nA,1\nB,0");
  await page.getByRole("table", { name: "Preview" }).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await getCodeEditor(page, 1).innerText(), "// second");
});
