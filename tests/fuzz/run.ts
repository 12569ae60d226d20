import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compileTarget } from "../../wasm/cmake.ts";
import { runProgram } from "../../wasm/process.ts";
import { readText } from "../../web/build/files.ts";
import { getCompatiblePolicies, getEnvironmentKind } from "../../web/engine/catalogue/lookup.ts";
import { listFiles } from "../sources.ts";

/**
 * Writes each example environment to `corpusDirectory`, with a compatible policy so that it runs.
 */
function writeSeedCorpus(corpusDirectory) {
  mkdirSync(corpusDirectory, { recursive: true });
  for (const examplePath of listFiles(["tests/data/environments"], /\.json$/)) {
    const example = JSON.parse(readText(examplePath));
    const [{ kind }] = getCompatiblePolicies(getEnvironmentKind(example.environment.kind));
    writeFileSync(
      join(corpusDirectory, basename(examplePath)),
      JSON.stringify({ ...example, policies: [{ kind }] }),
    );
  }
}

/**
 * Runs the fuzzer for 1,500 seeded inputs or, if `durationSeconds` is set, for that time with a
 * persistent corpus. Crash artifacts are written to build/native/.
 */
export async function runFuzzer(toolchain, durationSeconds) {
  const buildDirectory = await compileTarget("native", toolchain, "fuzz_documents");
  const corpusDirectory = join(buildDirectory, durationSeconds ? "corpus" : "seeded-corpus");
  if (!durationSeconds) rmSync(corpusDirectory, { recursive: true, force: true });
  writeSeedCorpus(corpusDirectory);
  const durationOptions = durationSeconds
    ? [`-max_total_time=${durationSeconds}`]
    : ["-seed=1", "-runs=1500", "-verbosity=0"];
  const commonOptions = [
    "-timeout=60",
    "-max_len=4000",
    "-print_funcs=0",
    `-artifact_prefix=${buildDirectory}/`,
  ];
  const fuzzerPath = join(buildDirectory, "fuzz_documents");
  await runProgram(
    fuzzerPath,
    [...commonOptions, ...durationOptions, corpusDirectory, "tests/data/released"],
    toolchain.env,
  );
}
