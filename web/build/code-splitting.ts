// Splits a bundle at each import(). The entry point's static imports form the main chunk, and each
// import() target is a lazy module, named after its file.
import { basename, join } from "node:path";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { repositoryRoot } from "../../wasm/process.ts";
import { createChunkScript } from "../engine/util/lazy-modules.ts";
import { bundleText, commonBuildOptions } from "./bundle.ts";
import { formatLicenceComment, formatNotices, formatPackageNotices } from "./notices.ts";

export interface Chunk {
  id: string;
  text: string;
  /** The source files in this chunk. */
  inputs: string[];
  /**
   * The ids of the chunks that this one imports statically, and of those that it imports
   * dynamically.
   */
  staticImports: string[];
  dynamicImports: string[];
}

// jsPDF imports these only to draw HTML and SVG. An import left in the package would fail in a
// user's bundler.
export const jsPdfOptionalImports = /^(html2canvas|dompurify|canvg)$/;
export const omittedModulePath = join(repositoryRoot, "web", "build", "omitted-module.ts");

function getLazyModuleName(sourcePath: string): string {
  const fileStem = basename(sourcePath).replace(/\..*/, "");
  return fileStem.replace(/\B[A-Z]/g, "-$&").toLowerCase();
}

/**
 * esbuild groups files by the set of entry points that reach them. Making every lazy module import
 * `entryPath` prevents the main chunk from being split.
 */
