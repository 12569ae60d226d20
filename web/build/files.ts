import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compress, init } from "@bokuweb/zstd-wasm";
import { repositoryRoot } from "../../wasm/process.ts";

/** `path` is relative to the repository root. */
export function readText(path: string): string {
  return readFileSync(join(repositoryRoot, path), "utf8");
}

/** Replaces the file atomically, and only if `content` differs. */
export function writeIfChanged(path: string, content: string, mode = 0o644): void {
  const absolutePath = join(repositoryRoot, path);
  if (existsSync(absolutePath) && readFileSync(absolutePath, "utf8") === content) return;
  mkdirSync(dirname(absolutePath), { recursive: true });
  writeFileSync(`${absolutePath}.new`, content, { mode });
  renameSync(`${absolutePath}.new`, absolutePath);
}

/** Writes a generated module whose default export is `text`. */
export function writeTextModule(moduleName: string, text: string): void {
  writeIfChanged(
    `build/generated/${moduleName}.ts`,
    `const text: string = ${JSON.stringify(text)};\nexport default text;\n`,
  );
}

await init();

/**
 * Compresses with Zstandard and encodes as base64. The core is 20% smaller than with gzip, and
 * takes 40 ms to decompress.
 */
export const compressToBase64 = (bytes: Uint8Array) =>
  Buffer.from(compress(bytes, 19)).toString("base64");

/**
 * Returns the result of `computeText`, cached in build/cache/<directory>/ under the hash of
 * `inputs`.
 */
export async function computeCached(
  directory: string,
  inputs: unknown,
  computeText: () => Promise<string>,
): Promise<string> {
  const digest = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
  const path = `build/cache/${directory}/${digest}`;
  if (!existsSync(join(repositoryRoot, path))) writeIfChanged(path, await computeText());
  return readText(path);
}
