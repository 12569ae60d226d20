import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
// On Windows it also starts .bat and .cmd files, and quotes their arguments.
import spawn from "cross-spawn";

/** The repository's root directory. */
export const repositoryRoot = fileURLToPath(new URL("..", import.meta.url));

export function findProgram(programName: string, env = process.env): string | undefined {
  const extensions = process.platform === "win32" ? [".exe", ".bat", ".cmd"] : [""];
  return (env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => extensions.map((extension) => join(directory, programName + extension)))
    .find((path) => existsSync(path));
}

/** Runs a program with its output on standard error, and rejects if it fails. */
export function runProgram(
  program: string,
  args: string[],
  env = process.env,
  { stdout = 2, timeoutMilliseconds }: { stdout?: 2 | "ignore"; timeoutMilliseconds?: number } = {},
): Promise<void> {
  return new Promise((resolve, reject) => {
    spawn(program, args, {
      cwd: repositoryRoot,
      env,
      stdio: ["ignore", stdout, 2],
      timeout: timeoutMilliseconds,
    })
      .on("error", (error) => reject(new Error(`Could not start ${program}: ${error.message}`)))
      .on("exit", (code, signal) => {
        if (code === 0) resolve();
        else
          reject(
            new Error(
              `${program} ${signal ? `was terminated by ${signal}` : `failed with exit code ${code}`}`,
            ),
          );
      });
  });
}

/** Returns the program's standard output, or "" if it cannot be started. */
export function captureOutput(program: string, args: string[], env = process.env): string {
  return spawn.sync(program, args, { encoding: "utf8", env }).stdout?.trim() ?? "";
}
