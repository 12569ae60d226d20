// Tests that one released link for each family gives bit-identical results in every browser and in
// Node.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { readText } from "../../web/build/files.ts";
import { readLink } from "../../web/engine/link/link.ts";
import { runExperiment } from "../engine/support.ts";
import { listFiles } from "../sources.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openHostSite } from "./host-site.ts";
import { otherBrowsers } from "./other-browsers.ts";
import { setUpPageTests } from "./pages.ts";

const { openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const linkPaths = listFiles(["tests/data/released"], /\.link$/);
const links = linkPaths.map((linkPath) =>
  readText(linkPath)
    .trim()
    .replace(/^[^#]*/, host.labAddress),
);
const expectedReports = [];
for (const link of links)
  expectedReports.push(await runExperiment((await readLink(link)).document));

/**
 * Runs in the browser: opens each link in the real page, then reruns its experiment with that
 * page's engine.
 */
async function runLinks(addresses) {
  const results = [];
  for (const address of addresses) {
    const frame = document.body.appendChild(
      Object.assign(document.createElement("iframe"), { src: address, width: 900, height: 600 }),
    );
    let state = "";
    const timeoutSignal = AbortSignal.timeout(120_000);
    while (state !== "done" && state !== "error") {
      timeoutSignal.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, 50));
      state = frame.contentDocument?.querySelector(".lab")?.dataset.state;
      frame.contentDocument?.querySelector('[data-phase="asking"] button')?.click();
    }
    const { readLink: readFrameLink, run: runInFrame } = frame.contentWindow.RegretLab;
    results.push({ state, report: await runInFrame((await readFrameLink(address)).experiment) });
    frame.remove();
  }
  return results;
}

const testPageUrl = host.publishPage(`<script>
  (${runLinks})(${JSON.stringify(links)}).catch(String)
    .then((results) => fetch("/report", { method: "POST", body: JSON.stringify(results) }));
</script>`);

function assertMatchesNode(resultsJson) {
  const results = JSON.parse(resultsJson);
  assert.equal(results.length, linkPaths.length, resultsJson.slice(0, 200));
  for (const [index, { state, report }] of results.entries()) {
    assert.equal(state, "done", linkPaths[index]);
    assert.ok(
      JSON.stringify(report) === JSON.stringify(expectedReports[index]),
      `${linkPaths[index]} differs from Node`,
    );
  }
}

test("Chromium matches Node", async () => {
  const [resultsJson] = await Promise.all([host.nextReport(), openUrl(testPageUrl)]);
  assertMatchesNode(resultsJson);
});

for (const [browserName, openBrowser] of Object.entries(otherBrowsers)) {
  test(`${browserName} matches Node`, {
    skip: !openBrowser && `${browserName} is not installed`,
  }, async () => {
    const stopBrowser = openBrowser(testPageUrl, createTempDirectory());
    assertMatchesNode(await host.nextReport().finally(stopBrowser));
  });
}
