import assert from "node:assert/strict";
import { test } from "node:test";
import { makeLink } from "../../web/engine/link/link.ts";
import { readExperiment, selectMenuOption, setUpPageTests, waitForState } from "./pages.ts";

const { openLab, openUrl, site } = await setUpPageTests();
const smallExperiment = {
  environment: { kind: "bernoulli", means: [0.8, 0.3] },
  policies: [{ kind: "ucb" }],
  horizon: 200,
  runs: 20,
};

test("selecting a goal adds its policies and bound, shows the stopping round, and is restored on reselection", async () => {
  const page = await openLab(smallExperiment);
  await selectMenuOption(page, "Goal", "fixed-confidence");
  await page.getByLabel("Risk δ", { exact: true }).fill("0.01");
  const goalExperiment = await readExperiment(page);
  assert.deepEqual(
    goalExperiment.policies.map(({ kind }) => kind),
    ["ucb", "track-and-stop", "round-robin"],
  );
  await page
    .locator(".compare .legend")
    .getByText("Lower bound on the mean stopping time")
    .waitFor();
  await page.getByRole("button", { name: "Go to the stop" }).click();
  await page.getByText(/^Stopped in round \d+/).waitFor();

  const characteristicTime = page.locator(".editor .story b").first();
  const initialTimeText = await characteristicTime.innerText();
  await page.getByLabel("Mean of arm 2", { exact: true }).fill("0.2");
  await waitForState(page, "done");
  assert.ok(Number(await characteristicTime.innerText()) < Number(initialTimeText));

  await selectMenuOption(page, "Goal", "regret");
  const restoredExperiment = await readExperiment(page);
  assert.deepEqual(
    [restoredExperiment.goal, restoredExperiment.horizon, restoredExperiment.policies.length],
    [undefined, 200, 1],
  );
  await selectMenuOption(page, "Goal", "fixed-confidence");
  assert.equal((await readExperiment(page)).goal.delta, 0.01);

  await selectMenuOption(page, "Environment kind", "sinusoid");
  await page
    .getByText(/Set aside.*the goal of finding the best arm/)
    .first()
    .waitFor();
  assert.equal((await readExperiment(page)).goal, undefined);
});

test("imported counts produce an A/B test plan, which tolerates invalid input and opens as an embed", async () => {
  const page = await openLab(smallExperiment);
  const buffer = Buffer.from("variant,visitors,conversions\nOld,40,8\nNew,40,20\n");
  await page
    .locator('header input[type="file"]')
    .setInputFiles({ name: "counts.csv", mimeType: "text/csv", buffer });
  await page.locator("dialog button.primary").click();
  await page.getByRole("button", { name: "Plan an A/B test from these counts" }).click();
  await page.getByText("takes the observed rates as true").waitFor();
  await page.getByLabel("Visitors a day").fill("20");
  await page.getByLabel("Conversion rate of variant 2").fill("fifty");
  await page.getByText("The plan still uses 50%").waitFor();
  await page.getByLabel("Conversion rate of variant 2").fill(" 50,0 % ");
  const planExperiment = await readExperiment(page);
  assert.deepEqual(
    [planExperiment.environment.means, planExperiment.environment.batch, planExperiment.horizon],
    [[0.2, 0.5], 20, 500],
  );

  const readPlanResults = async (scope) => {
    await waitForState(scope, "done");
    await scope.locator('.plan[data-equal="done"]').waitFor();
    return scope.locator(".designs dd").allInnerTexts();
  };
  const [durationText, power, , falsePositiveRate, , , , , , peekingFalsePositiveRate] =
    await readPlanResults(page);
  assert.equal(durationText, "4 days");
  assert.ok(
    Number.parseFloat(power) > 75 &&
      Number.parseFloat(falsePositiveRate) < 9 &&
      Number.parseFloat(peekingFalsePositiveRate) > 9,
  );
  const embedPage = await openUrl(
    `${await makeLink(site.address, planExperiment, { chart: "plan" })}&embed=1`,
  );
  assert.deepEqual(await readPlanResults(embedPage), await readPlanResults(page));

  await page.getByRole("button", { name: "Show the full experiment" }).click();
  await selectMenuOption(page, "Chart", "plan");
  await page.getByLabel("Visitors a day").waitFor();
});

test("the minimax game, IDS's trade-off and a sweep's worst case are drawn", async () => {
  const sweep = {
    x: { path: "environment.means[0]", values: [0.4, 0.6, 0.8] },
    y: { path: "horizon", values: [4, 8], scale: "log" },
  };
  const page = await openLab({
    ...smallExperiment,
    policies: [{ kind: "minimax" }, { kind: "ids" }],
    horizon: 8,
    sweep,
  });
  await page.getByText(/minimax regret of 8 rounds is between 0\.8/).waitFor();
  await selectMenuOption(page, "Policy to watch", "1");
  await page.getByRole("columnheader", { name: "Information" }).waitFor();
  await selectMenuOption(page, "Worst case", "x");
  await page.getByRole("heading", { name: "Worst-case regret" }).waitFor();
  await page.getByLabel("Log regret").check();
  await page.getByLabel("Reference slopes").check();
  await page.locator(".compare .legend").getByText("Slope 3/2").waitFor();
});
