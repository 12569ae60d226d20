import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { makeLink } from "../../web/engine/link/link.ts";
import { exerciseOptions } from "../../web/engine/link/options.ts";
import { createIframeSnippet } from "../../web/panels/share/markup.ts";
import {
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "../engine/custom-code.ts";
import { ucbSolution } from "../engine/solutions.ts";
import { openHostSite } from "./host-site.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openUrl, openLab } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const createUpload = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function typeCode(page, code, scope = page) {
  await scope.locator(".cm-content").first().click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(code);
}

const assignment = {
  title: "<b>Arm</b> 0",
  checks: [
    { name: "Best", points: 3, experiment: createThreeArmExperiment([]), claims: [{ atMost: 0 }] },
  ],
};

test("the language switch, pasted code and an opened file each select Python, and the results match Node", async () => {
  const page = await openLab(createThreeArmExperiment([createTemplatePolicy("Thompson")]));
  await getButton(page, "Python").click();
  assert.deepEqual((await readExperiment(page)).policies, [
    createTemplatePolicy("Thompson", "python"),
  ]);
  assert.deepEqual(
    await readFinalRegrets(page),
    await computeNodeRegrets(await readExperiment(page)),
  );

  await getButton(page, "JavaScript").click();
  await typeCode(page, createPythonPolicy("import numpy").code);
  await page
    .getByRole("alert")
    .getByText("line 6: ModuleNotFoundError: No module named 'numpy'")
    .waitFor();
  await getButton(page, "JavaScript").click();
  await page.locator(".cm-content").getByText("import numpy").waitFor({ state: "detached" });
  await getButton(page, "Python").click();
  await page.locator(".cm-content").getByText("import numpy").waitFor();
  await typeCode(page, createPythonPolicy("").code);

  const fileInput = page.locator("header input[type=file]");
  await fileInput.setInputFiles(createUpload("mine.py", "class Policy: pass"));
  await page.getByRole("alert").getByText("must have a method named choose").waitFor();
  await fileInput.setInputFiles(createUpload("mine.py", ucbSolution));
  await page.getByText("The file replaced the code of mine.py").waitFor();
  const experiment = await readExperiment(page);
  assert.deepEqual(experiment.policies.slice(1), [
    { kind: "custom", label: "mine.py", language: "python", code: ucbSolution },
  ]);
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(experiment));
});

test("a lesson's exercise reports the first differing round, retains the code, passes a solution and saves it", async () => {
  const page = await openUrl(`${site.address}#lesson=exercise-ucb`);
  const { code } = createTemplatePolicy("UCB1", "python");
  await typeCode(page, code.replace('"c", 2', '"c", 1'));
  await page.keyboard.press("Control+Enter");
  await page.getByText("1 of 5 points.").waitFor();
  await page
    .getByText(/In run 1, round \d+, Submission played arm \d, where UCB1 would play arm \d/)
    .first()
    .waitFor();
  await page.getByRole("link", { name: "Watch it in the lab" }).first().waitFor();
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate(() => window.axe.run())).violations, []);

  await typeCode(page, code);
  await page.getByText("The code has changed since.").waitFor();
  await page.reload();
  await getButton(page, "Start again").click();
  await getButton(page, "Keep my code").click();
  await getButton(page, "Start again").click();
  await getButton(page, "Replace my code").click();
  await getButton(page, "Undo").click();
  await getButton(page, "Check").click();
  await page.getByText("Every check passes: 5 of 5 points.").waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(page, "Save to hand in").click(),
  ]);
  assert.deepEqual(
    [download.suggestedFilename(), readFileSync(await download.path(), "utf8")],
    ["write-ucb1.py", code],
  );
});

test("an assignment opens as an exercise in a sandboxed frame, an element and the lab", async () => {
  const link = await makeLink(host.labAddress, assignment);
  const framePage = await openUrl(
    host.publishPage(createIframeSnippet(link, exerciseOptions, "Exercise", 700)),
  );
  const elementPage = await openUrl(
    host.publishPage(`<script src="${host.labAddress}regret-lab.js"></script>
      <regret-lab><script type="application/json">${JSON.stringify(assignment)}</script></regret-lab>`),
  );
  const labPage = await openLab(createThreeArmExperiment([{ kind: "ucb1" }]));
  await labPage
    .locator("header input[type=file]")
    .setInputFiles(createUpload("a.json", JSON.stringify(assignment)));
  for (const [page, scope] of [
    [framePage, framePage.frameLocator("iframe")],
    [elementPage],
    [labPage],
  ]) {
    const container = scope ?? page;
    await container.getByText("<b>Arm</b> 0", { exact: true }).waitFor();
    await typeCode(page, createPythonPolicy("").code, container);
    await getButton(container, "Check").click();
    await container.getByText("Every check passes: 3 of 3 points.").waitFor();
    assert.equal(await container.getByText("This frame has no storage.").count(), scope ? 1 : 0);
  }
  await labPage.goBack();
  await waitForState(labPage, "done");
  assert.equal((await readFinalRegrets(labPage)).length, 1);
});

test("Stop cancels a check in progress, and the next check runs", async () => {
  const page = await openUrl(
    `${site.address}#charts=compare&${(await makeLink("", assignment)).slice(1)}`,
  );
  await typeCode(page, createPythonPolicy("for _ in range(10 ** 6): pass").code);
  await getButton(page, "Check").click();
  await getButton(page, "Stop").click();
  await typeCode(page, createPythonPolicy("1 / 0").code);
  await getButton(page, "Check").click();
  await page.getByRole("alert").getByText("line 6: ZeroDivisionError").waitFor();
  await page.getByText("0 of 3 points.").waitFor();
});
