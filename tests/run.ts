// `npm test [-- quick | STEP [FILTER]]`. Every step runs, even after one fails.
import { execFile } from "node:child_process";
import { availableParallelism, constants, setPriority } from "node:os";
import { join } from "node:path";
import { compileTarget } from "../wasm/cmake.ts";
import { runProgram } from "../wasm/process.ts";
import { setUpToolchain } from "../wasm/toolchain.ts";
import { chromiumPath } from "./browser/harness.ts";
import { otherBrowsers } from "./browser/other-browsers.ts";
import { quickTestFiles } from "./quick.ts";
import { cppFiles, listFiles } from "./sources.ts";
import { runClangTidy } from "./tidy.ts";

const toolchain = await setUpToolchain();
// For one test file or shard. A file may have several property tests of PROPERTY_SECONDS each.
const timeoutMilliseconds = 1000 * (1200 + 20 * Number(process.env.PROPERTY_SECONDS ?? 0));

let siteBuild = null;

/** Builds build/generated/ and dist/, once. */
function buildSite() {
  siteBuild ??= runProgram(process.execPath, ["--import=tsx", "web/build/main.ts"]).catch(() => {
    throw new Error("the build failed");
  });
  return siteBuild;
}

async function runTestFiles(testPaths) {
  await buildSite();
  await runProgram(process.execPath, [
    "--import=tsx",
    "--test",
    "--test-reporter=spec",
    "--test-concurrency=2",
    `--test-timeout=${timeoutMilliseconds}`,
    ...testPaths,
  ]);
}

async function runNodeTests(directory, filter) {
  const testPaths = listFiles([directory], /\.test\.ts$/).filter((testPath) =>
    testPath.includes(filter),
  );
  if (testPaths.length === 0)
    throw new Error(`no test file in ${directory} has "${filter}" in its path`);
  await runTestFiles(testPaths);
}

async function runCoreTests(filter) {
  const programPath = join(await compileTarget("native", toolchain, "core_tests"), "core_tests");
  // More shards than cores, since shards differ in duration.
  const shardCount = 4 * availableParallelism();
  const shardPromises = Array.from({ length: shardCount }, (_, shardIndex) =>
    runProgram(
      programPath,
      ["--gtest_brief=1", `--gtest_filter=*${filter}*`],
      {
        ...toolchain.env,
        GTEST_TOTAL_SHARDS: String(shardCount),
        GTEST_SHARD_INDEX: String(shardIndex),
      },
      { timeoutMilliseconds },
    ),
  );
  await Promise.allSettled(shardPromises);
  await Promise.all(shardPromises);
}

/** In CI every browser is required. Elsewhere the summary lists the skipped browsers. */
async function runBrowserTests(filter) {
  const missingBrowsers = Object.entries({ Chromium: chromiumPath, ...otherBrowsers }).flatMap(
    ([browserName, launcher]) => (launcher ? [] : [browserName]),
  );
  if (missingBrowsers.length > 0 && process.env.CI)
    throw new Error(`not installed: ${missingBrowsers.join(", ")}`);
  if (!chromiumPath)
    return "SKIPPED: no Chromium on PATH. Install it, or set CHROMIUM to its path.";
  await runNodeTests("tests/browser", filter);
  if (missingBrowsers.length > 0)
    return `passed, but SKIPPED ${missingBrowsers.join(" and ")}: not installed`;
}

const steps = {
  format: () => runProgram("clang-format", ["--dry-run", "--Werror", ...cppFiles], toolchain.env),
  biome: () => runProgram("biome", ["ci", "--error-on-warnings"]),
  build: buildSite,
  types: () => buildSite().then(() => runProgram("tsc", [])),
  engine: (filter) => runNodeTests("tests/engine", filter),
  browser: runBrowserTests,
  package: (filter) => runNodeTests("tests/package", filter),
  native: () => compileTarget("native", toolchain).then(() => {}),
  core: runCoreTests,
  // Builds the site first, since the seed corpus depends on the generated catalogue.
  fuzz: (seconds) =>
    buildSite().then(async () => (await import("./fuzz/run.ts")).runFuzzer(toolchain, seconds)),
  tidy: (filter) => runClangTidy(toolchain, filter),
};

/**
 * Starts the step `stepName` at the lowest priority, so that it uses only idle CPU time. Returns a
 * step function that awaits the child process and prints its stderr.
 */
function startInBackground(stepName) {
  const exitPromise = new Promise((resolve) => {
    const args = ["--import=tsx", "tests/run.ts", stepName];
    const childProcess = execFile(
      process.execPath,
      args,
      { maxBuffer: Infinity },
      (error, _, stderr) => resolve({ error, stderr }),
    );
    setPriority(childProcess.pid, constants.priority.PRIORITY_LOW);
  });
  return async () => {
    const { error, stderr } = await exitPromise;
    process.stderr.write(stderr);
    if (error) throw new Error("see its output above");
  };
}

function selectSteps(stepName) {
  // The `native` and `tidy` steps have no timeout, so a low priority cannot make them fail.
  if (!stepName)
    return { ...steps, native: startInBackground("native"), tidy: startInBackground("tidy") };
  const { format, biome, build, types } = steps;
  if (stepName === "quick")
    return { format, biome, build, types, quick: () => runTestFiles(quickTestFiles) };
  if (stepName in steps) return { [stepName]: steps[stepName] };
  throw new Error(`Choose from quick, ${Object.keys(steps).join(", ")}`);
}

const [selectedStep, filter = ""] = process.argv.slice(2);

const summaryLines = [];
for (const [stepName, runStep] of Object.entries(selectSteps(selectedStep))) {
  console.log(`\n== ${stepName}`);
  const startTimeMs = performance.now();
  const outcome = await runStep(filter).catch((error) => {
    process.exitCode = 1;
    return `FAILED: ${error.message}`;
  });
  summaryLines.push(
    `${stepName.padEnd(8)} ${((performance.now() - startTimeMs) / 1000).toFixed(0).padStart(4)} s  ${outcome ?? "passed"}`,
  );
}
console.log(`\n${summaryLines.join("\n")}`);
