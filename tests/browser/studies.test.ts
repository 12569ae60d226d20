import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import axe from "axe-core";
import { assertNear, engine } from "../engine/support.ts";
import {
  clickChartMenuItem,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { openLab, openUrl } = await setUpPageTests();
const getButton = (page, controlName) =>
  page.getByRole("button", { name: controlName, exact: true });
const selectByLabel = (page, controlName, label) =>
  page.getByLabel(controlName, { exact: true }).selectOption({ label });
const twoPolicyExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4] },
  policies: [{ kind: "thompson", label: "=<b>&\u0007" }, { kind: "ucb" }],
  horizon: 200,
  runs: 200,
};
const createMeanAxis = (arm) => ({ path: `environment.means[${arm}]`, from: 0, to: 1, steps: 5 });
const heatMapExperiment = {
  ...twoPolicyExperiment,
  sweep: { x: createMeanAxis(0), y: createMeanAxis(1) },
};

async function downloadBytes(page, controlName) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    clickChartMenuItem(page, controlName),
  ]);
  return readFile(await download.path());
}

test("the form builds a heat map, whose cells open by pointer or keyboard and link back to the sweep", async () => {
  const page = await openLab(twoPolicyExperiment);
  await selectByLabel(page, "Vary a number", "Mean of arm 1");
  await page.getByLabel("Steps").fill("99999");
  await page.getByRole("alert").getByText("Has 99999 points; the limit is 10201.").waitFor();
  await page.getByLabel("Steps").fill("5");
  await page.getByText("Done: 5 points").first().waitFor();
  await selectByLabel(page, "Add to the y axis", "Mean of arm 2");
  await selectByLabel(page, "Spacing of Mean of arm 2", "List");
  await page.getByLabel("Values", { exact: true }).fill("0.2, 0.4");
  await selectByLabel(page, "Reference policy", "Minus UCB");
  await page.getByText("Done: 10 points").first().waitFor();

  const report = await engine.run(engine.check(await readExperiment(page)), { reference: 1 });
  const heatMapCells = page.getByLabel("Cells of the heat map");
  for (const key of ["ArrowUp", "ArrowRight", "ArrowRight", "Enter"]) await heatMapCells.press(key);
  await page.getByText("Done: 200 runs").first().waitFor();
  assert.deepEqual((await readExperiment(page)).environment.means, [0.5, 0.4]);
  assertNear(
    (await readFinalRegrets(page))[1],
    report.policies[0].differences.regret.mean[7],
    1e-9,
  );

  await getButton(page, "Back to the sweep").click();
  const { width } = await heatMapCells.boundingBox();
  await heatMapCells.click({ position: { x: width - 90, y: 30 } });
  await getButton(page, "Back to the sweep").waitFor();
  assert.deepEqual((await readExperiment(page)).environment.means, [1, 0.4]);
});

test("clicking a point of a sweep curve opens its experiment", async () => {
  const page = await openLab({
    ...twoPolicyExperiment,
    sweep: { x: { path: "horizon", values: [10, 50, 90] } },
  });
  await page.getByLabel("Read values from the chart").click();
  await page.getByText("Done: 200 runs of 50 rounds").first().waitFor();
});

test("selecting an outlier shows that run in the watch view", async () => {
  const page = await openLab(twoPolicyExperiment, { view: { chart: "box" } });
  const regrets = (await engine.run(engine.check(twoPolicyExperiment), { measures: "all" }))
    .policies[1].finals;
  for (const key of ["End", "Enter"]) await page.getByLabel("Outlying runs").press(key);
  const maxRegret = Math.max(...regrets);
  await page.getByText(`regret so far is ${maxRegret.toPrecision(3)}`).waitFor();
  assert.equal(
    regrets[Number(await page.getByLabel("Run", { exact: true }).inputValue()) - 1],
    maxRegret,
  );
});

test("charts save as standalone images with their legends, and data as CSV and JSON", async () => {
  const page = await openLab(twoPolicyExperiment, { view: { reference: 1 } });
  const svgText = (await downloadBytes(page, /as SVG/)).toString();
  assert.doesNotMatch(svgText, /var\(|currentColor|<b>/);
  const svgPage = await openUrl(`data:image/svg+xml,${encodeURIComponent(svgText)}`);
  const texts = await svgPage.locator("text").allTextContents();
  for (const text of ["Regret, minus UCB", "=<b>&", "Round"]) assert.ok(texts.includes(text), text);
  const pngBytes = await downloadBytes(page, /as PNG/);
  assert.equal(pngBytes.readUInt32BE(16), 3 * Number(/width="(\d+)"/.exec(svgText)[1]));
  assert.match((await downloadBytes(page, /as CSV/)).toString(), /^"'=<b>&.",pseudoRegret,200,/m);
  const { view, ...report } = JSON.parse(await downloadBytes(page, /as JSON/));
  assert.equal(view.reference, 1);
  assert.deepEqual(
    report,
    await engine.run(engine.check(report.experiment), { measures: "all", reference: 1 }),
  );
});

test("every chart renders, has a data table and passes axe-core, including with one run of one round", async () => {
  const minimalExperiment = { ...twoPolicyExperiment, horizon: 1, runs: 1 };
  for (const [experiment, colorScheme] of [
    [twoPolicyExperiment, "light"],
    [minimalExperiment, "dark"],
    [heatMapExperiment, "dark"],
    [{ ...heatMapExperiment, ...minimalExperiment }, "light"],
  ]) {
    const page = await openLab(experiment, {
      colorScheme,
      view: { guarantees: true, logY: colorScheme === "dark" },
    });
    await clickChartMenuItem(page, "Show the data table");
    await page.evaluate(axe.source);
    const checkEveryOption = async (controlName, shouldRunAxe) => {
      const selectElement = page.getByLabel(controlName, { exact: true });
      for (let index = (await selectElement.locator("option").count()) - 1; index >= 0; index--) {
        await selectElement.selectOption({ index });
        await waitForState(page, "done");
        await page.locator(".compare .chart svg").first().waitFor();
        if ((await page.locator(".compare .data-table").count()) === 0)
          await clickChartMenuItem(page, "Show the data table");
        await page.locator(".compare .scroller td").first().waitFor();
        assert.doesNotMatch(
          await page.locator(".compare").innerHTML(),
          /NaN|Infinity|undefined/,
          `${controlName} ${index}`,
        );
        if (shouldRunAxe)
          assert.deepEqual(
            await page.evaluate(async () =>
              (await axe.run({ exclude: [".scroller tbody", ".watch"] })).violations.map(
                ({ id }) => id,
              ),
            ),
            [],
          );
      }
    };
    for (const controlName of ["Chart", "Reference policy"])
      await checkEveryOption(controlName, experiment.runs > 1);
    for (const controlName of ["Measure", "Scale of the measure"])
      await checkEveryOption(controlName, false);
  }
});
