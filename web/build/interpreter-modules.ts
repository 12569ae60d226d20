// Writes the interpreters and their worker scripts as generated text modules, which are loaded
// lazily.

import { deflateSync } from "node:zlib";
import type { MeteredPyodide } from "../../wasm/interpreters.ts";
import { callTable } from "../engine/interpreter/call-table.ts";
import { bundleText } from "./bundle.ts";
import {
  compressToBase64,
  computeCached,
  readText,
  writeIfChanged,
  writeTextModule,
} from "./files.ts";
import { registerModuleSources } from "./notices.ts";

const interpreterDirectory = "web/engine/interpreter";
// A script tag reports no progress, so Python's data is split into this many lazy modules.
export const pythonModuleCount = 12;

async function writeWorker(workerName: string, platform: "browser" | "node"): Promise<void> {
  const bundledPaths = new Set<string>();
  const options = { globalName: "runtime", platform, define: { "import.meta.url": '""' } };
  writeTextModule(
    workerName,
    await bundleText(`${interpreterDirectory}/${workerName}.ts`, options, bundledPaths),
  );
  registerModuleSources(workerName, bundledPaths);
}

const readPythonGuest = (guestName: string) =>
  `CALL_TABLE_JSON = ${JSON.stringify(JSON.stringify(callTable))}\n` +
  readText(`${interpreterDirectory}/guest.py`) +
  readText(`${interpreterDirectory}/${guestName}.py`);

/**
 * Returns JSON with the module, snapshot and library as one deflate stream, and the manifest that
 * describes it.
 */
async function packPython(pyodide: MeteredPyodide, guestSource: string): Promise<string> {
  // python-snapshot.ts imports #generated/enums.ts, which does not exist when a first build starts.
  const { createSnapshot } = await import("./python-snapshot.ts");
  const { library, layout, addresses, snapshot } = createSnapshot(pyodide, guestSource);
  const manifest = {
    layout,
    addresses,
    moduleSize: pyodide.module.length,
    segments: snapshot.base.map(({ address, bytes }) => ({ address, size: bytes.length })),
  };
  const sections = [pyodide.module, ...snapshot.base.map(({ bytes }) => bytes), library];
  return JSON.stringify({
    manifest,
    base64: deflateSync(Buffer.concat(sections)).toString("base64"),
  });
}

/**
 * Writes the data for web/engine/workers/python.ts. The cache key includes the worker's source, which
 * defines the imports used to create the snapshot.
 */
async function writePythonData(pyodide: MeteredPyodide): Promise<void> {
  const guestSource = readPythonGuest("sandbox");
  const sourcePaths = [
    "build/generated/python-worker.ts",
    "web/build/python-snapshot.ts",
    "web/build/interpreter-modules.ts",
  ];
  const inputs = [pyodide.digest, guestSource, ...sourcePaths.map(readText)];
  const { manifest, base64 } = JSON.parse(
    await computeCached("python", inputs, () => packPython(pyodide, guestSource)),
  );
  const segmentLength = 4 * Math.ceil(base64.length / 4 / pythonModuleCount);
  const importExpressions = Array.from({ length: pythonModuleCount }, (_, index) => {
    const segment = base64.slice(index * segmentLength, (index + 1) * segmentLength);
    writeIfChanged(
      `build/generated/python-data-${index}.ts`,
      `export const base64: string = "${segment}";\n`,
    );
    return `() => import("./python-data-${index}.ts")`;
  });
  writeIfChanged(
    "build/generated/python-manifest.ts",
    `export const manifest = ${JSON.stringify(manifest)};\nexport const dataParts = [${importExpressions}];\n`,
  );
}

export async function writeInterpreterModules(
  quickJs: Uint8Array,
  pyodide: MeteredPyodide,
): Promise<void> {
  writeTextModule("quickjs", compressToBase64(quickJs));
  writeTextModule(
    "guest",
    await bundleText(`${interpreterDirectory}/guest.ts`, { globalName: "guest" }),
  );
  writeTextModule("cpython-guest", readPythonGuest("cpython"));
  await writeWorker("javascript-worker", "browser");
  await writeWorker("python-worker", "browser");
  await writeWorker("cpython-worker", "node");
  await writePythonData(pyodide);
}
