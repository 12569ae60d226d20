// Tests that Python loads in each kind of page, and gives the same results in each browser.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { repositoryRoot } from "../../wasm/process.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createElementSnippet, createIframeSnippet } from "../../web/panels/share/markup.ts";
import {
  createPythonPolicy,
  createTemplatePolicy,
  createThreeArmExperiment,
} from "../engine/custom-code.ts";
import { runExperiment } from "../engine/support.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openHostSite } from "./host-site.ts";
import { otherBrowsers } from "./other-browsers.ts";
import {
  assertAccessible,
  computeNodeRegrets,
  readFinalRegrets,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openUrl, openLab } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const experiment = createThreeArmExperiment([createTemplatePolicy("Thompson", "python")]);
const expectedRegrets = await computeNodeRegrets(experiment);
const getButton = (page, name) => page.getByRole("button", { name, exact: true });

async function saveSelfContainedPage(page, shareLabel = "Share") {
  await getButton(page, shareLabel).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(page, "Download a self-contained page").click(),
  ]);
  const savedPagePath = join(createTempDirectory(), "saved.html");
  await download.saveAs(savedPagePath);
  return savedPagePath;
}

test("Python loads only when it is selected, shows a progress bar, and reloads after a failure", async () => {
  const page = await openLab(createThreeArmExperiment([createTemplatePolicy("Thompson")]));
  const moduleIds = await page.evaluate(() => Object.keys(globalThis.regretLabParts));
  assert.deepEqual(
    moduleIds.filter((id) => id.startsWith("python")),
    [],
  );

  let isBlocked = true;
  const heldRoute = new Promise((resolve) =>
    page.route("**/python-data-3.js*", (route) => resolve(route), { times: 1 }),
  );
  await page.route("**/python-data-4.js*", (route) =>
    isBlocked ? route.abort() : route.continue(),
  );
  await getButton(page, "Python").click();
  await page.waitForFunction(
    () => document.querySelector('progress[aria-label="Loading Python"]')?.value === 10 / 12,
  );
  await assertAccessible(page, "while Python loads");
  await (await heldRoute).continue();
  await page.getByRole("alert").getByText("Python could not be loaded").waitFor();

  isBlocked = false;
  await getButton(page, "Run again").click();
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
  assert.equal(await page.getByLabel("Loading Python").count(), 0);
  for (const problem of page.problems.splice(0)) assert.match(problem, /ERR_FAILED/);
});

