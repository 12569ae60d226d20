// A child process of dev.ts that writes build/dev/. Node cannot unload a module, so each build of the
// core gets a new process. A request is a list of changed paths; the reply is an error message or "".
import { context, type Plugin } from "esbuild";
import { meterPyodide, meterQuickJs } from "../../wasm/interpreters.ts";
import { setUpToolchain } from "../../wasm/toolchain.ts";
import { getErrorMessage } from "../engine/util/errors.ts";
import { createChunkScript } from "../engine/util/lazy-modules.ts";
import { bundleText, commonBuildOptions } from "./bundle.ts";
import { jsPdfOptionalImports, omittedModulePath } from "./code-splitting.ts";
import { reloadScript, siteDirectory } from "./dev-server.ts";
import { readText, writeIfChanged } from "./files.ts";
import { generateAllModules, generateFromWebSources } from "./generate.ts";
import { pythonModuleCount, writeInterpreterModules } from "./interpreter-modules.ts";

const [wasmDirectory = ""] = process.argv.slice(2);
const toolchain = await setUpToolchain();
const [quickJs, pyodide] = await Promise.all([meterQuickJs(toolchain), meterPyodide(toolchain)]);
const loaderSource = await bundleText("web/apps/lab/loader.ts", { globalName: "loader" });

// Python's data would be two thirds of the script, so it loads on demand, as in dist/.
const pythonModuleIds = Array.from(
  { length: pythonModuleCount },
  (_, index) => `python-data-${index}.js`,
);
const externalModulesPlugin: Plugin = {
  name: "external-modules",
  setup(plugin) {
    plugin.onResolve({ filter: jsPdfOptionalImports }, () => ({ path: omittedModulePath }));
    plugin.onLoad({ filter: /python-manifest\.ts$/ }, () => ({
      contents: readText("build/generated/python-manifest.ts").replace(
        /import\("\.\/(.+?)\.ts"\)/g,
        'regretLabLoader.load("$1.js")',
      ),
    }));
  },
};
const importEntries = pythonModuleIds.map((id) => `"${id}":()=>import("./${id}")`);
const manifestSource = `{imports:{${importEntries}},chunks:${JSON.stringify(pythonModuleIds)},mainId:"main",whole:regretLabScript}`;

// One unminified script with the other lazy modules inlined, so that esbuild's source map needs no adjustment.
const pageBuildContext = await context({
  ...commonBuildOptions,
  entryPoints: ["web/apps/lab/main.ts"],
  outfile: `${siteDirectory}/regret-lab.js`,
  format: "iife",
  minify: false,
  sourcemap: true,
  logLevel: "silent",
  banner: {
    js: `(function regretLabScript(){"use strict";${loaderSource}loader.start(${manifestSource},function(module,require,regretLabLoader){`,
  },
  footer: { js: "})})();" },
  plugins: [externalModulesPlugin],
});

function writeSiteFiles(files: Map<string, string>): void {
  for (const [fileName, text] of files) writeIfChanged(`${siteDirectory}/${fileName}`, text);
}

async function writeInterpreters(): Promise<void> {
  await writeInterpreterModules(quickJs, pyodide);
  for (const id of pythonModuleIds) {
    const source = readText(`build/generated/${id.replace(/js$/, "ts")}`);
    writeIfChanged(
      `${siteDirectory}/${id}`,
      createChunkScript(
        id,
        `module=>{module.exports={base64:${source.slice(source.indexOf('"'), source.lastIndexOf(";"))}}}`,
      ),
    );
  }
}

async function writePage(): Promise<void> {
  await pageBuildContext.rebuild();
  const html = readText("web/apps/lab/index.html").replace("</body>", `${reloadScript}$&`);
  writeIfChanged(`${siteDirectory}/index.html`, html);
}

/** The stages, in order. Each runs in the first build, and then if a changed path matches its pattern. */
const stages: [inputPattern: RegExp, runStage: () => Promise<void>][] = [
  [/^core\//, () => generateAllModules(wasmDirectory)],
  [/^web\/(ui|engine)\//, generateFromWebSources],
  [/^web\/engine\//, writeInterpreters],
  [/^web\/(?!apps\/lessons\/content\/)/, writePage],
  // lessons.ts and manual.ts import generated modules, so they are loaded dynamically.
  [
    /^web\/apps\/lessons\/content\//,
    async () => writeSiteFiles(await (await import("./lessons.ts")).buildLessonFiles()),
  ],
  [
    /^(docs\/|web\/ui\/styles\/manual)/,
    async () => writeSiteFiles(await (await import("./manual.ts")).buildManualFiles()),
  ],
];

let isFirstBuild = true;
process.on("disconnect", () => process.exit());
process.on("message", async (paths: string[]) => {
  try {
    for (const [inputPattern, runStage] of stages)
      if (isFirstBuild || paths.some((path) => inputPattern.test(path))) await runStage();
    isFirstBuild = false;
    process.send?.("");
  } catch (error) {
    process.send?.(getErrorMessage(error));
  }
});
