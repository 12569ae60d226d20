import assert from "node:assert/strict";
import { test } from "node:test";
import { getInstanceEnvironment } from "../engine/structured-instances.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { openLab } = await setUpPageTests();
const runSettings = { policies: [{ kind: "sp-lambda" }], horizon: 300, runs: 8 };

test("selecting each structure projects the means onto it, and draws both bounds", async () => {
  const page = await openLab({
    ...runSettings,
    environment: { kind: "gaussian", means: [0.5, 0.9, 0.1, 0.7] },
  });
  await page.getByText(/^Structure, /).click();
  for (const kind of ["unimodal", "lipschitz", "categorised", "rank1", "linear", "sparse"]) {
    await page.getByLabel("Structure", { exact: true }).selectOption(kind);
    const experiment = await readExperiment(page);
    assert.equal(experiment.environment.structure.kind, kind);
    assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
    await page.getByLabel("Undo").click();
  }
  await page.getByLabel("Structure", { exact: true }).selectOption("unimodal");
  await page.locator(".compare .legend").getByText("Graves–Lai").waitFor();
  await page.locator(".compare .legend").getByText("Unstructured").waitFor();
});

test("dragging a mean adjusts the other means, and the bound is updated", async () => {
  const page = await openLab(
    { ...runSettings, environment: getInstanceEnvironment("lipschitz-bernoulli") },
    { viewport: { width: 1440, height: 1300 } },
  );
  await page.getByText("9.140 ln n,").first().waitFor();
  const handleBox = await page.getByLabel("Arm 1, within the structure").boundingBox();
  await page.mouse.move(handleBox.x + handleBox.width / 2, handleBox.y + handleBox.height / 2);
  await page.mouse.down();
  await page.mouse.move(handleBox.x + handleBox.width / 2, handleBox.y - 300, { steps: 6 });
  await page.mouse.up();
  const [firstMean, secondMean] = (await readExperiment(page)).environment.means;
  assert.deepEqual([firstMean, secondMean], [1, 0.8]);
  await page.locator(".bound-story", { hasText: "is 0 ln n" }).waitFor();
  await page.getByLabel("Arm 1, within the structure").press("ArrowDown");
  assert.equal((await readExperiment(page)).environment.means[0], 0.98);
});

test("an entered mean that violates the structure is rejected, and can be projected onto it", async () => {
  const page = await openLab({
    ...runSettings,
    environment: getInstanceEnvironment("seed-sparse-s1"),
  });
  await page.getByLabel("Mean of arm 3", { exact: true }).fill("0.5");
  await waitForState(page, "error");
  assert.match(
    await page.locator(".editor").getByRole("alert").innerText(),
    /"Sparse" does not hold.*arm 3 from 0.5 to 0.3/,
  );
  await page.getByRole("button", { name: "Move the means to the nearest fit" }).click();
  await waitForState(page, "done");
});

test("a watched run shows its evidence, and the minigame can be stepped and tuned", async () => {
  const policies = [{ kind: "sp-k", slack: 1.5 }, { kind: "minigame" }];
  const page = await openLab({
    ...runSettings,
    environment: getInstanceEnvironment("unimodal-gaussian"),
    policies,
  });
  await page.getByText(/^This round (explores|exploits)/).waitFor();
  await page.getByRole("img", { name: /Evidence: [\d.]+, needs 2\.31.*Arm 4: \d+\. / }).waitFor();
  await page.getByLabel("True means").check();
  await page
    .getByRole("img", { name: /Evidence: [\d.]+, needs 2\.31.*Arm 4: \d+, needs 230/ })
    .waitFor();
  await page.getByLabel("Policy to watch").selectOption("1");
  await page.getByRole("button", { name: "Next round" }).click();
  await page.getByText("After step 101").waitFor();
  await page.locator(".watch").getByLabel("Who learns").selectOption("lambda");
  await page.locator(".watch").getByLabel("Gap floor ε", { exact: true }).fill("0.01");
  assert.deepEqual((await readExperiment(page)).policies[1], {
    kind: "minigame",
    epsilon: 0.01,
    learner: "lambda",
  });
});