test("Python runs in a sandboxed frame, an element from another origin and the browser module", async () => {
  const link = await makeLink(site.address, experiment);
  const snippet = createIframeSnippet(link, defaultOptions, "Figure", 800);
  const framePage = await openUrl(
    host.publishPage(snippet.replace(/sandbox="[^"]*"/, 'sandbox="allow-scripts"')),
  );
  const elementPage = await openUrl(host.publishPage(createElementSnippet(link, defaultOptions)));
  for (const scope of [framePage.frameLocator("iframe"), elementPage]) {
    await waitForState(scope, "done");
    assert.deepEqual(await readFinalRegrets(scope), expectedRegrets);
  }

  const emptyPage = await openUrl(host.publishPage(""));
  const { policies, fractions } = await emptyPage.evaluate(`(async () => {
    const { run } = await import("${host.labAddress}browser.js");
    const fractions = [];
    const onProgress = ({ pythonShare }) => pythonShare === undefined || fractions.push(pythonShare);
    return { ...(await run(${JSON.stringify(experiment)}, { onProgress })), fractions };
  })()`);
  assert.deepEqual([policies[0].regret.mean.at(-1)], expectedRegrets);
  assert.deepEqual([fractions[0], fractions.at(-1), fractions.length], [0, 1, 13]);
});

test("Python runs from file://, and a self-contained page includes it only if it is needed", async () => {
  const indexUrl = pathToFileURL(join(repositoryRoot, "dist", "index.html")).href;
  const filePage = await openUrl(await makeLink(indexUrl, experiment));
  await waitForState(filePage, "done");
  const pathWithPython = await saveSelfContainedPage(filePage);
  const offlinePage = await openUrl(pathToFileURL(pathWithPython).href, { offline: true });
  await waitForState(offlinePage, "done");
  assert.deepEqual(
    [await readFinalRegrets(filePage), await readFinalRegrets(offlinePage)],
    [expectedRegrets, expectedRegrets],
  );

  const pathWithoutPython = await saveSelfContainedPage(
    await openLab(createThreeArmExperiment([createTemplatePolicy("Thompson")])),
  );
  assert.ok(statSync(pathWithPython).size - statSync(pathWithoutPython).size > 8e6);
  const pageWithoutPython = await openUrl(pathToFileURL(pathWithoutPython).href, { offline: true });
  await getButton(pageWithoutPython, "Python").click();
  await pageWithoutPython
    .getByRole("alert")
    .getByText("only if it was saved with Python code")
    .waitFor();
  for (const problem of pageWithoutPython.problems.splice(0)) assert.match(problem, /ERR_|CORS/);
});

test("a self-contained lesson includes Python if it has an exercise", async () => {
  const savedPagePath = await saveSelfContainedPage(
    await openUrl(`${site.address}#lesson=exercise-ucb`),
    "Share the lesson",
  );
  const page = await openUrl(pathToFileURL(savedPagePath).href, { offline: true });
  await getButton(page, "Check").click();
  await page.getByText("0 of 5 points.").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

// Each probe prints a potentially platform-dependent value: floating-point results, hashes, object
// addresses, or the iteration or depth at which a limit is reached.
const createDepthProbe = (recursiveCall) => `def f(n):
    self.depth = n
    return ${recursiveCall}
try: f(0)
except RecursionError: print(self.depth)`;
const probePolicies = [
  "print(math.gamma(0.3), math.sin(1e22), 0.1 ** 0.7, random.betavariate(2, 3), math.inf - math.inf)",
  "print(hash('arm'), {'a', 'b', 'c', object()}, id(self))",
  "for count in range(99):\n  sum(range(10 ** 6)); print(count)",
  "x = []\nwhile True: x.append(bytes(10 ** 6)); print(len(x))",
  createDepthProbe("max(map(f, [n + 1]))"),
  createDepthProbe("sum(f(n + 1) for _ in [0])"),
  createDepthProbe("functools.cache(f)(n + 1)"),
  createDepthProbe("sorted([n + 1], key=f)"),
].map((body, index) => ({
  ...createPythonPolicy(body, { top: "import functools, math, random" }),
  label: `${index}`,
}));
const probeExperiment = createThreeArmExperiment(probePolicies, { horizon: 1, runs: 1 });
const summariseOutput = ({ policies }) =>
  policies.map(({ error = "", log = "" }) => [error, log.slice(-200)]);
const probeAddress =
  host.publishPage(`<script src="${host.labAddress}regret-lab.js"></script><script>
  RegretLab.run(${JSON.stringify(probeExperiment)}).then(${summariseOutput}).catch(String)
    .then((results) => fetch("/report", { method: "POST", body: JSON.stringify(results) }));
</script>`);
const nodeOutput = summariseOutput(await runExperiment(probeExperiment));

test("Chromium gives Node's output, and reaches each limit at the same point", async () => {
  const [outputJson] = await Promise.all([host.nextReport(), openUrl(probeAddress)]);
  assert.deepEqual(JSON.parse(outputJson), nodeOutput);
});

for (const [browserName, openBrowser] of Object.entries(otherBrowsers)) {
  test(`${browserName} gives Node's output, and reaches each limit at the same point`, {
    skip: !openBrowser && `${browserName} is not installed`,
  }, async () => {
    const stopBrowser = openBrowser(probeAddress, createTempDirectory());
    assert.deepEqual(JSON.parse(await host.nextReport().finally(stopBrowser)), nodeOutput);
  });
}
