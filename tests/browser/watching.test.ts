// Tests the watch view's description of a run, and the page's status for unfinished runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { clickChartMenuItem, setUpPageTests, typeIntoField } from "./pages.ts";

const { openLab } = await setUpPageTests();
const smallExperiment = {
  environment: { kind: "bernoulli", means: [0.9, 0.1] },
  policies: [{ kind: "round-robin" }],
  horizon: 200,
  runs: 2,
};

test("with batched feedback, each arm shows its total and pending pull counts", async () => {
  const page = await openLab(
    { ...smallExperiment, environment: { ...smallExperiment.environment, batch: 100 } },
    { view: { round: 99 } },
  );
  await page
    .getByRole("img", { name: /Arm 1: 49 pulls \(49 pending\).*Arm 2: 49 pulls \(49 pending\)/ })
    .waitFor();
  assert.equal(await page.locator(".watch svg").getByText("no reward yet").count(), 2);
  await typeIntoField(page.getByLabel("Round", { exact: true }), "111");
  await page.getByRole("img", { name: /Arm 1: 55 pulls \(5 pending\)/ }).waitFor();
});

test("means that differ by 0.1 at magnitude 100 are formatted distinctly", async () => {
  const environment = { kind: "gaussian", means: [100.1, 100.3, 100.2], variance: 0.01 };
  const page = await openLab(
    { ...smallExperiment, environment, policies: [{ kind: "thompson" }] },
    { view: { truth: true } },
  );
  await page
    .locator(".story")
    .getByText(/at 100\.\d\d.*The reward is \d+\.\d\d/)
    .waitFor();
  await clickChartMenuItem(page.locator(".watch"), "Show the data table");
  const meanTexts = await page.locator(".watch td:last-child").allInnerTexts();
  assert.deepEqual(meanTexts.map(Number), environment.means);
});

test("best-arm identification shows the optimal allocation and correctness only with the true means", async () => {
  const page = await openLab(
    { ...smallExperiment, goal: { kind: "fixed-confidence" } },
    { view: { round: 200 } },
  );
  await page.getByText("It answers Arm 1.").waitFor();
  await page.getByRole("img", { name: /^Shares of the pulls. Arm 1: [\d.]+%\. / }).waitFor();
  await page.getByLabel("True means").check();
  await page.getByText("It answers Arm 1, which is right.").waitFor();
  await page.getByRole("img", { name: /Arm 1: [\d.]+% \/ 50.0%/ }).waitFor();
});

test("a sweep's watched run shows the values of the swept variables", async () => {
  const page = await openLab({
    ...smallExperiment,
    sweep: { x: { path: "environment.means[0]", values: [0.2, 0.4] } },
  });
  await page
    .getByText("This run has Mean of arm 1 = 0.9, which is not a point of the sweep")
    .waitFor();
});

test("a design's actions can be moved", async () => {
  const environment = {
    kind: "linear",
    actions: [
      [1, 0],
      [0, 1],
      [0.6, 0.6],
    ],
    theta: [1, 0.5],
  };
  for (const kind of ["phased-elimination", "exp2"]) {
    const page = await openLab({ ...smallExperiment, environment, policies: [{ kind }] });
    await page.getByRole("button", { name: /^Action 3, at 0.6, 0.6/ }).press("ArrowUp");
    await page.getByRole("button", { name: /^Action 3, at 0.6, 0.65/ }).waitFor();
  }
});

test("an edit after Cancel reports that no run has finished", async () => {
  const page = await openLab(
    { ...smallExperiment, runs: 1e7, horizon: 1e5, policies: [{ kind: "exp3" }] },
    { state: "waiting" },
  );
  // The first frame may arrive before the time estimate does.
  await page
    .getByText("The replay starts when you run the experiment.")
    .or(page.locator(".watch[data-round]"))
    .waitFor();
  assert.equal(await page.getByText("Loading the replay…").count(), 0);
  await page.getByRole("button", { name: "Run it" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await typeIntoField(page.getByLabel("Runs", { exact: true }), "2");
  await page.getByText("Cancelled. No run has finished with these settings.").first().waitFor();
  await page.getByRole("button", { name: "Run it" }).click();
  await page.getByText("Done: 2 runs").first().waitFor();
});

test("at 240 px, a policy's name does not wrap within a word", async () => {
  const policies = [{ kind: "thompson" }, { kind: "ucb1" }];
  const page = await openLab(
    { ...smallExperiment, policies },
    { viewport: { width: 240, height: 800 } },
  );
  const lineCount = await page
    .locator(".finals")
    .getByText("Thompson sampling")
    .evaluate((nameElement) => {
      const range = document.createRange();
      range.setStart(nameElement.firstChild, 0);
      range.setEnd(nameElement.firstChild, "Thompson".length);
      return range.getClientRects().length;
    });
  assert.equal(lineCount, 1);
});
