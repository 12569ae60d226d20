import assert from "node:assert/strict";
import { test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { getFrame } from "../engine/support.ts";
import { readFinalRegrets, setUpPageTests, typeIntoField, waitForState } from "./pages.ts";

const { openLab } = await setUpPageTests();
const getButton = (page, name) => page.getByRole("button", { name, exact: true });

test("hover and keyboard input show the chart's values, on linear and log axes", async () => {
  const page = await openLab();
  await page.getByLabel("Lower bound").check();
  const chart = page.getByLabel("Read values from the chart");
  await chart.press("End");
  const [finalRegret] = await page.locator(".finals data").allInnerTexts();
  assert.match(
    await page.locator(".tip").innerText(),
    new RegExp(`Round 2,000[^]*Thompson sampling\\s+${finalRegret}[^]*asymptotic`),
  );
  const readCentreRound = async () => {
    await chart.hover();
    return Number(await chart.getAttribute("aria-valuenow"));
  };
  assert.ok(Math.abs((await readCentreRound()) - 1000) < 100);
  await page.getByLabel("Log rounds").check();
  await page.getByLabel("Log regret").check();
  assert.ok(Math.abs((await readCentreRound()) - Math.sqrt(2000)) < 10);
});

test("a link with 1e7 runs requires confirmation, and can then be paused and cancelled", async () => {
  const page = await openLab({ ...starterExperiment, runs: 1e7 }, { state: "waiting" });
  assert.match(await page.locator(".status").innerText(), /would take about \d+ (minutes|hours)/);
  await getButton(page, "Run it").click();
  await page.getByText(/Running: \d+%, about .* left/).waitFor();
  await getButton(page, "Pause").click();
  await waitForState(page, "waiting");
  const pausedRegrets = await readFinalRegrets(page);
  await getButton(page, "Resume").click();
  await page.waitForFunction(
    (pausedRegret) => Number(document.querySelector(".finals data").value) !== pausedRegret,
    pausedRegrets[0],
  );
  await getButton(page, "Cancel").click();
  await getButton(page, "Run again").waitFor();
  assert.equal((await readFinalRegrets(page)).length, 3);
});

test("a run can be stepped, scrubbed and played, for any policy", async () => {
  const page = await openLab();
  const waitForRound = async (round, runSelection) => {
    const { played, arms } = await getFrame(starterExperiment, round, runSelection);
    await page.getByText(`Round ${round} plays Arm ${played + 1}`).waitFor();
    await page
      .getByRole("img", { name: new RegExp(`round ${round}\\..*Arm 2: ${arms[1].pulls} pull`) })
      .waitFor();
  };
  await getButton(page, "Next round").click();
  await waitForRound(101);
  await page.getByLabel("Scrub through the rounds").fill("777");
  await waitForRound(777);
  await page.getByLabel("Policy to watch").selectOption({ label: "KL-UCB+" });
  await typeIntoField(page.getByLabel("Run", { exact: true }), "12");
  await getButton(page, "Previous round").click();
  await waitForRound(776, { policy: 2, run: 11 });
  await page.getByText("Confidence interval").waitFor();

  const trueMeanLines = page.locator('.watch line[stroke="var(--truth)"]');
  assert.equal(await trueMeanLines.count(), 0);
  await page.getByLabel("True means").check();
  assert.equal(await trueMeanLines.count(), 4);

  await getButton(page, "First round").click();
  await waitForRound(1, { policy: 2, run: 11 });
  await getButton(page, "Play").click();
  await page.getByText(/^Round ([3-9]|\d\d+) plays/).waitFor();
});

test("edge cases draw without NaN", async () => {
  const policies = [{ kind: "thompson" }, { kind: "moss" }, { kind: "greedy" }];
  const experiments = [
    { environment: { kind: "bernoulli", means: [1] }, horizon: 1, runs: 1 },
    { environment: { kind: "bernoulli", means: [5e-324, 0] }, horizon: 30, runs: 3 },
    {
      environment: { kind: "bernoulli", means: { kind: "random", arms: 30_000 } },
      horizon: 5,
      runs: 2,
    },
    {
      environment: { kind: "gaussian", means: [1e9, 1e9 - 1e-3], variance: 1e-12 },
      horizon: 200,
      runs: 2,
    },
  ];
  for (const experiment of experiments) {
    for (const policyIndex of [0, 1, 2]) {
      const page = await openLab(
        { ...experiment, policies },
        {
          view: { logX: policyIndex > 0, logY: policyIndex > 1, policy: policyIndex, truth: true },
        },
      );
      await page.locator(".story").waitFor();
      assert.doesNotMatch(await page.locator(".lab").innerHTML(), /NaN|Infinity|undefined/);
      await page.close();
    }
  }
});

test("the page fits a 320 px viewport, and the theme follows the system setting or the theme button", async () => {
  const page = await openLab(
    { ...starterExperiment, policies: [{ kind: "thompson", label: "W".repeat(150) }] },
    { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
  );
  await page.locator(".story").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.equal(await page.locator(".lab").getAttribute("data-theme"), "dark");
  await getButton(page, "Use the light theme").click();
  assert.equal(await page.locator(".lab").getAttribute("data-theme"), "light");
});
