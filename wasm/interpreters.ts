// Links the published QuickJS and Pyodide modules with wasm/meter.wat, which meters their work.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { exportNames } from "../web/engine/interpreter/pyodide-exports.ts";
import { captureOutput, repositoryRoot, runProgram } from "./process.ts";
import { cacheDirectory, type Toolchain } from "./toolchain.ts";

const featureFlags = [
  "bulk-memory",
  "sign-ext",
  "nontrapping-float-to-int",
  "mutable-globals",
  "exception-handling",
  "reference-types",
].map((feature) => `--enable-${feature}`);

const meterPath = join(repositoryRoot, "wasm", "meter.wat");
// Bulk copies become loops, so that they are counted too.
const meterPasses = ["--llvm-memory-copy-fill-lowering", "--log-execution=meter"];

/** Runs one of Binaryen's tools, and writes its output to module.wasm. */
type ToolRunner = (toolName: string, ...args: string[]) => Promise<void>;

/** Returns the cache directory that `buildModule` fills, named by the digest of `inputs`. */
async function buildCached(
  cacheName: string,
  inputs: (string | Buffer)[],
  { emscripten, env }: Toolchain,
  buildModule: (runTool: ToolRunner, modulePath: string, directory: string) => Promise<void>,
): Promise<string> {
  const hash = createHash("sha256");
  for (const input of [...inputs, readFileSync(meterPath), readFileSync(new URL(import.meta.url))])
    hash.update(input);
  const outputDirectory = join(cacheDirectory, cacheName, hash.digest("hex").slice(0, 12));
  if (existsSync(outputDirectory)) return outputDirectory;

  const emConfigPath = join(
    emscripten,
    process.platform === "win32" ? "em-config.bat" : "em-config",
  );
  const binaryenDirectory =
    env.EM_BINARYEN_ROOT ?? captureOutput(emConfigPath, ["BINARYEN_ROOT"], env);
  mkdirSync(join(cacheDirectory, cacheName), { recursive: true });
  const temporaryDirectory = mkdtempSync(`${outputDirectory}-`);
  const modulePath = join(temporaryDirectory, "module.wasm");
  const runTool: ToolRunner = (tool, ...args) =>
    // wasm-metadce lists thousands of removed names on its standard output.
    runProgram(
      join(binaryenDirectory, "bin", tool),
      [...featureFlags, ...args, "-o", modulePath],
      env,
      {
        stdout: "ignore",
      },
    );
  try {
    await buildModule(runTool, modulePath, temporaryDirectory);
    // Another checkout may have built the same inputs meanwhile.
    if (!existsSync(outputDirectory)) renameSync(temporaryDirectory, outputDirectory);
  } finally {
    rmSync(temporaryDirectory, { recursive: true, force: true });
  }
  return outputDirectory;
}

export async function meterQuickJs(toolchain: Toolchain): Promise<Uint8Array> {
  const publishedPath = fileURLToPath(
    import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"),
  );
  const inputs = [readFileSync(publishedPath)];
  const buildDirectory = await buildCached(
    "quickjs",
    inputs,
    toolchain,
    async (runTool, modulePath) => {
      await runTool("wasm-opt", publishedPath, ...meterPasses);
      await runTool("wasm-merge", modulePath, "interpreter", meterPath, "meter");
      await runTool(
        "wasm-opt",
        modulePath,
        "--always-inline-max-function-size=24",
        "--flexible-inline-max-function-size=60",
        "--pass-arg=directize-initial-contents-immutable",
        "-O3",
      );
    },
  );
  return readFileSync(join(buildDirectory, "module.wasm"));
}

export interface MeteredPyodide {
  /** Has no data segments, since the snapshot replaces them. */
  module: Uint8Array<ArrayBuffer>;
  /** The initial memory, from address 0. */
  staticData: Uint8Array;
  /** The hash of all build inputs. */
  digest: string;
}

export async function meterPyodide(toolchain: Toolchain): Promise<MeteredPyodide> {
  const publishedPath = fileURLToPath(import.meta.resolve("pyodide/pyodide.asm.wasm"));
  const trampolinePath = join(repositoryRoot, "wasm", "pyodide.wat");
  const rootsJson = JSON.stringify([
    { name: "host", root: true, reaches: exportNames },
    ...exportNames.map((name) => ({ name, export: name })),
  ]);
  const inputs = [readFileSync(publishedPath), readFileSync(trampolinePath), rootsJson];
  const buildDirectory = await buildCached(
    "pyodide",
    inputs,
    toolchain,
    async (runTool, modulePath, outputDirectory) => {
      writeFileSync(join(outputDirectory, "roots.json"), rootsJson);
      await runTool(
        "wasm-metadce",
        publishedPath,
        `--graph-file=${join(outputDirectory, "roots.json")}`,
      );
      await runTool("wasm-opt", modulePath, ...meterPasses);
      // There are two memories until the trampoline's import is resolved.
      const mergeArgs = [modulePath, "interpreter", meterPath, "meter", trampolinePath, "env"];
      await runTool("wasm-merge", "--enable-multimemory", ...mergeArgs);
      // The module is already optimised, and -O3 would take minutes: this inlines only the meter.
      await runTool(
        "wasm-opt",
        modulePath,
        "--always-inline-max-function-size=16",
        "--flexible-inline-max-function-size=0",
        "--one-caller-inline-max-function-size=0",
        "--inlining",
        "--simplify-locals-nostructure",
        "--vacuum",
        "--reorder-locals",
        "--remove-unused-names",
        "--merge-blocks",
        `--separate-data-segments=${join(outputDirectory, "static-data.bin")}`,
        "--pass-arg=separate-data-segments-global-base@0",
      );
    },
  );
  return {
    module: readFileSync(join(buildDirectory, "module.wasm")),
    staticData: readFileSync(join(buildDirectory, "static-data.bin")),
    digest: basename(buildDirectory),
  };
}
