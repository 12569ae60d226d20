// Tests keyboard operation of controls, and that charts are consistent with their captions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  clickChartMenuItem,
  readExperiment,
  selectMenuOption,
  setUpPageTests,
  typeIntoField,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const smallExperiment = {
  environment: { kind: "bernoulli", means: [0.5, 0.4, 0.3] },
  policies: [{ kind: "ucb1" }],
  horizon: 200,
  runs: 4,
};
const phoneOptions = { viewport: { width: 320, height: 700 }, hasTouch: true, isMobile: true };
const getPolicyKinds = async (page) =>
  (await readExperiment(page)).policies.map(({ kind }) => kind);

test("letter and arrow keys navigate a menu, and only Enter or OK commits the selection", async () => {
  const page = await openLab(smallExperiment);
  const menu = page.getByLabel("Vary a number");
  await menu.pressSequentially("horizon");
  assert.equal(await page.locator(".variable").count(), 0);
  for (const key of ["Escape", "ArrowDown"]) await menu.press(key);
  await getButton(page, "OK").click();
  assert.match(JSON.stringify((await readExperiment(page)).sweep), /environment\.means\.gap/);
});

test("the policy picker supports keyboard search and navigation, and only Enter selects", async () => {
  const page = await openLab(smallExperiment);
  const searchBox = page.getByRole("combobox", { name: "Search" });
  await getButton(page, "Add a policy").press("Enter");
  await page.getByRole("group", { name: "Simple rules" }).getByRole("option").first().waitFor();
  await page.keyboard.type("zzz");
  await page.getByText('Nothing here matches "zzz"').waitFor();
  await page.keyboard.press("Enter");
  await searchBox.fill(" GREEDY");
  assert.equal(await page.locator("fieldset.policy").count(), 1);
  await page.keyboard.press("Enter");
  assert.deepEqual(await getPolicyKinds(page), ["ucb1", "greedy"]);
  for (const keys of [
    ["ArrowDown", "Escape"],
    ["ArrowDown", "ArrowUp", "Enter"],
  ]) {
    await getButton(page, "Add a policy").press("Enter");
    for (const key of keys) await searchBox.press(key);
    await searchBox.waitFor({ state: "detached" });
    await getButton(page, "Add a policy").and(page.locator(":focus")).waitFor();
  }
  assert.deepEqual(await getPolicyKinds(page), ["ucb1", "greedy", "thompson"]);
});

test("focus moves to the container of a removed control, and Tab can skip the header", async () => {
  const page = await openLab(smallExperiment);
  const isFocusWithin = (selector) =>
    page.evaluate(
      (ancestorSelector) => !!document.activeElement.closest(ancestorSelector),
      selector,
    );
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  const initialUrl = page.url();
  await page.keyboard.press("Enter");
  assert.ok(await isFocusWithin(".editor"));
  assert.equal(page.url(), initialUrl);
  for (const [name, containerSelector] of [
    ["Remove arm 3", ".arms"],
    ["Remove arm 1", ".arms"],
    ["First round", ".transport"],
  ]) {
    await getButton(page, name).press("Enter");
    await page.locator(`${containerSelector}:focus-within`).waitFor();
  }
  assert.deepEqual((await readExperiment(page)).environment.means, [0.4]);
});

test("typing a round stops the playback, and runs can be stepped", async () => {
  const page = await openLab(smallExperiment, { view: { round: 1 } });
  await getButton(page, "Play").click();
  await page.locator(".watch:not([data-round='1'])").waitFor();
  const roundField = page.getByLabel("Round", { exact: true });
  await roundField.click();
  await getButton(page, "Play").waitFor();
  await typeIntoField(roundField, "150");
  await page.locator(".watch[data-round='150']").waitFor();
  for (const name of ["Next run", "Next run", "Previous run"]) await getButton(page, name).click();
  assert.equal(await page.getByLabel("Run", { exact: true }).inputValue(), "2");
});

