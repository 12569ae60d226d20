// Measures load time and responsiveness, in Chromium.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { repositoryRoot } from "../../wasm/process.ts";
import { openSite, waitForState } from "../browser/harness.ts";
import { openLab } from "./in-page.ts";
import { checkTarget, median } from "./measure.ts";

const curveSelector = '.compare [data-part="area"] path';

/** Runs in the page before its own script. Times are taken at the frame that shows the change. */
function instrumentPage(selector) {
  window.nextCurve = () => {
    const initialPathData = document.querySelector(selector)?.getAttribute("d");
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector(selector)?.getAttribute("d") === initialPathData) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
      });
      observer.observe(document, { childList: true, subtree: true, attributes: true });
    });
  };
  window.firstCurve = nextCurve();
}

const initScript = `(${instrumentPage})(${JSON.stringify(curveSelector)})`;

async function timeSliderMove(page, value) {
  await waitForState(page, "done");
  return page.getByLabel("Mean of arm 1 slider").evaluate(async (slider, mean) => {
    const redrawPromise = nextCurve();
    const startTimeMs = performance.now();
    slider.value = mean;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return (await redrawPromise) - startTimeMs;
  }, value);
}

export async function benchPage() {
  const getGzippedBytes = (fileName) =>
    gzipSync(readFileSync(join(repositoryRoot, "dist", fileName))).length;
  checkTarget(
    "First load, gzipped",
    (getGzippedBytes("index.html") + getGzippedBytes("regret-lab.js")) / 1000,
    " kB",
    {
      max: 1000,
    },
  );

  const site = await openSite();
  const loadTimesMs = [];
  for (let trialIndex = 0; trialIndex < 5; trialIndex++) {
    const page = await openLab(site, { script: initScript });
    loadTimesMs.push(await page.evaluate(() => firstCurve));
    await page.context().close();
  }
  checkTarget("First chart, in a fresh profile (median of 5)", median(loadTimesMs), " ms", {
    max: 500,
  });

  const page = await openLab(site, { script: initScript });
  const redrawTimesMs = [];
  for (let trialIndex = 0; trialIndex < 15; trialIndex++)
    redrawTimesMs.push(await timeSliderMove(page, (0.1 + trialIndex * 0.03).toFixed(2)));
  checkTarget("First redraw after a slider move (median of 15)", median(redrawTimesMs), " ms", {
    max: 50,
  });

  await waitForState(page, "done");
  await page.evaluate(() => longTasks.splice(0));
  await page.getByLabel("Runs", { exact: true }).fill("100000");
  await page.getByRole("button", { name: "Play" }).click();
  await waitForState(page, "done");
  const longTaskCount = await page.evaluate(() => longTasks.length);
  checkTarget("Main-thread tasks over 50 ms during 100,000 runs", longTaskCount, "", { max: 0 });
  await site.close();
}
