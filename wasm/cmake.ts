import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot, runProgram } from "./process.ts";
import type { Toolchain } from "./toolchain.ts";

export type BuildTarget = "wasm" | "native";

/**
 * Configures build/<target> unless it already has these options, and returns the build directory.
 */
export async function configureTarget(target: BuildTarget, toolchain: Toolchain): Promise<string> {
  const buildDirectory = join(repositoryRoot, "build", target);
  const toolchainFile = join(
    toolchain.emscripten,
    "cmake",
    "Modules",
    "Platform",
    "Emscripten.cmake",
  );
  const options = [
    ...["-S", repositoryRoot, "-B", buildDirectory, "-G", "Ninja", "--log-level=WARNING"],
    `-DREGRETLAB_PREFIX=${toolchain.prefix ?? ""}`,
    target === "wasm" ? `-DCMAKE_TOOLCHAIN_FILE=${toolchainFile}` : "-DCMAKE_CXX_COMPILER=clang++",
  ];
  const stampPath = join(buildDirectory, "options.txt");
  if (!existsSync(stampPath) || readFileSync(stampPath, "utf8") !== options.join("\n")) {
    rmSync(buildDirectory, { recursive: true, force: true });
    await runProgram("cmake", options, toolchain.env);
    writeFileSync(stampPath, options.join("\n"));
  }
  return buildDirectory;
}

/** Builds the CMake target `cmakeTarget` in build/<target>, and returns that directory. */
export async function compileTarget(
  target: BuildTarget,
  toolchain: Toolchain,
  cmakeTarget = "all",
): Promise<string> {
  const buildDirectory = await configureTarget(target, toolchain);
  await runProgram(
    "cmake",
    ["--build", buildDirectory, "--target", cmakeTarget, "--", "-k", "4"],
    toolchain.env,
  );
  return buildDirectory;
}
