// Times Python in the page, Python under CPython, and the marking of a class. A filter selects one
// of the three.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { repositoryRoot } from "../../wasm/process.ts";
import { withLocalPython } from "../../web/apps/cli/local-python.ts";
import { Engine } from "../../web/engine/engine.ts";
import { getDefaultWorkerCount } from "../../web/engine/workers/spawn-browser.ts";
import { spawnWorker } from "../../web/engine/workers/spawn-node.ts";
import { openSite, waitForState } from "../browser/harness.ts";
import { ucbSolution } from "../engine/solutions.ts";
import { createTempDirectory } from "../temp-directory.ts";
import { openLab } from "./in-page.ts";
import { checkTarget, median, timeRun } from "./measure.ts";

const pythonCommand = process.env.PYTHON ?? "python3";
const environment = { kind: "bernoulli", means: { kind: "evenly-spaced", arms: 10 } };
const policy = { kind: "custom", language: "python", code: ucbSolution };
// A single run uses one worker.
const longExperiment = { environment, policies: [policy], horizon: 100_000, runs: 1 };

async function measureMedian(trialCount, measureValue) {
  const values = [];
  while (values.length < trialCount) values.push(await measureValue());
  return median(values);
}

/** Runs in the page. Returns the milliseconds from clicking Python to the finished curve. */
async function timePythonSwitch() {
  const { dataset } = document.querySelector(".lab");
  const startTimeMs = performance.now();
  const runningPromise = until(() => dataset.state === "running");
  [...document.querySelectorAll("button")]
    .find((button) => button.textContent === "Python")
    .click();
  await runningPromise;
  await until(() => dataset.state === "done");
  return (await painted()) - startTimeMs;
}

async function benchPage() {
  const site = await openSite();
  const experiment = { environment, policies: [{ kind: "custom" }], horizon: 100, runs: 1 };
  let page = await site.newPage();
  const firstResultMs = await measureMedian(5, async () => {
    await page.context().close();
    page = await openLab(site, { experiment });
    await waitForState(page, "done");
    await page.getByRole("button", { name: "Python" }).waitFor();
    const moduleIds = await page.evaluate(() => Object.keys(regretLabParts));
    if (moduleIds.some((id) => id.startsWith("python")))
      throw new Error("Python loaded before it was chosen");
    return page.evaluate(timePythonSwitch);
  });
  checkTarget("From choosing Python to its first result (median of 5)", firstResultMs, " ms", {
    max: 3000,
  });
  /**
   * The median time in milliseconds. The policy's error message must match `pattern`, which by
   * default means no error.
   */
  const timeInPage = (inputExperiment, pattern = /^$/) =>
    measureMedian(5, async () => {
      const { milliseconds, error } = await page.evaluate(async (experiment) => {
        const startTimeMs = performance.now();
        const [{ error = "" }] = (await RegretLab.run(experiment)).policies;
        return { milliseconds: performance.now() - startTimeMs, error };
      }, inputExperiment);
      if (!pattern.test(error)) throw new Error(`Expected ${pattern}, but got "${error}"`);
      return milliseconds;
    });
  const roundMicroseconds = (1e3 * (await timeInPage(longExperiment))) / longExperiment.horizon;
  checkTarget("A round of UCB1 on ten arms, in the page", roundMicroseconds, " µs", { max: 25 });
  // The runs are divided among the workers, so the time is multiplied by the worker count.
  const startupExperiment = { ...longExperiment, horizon: 1, runs: 1000 };
  const workerCount = await page.evaluate(`(${getDefaultWorkerCount})()`);
  checkTarget(
    "Starting a run",
    ((await timeInPage(startupExperiment)) * workerCount) / startupExperiment.runs,
    " ms",
    {
      max: 5,
    },
  );
  for (const [name, path] of [
    ["An infinite loop", "kl-ucb/wrong/infinite_loop.py"],
    ["A growing allocation", "ucb/wrong/growing_allocation.py"],
  ]) {
    const code = readFileSync(join(repositoryRoot, "tests", "data", "submissions", path), "utf8");
    const milliseconds = await timeInPage(
      { ...longExperiment, policies: [{ ...policy, code }] },
      /line \d+/,
    );
    checkTarget(`${name} stops, with its line`, milliseconds / 1000, " s", { max: 3 });
  }
  await site.close();
}

async function benchLocalPython() {
  const spawnLocalWorker = withLocalPython(spawnWorker, pythonCommand, [
    { ...policy, path: "ucb.py" },
  ]);
  const engine = await Engine.start(spawnLocalWorker, 1);
  const seconds = await measureMedian(
    5,
    async () => (await timeRun(engine, longExperiment)).seconds,
  );
  engine.pool.close();
  checkTarget(
    "A round of UCB1 on ten arms, under CPython",
    (1e6 * seconds) / longExperiment.horizon,
    " µs",
    {
      max: 40,
    },
  );
}

async function benchMarking() {
  const directory = createTempDirectory();
  const studentCount = 200;
  const experiment = { environment, policies: [{ kind: "ucb1" }], horizon: 1000, runs: 100 };
  const checks = [{ name: "Same", experiment, claims: [{ sameAs: "UCB1" }] }];
  writeFileSync(join(directory, "hidden.json"), JSON.stringify({ checks }));
  for (let studentIndex = 0; studentIndex < studentCount; studentIndex++) {
    mkdirSync(join(directory, `student ${studentIndex}`));
    writeFileSync(
      join(directory, `student ${studentIndex}`, "ucb.py"),
      `# ${studentIndex}\n${ucbSolution}`,
    );
  }
  const startTimeMs = performance.now();
  const args = ["mark", join(directory, "hidden.json"), directory, "--workers", "2"];
  const markingProcess = spawn(process.execPath, [join(repositoryRoot, "dist", "cli.js"), ...args]);
  let peakKilobytes = 0;
  // Linux only.
  const memoryTimer = setInterval(() => {
    const statusText = readFileSync(`/proc/${markingProcess.pid}/status`, "utf8");
    peakKilobytes = Number(/VmHWM:\s+(\d+)/.exec(statusText)?.[1] ?? peakKilobytes);
  }, 200);
  const [marksCsv] = await Promise.all([
    text(markingProcess.stdout),
    once(markingProcess, "exit").then(() => clearInterval(memoryTimer)),
  ]);
  if (marksCsv.match(/,1,1,$/gm)?.length !== studentCount)
    throw new Error(`Wrong marks:\n${marksCsv}`);
  const seconds = (performance.now() - startTimeMs) / 1000;
  checkTarget("Marking 200 submissions of 100,000 rounds, on two workers", seconds, " s", {
    max: 300,
  });
  checkTarget("Peak memory of marking", peakKilobytes / 1000, " MB", { max: 1000 });
}

export async function benchHomework(filter = "") {
  const sections = { page: benchPage, cpython: benchLocalPython, marking: benchMarking };
  for (const [name, runSection] of Object.entries(sections))
    if (name.includes(filter)) await runSection();
}
