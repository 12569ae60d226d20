// Writes dist/: the site, and the package's modules.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { repositoryRoot } from "../../wasm/process.ts";
import { bundleText } from "./bundle.ts";
import { buildChunks, buildPageScripts } from "./code-splitting.ts";
import { writeDeclarations } from "./declarations.ts";
import { readText, writeIfChanged } from "./files.ts";
import { formatLicenceComment, formatNotices, formatPackageNotices } from "./notices.ts";

/** The package's three bundles import one copy of Python's data, from dist/python/. */
const sharedPythonDataPlugin: Plugin = {
  name: "python-data",
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\/python-data-\d+\.ts$/ }, ({ path }) => ({
      path: path.replace(/^\.(.*)\.ts$/, "../python$1.js"),
      external: true,
    }));
  },
};

async function readPythonData(): Promise<[file: string, text: string][]> {
  const fileNames = readdirSync(join(repositoryRoot, "build", "generated")).filter((fileName) =>
    /^python-data-\d+\.ts$/.test(fileName),
  );
  return Promise.all(
    fileNames.map(async (fileName) => [
      `python/${fileName.replace(/ts$/, "js")}`,
      await bundleText(`build/generated/${fileName}`, { format: "esm" }),
    ]),
  );
}

const nodeBuildOptions: BuildOptions = {
  plugins: [sharedPythonDataPlugin],
  platform: "node",
  target: "node20",
  // The main file of jsonc-parser hides its imports from a bundler.
  mainFields: ["module", "main"],
  // Node prints the source line of an uncaught error, so lines must be short.
  lineLimit: 160,
  // Papa Parse is CommonJS, and calls require() for Node's streams.
  banner: {
    js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);',
  },
};

function removeStaleFiles(currentFiles: Map<string, string>): void {
  for (const entryName of readdirSync(join(repositoryRoot, "dist"), {
    recursive: true,
    encoding: "utf8",
  })) {
    const [relativePath, absolutePath] = [
      entryName.replaceAll(sep, "/"),
      join(repositoryRoot, "dist", entryName),
    ];
    if (
      !currentFiles.has(relativePath) &&
      !relativePath.startsWith("types/") &&
      statSync(absolutePath).isFile()
    )
      rmSync(absolutePath);
  }
}

/** `contentFiles` maps the names of the site's other files to their text. */
export async function writeDist(contentFiles: Map<string, string>): Promise<void> {
  const [pageChunks, ...packageChunks] = await Promise.all([
    buildChunks("page", "web/apps/lab/main.ts", ""),
    buildChunks("browser", "web/apps/api/browser.ts", "browser/", {
      plugins: [sharedPythonDataPlugin],
    }),
    buildChunks("node", "web/apps/api/node.ts", "node/", nodeBuildOptions),
    buildChunks("cli", "web/apps/cli/main.ts", "cli/", nodeBuildOptions),
  ]);
  const siteFiles = new Map([
    ["index.html", readText("web/apps/lab/index.html")],
    ...(await buildPageScripts(pageChunks)),
    ...contentFiles,
    [
      "NOTICES.txt",
      formatNotices([pageChunks, ...packageChunks].flat().flatMap(({ inputs }) => inputs)),
    ],
  ]);
  const distFiles = new Map([
    ...siteFiles,
    ["site.json", JSON.stringify([...siteFiles.keys()])],
    ...(await readPythonData()),
  ]);
  for (const { id, text, inputs } of packageChunks.flat()) {
    const hasCore = inputs.includes("build/generated/wasm.ts");
    const comment = formatLicenceComment((hasCore ? formatNotices : formatPackageNotices)(inputs));
    distFiles.set(id, `${id === "cli.js" ? "#!/usr/bin/env node\n" : ""}${text}${comment}`);
  }
  for (const [fileName, text] of distFiles)
    writeIfChanged(`dist/${fileName}`, text, fileName === "cli.js" ? 0o755 : 0o644);
  removeStaleFiles(distFiles);
  await writeDeclarations();
}
