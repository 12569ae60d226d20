import assert from "node:assert/strict";
import { test } from "node:test";
import { buildChunks } from "../../web/build/code-splitting.ts";

/** Returns the files that load with `entryPath`, before any dynamic import(). */
async function listEagerFiles(entryPath, options) {
  const chunks = await buildChunks("entry", entryPath, "", options);
  const mainChunk = chunks.find(({ inputs }) => inputs.includes(entryPath));
  assert.deepEqual(mainChunk.staticImports, []);
  return mainChunk.inputs;
}

test("the command line starts with each family's tables, and no Preact", async () => {
  const eagerPaths = await listEagerFiles("web/apps/cli/main.ts", { platform: "node" });
  assert.ok(eagerPaths.includes("web/families/mdp/tables.ts"));
  assert.deepEqual(
    eagerPaths.filter((path) => /preact|\.tsx$/.test(path)),
    [],
  );
});

test("the page's first load has no watch view, formula, table reader, lesson or export", async () => {
  const eagerPaths = await listEagerFiles("web/apps/lab/main.ts");
  assert.ok(eagerPaths.includes("web/charts/plots/curves.ts"));
  const lazyModulePattern =
    /families.*View|[fF]ormulas|papaparse|lessons\/|marked|temml|jspdf|export\/|uqr/;
  assert.deepEqual(
    eagerPaths.filter((path) => lazyModulePattern.test(path)),
    [],
  );
});
