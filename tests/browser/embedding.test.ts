import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { starterExperiment } from "../../web/apps/lab/starter-experiment.ts";
import { readText } from "../../web/build/files.ts";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultOptions } from "../../web/engine/link/options.ts";
import { createElementSnippet, createIframeSnippet } from "../../web/panels/share/markup.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { waitUntil } from "../wait.ts";
import { openHostSite } from "./host-site.ts";
import {
  computeNodeRegrets,
  readFinalRegrets,
  selectMenuOption,
  setUpPageTests,
  waitForState,
} from "./pages.ts";

const { site, openLab, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const experiment = {
  ...starterExperiment,
  title: '"></script><!--<img src=x onerror=alert(1)>',
  horizon: 300,
  runs: 100,
};
const expectedRegrets = await computeNodeRegrets(experiment);
const link = await makeLink(site.address, experiment);
const scriptTag = `<script src="${site.address}regret-lab.js"></script>`;
const spacerHtml = '<div style="height: 3000px"></div>';
const getButton = (page, name) => page.getByRole("button", { name, exact: true });
const withScriptsOnlySandbox = (snippet) =>
  snippet.replace(/sandbox="[^"]*"/, 'sandbox="allow-scripts"');

async function readSnippet(page) {
  return page.getByLabel("Snippet", { exact: true }).inputValue();
}

test("the dialog's iframe runs with only allow-scripts, at 320 px, with the selected charts and controls", async () => {
  const authorPage = await openLab(experiment);
  await getButton(authorPage, "Embed").click();
  const dialog = authorPage.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "Watch one run" }).check();
  await dialog.getByRole("checkbox", { name: "Environment" }).check();
  await dialog.getByRole("checkbox", { name: "Chart options" }).uncheck();
  await dialog.locator(".preview .story").waitFor();
  await dialog.getByLabel("Start by itself").uncheck();
  await getButton(dialog, "Run the experiment").waitFor();
  await dialog.getByLabel("Public address").fill(host.labAddress);
  await authorPage.waitForFunction(
    (baseUrl) => document.querySelector("dialog textarea").value.includes(baseUrl),
    host.labAddress,
  );

  const page = await openUrl(
    host.publishPage(withScriptsOnlySandbox(await readSnippet(authorPage))),
    {
      viewport: { width: 336, height: 900 },
    },
  );
  const frame = page.frameLocator("iframe");
  await waitForState(frame, "waiting");
  await getButton(frame, "Run the experiment").click();
  await waitForState(frame, "done");
  assert.deepEqual(await readFinalRegrets(frame), expectedRegrets);
  assert.equal(await frame.getByRole("heading", { level: 1 }).innerText(), experiment.title);
  await frame.locator(".story").waitFor();
  const controlCounts = ["Mean of arm 1 slider", "Log rounds", "Add a policy"].map((label) =>
    frame.getByLabel(label).count(),
  );
  assert.deepEqual(await Promise.all(controlCounts), [1, 0, 0]);
  const measureOverflow = (scroller) => [
    scroller.scrollWidth - scroller.clientWidth,
    document.documentElement.scrollHeight - innerHeight,
  ];
  assert.deepEqual(await frame.locator(".figure-scroller").evaluate(measureOverflow), [0, 0]);

  await frame.getByRole("link", { name: "Open in the full lab" }).click();
  const fullLabPage = await openUrl(await frame.getByLabel("Link", { exact: true }).inputValue());
  await waitForState(fullLabPage, "done");
  assert.deepEqual(await readFinalRegrets(fullLabPage), expectedRegrets);
  assert.match(page.problems.pop(), /Blocked opening/);
});

