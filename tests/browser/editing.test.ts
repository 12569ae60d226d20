import assert from "node:assert/strict";
import { test } from "node:test";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { catalogue } from "../../web/engine/catalogue/lookup.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { openLab } = await setUpPageTests();
const exactMatch = { exact: true };

test("the page opens on three policies, with regret and posterior charts", async () => {
  const page = await openLab();
  assert.deepEqual(await page.locator(".finals tbody th").allInnerTexts(), [
    "Thompson sampling",
    "UCB",
    "KL-UCB+",
  ]);
  assert.equal(await page.locator('.compare [data-part="area"] path').count(), 3);
  await page.getByRole("img", { name: /^Beliefs before round 100/ }).waitFor();
  assert.equal(await page.locator('.watch [data-part="area"] path').count(), 4);
  assert.ok((await page.locator(".policy math").count()) >= 3);
  assert.deepEqual(
    await readFinalRegrets(page),
    await computeNodeRegrets(await readExperiment(page)),
  );
});

test("arms can be added, named, dragged, typed and removed, and each step undone", async () => {
  const page = await openLab();
  const initialExperiment = await readExperiment(page);
  await page.getByRole("button", { name: "Add arm" }).click();
  await page.getByLabel("Name of arm 5").pressSequentially("Placebo");
  await page.getByLabel("Mean of arm 5", exactMatch).fill("0,25");
  const sliderBox = await page.getByLabel("Mean of arm 1 slider").boundingBox();
  await page.mouse.move(sliderBox.x + sliderBox.width / 2, sliderBox.y + sliderBox.height / 2);
  await page.mouse.down();
  await page.mouse.move(sliderBox.x, sliderBox.y + sliderBox.height / 2, { steps: 8 });
  await page.mouse.up();
  await page.getByLabel("Remove arm 2").click();
  const editedExperiment = await readExperiment(page);
  assert.deepEqual(editedExperiment.environment, {
    kind: "bernoulli",
    means: [0, 0.6, 0.35, 0.25],
    names: ["", "", "", "Placebo"],
  });
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(editedExperiment));

  for (let stepIndex = 0; stepIndex < 4; stepIndex++) await page.getByLabel("Undo").click();
  await page.keyboard.press("Control+z");
  assert.deepEqual(await readExperiment(page), initialExperiment);
  assert.ok(await page.getByLabel("Undo").isDisabled());
  for (let stepIndex = 0; stepIndex < 5; stepIndex++) await page.getByLabel("Redo").click();
  assert.deepEqual(await readExperiment(page), editedExperiment);
});

test("means can be pasted, generated or drawn from a prior", async () => {
  const page = await openLab();
  await page.getByRole("button", { name: "Paste means" }).click();
  await page.getByRole("textbox", { name: "Data", ...exactMatch }).fill("0,1\n0,2\nx");
  await page.getByText('Row 3, column 1 must be a number, not "x".').waitFor();
  await page.getByRole("textbox", { name: "Data", ...exactMatch }).fill("0,1\n0,2\n0,3");
  await page.getByRole("button", { name: "Use this data" }).click();
  assert.deepEqual((await readExperiment(page)).environment.means, [0.1, 0.2, 0.3]);

  await page.getByLabel("How the means are given").selectOption("one-best");
  await page.getByLabel("Arms", exactMatch).fill("30");
  assert.deepEqual((await readExperiment(page)).environment.means, {
    kind: "one-best",
    arms: 30,
    best: 0.5,
    gap: 0.1,
  });
  await page.getByLabel("How the means are given").selectOption("list");
  await page.getByText("Arms 1 to 12 of 30").waitFor();

  await page.getByLabel("How the means are given").selectOption("prior");
  await selectMenuOption(page, "Environment kind", "gaussian");
  const { environment, policies } = await readExperiment(page);
  assert.deepEqual(environment, {
    kind: "gaussian",
    arms: 30,
    prior: { mean: 0, variance: 1 },
    variance: 1,
  });
  assert.equal(policies[0].priorVariance, "auto");
});

test("policies can be added, tuned, labelled, duplicated and removed", async () => {
  const page = await openLab();
  await selectMenuOption(page, "Add a policy", "epsilon-greedy");
  await page.getByLabel("Exploration ε", exactMatch).fill("0.3");
  await page.getByLabel("Label of policy 4").fill("<b>Mine</b>");
  await page.getByLabel("Duplicate <b>Mine</b>").click();
  await page.getByLabel("Remove UCB").click();
  await page.getByLabel("Tune Thompson sampling").click();
  await page.getByLabel("Prior losses β", exactMatch).pressSequentially(", 10, 1, 2.5");
  await page.getByLabel("Remove arm 1").click();
  await page.getByRole("button", { name: "New seed" }).click();
  const experiment = await readExperiment(page);
  assert.notEqual(experiment.seed, 1);
  assert.equal(experiment.policies[0].beta.length, 3);
  assert.deepEqual(experiment.policies[3], {
    kind: "epsilon-greedy",
    epsilon: 0.3,
    ties: "random",
    label: "<b>Mine</b>",
  });
  assert.deepEqual((await page.locator(".finals tbody th").allInnerTexts()).slice(2), [
    "<b>Mine</b>",
    "<b>Mine</b> #2",
  ]);
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
});

test("an invalid value shows its error beside the field, and leaves the chart and the URL unchanged", async () => {
  const page = await openLab();
  await readExperiment(page);
  const [initialRegrets, initialUrl] = [await readFinalRegrets(page), page.url()];
  const meanField = page.getByLabel("Mean of arm 2", exactMatch);
  await meanField.fill("1.7");
  await waitForState(page, "error");
  assert.equal(
    await page.locator(".arm", { has: meanField }).getByRole("alert").innerText(),
    "Must be between 0 and 1, not 1.7.",
  );
  assert.equal(await meanField.inputValue(), "1.7");
  assert.deepEqual([await readFinalRegrets(page), page.url()], [initialRegrets, initialUrl]);
  await meanField.fill("0.7");
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), initialRegrets);
});

test("after 200 rapid edits, the results match the last edit", async () => {
  const page = await openLab();
  await page.getByLabel("Mean of arm 1 slider").evaluate(async (slider) => {
    for (let editIndex = 0; editIndex < 200; editIndex++) {
      slider.value = (editIndex % 97) / 100;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve, editIndex % 7));
    }
  });
  const experiment = await readExperiment(page);
  assert.equal(experiment.environment.means[0], 0.05);
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
});

test("every environment can be selected, and runs", async () => {
  const page = await openLab({ ...starterExperiment, horizon: 50, runs: 8 });
  for (const { kind } of [...catalogue.environments].reverse()) {
    await selectMenuOption(page, "Environment kind", kind);
    assert.equal((await readExperiment(page)).environment.kind, kind);
  }
});
