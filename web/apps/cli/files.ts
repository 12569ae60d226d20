import { fstatSync, writeFileSync } from "node:fs";
import { lstat, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { getErrorMessage } from "../../engine/util/errors.ts";
import { UsageError } from "./usage-error.ts";

export async function readBytes(
  path: string,
  checkSize: (byteCount: number) => void,
): Promise<Uint8Array> {
  if (path === "-") {
    const bytes = await buffer(process.stdin);
    checkSize(bytes.length);
    return bytes;
  }
  const throwReadError = (error: unknown) => {
    throw new UsageError(`Cannot read ${path}: ${getErrorMessage(error)}`);
  };
  checkSize((await stat(path).catch(throwReadError)).size);
  return readFile(path).catch(throwReadError);
}

/**
 * Rejects unless all of `text` is written. Node's stream for a regular file ignores a short write,
 * whereas writeFileSync() continues until the system reports the cause. A reader such as `head`
 * may close its pipe early, which is not an error.
 */
export async function writeStandardOutput(text: string): Promise<void> {
  const { stdout } = process;
  try {
    if (fstatSync(stdout.fd).isFile()) return writeFileSync(stdout.fd, text);
    await new Promise<void>((resolve, reject) =>
      stdout.write(text, (error) => (error ? reject(error) : resolve())),
    );
  } catch (error) {
    if (!["EPIPE", "ERR_STREAM_DESTROYED"].includes((error as NodeJS.ErrnoException).code ?? ""))
      throw new Error(`The output could not be written: ${getErrorMessage(error)}`);
  }
}

export const printLine = (line: string): Promise<void> => writeStandardOutput(`${line}\n`);

const interruptSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Replaces the file at `path` atomically. An interrupt signal is deferred until the temporary file
 * is removed.
 */
export async function writeFileAtomically(
  path: string,
  content: string | Uint8Array,
): Promise<void> {
  const temporaryPath = `${path}.${process.pid}.partial`;
  let pendingSignal: string | undefined;
  const deferSignal = (signal: string) => (pendingSignal = signal);
  for (const signal of interruptSignals) process.on(signal, deferSignal);
  try {
    await writeFile(temporaryPath, content, { flag: "wx" });
    await rename(temporaryPath, path);
  } finally {
    await rm(temporaryPath, { force: true });
    for (const signal of interruptSignals) process.off(signal, deferSignal);
    if (pendingSignal) process.kill(process.pid, pendingSignal);
  }
}

/**
 * Removes the temporary files that a killed writeFileAtomically() left in `directory`, for the
 * names that satisfy `isManaged`.
 */
export async function removePartialFiles(
  directory: string,
  isManaged: (name: string) => boolean,
): Promise<void> {
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    const [, targetName] = /^(.+)\.\d+\.partial$/.exec(entry.name) ?? [];
    if (targetName && entry.isFile() && isManaged(targetName))
      await rm(join(directory, entry.name));
  }
}

/** Rejects if `path` is unwritable, so that the command fails before it runs the experiment. */
export async function checkWritable(path: string): Promise<void> {
  if (!(await stat(dirname(path)).catch(() => undefined))?.isDirectory())
    throw new UsageError(`Cannot write ${path}: there is no directory ${dirname(path)}.`);
  if ((await lstat(path).catch(() => undefined))?.isFile() === false)
    throw new UsageError(`Cannot write ${path}: it is a directory or a symbolic link.`);
}
