// Tests the editors and watch views of linear bandits, related families and MDPs.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { openLab } = await setUpPageTests();
const getField = (page, name) => page.getByLabel(name, { exact: true });
const runSettings = { horizon: 30, runs: 4 };
const planarExperiment = {
  environment: {
    kind: "linear",
    actions: [
      [1, 0],
      [0, 1],
    ],
    theta: [-0.5, 0.5],
  },
  policies: [{ kind: "linear-thompson" }, { kind: "ucb1" }],
  ...runSettings,
};

async function assertRendered(page) {
  await waitForState(page, "done");
  await page.locator(".watch .chart svg").first().waitFor();
  assert.doesNotMatch(await page.locator(".watch").innerHTML(), /NaN|undefined/);
}

test("actions and θ move by pointer and by keyboard, and a drag is one undo step", async () => {
  const page = await openLab(planarExperiment, { view: { truth: true } });
  const getHandle = (name) => page.getByRole("button", { name: new RegExp(`^${name}, at`) });
  const getHandleCentre = async (name) => {
    const { x, y, width, height } = await getHandle(name).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const [[x], [, y]] = [await getHandleCentre("Action 1"), await getHandleCentre("Action 2")];
  await getHandle("Action 1").hover();
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 4 });
  await page.mouse.up();
  await getHandle("True θ").press("ArrowUp");
  const movedExperiment = await readExperiment(page);
  assert.deepEqual(movedExperiment.environment.actions[0], [1, 1]);
  assert.deepEqual(movedExperiment.environment.theta, [-0.5, 0.55]);
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(movedExperiment));
  for (const _ of [1, 2]) await page.keyboard.press("Control+z");
  assert.deepEqual((await readExperiment(page)).environment, {
    ...planarExperiment.environment,
    variance: 1,
  });
});

test("every action set, graph and environment opens from the menus, on a phone", async () => {
  const page = await openLab(planarExperiment, { viewport: { width: 320, height: 700 } });
  const menuSelections = [
    ["Action set", "random", "fresh", "ball", "cube", "polytope"],
    ["Parameter", "prior"],
    ["Action set", "list"],
    ["Environment kind", "logistic", "graph"],
    ["Node means", "fixed"],
    ["Graph", "path", "edges", "grid"],
    ["Environment kind", "linear-quadratic", "riverswim", "chain", "deep-sea", "random-mdp", "mdp"],
  ];
  for (const [menuLabel, ...optionValues] of menuSelections) {
    for (const value of optionValues) {
      await selectMenuOption(page, menuLabel, value);
      await assertRendered(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, value);
    }
  }
});

test("an invalid table retains its text, and the error names the row", async () => {
  const page = await openLab({
    environment: { kind: "riverswim" },
    policies: [{ kind: "psrl" }],
    ...runSettings,
  });
  await getField(page, "Tune PSRL").click();
  await getField(page, "Pseudo-counts").fill("0, 1, 0, 20\n1, 1, 9, 20");
  await page.getByRole("alert").getByText("Row 2, entry 3 must be a state from 0 to 5").waitFor();
  assert.equal(await getField(page, "Pseudo-counts").inputValue(), "0, 1, 0, 20\n1, 1, 9, 20");
  await getField(page, "Pseudo-counts").fill("0, 1, 0, 20");
  assert.deepEqual((await readExperiment(page)).policies[0].pseudoCounts, [[0, 1, 0, 20]]);
  await getField(page, "Previous episode").click();
  await getField(page, "True means").check();
  await getField(page, "State of the transition row").selectOption("5");
  await page.getByRole("img", { name: /each next state\. State 4: .* State 5: / }).waitFor();
});

test("in four dimensions, the plotted pair of coordinates can be selected", async () => {
  const environment = { kind: "linear", actionSet: { kind: "random" }, dimension: 4, prior: {} };
  const page = await openLab({ ...planarExperiment, environment });
  await getField(page, "Vertical axis").selectOption("3");
  await page.getByRole("img", { name: /^Coordinates 1 and 4/ }).waitFor();
  assert.equal(await page.locator(".handle").count(), 0);
});

test("a diverging controller is reported", async () => {
  const environment = { kind: "linear-quadratic", F: [[1000]], G: [[1]] };
  const page = await openLab({ environment, policies: [{ kind: "lq-thompson" }], ...runSettings });
  await page.locator(".finals").getByText("blew up in 4 runs").waitFor();
  await page.locator(".watch").getByText("The controller blew up").waitFor();
  await assertRendered(page);
});

test("designs, linear IDS and mirror descent's bound each have a diagram", async () => {
  const expectedTexts = {
    "phased-elimination": /Phase 1 has 2/,
    exp2: /Design/,
    ids: /Information/,
  };
  for (const [kind, expectedText] of Object.entries(expectedTexts)) {
    const page = await openLab({ ...planarExperiment, policies: [{ kind }] });
    await assertRendered(page);
    assert.match(await page.locator(".watch").innerText(), expectedText);
  }
  const environment = { kind: "bernoulli", means: [0.6, 0.4] };
  const policies = [{ kind: "mirror-descent", potential: "tsallis" }];
  const page = await openLab(
    { environment, policies, ...runSettings },
    { view: { picture: "bound" } },
  );
  await page.getByText("Regret on the estimates").first().waitFor();
  await selectMenuOption(page, "Environment kind", "online-linear");
  await page.getByText("Best in hindsight").first().waitFor();
  await assertRendered(page);
  assert.deepEqual(
    await readFinalRegrets(page),
    await computeNodeRegrets(await readExperiment(page)),
  );
});