function createLazyModulePlugin(entryPath: string): Plugin {
  const pathsByModuleName = new Map<string, string>();
  return {
    name: "parts",
    setup(plugin) {
      plugin.onResolve({ filter: jsPdfOptionalImports }, () => {
        pathsByModuleName.set(getLazyModuleName(omittedModulePath), omittedModulePath);
        return { path: getLazyModuleName(omittedModulePath), namespace: "part" };
      });
      plugin.onResolve({ filter: /^[.#]/ }, async ({ path, kind, resolveDir, importer }) => {
        if (kind !== "dynamic-import") return undefined;
        const resolution = await plugin.resolve(path, {
          kind: "import-statement",
          resolveDir,
          importer,
        });
        const moduleName = getLazyModuleName(resolution.path);
        if ((pathsByModuleName.get(moduleName) ?? resolution.path) !== resolution.path)
          throw new Error(
            `Two lazy modules would be named ${moduleName}.js; rename ${resolution.path}`,
          );
        pathsByModuleName.set(moduleName, resolution.path);
        return { errors: resolution.errors, path: moduleName, namespace: "part" };
      });
      plugin.onLoad({ filter: /./, namespace: "part" }, ({ path }) => ({
        contents: `import ${JSON.stringify(join(repositoryRoot, entryPath))};export * from ${JSON.stringify(pathsByModuleName.get(path))}`,
        resolveDir: repositoryRoot,
      }));
    },
  };
}

/**
 * Bundles `entryPath` as ES modules. The main chunk is `mainChunkName`.js, and the other chunks'
 * names start with `prefix`.
 */
export async function buildChunks(
  mainChunkName: string,
  entryPath: string,
  prefix: string,
  options: BuildOptions = {},
): Promise<Chunk[]> {
  const { outputFiles, metafile } = await build({
    ...commonBuildOptions,
    entryPoints: { [mainChunkName]: entryPath },
    format: "esm",
    splitting: true,
    outdir: "dist",
    chunkNames: `${prefix}[name]~[hash]`,
    ...options,
    plugins: [...(options.plugins ?? []), createLazyModulePlugin(entryPath)],
    metafile: true,
    write: false,
  });
  return Object.entries(metafile.outputs).map(([path, { inputs, imports }]) => {
    const getImportIds = (importKind: string) =>
      imports
        .filter(({ kind, external }) => kind === importKind && !external)
        .map((importRecord) => importRecord.path.slice("dist/".length));
    return {
      id: path.slice("dist/".length),
      text: outputFiles.find((file) => file.path === join(repositoryRoot, path))?.text ?? "",
      inputs: Object.keys(inputs).filter((inputPath) => inputs[inputPath]?.bytesInOutput),
      staticImports: getImportIds("import-statement"),
      dynamicImports: getImportIds("dynamic-import"),
    };
  });
}

/** Returns the source of the chunk's factory function, for web/apps/lab/loader.ts. */
async function buildChunkFactory({ id, text, inputs }: Chunk, isMain: boolean): Promise<string> {
  const { code } = await transform(text, {
    format: "cjs",
    minify: true,
    target: commonBuildOptions.target,
    supported: { "dynamic-import": true },
  });
  const body =
    code
      .replace(/\bimport\("\.\/([\w-]+~\w+\.js)"\)/g, 'regretLabLoader.load("$1")')
      // A self-contained page inlines this script, where "<!--" would change the HTML parser's
      // state.
      .replaceAll("<!--", "<!\\x2d-") +
    formatLicenceComment((isMain ? formatNotices : formatPackageNotices)(inputs));
  if (/<!--|<\/script/i.test(body))
    throw new Error(
      `Chunk ${id} cannot be inlined: it contains an HTML comment opener or a closing script tag`,
    );
  // The parentheses make browsers compile the function eagerly, and so parse it only once.
  return `(function(module,require,regretLabLoader){"use strict";${body}})`;
}

/**
 * Returns the page as classic scripts, keyed by file name. A chunk that lazy modules share may be
 * in several scripts.
 */
export async function buildPageScripts(chunks: Chunk[]): Promise<Map<string, string>> {
  const chunksById = new Map(chunks.map((chunk) => [chunk.id, chunk]));
  const mainChunk = chunks.find(({ inputs }) => inputs.includes("web/apps/lab/main.ts")) as Chunk;
  const factories = new Map<string, string>();
  for (const chunk of chunks)
    factories.set(chunk.id, await buildChunkFactory(chunk, chunk === mainChunk));

  const getFileName = (id: string) => id.replace(/~\w+/, "");
  const lazyModuleIds = [...new Set(chunks.flatMap((chunk) => chunk.dynamicImports))];
  const getImportClosure = (id: string) => {
    const ids = new Set([id]);
    for (const chunkId of ids)
      for (const importedId of chunksById.get(chunkId)?.staticImports ?? []) ids.add(importedId);
    return ids;
  };
  const closures = [mainChunk.id, ...lazyModuleIds].map(getImportClosure);
  const scriptsByFileName = new Map<string, string>();
  for (const lazyModuleId of lazyModuleIds) {
    // Omit the chunks that every possible importer of this lazy module has already loaded.
    const importers = chunks.filter((chunk) => chunk.dynamicImports.includes(lazyModuleId));
    const importerClosures = closures.filter((ids) => importers.some(({ id }) => ids.has(id)));
    const missingIds = [...getImportClosure(lazyModuleId)].filter(
      (id) => !importerClosures.every((ids) => ids.has(id)),
    );
    scriptsByFileName.set(
      getFileName(lazyModuleId),
      missingIds.map((id) => createChunkScript(id, factories.get(id) ?? "")).join(""),
    );
  }
  const lazyChunkIds = new Set(
    lazyModuleIds.flatMap((lazyModuleId) => [...getImportClosure(lazyModuleId)]),
  );
  lazyChunkIds.delete(mainChunk.id);

  const loaderSource = await bundleText("web/apps/lab/loader.ts", { globalName: "loader" });
  const importEntries = lazyModuleIds.map((id) => `"${id}":()=>import("./${getFileName(id)}")`);
  const manifestSource = `{imports:{${importEntries}},chunks:${JSON.stringify([...lazyChunkIds])},mainId:"${mainChunk.id}",whole:regretLabScript}`;
  return scriptsByFileName.set(
    "regret-lab.js",
    `(function regretLabScript(){"use strict";${loaderSource}loader.start(${manifestSource},${factories.get(mainChunk.id)})})();\n`,
  );
}
