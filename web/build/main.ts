// `npm run build`: the core, then what derives from it, then the bundles in dist/.
import { compileTarget } from "../../wasm/cmake.ts";
import { meterPyodide, meterQuickJs } from "../../wasm/interpreters.ts";
import { setUpToolchain } from "../../wasm/toolchain.ts";
import { writeDist } from "./dist.ts";
import { generateAllModules } from "./generate.ts";
import { writeInterpreterModules } from "./interpreter-modules.ts";

function logProgress(message: string): void {
  console.error(`[${process.uptime().toFixed(0).padStart(3)} s] ${message}`);
}

try {
  const toolchain = await setUpToolchain();
  logProgress("Step 1 of 4: compiling the core to WebAssembly (a few minutes the first time)");
  await compileTarget("wasm", toolchain, "regretlab");
  logProgress("Step 2 of 4: linking the core and instrumenting the interpreters");
  // Link-time optimisation uses one processor, so the interpreters are built concurrently.
  const [wasmDirectory, quickJs, pyodide] = await Promise.all([
    compileTarget("wasm", toolchain),
    meterQuickJs(toolchain),
    meterPyodide(toolchain),
  ]);
  logProgress("Step 3 of 4: generating the catalogue, the fonts and Python's snapshot");
  await generateAllModules(wasmDirectory);
  await writeInterpreterModules(quickJs, pyodide);
  logProgress("Step 4 of 4: bundling the site and the package");
  // lessons.ts and manual.ts import the modules generated in step 3.
  const { buildLessonFiles } = await import("./lessons.ts");
  const { buildManualFiles } = await import("./manual.ts");
  await writeDist(new Map([...(await buildLessonFiles()), ...(await buildManualFiles())]));
  logProgress("Built dist/");
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
