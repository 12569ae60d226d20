// Times the headline cells in each browser's engine against Node, with one worker each.
import { openSite } from "../browser/harness.ts";
import { openHostSite } from "../browser/host-site.ts";
import { otherBrowsers } from "../browser/other-browsers.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { calibrateRunCount, checkTarget, timeRun, withEngine } from "./measure.ts";
import { headlineCells } from "./workloads.ts";

const trialCount = 3;

/** Runs in the browser. Posts each experiment's minimum time to /report. */
async function timeInBrowser(experiments, repeatCount) {
  const durationsSeconds = [];
  for (const experiment of experiments) {
    let minSeconds = Number.POSITIVE_INFINITY;
    for (let trialIndex = 0; trialIndex < repeatCount; trialIndex++) {
      const startTimeMs = performance.now();
      await RegretLab.run(experiment);
      minSeconds = Math.min(minSeconds, (performance.now() - startTimeMs) / 1000);
    }
    durationsSeconds.push(minSeconds);
  }
  await fetch("/report", { method: "POST", body: JSON.stringify(durationsSeconds) });
}

export async function benchBrowsers() {
  const experiments = [];
  const secondsByRuntime = { Node: [] };
  await withEngine(1, async (engine) => {
    for (const { experiment } of headlineCells) {
      experiments.push({ ...experiment, runs: await calibrateRunCount(engine, experiment, 0.6) });
      const trialSeconds = [];
      while (trialSeconds.length < trialCount)
        trialSeconds.push((await timeRun(engine, experiments.at(-1))).seconds);
      secondsByRuntime.Node.push(Math.min(...trialSeconds));
    }
  });
  const host = await openHostSite();
  const url = host.publishPage(`
    <script>Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });</script>
    <script src="${new URL("regret-lab.js", host.labAddress)}"></script>
    <script>(${timeInBrowser})(${JSON.stringify(experiments)}, ${trialCount});</script>`);
  const site = await openSite();
  const [reportBody] = await Promise.all([host.nextReport(), (await site.newPage()).goto(url)]);
  secondsByRuntime.Chromium = JSON.parse(reportBody);
  await site.close();
  if (otherBrowsers.Firefox) {
    const stopBrowser = otherBrowsers.Firefox(url, createTempDirectory());
    secondsByRuntime.Firefox = JSON.parse(await host.nextReport().finally(stopBrowser));
  }
  host.close();

  const runtimeNames = Object.keys(secondsByRuntime);
  console.log(`| Cell | ${runtimeNames.map((name) => `${name}, ns a round`).join(" | ")} |`);
  console.log(`|---|${"--:|".repeat(runtimeNames.length)}`);
  for (const [index, { runs, horizon }] of experiments.entries()) {
    const roundNsTexts = runtimeNames.map((name) =>
      ((secondsByRuntime[name][index] * 1e9) / runs / horizon).toFixed(1),
    );
    console.log(`| ${headlineCells[index].name} | ${roundNsTexts.join(" | ")} |`);
  }
  const timeRatios = secondsByRuntime.Chromium.map(
    (seconds, index) => seconds / secondsByRuntime.Node[index],
  );
  console.log();
  checkTarget("Maximum ratio of Chromium's time to Node's", Math.max(...timeRatios), "x", {
    max: 1.2,
  });
}
