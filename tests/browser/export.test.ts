// Checks the pixels of every chart type's PNG, in a new profile of each browser. The reference is
// the chart's SVG, as that browser lays it out and rasterises it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { makeLink } from "../../web/engine/link/link.ts";
import { defaultView } from "../../web/engine/link/view.ts";
import { chartCases } from "../chart-cases.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openHostSite } from "./host-site.ts";
import { otherBrowsers } from "./other-browsers.ts";
import { clickChartMenuItem, setUpPageTests } from "./pages.ts";

const { openLab, openUrl } = await setUpPageTests();
const host = await openHostSite();
after(() => host.close());

const links = [];
for (const { experiment, view } of Object.values(chartCases))
  links.push(await makeLink(host.labAddress, experiment, { ...defaultView, ...view }));

/** Source text that runs in the browser, so it cannot refer to this module's variables. */
const browserScript = `
async function waitUntil(getValue) {
  const timeout = AbortSignal.timeout(120_000);
  while (!getValue()) {
    timeout.throwIfAborted();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return getValue();
}

async function downloadChart(root, format) {
  const blobPromise = new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      resolve(fetch(this.href).then((response) => response.blob()));
    };
  });
  root.querySelector('[aria-label="Table and downloads"]').click();
  const findItem = () =>
    [...root.querySelectorAll("button")].find((button) => button.textContent.endsWith("as " + format));
  (await waitUntil(findItem)).click();
  return blobPromise;
}

async function rasteriseImage(blob, size) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const { width, height } = size ?? image;
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Returns each text's bounding box, in pixels of an image of the given width. */
function measureTexts(markup, width) {
  const container = document.body.appendChild(document.createElement("div"));
  container.innerHTML = markup.replace(/<style>.*<.style>/, "");
  const svgBox = container.firstChild.getBoundingClientRect();
  const scale = width / svgBox.width;
  const texts = [...container.querySelectorAll("text")].map((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const box = [left - svgBox.left, top - svgBox.top, right - svgBox.left, bottom - svgBox.top];
    return { text: element.textContent, box: box.map((edge) => Math.round(scale * edge)) };
  });
  container.remove();
  return texts;
}

/** The extent of the dark pixels in a box, along its longer side, as a fraction of that side. */
function measureInk({ data, width }, [left, top, right, bottom], isUpright) {
  let [first, last] = [Infinity, -Infinity];
  for (let y = Math.max(0, top); y < bottom; y++) {
    for (let x = Math.max(0, left); x < right; x++) {
      const index = 4 * (y * width + x);
      if (!(data[index] + data[index + 1] + data[index + 2] < 400)) continue;
      [first, last] = [Math.min(first, isUpright ? y : x), Math.max(last, isUpright ? y : x)];
    }
  }
  return Math.max(0, last - first + 1) / (isUpright ? bottom - top : right - left);
}

/** Counts the bytes of a, outside the text boxes, that match no byte range of b within 2 px. */
function countUnmatchedBytes({ data: a, width }, { data: b }, texts) {
  const offsets = [0, -2, 2].flatMap((dy) => [0, -2, 2].map((dx) => 4 * (dy * width + dx)));
  let byteCount = 0;
  for (let index = 0; index < a.length; index++) {
    if (Math.abs(a[index] - b[index]) <= 24) continue;
    const neighbours = offsets.map((offset) => b[index + offset] ?? b[index]);
    if (a[index] >= Math.min(...neighbours) - 24 && a[index] <= Math.max(...neighbours) + 24) continue;
    const [x, y] = [(index >> 2) % width, (index >> 2) / width];
    if (!texts.some(({ box }) => x > box[0] - 9 && y > box[1] - 9 && x < box[2] + 9 && y < box[3] + 9))
      byteCount++;
  }
  return byteCount;
}

async function inspectChart(link) {
  const element = document.createElement("regret-lab");
  for (const [name, value] of Object.entries({ link, theme: "light", charts: "compare" }))
    element.setAttribute(name, value);
  document.querySelector("#figure").replaceChildren(element);
  await waitUntil(() => element.shadowRoot?.querySelector('[data-state="done"] .chart svg'));
  // Export the PNG first, so that no earlier export has loaded its font.
  const png = await rasteriseImage(await downloadChart(element.shadowRoot, "PNG"));
  const svgBlob = await downloadChart(element.shadowRoot, "SVG");
  const markup = await svgBlob.text();
  // A canvas has no tabular figures, which are wider.
  const texts = measureTexts(markup.replace(/font-variant=".*?"/g, ""), png.width);
  const masks = [...texts, ...measureTexts(markup, png.width)];
  const svg = await rasteriseImage(svgBlob, png);
  return {
    unmatchedCount: countUnmatchedBytes(png, svg, masks) + countUnmatchedBytes(svg, png, masks),
    texts: texts.map(({ text, box }) => {
      const isUpright = text.length > 3 && box[3] - box[1] > box[2] - box[0];
      return { text, inkFraction: measureInk(png, box, isUpright) };
    }),
  };
}

async function inspectCharts(links) {
  const charts = [];
  for (const link of links) charts.push(await inspectChart(link));
  return charts;
}`;