test("an iframe requests its height, and opens the full lab in a tab", async () => {
  const listenerScript = /```html\n(<script>\s*addEventListener.*?)```/s.exec(
    readText("docs/embedding.md"),
  )[1];
  const page = await openUrl(
    host.publishPage(createIframeSnippet(link, defaultOptions, "Figure", 200) + listenerScript),
  );
  const frame = page.frameLocator("iframe");
  await waitForState(frame, "done");
  await page.waitForFunction(() => document.querySelector("iframe").offsetHeight > 550);
  await page.frames()[1].waitForFunction(() => {
    const scroller = document.querySelector(".figure-scroller");
    return scroller.scrollHeight <= scroller.clientHeight;
  });
  const [labTab] = await Promise.all([
    page.context().waitForEvent("page"),
    frame.getByRole("link").click(),
  ]);
  await getButton(labTab, "Share").waitFor();
});

test("an iframe simulates only while it is on screen and its slide is active", async () => {
  const longRunLink = await makeLink(site.address, { ...starterExperiment, runs: 1e7 });
  const page = await openUrl(
    host.publishPage(
      `${spacerHtml}${createIframeSnippet(longRunLink, defaultOptions, "Figure", 700).replace('loading="lazy"', "")}`,
    ),
  );
  const frame = page.frameLocator("iframe");
  await waitForState(frame, "waiting");
  assert.equal(page.workers().length, 0);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await getButton(frame, "Run it").click();
  await waitForState(frame, "running");
  await page.evaluate(() => frames[0].postMessage("slide:stop", "*"));
  await frame.locator('[data-phase="paused"]').waitFor();
  await page.evaluate(() => frames[0].postMessage("slide:start", "*"));
  await waitForState(frame, "running");
  await page.evaluate(() => scrollTo(0, 0));
  await frame.locator('[data-phase="paused"]').waitFor();
});

test("a finished iframe terminates its workers off screen, and simulates again when back on screen", async () => {
  const page = await openUrl(
    host.publishPage(
      createIframeSnippet(link, { ...defaultOptions, controls: ["simulation"] }, "Figure", 700) +
        spacerHtml,
    ),
  );
  const frame = page.frameLocator("iframe");
  await waitForState(frame, "done");
  await page.evaluate(() => scrollTo(0, 3000));
  await waitUntil(() => page.workers().length === 0, "the iframe's workers to terminate");
  await page.evaluate(() => scrollTo(0, 0));
  await frame.getByLabel("Runs", { exact: true }).fill("50");
  await frame.getByText("Done: 50 runs").first().waitFor();
  assert.deepEqual(
    await readFinalRegrets(frame),
    await computeNodeRegrets({ ...experiment, runs: 50 }),
  );
});

test("a figure retains its chart off screen, and restores its per-run traces when back on screen", async () => {
  const manyRunsLink = await makeLink(site.address, { ...starterExperiment, horizon: 200 });
  const page = await openUrl(
    host.publishPage(`${scriptTag}<regret-lab link="${manyRunsLink}"></regret-lab>${spacerHtml}`),
  );
  const figure = page.locator("regret-lab");
  const getChartMarkup = () => figure.locator('.compare [data-part="area"]').first().innerHTML();
  const selectChart = (chartName) => selectMenuOption(figure, "Chart", chartName);
  const scrollOutAndBack = async () => {
    const initialMarkup = await getChartMarkup();
    for (const top of [3000, 0]) {
      await page.evaluate((top) => scrollTo(0, top), top);
      // Observers are notified in order of creation, so the element's own observer runs before this
      // one.
      await figure.evaluate(
        (element) =>
          new Promise((resolve) =>
            new IntersectionObserver(() => requestAnimationFrame(resolve)).observe(element),
          ),
      );
      assert.equal(await figure.getAttribute("data-state"), "done");
      assert.equal(await getChartMarkup(), initialMarkup);
    }
  };
  await waitForState(figure, "done");
  await selectChart("quantiles");
  const quantileMarkup = await getChartMarkup();
  await scrollOutAndBack();
  await selectChart("mean");
  await scrollOutAndBack();
  await selectChart("quantiles");
  await waitUntil(
    async () => (await getChartMarkup()) === quantileMarkup,
    "the per-run traces to be restored",
  );
});

const eventRecorderScript = `<script>
  window.events = [];
  for (const type of ["progress", "done", "error"]) {
    addEventListener(type, ({ target, detail }) => events.push([target.id, type, detail?.message]), true);
  }
</script>`;