test("the round field accepts every number notation, typed one key at a time", async () => {
  const experiment = { ...smallExperiment, policies: [{ kind: "ucb1" }], horizon: 3e7, runs: 1 };
  const page = await openLab(experiment, { view: { round: 1 } });
  const roundField = page.getByLabel("Round", { exact: true });
  for (const [text, expectedRound] of [
    ["2.5M", 2.5e6],
    ["1.5k", 1500],
    ["2.5e6", 2.5e6],
    ["12,000", 12_000],
    ["10^3", 1000],
  ]) {
    await typeIntoField(roundField, text);
    await page.locator(`.watch[data-round="${expectedRound}"]`).waitFor();
    assert.equal(await roundField.inputValue(), text);
    await roundField.blur();
    assert.equal(await roundField.inputValue(), String(expectedRound));
  }
});

function findClippedFields(page) {
  return page.locator(".number, .watch select").evaluateAll((fields) =>
    fields.flatMap((field) => {
      const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
      const text = field.selectedOptions?.[0].text;
      const canvasContext = document.createElement("canvas").getContext("2d");
      canvasContext.font = `${fontSize} ${fontFamily}`;
      const availableWidth =
        field.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
      const isClipped = text
        ? canvasContext.measureText(text).width > availableWidth + 2
        : field.scrollWidth > field.clientWidth || field.scrollHeight > field.clientHeight + 1;
      return isClipped ? [text ?? field.value] : [];
    }),
  );
}