const testPageUrl = host.publishPage(`<div id="figure" style="width: 560px"></div>
  <script src="${host.labAddress}regret-lab.js"></script>
  <script>${browserScript}
    const report = (result) => fetch("/report", { method: "POST", body: JSON.stringify(result) });
    addEventListener("error", ({ message, error }) => report(message + error?.stack));
    addEventListener("unhandledrejection", ({ reason }) => report(reason + reason?.stack));
    inspectCharts(${JSON.stringify(links)}).then(report);
  </script>`);

function checkReport(reportJson) {
  const charts = JSON.parse(reportJson);
  assert.ok(Array.isArray(charts), reportJson);
  assert.ok(charts[0].texts.some(({ text }) => text === "ε-greedy"));
  for (const [index, caseName] of Object.keys(chartCases).entries()) {
    const { unmatchedCount, texts } = charts[index];
    assert.ok(unmatchedCount < 100, `${caseName}: ${unmatchedCount} bytes differ from the SVG's`);
    // A glyph is narrower than its advance width, so the threshold decreases with `text.length`.
    for (const { text, inkFraction } of texts)
      assert.ok(
        inkFraction > 1 - 0.7 / text.length - 0.05,
        `${caseName}: "${text}" covers ${inkFraction} of its box`,
      );
  }
}

test("Chromium's PNG of every chart has the SVG's shapes and texts", async () => {
  const [reportJson] = await Promise.all([host.nextReport(), openUrl(testPageUrl)]);
  checkReport(reportJson);
});

for (const [browserName, openBrowser] of Object.entries(otherBrowsers)) {
  const testOptions = { skip: !openBrowser && `${browserName} is not installed` };
  test(
    `${browserName}'s PNG of every chart has the SVG's shapes and texts`,
    testOptions,
    async () => {
      const stopBrowser = openBrowser(testPageUrl, createTempDirectory());
      checkReport(await host.nextReport().finally(stopBrowser));
    },
  );
}

test("both CSV exports of a worst-case chart contain the plotted values", async () => {
  const { experiment, view } = chartCases["worst case on two axes"];
  const page = await openLab(experiment, { view: { ...defaultView, ...view } });
  async function downloadText(itemPattern) {
    const downloadPromise = page.waitForEvent("download");
    await clickChartMenuItem(page.locator(".compare"), itemPattern);
    return readFileSync(await (await downloadPromise).path(), "utf8");
  }
  const [header, firstRow] = (await downloadText(/plotted values/)).split("\n");
  assert.equal(header, "\ufeffseries,Horizon n,Worst-case regret,low,high,Mean of arm 1");
  const [label, horizon, value] = firstRow.split(",");
  const csvText = await downloadText(/data as CSV/);
  assert.ok(csvText.includes(`\n${label},pseudoRegretWorstCase,${horizon},${value},`));
});
