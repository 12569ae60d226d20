import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { readText } from "../../web/build/files.ts";
import { listFiles } from "../sources.ts";

/**
 * The directories of web/, lowest layer first. A file may import from its own directory and from
 * earlier rows. The directories of one row are independent, except as `allowedImports` says.
 */
const layerTable = [
  "engine/util",
  "engine/{catalogue,interpreter}",
  "engine/wasm",
  "engine/experiment",
  "engine/workers",
  "engine/execution",
  "engine/report",
  "engine",
  "engine/{homework,link,tables}",
  "ui",
  "charts/drawing",
  "charts/plots",
  "charts/diagrams",
  "charts/figure",
  "charts/export",
  "charts/components",
  "state",
  "families/shared",
  "families/{contextual,control,finite,linear,mdp,online,semibandit,structured}",
  "families",
  "panels",
  "panels/{compare,data,share}",
  "panels/{editor,plan,watch}",
  "panels/exercise",
  "apps/embed",
  "apps/{api,lessons}",
  "apps/{cli,lab}",
  "build",
];

// A structure is declared on finite arms.
const allowedImports = ["web/families/finite -> web/families/structured"];

const layers = layerTable.map((row) => {
  const [prefix, nameList = ""] = row.split(/[{}]/);
  return nameList.split(",").map((name) => `web/${prefix}${name}`);
});

/** A directory deeper than web/A/B/ is part of that one. */
const getDirectory = (path) => posix.dirname(path).split("/").slice(0, 3).join("/");
const findLayerIndex = (directory) => layers.findIndex((layer) => layer.includes(directory));

/** A message for each violation of the layer order by the file at `path`. */
function findViolations(path, source) {
  const directory = getDirectory(path);
  const layerIndex = findLayerIndex(directory);
  if (layerIndex < 0) return [`${path}: its directory is not in layerTable`];
  return [...source.matchAll(/(?:from |import\(?\s*)"(\.[^"]*\.tsx?)"/g)].flatMap(
    ([, specifier]) => {
      const targetPath = posix.join(posix.dirname(path), specifier);
      const targetDirectory = getDirectory(targetPath);
      const targetIndex = findLayerIndex(targetDirectory);
      const isAllowed =
        targetDirectory === directory ||
        allowedImports.includes(`${directory} -> ${targetDirectory}`) ||
        (targetIndex < 0 ? directory === "web/build" : targetIndex < layerIndex);
      return isAllowed ? [] : [`${path} imports ${targetPath}, which is not in a lower layer`];
    },
  );
}

test("each file of web/ imports only from its own directory and from lower layers", () => {
  const paths = listFiles(["web"], /\.tsx?$/).map((path) => path.replaceAll("\\", "/"));
  assert.ok(paths.includes("web/engine/engine.ts"));
  assert.deepEqual(
    paths.flatMap((path) => findViolations(path, readText(path))),
    [],
  );
});

test("an import from a higher layer, a sibling or an unlisted directory is reported", () => {
  for (const [path, source] of [
    ["web/engine/util/a.ts", 'import { b } from "../workers/b.ts";'],
    ["web/families/mdp/a.ts", 'await import("../linear/b.tsx");'],
    ["web/state/a.ts", 'import "../../wasm/process.ts";'],
    ["web/unlisted/a.ts", ""],
  ]) {
    assert.equal(findViolations(path, source).length, 1, path);
  }
});