test("no field value is clipped at a viewport width of 320 px", async () => {
  const means = [-0.12345, -1234.567, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5];
  const positions = means.map((_, index) => 1000.25 * (index + 1));
  const environment = {
    kind: "gaussian",
    means,
    structure: { kind: "lipschitz", L: 2, positions },
  };
  for (const experiment of [
    { ...smallExperiment, environment, horizon: 1e6, runs: 1 },
    {
      environment: { kind: "deep-sea", size: 12 },
      policies: [{ kind: "psrl" }],
      horizon: 5,
      runs: 1,
    },
  ]) {
    const page = await openLab(experiment, phoneOptions);
    await page.locator(".watch .story").waitFor();
    assert.deepEqual(await findClippedFields(page), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  }
  const page = await openUrl(`${site.address}#lesson=probability-matching`, phoneOptions);
  await page.locator("figure").first().scrollIntoViewIfNeeded();
  await page.getByLabel("Wins of Arm 1", { exact: true }).fill("8000");
  assert.deepEqual(await findClippedFields(page), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

const createSemibandit = (environment) => ({
  ...smallExperiment,
  environment,
  policies: [{ kind: "comb-ucb" }],
});

test("on 4 by 4 matchings, clicking each label selects the corresponding edge", async () => {
  const page = await openLab(createSemibandit({ kind: "matchings", size: 4 }));
  const edgePickers = page.locator(".edge-picker");
  await edgePickers.first().waitFor();
  const boundingBoxes = await edgePickers.evaluateAll((elements) =>
    elements.map((element) => element.getBoundingClientRect().toJSON()),
  );
  assert.equal(boundingBoxes.length, 16);
  for (const [index, box] of boundingBoxes.entries()) {
    const overlapsBox = (otherBox) =>
      Math.min(box.right, otherBox.right) - Math.max(box.left, otherBox.left) > 1 &&
      Math.min(box.bottom, otherBox.bottom) - Math.max(box.top, otherBox.top) > 1;
    assert.equal(boundingBoxes.filter(overlapsBox).length, 1);
    await edgePickers.nth(index).click();
    await page.getByText(`Mean loss, ${1 + (index >> 2)}–${5 + (index % 4)}`).waitFor();
  }
});

test("a played coordinate is highlighted, regardless of its list position and its loss", async () => {
  const environment = {
    kind: "m-sets",
    m: 2,
    means: Array.from({ length: 40 }, (_, index) => (index < 38 ? 1 : 0)),
  };
  for (const round of [25, 200]) {
    const page = await openLab(createSemibandit(environment), { view: { round } });
    await page.locator(`.watch[data-round='${round}'] .chart svg`).waitFor();
    const summary = await page.locator(".watch [role=img]").getAttribute("aria-label");
    for (const playedCoordinate of /coordinates (.*)\./.exec(summary)[1].split(", "))
      await page
        .locator(".watch svg")
        .getByText(`No. ${playedCoordinate}`, { exact: true })
        .waitFor();
    const highlightedLines = page.locator(
      '.watch svg line[stroke="var(--series-0)"][stroke-opacity]',
    );
    assert.equal(await highlightedLines.count(), 2);
  }
});

test("captions match the rendered chart", async () => {
  const createLinearExperiment = (actionSet, policy) => ({
    ...smallExperiment,
    environment: { kind: "linear", actionSet, theta: [0.8, 0.5] },
    policies: [policy],
  });
  const getWatchText = async (experiment) => {
    const page = await openLab(experiment, { view: { truth: true } });
    await page.locator(".watch .story").waitFor();
    return page.locator(".watch").innerText();
  };
  const randomPolicyText = await getWatchText(
    createLinearExperiment({ kind: "fresh", count: 300 }, { kind: "epsilon-greedy", epsilon: 1 }),
  );
  assert.match(randomPolicyText, /The plane shows 60 of the 300 actions/);
  assert.doesNotMatch(randomPolicyText, /dashed line|most pulled/);
  const switching = {
    phases: [
      [0, 1],
      [1, 0],
    ],
    period: 10,
  };
  assert.match(
    await getWatchText(createSemibandit({ kind: "m-sets", m: 1, switching })),
    /averaged over the rounds so far/,
  );
});

test("sweep values that differ by 1e-7 have distinct labels, and a difference heat map names its reference", async () => {
  const page = await openLab(
    {
      ...smallExperiment,
      policies: [{ kind: "ucb1" }, { kind: "greedy" }],
      sweep: {
        x: { path: "environment.means[0]", values: [0.5000001, 0.5000002] },
        y: { path: "environment.means[1]", values: [0.4001, 0.4002] },
      },
    },
    { view: { reference: 1 } },
  );
  for (const label of ["0.5000002", "0.4002"])
    await page.locator(".compare svg").getByText(label, { exact: true }).waitFor();
  const heatMapCells = page.getByRole("slider", { name: /Cells of the heat map/ });
  assert.match(await heatMapCells.getAttribute("aria-valuetext"), /= 0\.5000001, .* minus Greedy/);
});

test("a control character in a label does not corrupt an exported image", async () => {
  const policies = [{ kind: "ucb1", label: "a\u0001b" }];
  const page = await openLab({ ...smallExperiment, policies }, { view: { chart: "box" } });
  for (const format of ["SVG", "PNG"]) {
    const downloadPromise = page.waitForEvent("download");
    await clickChartMenuItem(page.locator(".compare"), `Download the chart as ${format}`);
    const bytes = readFileSync(await (await downloadPromise).path());
    if (format === "PNG") assert.equal(bytes.toString("latin1", 1, 4), "PNG");
    else assert.match(bytes.toString(), /^\P{Cc}*>a b<\P{Cc}*$/u);
  }
});

test("a slider accepts a value outside its default range, retains its range while in use, and starts at a blank field's resolved value", async () => {
  const environment = { kind: "gaussian", means: [5, 6], variance: 4 };
  const page = await openLab({ ...smallExperiment, environment, policies: [{ kind: "ucb" }] });
  const slider = page.getByLabel("Mean of arm 2 slider");
  const getSliderRange = () => slider.evaluate(({ min, max }) => [min, max]);
  const initialRange = await getSliderRange();
  await slider.press("ArrowLeft");
  assert.deepEqual((await readExperiment(page)).environment.means, [5, 5.9]);
  await page.getByLabel("Mean of arm 1 slider").fill("0");
  await slider.fill("1");
  assert.deepEqual(await getSliderRange(), initialRange);
  await getButton(page, "Tune UCB").click();
  const blankSlider = page.locator("fieldset.policy").getByLabel(/noise variance.* slider/);
  await blankSlider.press("ArrowRight");
  const { noiseVariance } = (await readExperiment(page)).policies[0];
  assert.ok(noiseVariance > 4 && noiseVariance < 5, String(noiseVariance));
});

test("on a phone a long notice is clamped to two lines until it is expanded", async () => {
  const page = await openLab(undefined, phoneOptions);
  await selectMenuOption(page, "Environment kind", "riverswim");
  const notice = page.locator(".aside-notice .notice");
  assert.ok((await notice.boundingBox()).height < phoneOptions.viewport.height / 10);
  await getButton(page, "The whole notice").tap();
  await notice.locator("p:not(.clamped)").waitFor();
  assert.ok(await notice.locator("p").evaluate((p) => p.scrollHeight <= p.clientHeight + 1));
});
