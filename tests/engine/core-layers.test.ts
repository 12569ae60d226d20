import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repositoryRoot } from "../../wasm/process.ts";
import { listFiles } from "../sources.ts";

/**
 * The directories of core/, lowest layer first. A file may include headers of its own directory and
 * of earlier ones, but of no other family. kernels/ and rewards/ are in their parent's layer.
 */
const layerTable = [
  "numeric/{util,simd,random,argmax,linalg,optimisation,distributions,statistics}",
  "catalogue",
  "bandit/{model,learners,environments,stopping,simulation,scenarios}",
  "families/{finite,finite/arms,finite/algorithms,finite/environments,finite/policies}",
  "families/*", // Any other family, with its algorithms/, environments/ and policies/.
  "{experiment,experiment/execution}",
];

const layers = layerTable.flatMap((row) => {
  const [prefix, nameList = ""] = row.split(/[{}]/);
  return nameList.split(",").map((name) => `core/${prefix}${name}`);
});

/** The index in `layers` of the directory of `path`, or -1. */
function findLayerIndex(path) {
  const directory = path.replace(/(\/kernels|\/rewards)?\/[^/]*$/, "");
  if (layers.includes(directory)) return layers.indexOf(directory);
  const isFamily = /^core\/families\/[^/]+(\/algorithms|\/environments|\/policies)?$/.test(
    directory,
  );
  return isFamily ? layers.indexOf("core/families/*") : -1;
}

const getFamily = (path) => path.match(/^core\/families\/([^/]+)\//)?.[1];

/** A message for each violation of the layer order by the file at `path`. */
function findViolations(path, source) {
  const layerIndex = findLayerIndex(path);
  if (layerIndex < 0) return [`${path}: its directory is not in layerTable`];
  return [...source.matchAll(/^\s*#\s*include\s*(?:"(.*?)"|<(core\/.*?)>)/gm)].flatMap((match) => {
    const headerPath = match[1] ?? match[2];
    const headerIndex = findLayerIndex(headerPath);
    const prefix = `${path} includes ${headerPath}`;
    if (headerIndex < 0) return [`${prefix}, whose directory is not in layerTable`];
    if (getFamily(path) && getFamily(headerPath) && getFamily(path) !== getFamily(headerPath))
      return [`${prefix}, of another family`];
    return headerIndex > layerIndex ? [`${prefix}, of a higher layer`] : [];
  });
}

test("each file of core/ includes only its own and lower layers, and no other family", () => {
  const paths = listFiles(["core"], /\.[ch]pp$/).map((path) => path.replaceAll("\\", "/"));
  assert.ok(paths.includes("core/experiment/families.cpp"));
  assert.deepEqual(
    paths.flatMap((path) => findViolations(path, readFileSync(join(repositoryRoot, path), "utf8"))),
    [],
  );
});

test("an include of a higher layer, another family or an unlisted directory is reported", () => {
  for (const [path, headerPath, expectedMessage] of [
    ["core/numeric/random/a.cpp", "core/numeric/linalg/b.hpp", /higher layer/],
    ["core/bandit/learners/kernels/a.hpp", "core/families/finite/b.hpp", /higher layer/],
    ["core/families/finite/arms/a.cpp", "core/families/finite/policies/b.hpp", /higher layer/],
    ["core/families/linear/policies/a.cpp", "core/families/finite/b.hpp", /another family/],
    ["core/families/linear/a.cpp", "../finite/b.hpp", /not in layerTable/],
    ["core/numeric/unlisted/a.cpp", "core/numeric/util/b.hpp", /not in layerTable/],
  ]) {
    assert.match(findViolations(path, `#include "${headerPath}"\n`).join(), expectedMessage);
  }
});