test("the element accepts a link, a file or inline JSON on another origin, and does not affect its host page", async () => {
  const experimentJson = JSON.stringify(experiment).replaceAll("<", "\\u003c");
  const bodyHtml = `<style>* { color: red !important; font-size: 40px; letter-spacing: 9px } .card { display: none }</style>${eventRecorderScript}
    ${createElementSnippet(link, defaultOptions).replace("<regret-lab", '<regret-lab id="link"').replace(" defer", "")}
    <regret-lab id="file" src="${host.put(`\ufeff${experimentJson}`)}"></regret-lab>
    <regret-lab id="inline"><script type="application/json">${experimentJson}</script></regret-lab>
    <button class="primary">Host</button>`;
  const pageUrl = `${host.publishPage(bodyHtml)}#section-2`;
  const page = await openUrl(pageUrl, { viewport: { width: 900, height: 2600 } });
  for (const id of ["link", "file", "inline"]) {
    await page.locator(`#${id}[data-state="done"]`).waitFor();
    assert.deepEqual(await readFinalRegrets(page.locator(`#${id}`)), expectedRegrets, id);
    const eventTypes = await page.evaluate(
      (elementId) => events.filter(([target]) => target === elementId).map(([, type]) => type),
      id,
    );
    assert.ok(eventTypes.includes("progress"));
    assert.deepEqual(
      eventTypes.filter((type) => type !== "progress"),
      ["done"],
    );
  }
  await page.locator("#link").getByLabel("Log rounds").check();
  const readStyles = (element) =>
    ["color", "letterSpacing", "borderRadius"].map((key) => getComputedStyle(element)[key]);
  assert.deepEqual(await page.locator("#link .finals").evaluate(readStyles), [
    "rgb(26, 33, 43)",
    "normal",
    "0px",
  ]);
  assert.equal((await getButton(page, "Host").evaluate(readStyles))[2], "0px");
  assert.deepEqual([page.url(), await page.title()], [pageUrl, "Course"]);
});

test("an invalid element shows the cause, and fires an error event", async () => {
  const bodyHtml = `${eventRecorderScript}${scriptTag}<regret-lab id="cut" link="${link.slice(0, -9)}"></regret-lab>
    <regret-lab id="file" src="/absent.json"></regret-lab><regret-lab id="empty"></regret-lab>
    <regret-lab id="option" link="${link}" charts="pie"></regret-lab><regret-lab id="json">{"runs": 0}</regret-lab>`;
  const page = await openUrl(host.publishPage(bodyHtml));
  await page.waitForFunction(() => events.length === 5);
  const messages = Object.fromEntries(
    (await page.evaluate(() => events)).map(([id, , message]) => [id, message]),
  );
  const expectedMessages = {
    cut: /cut short/,
    file: /status 404/,
    empty: /Give <regret-lab>/,
    option: /"pie"/,
    json: /runs must be/,
  };
  for (const [id, expectedMessage] of Object.entries(expectedMessages)) {
    assert.match(messages[id], expectedMessage);
    assert.match(await page.locator(`#${id}`).getByRole("alert").innerText(), expectedMessage);
  }
  assert.match(page.problems.pop(), /404/);
});

test("twenty elements share one worker pool, which starts when the first element becomes visible", async () => {
  const page = await openUrl(
    host.publishPage(
      scriptTag + spacerHtml + `<regret-lab link="${link}"></regret-lab>`.repeat(20),
    ),
  );
  await page.waitForFunction(
    () => document.querySelectorAll('regret-lab[data-state="waiting"]').length === 20,
  );
  assert.equal(page.workers().length, 0);
  for (const index of [0, 19]) {
    await page.locator("regret-lab").nth(index).scrollIntoViewIfNeeded();
    await waitForState(page.locator("regret-lab").nth(index), "done");
  }
  assert.equal(await page.locator("regret-lab").nth(10).getAttribute("data-state"), "waiting");
  const workerCount = page.workers().length;
  assert.ok(
    workerCount > 0 && workerCount <= (await page.evaluate(() => navigator.hardwareConcurrency)),
  );
});

