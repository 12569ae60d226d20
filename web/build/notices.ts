// Collects the licence notices of all distributed code.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../../wasm/process.ts";
import { readText } from "./files.ts";

const moduleSources = new Map<string, string[]>();

/**
 * Records the source files of a generated module, so that every bundle with that module includes
 * their licences.
 */
export function registerModuleSources(moduleName: string, sourcePaths: Iterable<string>): void {
  moduleSources.set(`build/generated/${moduleName}.ts`, [...sourcePaths]);
}

function readLicence(packageName: string): string {
  const packageDirectory = join("node_modules", packageName);
  const licenceFileName = readdirSync(join(repositoryRoot, packageDirectory)).find((entry) =>
    /^licen[cs]e/i.test(entry),
  );
  if (!licenceFileName) throw new Error(`${packageName} has no licence file to ship`);
  return readText(join(packageDirectory, licenceFileName)).trim();
}

const separator = `\n\n${"-".repeat(72)}\n\n`;

/** Returns the licence notices of the packages that `bundledFiles` come from. */
export function formatPackageNotices(bundledFiles: string[]): string {
  const packageNames = new Set<string>();
  for (const sourcePath of bundledFiles.flatMap((path) => moduleSources.get(path) ?? path)) {
    const packageName = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(sourcePath)?.[1];
    if (packageName) packageNames.add(packageName);
  }
  const noticeTexts = [...packageNames]
    .sort()
    .map((packageName) => `${packageName}\n\n${readLicence(packageName)}`);
  // Pyodide's package has no licence file.
  if (bundledFiles.includes("build/generated/python-manifest.ts"))
    noticeTexts.push(readText("wasm/PYTHON-NOTICES.txt").trim());
  return `${noticeTexts.join(separator)}\n`;
}

export function formatNotices(bundledFiles: string[]): string {
  return [
    `Regret Lab\n\n${readText("LICENSE").trim()}`,
    readText("wasm/NOTICES.txt").trim(),
    formatPackageNotices(bundledFiles),
  ].join(separator);
}

export function formatLicenceComment(licenceText: string): string {
  return licenceText.trim() && `/*!\n${licenceText.replaceAll("*/", "* /")}*/\n`;
}
