// Implements --python, the only way to run code outside the sandbox.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import source from "#generated/cpython-worker.ts";
import type { Submission } from "../../engine/homework/submission.ts";
import type { LocalPythonConfig } from "../../engine/interpreter/cpython-worker.ts";
import { withRuntime } from "../../engine/workers/spawn-interpreter.ts";
import type { WorkerFactory } from "../../engine/workers/worker-client.ts";
import { UsageError } from "./usage-error.ts";

export const callTimeoutSeconds = 10;

export function checkExecutable(executable: string): void {
  if (process.platform === "win32")
    throw new UsageError("--python needs Linux or macOS. On Windows, use it within WSL.");
  const versionProbe = "import sys; print(sys.version_info >= (3, 8))";
  const { error, stdout } = spawnSync(executable, ["-c", versionProbe], {
    encoding: "utf8",
    timeout: 1000 * callTimeoutSeconds,
  });
  if (error) throw new UsageError(`--python: cannot run ${executable}: ${error.message}`);
  if (stdout.trim() !== "True")
    throw new UsageError(`--python must be Python 3.8 or later, and ${executable} is not.`);
}

/**
 * Returns a Spawn whose workers run `submissions`, and no other code, in the interpreter
 * `executable`.
 */
export function withLocalPython(
  spawnWorker: WorkerFactory,
  executable: string,
  submissions: (Submission & LocalPythonConfig["files"][number])[],
  timeoutSeconds = callTimeoutSeconds,
): WorkerFactory {
  checkExecutable(executable);
  const files = submissions
    .filter(({ language }) => language === "python")
    .map(({ path, code, launcher }) => ({ path: resolve(path), code, launcher }));
  const localSpawn = withRuntime(spawnWorker, source, {
    executable,
    files,
    timeoutSeconds,
  } satisfies LocalPythonConfig);
  return (onReply, onFailure, runtimes) =>
    (runtimes ? localSpawn : spawnWorker)(onReply, onFailure, runtimes);
}
