// Finds or installs Emscripten, the C++ libraries and the C++ checkers.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { captureOutput, findProgram, runProgram } from "./process.ts";

const emscriptenVersion = "4.0.9";
// conda-forge's Emscripten pins Binaryen 117, which cannot link at -O3.
const binaryenVersion = 121;

const condaEnvironments = {
  tools: [
    `emscripten=${emscriptenVersion}`,
    "clang-tools=21",
    "eigen=5.0.1",
    "nlohmann_json=3.12",
    "fast_float=8.1",
    "xsimd=14.2",
    "gtest=1.18",
    "libboost-headers=1.91",
    "cmake=4",
    "ninja=1",
    ...(process.platform === "linux" ? ["libstdcxx-devel_linux-64=16"] : []),
  ],
  binaryen: [`binaryen=${binaryenVersion}`],
};

export const cacheDirectory = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
  "regret-lab",
  createHash("sha256").update(JSON.stringify(condaEnvironments)).digest("hex").slice(0, 12),
);
const condaMarkerFile = "complete";

export interface Toolchain {
  /** The directory that contains emcc. */
  emscripten: string;
  /** Where the C++ libraries are installed. Without it, CMake fetches them. */
  prefix?: string;
  env: NodeJS.ProcessEnv;
}

export async function setUpToolchain(): Promise<Toolchain> {
  if (existsSync(join(cacheDirectory, condaMarkerFile))) return getCachedToolchain();

  const emccPath = findProgram("emcc");
  if (emccPath && isSupportedEmscripten(emccPath))
    return { emscripten: dirname(realpathSync(emccPath)), env: process.env };

  const condaPath = findConda();
  const emsdkPath = findProgram("emsdk");
  // conda-forge's recipe is known to work only on Linux.
  if (emsdkPath && !(condaPath && process.platform === "linux")) return installWithEmsdk(emsdkPath);
  if (condaPath) return installWithConda(condaPath);

  throw new Error(
    "The build needs Emscripten. Install micromamba, and the rest installs itself:\n\n" +
      '  "$SHELL" <(curl -L https://micro.mamba.pm/install.sh)\n\n' +
      "On macOS and Windows, put emsdk, CMake and Ninja on PATH instead.",
  );
}

/**
 * The conda installers define a shell function and set MAMBA_EXE or CONDA_EXE, and may leave PATH
 * unchanged.
 */
export function findConda(env = process.env): string | undefined {
  const [micromambaPath, mambaPath, condaPath] = ["micromamba", "mamba", "conda"].map((name) =>
    findProgram(name, env),
  );
  // The installer's default path for micromamba, in case the shell has not been restarted since
  // installation.
  const defaultInstallPath = join(env.HOME ?? homedir(), ".local", "bin", "micromamba");
  const candidatePaths = [
    micromambaPath,
    env.MAMBA_EXE,
    mambaPath,
    condaPath,
    env.CONDA_EXE,
    defaultInstallPath,
  ];
  return candidatePaths.find((path) => path && existsSync(path));
}

function isSupportedEmscripten(emccPath: string): boolean {
  if (captureOutput(emccPath, ["-dumpversion"]) !== emscriptenVersion) return false;
  const binaryenDirectory = captureOutput(emccPath.replace(/emcc(?=(\.bat)?$)/, "em-config"), [
    "BINARYEN_ROOT",
  ]);
  const versionText = captureOutput(join(binaryenDirectory, "bin", "wasm-opt"), ["--version"]);
  return Number(/version (\d+)/.exec(versionText)?.[1]) >= binaryenVersion;
}

function getCachedToolchain(): Toolchain {
  // On Windows, conda keeps bin/, lib/ and include/ under Library/.
  const getPrefix = (environmentName: string) =>
    join(cacheDirectory, environmentName, process.platform === "win32" ? "Library" : "");
  const prefix = getPrefix("tools");
  return {
    emscripten: join(prefix, "lib", `emscripten-${emscriptenVersion}`),
    prefix,
    env: {
      ...process.env,
      PATH: [join(prefix, "bin"), join(cacheDirectory, "tools"), process.env.PATH].join(delimiter),
      EM_BINARYEN_ROOT: getPrefix("binaryen"),
    },
  };
}

/**
 * Runs `installTools` unless `markerFile` exists in the cache directory, and then creates that
 * file.
 */
async function installOnce(markerFile: string, installTools: () => Promise<void>): Promise<void> {
  if (existsSync(join(cacheDirectory, markerFile))) return;
  console.error(
    `Installing the C++ toolchain into ${cacheDirectory} (once; a few minutes at most)`,
  );
  mkdirSync(cacheDirectory, { recursive: true });
  // Another checkout may be installing the same pinned versions.
  const releaseLock = await lockfile.lock(cacheDirectory, {
    retries: { retries: 900, maxTimeout: 1000 },
  });
  if (!existsSync(join(cacheDirectory, markerFile))) await installTools();
  writeFileSync(join(cacheDirectory, markerFile), "");
  await releaseLock();
}

async function installWithConda(condaPath: string): Promise<Toolchain> {
  await installOnce(condaMarkerFile, async () => {
    for (const [environmentName, packages] of Object.entries(condaEnvironments)) {
      const prefix = join(cacheDirectory, environmentName);
      const channelArgs = ["--override-channels", "-c", "conda-forge"];
      rmSync(prefix, { recursive: true, force: true });
      await runProgram(condaPath, ["create", "-y", "-p", prefix, ...channelArgs, ...packages]);
    }
  });
  return getCachedToolchain();
}

/**
 * Installs into a copy of emsdk, since installing and activating would replace the user's own
 * version.
 */
async function installWithEmsdk(emsdkPath: string): Promise<Toolchain> {
  const sourceDirectory = dirname(realpathSync(emsdkPath));
  const copyDirectory = join(cacheDirectory, "emsdk");
  await installOnce("emsdk-complete", async () => {
    mkdirSync(copyDirectory, { recursive: true });
    // emsdk's scripts and manifests are top-level files; its installed tools are in subdirectories.
    for (const entry of readdirSync(sourceDirectory, { withFileTypes: true })) {
      if (entry.isFile() && !entry.name.startsWith("."))
        copyFileSync(join(sourceDirectory, entry.name), join(copyDirectory, entry.name));
    }
    for (const command of ["install", "activate"])
      await runProgram(join(copyDirectory, basename(emsdkPath)), [command, emscriptenVersion]);
  });
  return {
    emscripten: join(copyDirectory, "upstream", "emscripten"),
    env: { ...process.env, EM_CONFIG: join(copyDirectory, ".emscripten") },
  };
}
