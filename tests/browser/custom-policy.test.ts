import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { repositoryRoot } from "../../wasm/process.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createElementSnippet, createIframeSnippet } from "../../web/panels/share/markup.ts";
import {
  createJavaScriptPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "../engine/custom-code.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openHostSite } from "./host-site.ts";
import {
  computeNodeRegrets,
  readExperiment,
  readFinalRegrets,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openUrl, openLab } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const experiment = createThreeArmExperiment([createTemplatePolicy("Thompson"), { kind: "ucb1" }]);
const expectedRegrets = await computeNodeRegrets(experiment);
const editableOptions = { ...defaultOptions, controls: ["policies"] };

const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const getEditor = (page, policyNumber = 1) =>
  page.getByRole("textbox", { name: `Code of policy ${policyNumber}` });
const listLoadedModules = (page) =>
  page.evaluate(() =>
    Object.keys(globalThis.regretLabParts ?? {})
      .map((id) => id.split("~")[0])
      .filter((name) => /javascript-runtime|editor|python/.test(name))
      .sort(),
  );

async function typeCode(page, code, editor = getEditor(page)) {
  await editor.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(code);
}

test("lazy modules load only when code is added; a template's parameter has a field and can be swept", async () => {
  const page = await openLab(createThreeArmExperiment([{ kind: "ucb1", ties: "first" }]));
  assert.deepEqual(await listLoadedModules(page), []);
  await selectMenuOption(page, "Add a policy", "custom");
  await page.getByLabel("Template for policy 2").selectOption("UCB1");
  await page.getByLabel("c", { exact: true }).fill("0.5");
  const editedExperiment = await readExperiment(page);
  assert.deepEqual(editedExperiment.policies[1], {
    ...createTemplatePolicy("UCB1"),
    parameters: { c: 0.5 },
  });
  assert.deepEqual(await readFinalRegrets(page), await computeNodeRegrets(editedExperiment));
  assert.deepEqual(await listLoadedModules(page), ["code-editor", "javascript-runtime"]);

  await page.getByLabel("Name of a new parameter").fill("rate");
  await page.keyboard.press("Enter");
  await page.getByLabel("Vary a number").selectOption("policies[1].parameters.rate");
  await page.getByText("Done: 11 points").first().waitFor();
  await getButton(page, "Remove the parameter rate").click();
  assert.deepEqual(await readExperiment(page), editedExperiment);
});

test("an error marks its line, shows the log as text, and preserves the other policy's result", async () => {
  const page = await openLab(experiment);
  await typeCode(
    page,
    createJavaScriptPolicy("console.log('<b>hi</b>', t); return t > 1 ? missing : 0;").code,
  );
  await waitForState(page, "error");
  await page.getByRole("alert").getByText("Run 1, round 2, line 3: ReferenceError").waitFor();
  assert.match(await page.locator(".cm-lintRange-error").first().textContent(), /^choose/);
  assert.equal(
    await page.getByLabel("Printed in that run").inputValue(),
    "<b>hi</b> 1\n<b>hi</b> 2",
  );
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets.slice(1));

  await typeCode(page, createJavaScriptPolicy("for (;;);").code);
  await page.getByRole("alert").getByText("is a loop endless?").waitFor();
  await typeCode(page, createTemplatePolicy("Thompson").code);
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
});

test("a reload retains just-typed code, in a draft with an invalid field and in a lesson", async () => {
  const page = await openLab(experiment);
  await page.getByLabel("Runs", { exact: true }).fill("many");
  await typeCode(page, "// half a thought");
  await page.reload();
  await getEditor(page).getByText("// half a thought").waitFor();

  await page.goto(`${site.address}#lesson=write-ucb`);
  await page.locator("figure").scrollIntoViewIfNeeded();
  await getEditor(page).getByText("// Change this.").waitFor();
  await typeCode(page, "// my homework");
  await page.reload();
  await page.locator("figure").scrollIntoViewIfNeeded();
  await getEditor(page).getByText("// my homework").waitFor();
});

test("custom code runs and is editable from file://, and in the offline page saved from there", async () => {
  let page = await openUrl(
    await makeLink(pathToFileURL(join(repositoryRoot, "dist", "index.html")).href, experiment),
  );
  for (const fileName of ["first.html", "second.html", undefined]) {
    await waitForState(page, "done");
    assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
    await getEditor(page).getByText("function").first().waitFor();
    if (!fileName) break;
    await getButton(page, "Share").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      getButton(page, "Download a self-contained page").click(),
    ]);
    const savedPagePath = join(createTempDirectory(), fileName);
    await download.saveAs(savedPagePath);
    page = await openUrl(pathToFileURL(savedPagePath).href, { offline: true });
  }
});

test("custom code runs in a sandboxed frame, which prompts before a reload discards edits", async () => {
  const link = await makeLink(host.labAddress, experiment);
  const snippet = createIframeSnippet(link, editableOptions, "Figure", 800);
  const strictSandboxPage = await openUrl(
    host.publishPage(snippet.replace(/sandbox="[^"]*"/, 'sandbox="allow-scripts"')),
  );
  await waitForState(strictSandboxPage.frameLocator("iframe"), "done");
  assert.deepEqual(
    await readFinalRegrets(strictSandboxPage.frameLocator("iframe")),
    expectedRegrets,
  );

  const page = await openUrl(host.publishPage(snippet));
  const frame = page.frameLocator("iframe");
  await typeCode(page, "// mine", getEditor(frame));
  await frame.getByText("This frame has no storage.").waitFor();
  await frame.getByRole("alert").waitFor();
  const [dialog] = await Promise.all([
    page.waitForEvent("dialog"),
    page.evaluate("setTimeout(() => location.reload())"),
  ]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  await getEditor(frame).getByText("// mine").waitFor();
});

test("an element and the browser module run custom code from another origin, without the editor", async () => {
  const page = await openUrl(
    host.publishPage(
      createElementSnippet(await makeLink(site.address, experiment), defaultOptions),
    ),
  );
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
  assert.deepEqual(await listLoadedModules(page), ["javascript-runtime"]);

  const emptyPage = await openUrl(host.publishPage(""));
  const report = await emptyPage.evaluate(
    `import("${host.labAddress}browser.js").then(({ run }) => run(${JSON.stringify(experiment)}))`,
  );
  assert.deepEqual(
    report.policies.map(({ regret }) => regret.mean.at(-1)),
    expectedRegrets,
  );
});

test("an interpreter load failure names the module, and the next edit retries the load", async () => {
  const page = await openLab(createThreeArmExperiment([{ kind: "ucb1" }]));
  await page.route("**/javascript-runtime.js*", (route) => route.abort());
  await selectMenuOption(page, "Add a policy", "custom");
  await page.getByRole("alert").getByText("javascript-runtime.js could not be loaded").waitFor();
  await page.unroute("**/javascript-runtime.js*");
  await page.getByLabel("Template for policy 2").selectOption("UCB1");
  await waitForState(page, "done");
  for (const problem of page.problems.splice(0)) assert.match(problem, /ERR_FAILED/);
});

test("a host that forbids workers rejects custom code, and runs the built-in policy", async () => {
  const snippet = createElementSnippet(await makeLink(host.labAddress, experiment), defaultOptions);
  const page = await openUrl(
    host.publishPage(snippet, { "content-security-policy": "worker-src 'none'" }),
  );
  await waitForState(page, "error");
  await page.getByText("runs only in a worker, and this site forbids workers").waitFor();
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets.slice(1));
  for (const problem of page.problems.splice(0)) assert.match(problem, /worker-src/);
});
