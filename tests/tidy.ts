// clang-tidy spends most of its time in library headers, so many files are combined into one
// translation unit.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { repositoryRoot, runProgram } from "../wasm/process.ts";
import { cppFiles } from "./sources.ts";

/** core/families/finite/policies/a.cpp belongs to core-families, and core/numeric/a.cpp to core. */
function getUnitName(sourcePath) {
  const [topDirectory, subdirectory] = sourcePath.split(sep);
  return topDirectory === "tests" || subdirectory === "families"
    ? `${topDirectory}-${subdirectory}`
    : topDirectory;
}

function getCompilerFlags(unitName, { prefix, emscripten }) {
  const includeDirectories = prefix
    ? [join(prefix, "include"), join(prefix, "include", "eigen3")]
    : [];
  const commonFlags = [
    "-std=c++23",
    `-I${repositoryRoot}`,
    "-DBOOST_MATH_STANDALONE",
    '-DTEST_DATA=""',
    ...includeDirectories.map((directory) => `-isystem${directory}`),
  ];
  if (unitName !== "wasm") return commonFlags;
  return [
    ...commonFlags,
    "--target=wasm32-unknown-emscripten",
    "-msimd128",
    `--sysroot=${join(emscripten, "cache", "sysroot")}`,
    "-Xclang",
    "-iwithsysroot/include/compat",
  ];
}

/** Runs clang-tidy on the translation units whose names contain `filter`. */
export async function runClangTidy(toolchain, filter = "") {
  const sourceByUnit = new Map();
  for (const sourcePath of cppFiles.filter((filePath) => filePath.endsWith(".cpp"))) {
    sourceByUnit.set(
      getUnitName(sourcePath),
      `${sourceByUnit.get(getUnitName(sourcePath)) ?? ""}#include "${sourcePath}"  // NOLINT\n`,
    );
  }
  const outputDirectory = join(repositoryRoot, "build", "tidy");
  mkdirSync(outputDirectory, { recursive: true });
  const unitQueue = [...sourceByUnit].filter(([unitName]) => unitName.includes(filter));
  unitQueue.sort(([, leftSource], [, rightSource]) => rightSource.length - leftSource.length);
  const failedUnits = [];
  async function processQueue() {
    for (let entry = unitQueue.shift(); entry; entry = unitQueue.shift()) {
      const [unitName, unitSource] = entry;
      const unitPath = join(outputDirectory, `${unitName}.cpp`);
      writeFileSync(unitPath, unitSource);
      await runProgram(
        "clang-tidy",
        ["--quiet", unitPath, "--", ...getCompilerFlags(unitName, toolchain)],
        toolchain.env,
      ).catch(() => failedUnits.push(unitName));
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, processQueue));
  if (failedUnits.length > 0)
    throw new Error(`clang-tidy found problems in ${failedUnits.join(", ")}`);
}