test("an element stops when detached, and restarts when reattached", async () => {
  const messageCounterScript = `<script>window.posts = 0; const { postMessage: post } = Worker.prototype;
    Worker.prototype.postMessage = function (message) { posts++; post.call(this, message); };</script>`;
  const page = await openUrl(
    host.publishPage(
      `${messageCounterScript}${scriptTag}<regret-lab>${JSON.stringify({ ...starterExperiment, runs: 1e7 })}</regret-lab>`,
    ),
  );
  await getButton(page, "Run it").click();
  await waitForState(page, "running");
  const messagesAfterRemoval = await page.evaluate(async () => {
    window.figure = document.querySelector("regret-lab");
    figure.remove();
    const initialPostCount = posts;
    await new Promise((resolve) => setTimeout(resolve, 400));
    return posts - initialPostCount;
  });
  assert.equal(messagesAfterRemoval, 0);
  await page.evaluate((address) => {
    document.body.append(figure);
    figure.setAttribute("link", address);
  }, link);
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
});

test("an element still runs where the host forbids workers", async () => {
  const page = await openUrl(
    host.publishPage(createElementSnippet(link, defaultOptions), {
      "content-security-policy": "worker-src 'none'",
    }),
  );
  await waitForState(page, "done");
  assert.deepEqual(await readFinalRegrets(page), expectedRegrets);
  const policyViolations = page.problems.splice(0);
  assert.ok(
    policyViolations.length > 0 && policyViolations.every((problem) => /worker-src/.test(problem)),
    policyViolations.join(),
  );
});

test("a self-contained page works offline from a file, and can export another self-contained page", async () => {
  const downloadDirectory = createTempDirectory();
  async function saveAndOpenOffline(page, buttonName, fileName) {
    await getButton(page, buttonName).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      getButton(page, "Download a self-contained page").click(),
    ]);
    await download.saveAs(join(downloadDirectory, fileName));
    const offlinePage = await openUrl(pathToFileURL(join(downloadDirectory, fileName)).href, {
      offline: true,
    });
    await waitForState(offlinePage, "done");
    assert.deepEqual(await readFinalRegrets(offlinePage), expectedRegrets);
    return offlinePage;
  }
  const labPage = await saveAndOpenOffline(await openLab(experiment), "Share", "lab.html");
  const figurePage = await saveAndOpenOffline(labPage, "Embed", "figure.html");
  assert.equal(await getButton(figurePage, "Share").count(), 0);
  await figurePage.getByRole("link", { name: "Open in the full lab" }).click();
  await getButton(figurePage, "Share").click();
  await figurePage.getByText("This lab is running from a file.").waitFor();
});

test("on localhost, Share shows a warning, and stores the public address", async () => {
  const page = await openLab(experiment);
  await getButton(page, "Share").click();
  await page.getByText("Students cannot open its links.").waitFor();
  await page.getByLabel("Public address").fill("javascript:alert(1)");
  await page.getByText("Must be a whole address").waitFor();
  await page.getByLabel("Public address").fill("https://example.org/course/lab");
  await page.reload();
  await getButton(page, "Share").click();
  assert.match(
    await page.getByLabel("Link", { exact: true }).inputValue(),
    /^https:\/\/example\.org\/course\/lab\/#e=/,
  );
});

test("the browser module mounts, runs and unmounts", async () => {
  const page = await openUrl(host.publishPage(""));
  const report = await page.evaluate(
    async ([moduleUrl, experimentSource]) => {
      const { mount, run } = await import(moduleUrl);
      window.mounted = mount(document.querySelector("main"), experimentSource, {
        controls: [],
        view: { logX: true },
      });
      return run(experimentSource);
    },
    [`${host.labAddress}browser.js`, experiment],
  );
  await waitForState(page, "done");
  assert.deepEqual(
    await readFinalRegrets(page),
    report.policies.map(({ regret }) => regret.mean.at(-1)),
  );
  await page.evaluate(() => mounted.unmount());
  assert.equal(await page.locator(".lab").count(), 0);
});
