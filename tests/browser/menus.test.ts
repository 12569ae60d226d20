// Tests that an incompatible menu entry is disabled and shows the reason.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, setUpPageTests } from "./pages.ts";

const { openLab } = await setUpPageTests();
const experiment = {
  environment: { kind: "poisson", means: [1, 2, 3], change: { kind: "drift" } },
  policies: [{ kind: "ucb", delta: 0.1, label: "UCB, δ = 0.1" }],
  horizon: 50,
  runs: 4,
};

test("a policy that cannot run is disabled in its dialog, for the pointer and the keyboard", async () => {
  const page = await openLab(experiment);
  await page.getByRole("button", { name: "Add a policy" }).click();
  const option = page.locator('[role=option][data-kind="ids"][aria-disabled="true"]');
  assert.match(await option.innerText(), /needs rewards in \[0, 1\]/);
  await assertAccessible(page, "a dialog with disabled entries");
  await option.click({ force: true });
  await page.getByRole("combobox", { name: "Search" }).fill("Information-directed");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("fieldset.policy").count(), 1);
  await page.locator("dialog .kinds").waitFor();
});

test("an option that cannot run is disabled once its list has the focus, and is rejected without focus", async () => {
  const page = await openLab(experiment);
  const structureMenu = page.getByRole("combobox", { name: "Structure" });
  await structureMenu.selectOption("sparse");
  await structureMenu.locator('[value="sparse"]:disabled').waitFor({ state: "attached" });
  assert.equal(await structureMenu.inputValue(), "");

  const { width } = await structureMenu.boundingBox();
  await structureMenu.focus();
  assert.match(
    await structureMenu.locator('[value="unimodal"]:disabled').textContent(),
    /needs fixed/,
  );
  assert.equal((await structureMenu.boundingBox()).width, width);
  assert.equal(await page.locator('.lab[data-state="done"]').count(), 1);
});

test("a swept parameter's value is hidden in its label until the label is edited", async () => {
  const page = await openLab({
    ...experiment,
    sweep: { x: { path: "policies[0].delta", values: [0.01, 0.5] } },
  });
  const labelField = page.getByLabel("Label of policy 1");
  assert.equal(await labelField.inputValue(), "UCB, δ swept");
  await page.locator(".legend").getByText("UCB, δ swept").first().waitFor();
  await labelField.focus();
  assert.equal(await labelField.inputValue(), "UCB, δ = 0.1");

  const addVariableMenu = page.getByRole("combobox", { name: "Add to the x axis" });
  const { width } = await addVariableMenu.boundingBox();
  await addVariableMenu.focus();
  await addVariableMenu.locator('[value="horizon"]:disabled').waitFor({ state: "attached" });
  assert.equal((await addVariableMenu.boundingBox()).width, width);
});
