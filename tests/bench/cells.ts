// Times the shipped WebAssembly on one worker, including recording, against native C++ on one
// thread.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findProgram, repositoryRoot, runProgram } from "../../wasm/process.ts";
import { setUpToolchain } from "../../wasm/toolchain.ts";
import { formatEstimate, formatNumber } from "../../web/ui/format.ts";
import {
  calibrateRunCount,
  checkTarget,
  computeGeometricMean,
  timeRun,
  withEngine,
} from "./measure.ts";
import { customCodeCells, headlineCells, otherCells } from "./workloads.ts";

const secondsPerCell = 1;

export async function buildBaseline() {
  const baselinePath = join(repositoryRoot, "build", "baseline");
  const { env } = await setUpToolchain();
  const compiler = findProgram("c++") ?? "clang++";
  const flags = [
    "-std=c++20",
    "-O3",
    "-march=native",
    "tests/bench/baseline.cpp",
    "-o",
    baselinePath,
  ];
  await runProgram(compiler, flags, compiler === "clang++" ? env : process.env);
  return baselinePath;
}

/** Returns [nanoseconds per round, mean regret, its standard error, run count]. */
export function timeNative(baselinePath, { baseline: args }, seconds) {
  return execFileSync(baselinePath, [seconds, ...args].map(String), { encoding: "utf8" })
    .split(" ")
    .map(Number);
}

async function timeCell(engine, baselinePath, cell) {
  const { name, experiment } = cell;
  const [nativeNs, nativeRegret, nativeError, nativeRunCount] = timeNative(
    baselinePath,
    cell,
    secondsPerCell,
  );
  const runCount = await calibrateRunCount(engine, experiment, secondsPerCell);
  const { seconds, report } = await timeRun(engine, { ...experiment, runs: runCount });
  const wasmNs = (seconds * 1e9) / runCount / experiment.horizon;
  const { mean, stderr } = report.policies[0].regret;
  const nativeRegretText =
    nativeRunCount > 1
      ? formatEstimate(nativeRegret, nativeError).join(" ± ")
      : `${formatNumber(nativeRegret)} (one run)`;
  const tableCells = [
    name,
    nativeNs.toFixed(1),
    wasmNs.toFixed(1),
    `${(nativeNs / wasmNs).toFixed(nativeNs < wasmNs / 2 ? 3 : 1)}x`,
  ];
  console.log(
    `| ${tableCells.join(" | ")} | ${nativeRegretText} | ${formatEstimate(mean.at(-1), stderr.at(-1)).join(" ± ")} |`,
  );
  return nativeNs / wasmNs;
}

function printHeading() {
  console.log(
    "| Cell | Native ns a round | Ours | Speed-up | Native regret | Ours |\n|---|--:|--:|--:|--:|--:|",
  );
}

/** Times the editor's templates in the interpreter. */
export async function benchCustomCode() {
  const baselinePath = await buildBaseline();
  printHeading();
  await withEngine(1, async (engine) => {
    // Warm up, so that loading the interpreter is not timed.
    await timeRun(engine, { ...customCodeCells[0].experiment, runs: 100 });
    const speedUps = [];
    for (const cell of customCodeCells) speedUps.push(await timeCell(engine, baselinePath, cell));
    console.log();
    checkTarget("Custom UCB1 on the short workload, over native time", 1 / speedUps[0], "x", {
      max: 100,
    });
  });
}

/** `filter` selects the cells whose names contain it. */
export async function benchCells(filter = "") {
  const baselinePath = await buildBaseline();
  printHeading();
  await withEngine(1, async (engine) => {
    const timeCells = async (cells) => {
      const speedUps = [];
      for (const cell of cells)
        if (cell.name.includes(filter)) speedUps.push(await timeCell(engine, baselinePath, cell));
      return speedUps;
    };
    const headlineRatios = await timeCells(headlineCells);
    const otherRatios = await timeCells(otherCells);
    if (filter) return;
    console.log();
    checkTarget(
      "Twelve headline cells, geometric mean",
      computeGeometricMean(headlineRatios),
      "x",
      {
        min: 16,
      },
    );
    checkTarget("Slowest headline cell", Math.min(...headlineRatios), "x", { min: 3 });
    checkTarget("Slowest other cell", Math.min(...otherRatios), "x", { min: 2.5 });
  });
}
