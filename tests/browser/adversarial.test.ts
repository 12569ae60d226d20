// The editors and watch views of adversaries and semibandits.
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
const runSettings = { horizon: 60, runs: 4 };

async function assertRendered(page) {
  await waitForState(page, "done");
  await page.locator(".watch .chart svg").first().waitFor();
  assert.doesNotMatch(await page.locator(".watch").innerHTML(), /NaN|undefined/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
}

const phoneOptions = { viewport: { width: 320, height: 700 } };

test("every diagram of FTPL renders, and the link stores the selected one", async () => {
  const environment = { kind: "sinusoid", centres: [0.4, 0.5, 0.6] };
  const page = await openLab(
    { environment, policies: [{ kind: "ftpl", noise: "frechet" }], ...runSettings },
    phoneOptions,
  );
  for (const [diagramName, summaryPattern] of [
    ["Probabilities", /^Probability of being played/],
    ["Estimates", /^Estimated total loss/],
    ["Noise", /^Scores with noise/],
    ["Arms", /^Beliefs before/],
    ["Simplex", /^FTPL's mean action \(Fréchet\).*Mirror descent \(tsallis\)/],
  ]) {
    await page.getByRole("button", { name: diagramName, exact: true }).click();
    await page.getByRole("img", { name: summaryPattern }).waitFor();
    await assertRendered(page);
  }
  await readExperiment(page);
  await page.reload();
  await page.getByRole("heading", { name: "The path of the probabilities" }).waitFor();
});

test("every adversary, graph and loss kind renders when selected from its menu", async () => {
  const environment = { kind: "bernoulli", means: [0.5, 0.4] };
  const page = await openLab(
    { environment, policies: [{ kind: "exp3" }, { kind: "ftpl" }], ...runSettings },
    phoneOptions,
  );
  for (const [menuLabel, ...optionValues] of [
    ["Environment kind", "losses", "switching", "sinusoid", "beat-deterministic", "m-sets"],
    ["Losses", "switching", "table", "means"],
    ["Environment kind", "matchings", "spanning-trees", "paths"],
    ["Graph", "stages", "edges"],
    ["Losses", "table", "switching"],
    ["Graph", "grid"],
  ]) {
    for (const value of optionValues) {
      await selectMenuOption(page, menuLabel, value);
      await assertRendered(page);
    }
  }
});

test("an edge's mean is edited on the graph, at its index in the document", async () => {
  const environment = {
    kind: "paths",
    edges: [
      [2, 4],
      [2, 3],
      [1, 4],
      [1, 2],
    ],
  };
  const page = await openLab({ environment, policies: [{ kind: "ftpl" }], ...runSettings });
  await page.getByRole("button", { name: "Edit edge 1–4" }).click();
  await page.getByLabel("Mean loss, 1–4", { exact: true }).fill("0.05");
  const editedExperiment = await readExperiment(page);
  assert.deepEqual(
    [editedExperiment.environment.means.length, editedExperiment.environment.means[2]],
    [4, 0.05],
  );
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(editedExperiment));
});
