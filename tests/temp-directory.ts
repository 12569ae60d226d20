import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Creates a temporary directory that is removed when the process exits. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "regret-lab-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
