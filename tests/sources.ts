import { readdirSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../wasm/process.ts";

/**
 * Returns the files under `directories` whose paths match `pattern`, relative to the repository
 * root.
 */
export function listFiles(directories, pattern) {
  return directories
    .flatMap((directory) =>
      readdirSync(join(repositoryRoot, directory), { recursive: true }).map((relativePath) =>
        join(directory, relativePath),
      ),
    )
    .filter((filePath) => pattern.test(filePath))
    .sort();
}

export const cppFiles = listFiles(["core", "wasm", "tests"], /\.[ch]pp$/);
