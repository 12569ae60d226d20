// `npm run dev`: serves build/dev/, rebuilds it after each edit, and reloads the open pages.
import { type ChildProcess, fork } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { compileTarget } from "../../wasm/cmake.ts";
import { repositoryRoot } from "../../wasm/process.ts";
import { setUpToolchain } from "../../wasm/toolchain.ts";
import { localPort } from "../engine/link/local-address.ts";
import { getErrorMessage } from "../engine/util/errors.ts";
import { serveWithReload, siteDirectory } from "./dev-server.ts";
import { watchDirectories } from "./watch.ts";

/** Sources of the core, and of the modules that the bundler's process loads only once. */
const restartPattern = /^(core|wasm|web\/build)\//;

const toolchain = await setUpToolchain();
let bundlerProcess: ChildProcess | undefined;
/** Paths that changed since the last successful build. */
const changedPaths = new Set<string>();

/** Rejects with the bundler's error message, or if its process exits. */
function requestBundle(child: ChildProcess, paths: string[]): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    child.once("message", (error) => (error ? reject(new Error(String(error))) : resolve()));
    child.once("exit", () => reject(new Error("The bundler's process exited")));
    child.send(paths);
  }).finally(() => child.removeAllListeners("exit"));
}

async function rebuildSite(): Promise<void> {
  const paths = [...changedPaths];
  if (!bundlerProcess?.connected || paths.some((path) => restartPattern.test(path))) {
    bundlerProcess?.kill();
    bundlerProcess = undefined;
    console.error("Compiling the core (a few minutes the first time)");
    const wasmDirectory = join(
      await compileTarget("wasm", toolchain, "core_development"),
      "development",
    );
    bundlerProcess = fork(join(repositoryRoot, "web", "build", "dev-bundler.ts"), [wasmDirectory]);
  }
  await requestBundle(bundlerProcess, paths);
  changedPaths.clear();
}

mkdirSync(join(repositoryRoot, siteDirectory), { recursive: true });
const server = await serveWithReload(Number(process.env.PORT ?? localPort));

for await (const paths of watchDirectories(repositoryRoot, ["core", "wasm", "web", "docs"])) {
  const startTimeMs = performance.now();
  for (const path of paths) changedPaths.add(path);
  try {
    await rebuildSite();
    server.reload();
    const elapsedSeconds = ((performance.now() - startTimeMs) / 1000).toFixed(1);
    console.error(`Built in ${elapsedSeconds} s. Serving ${server.address} (Ctrl+C stops it)`);
  } catch (error) {
    server.showError(getErrorMessage(error));
    console.error(`${getErrorMessage(error)}\nThe build failed. Waiting for an edit.`);
  }
}
