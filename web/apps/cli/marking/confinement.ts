// Confines the Python of `mark --python` with bubblewrap: no network, and a file system that holds
// only the system's libraries, that Python's installation and one submission.

import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import type { Launcher } from "../../../engine/interpreter/cpython-process.ts";
import { asRecord } from "../../../engine/util/json-access.ts";
import { callTimeoutSeconds } from "../local-python.ts";

interface PythonInstallation {
  /** Path of the real interpreter, even if `--python` names a shim or a script. */
  executable: string;
  prefixes: string[];
  modulePaths: string[];
  userBase: string;
}

// The first statement keeps Python from importing a student's file in the working directory.
const installationProbe = `import sys; sys.path[:] = filter(None, sys.path)
import json, site
print(json.dumps(dict(executable=sys.executable, modulePaths=sys.path, userBase=site.getuserbase(),
    prefixes=[sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix])))`;

const systemPaths = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
  ...["/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime"],
];
// A prefix may be a home or project directory, so only these parts of it are mounted.
const prefixParts = ["bin", "lib", "lib64", "pyvenv.cfg"];
const maxTemporaryBytes = 64 * 2 ** 20;

const isWithin = (directory: string, path: string) =>
  !/^\.\.(\/|$)/.test(relative(directory, path));

function selectOutermostPaths(paths: string[]): string[] {
  const distinctPaths = [...new Set(paths)];
  return distinctPaths.filter(
    (path) => !distinctPaths.some((ancestor) => ancestor !== path && isWithin(ancestor, path)),
  );
}

function runCommand(executable: string, args: string[], env?: Record<string, string>) {
  return spawnSync(executable, args, { env, encoding: "utf8", timeout: 3000 * callTimeoutSeconds });
}

function listSearchPaths(variableName: string): string[] {
  const paths = process.env[variableName]?.split(delimiter) ?? [];
  return paths.filter(Boolean).map((path) => resolve(path));
}

/** Recreates the symbolic links from `path` to the interpreter that lie outside `mountPaths`. */
function createLinkArguments(path: string, mountPaths: string[]): string[] {
  const isMounted = mountPaths.some((mountPath) => isWithin(mountPath, path));
  if (!lstatSync(path).isSymbolicLink()) return isMounted ? [] : ["--ro-bind", path, path];
  const targetPath = resolve(realpathSync(dirname(path)), readlinkSync(path));
  return [
    ...(isMounted ? [] : ["--symlink", targetPath, path]),
    ...createLinkArguments(targetPath, mountPaths),
  ];
}

/** Read-only mounts of the installation. Any of `hiddenPaths` that they would expose is masked. */
function createMountArguments(installation: PythonInstallation, hiddenPaths: string[]): string[] {
  const paths = [
    ...systemPaths,
    ...installation.prefixes.flatMap((prefix) => prefixParts.map((part) => join(prefix, part))),
    ...installation.modulePaths,
    ...listSearchPaths("LD_LIBRARY_PATH"),
  ]
    .filter((path) => existsSync(path))
    .flatMap((path) => [resolve(path), realpathSync(path)]);
  const mountPaths = selectOutermostPaths(paths);
  const realHiddenPaths = hiddenPaths
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));
  const maskArguments = mountPaths.flatMap((mountPath) => {
    const sourcePath = realpathSync(mountPath);
    return selectOutermostPaths(
      realHiddenPaths.filter((path) => isWithin(sourcePath, path)),
    ).flatMap((path) => {
      const targetPath = join(mountPath, relative(sourcePath, path));
      return statSync(path).isDirectory()
        ? ["--tmpfs", targetPath, "--remount-ro", targetPath]
        : ["--ro-bind", "/dev/null", targetPath];
    });
  });
  return [
    ...mountPaths.flatMap((mountPath) => ["--ro-bind", mountPath, mountPath]),
    ...maskArguments,
    ...createLinkArguments(installation.executable, mountPaths),
  ];
}

export class Confinement {
  readonly executable: string;
  private readonly tmpfsArguments: string[];
  private readonly mountArguments: string[];
  private readonly environment: Record<string, string>;

  /** Throws an Error with the cause unless bubblewrap can run `pythonExecutable`. */
  constructor(pythonExecutable: string, hiddenPaths: string[]) {
    const helpResult = runCommand("bwrap", ["--help"]);
    if (asRecord(helpResult.error).code === "ENOENT")
      throw new Error("bubblewrap (bwrap) is not installed");
    // Versions before 0.7 cannot limit the size of a tmpfs.
    const sizeArguments = helpResult.stdout?.includes("--size")
      ? ["--size", `${maxTemporaryBytes}`]
      : [];
    this.tmpfsArguments = [...sizeArguments, "--tmpfs"];

    const { stdout } = runCommand(pythonExecutable, ["-c", installationProbe]);
    const installation: PythonInstallation = JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
    // Python may report a path with "..", through directories that are not mounted.
    installation.executable = resolve(installation.executable);
    this.executable = installation.executable;
    this.mountArguments = createMountArguments(installation, hiddenPaths);
    // The caller's other variables may hold credentials.
    const inheritedVariables = Object.entries(process.env).filter(([name]) =>
      /^(PATH|LANG|LC_\w+|PYTHON(HOME|NOUSERSITE))$/.test(name),
    );
    this.environment = {
      ...Object.fromEntries(inheritedVariables.map(([name, value = ""]) => [name, value])),
      HOME: "/tmp",
      PYTHONUSERBASE: installation.userBase,
      PYTHONPATH: listSearchPaths("PYTHONPATH").join(delimiter),
      LD_LIBRARY_PATH: listSearchPaths("LD_LIBRARY_PATH").join(delimiter),
    };

    const { executable, args, environment } = this.createLauncher("/submission", "", []);
    const probeResult = runCommand(
      executable,
      [...args, this.executable, "-c", "import json"],
      environment,
    );
    if (probeResult.status !== 0) {
      const cause =
        probeResult.error?.message ??
        (probeResult.stderr.trim() || `exit status ${probeResult.status}`);
      throw new Error(`bubblewrap is installed but cannot run this Python (${cause})`);
    }
  }

  /**
   * Python starts in `directory`, a private tmpfs. The files and directories `entryNames` of
   * `hostDirectory` are mounted read-only in it.
   */
  createLauncher(directory: string, hostDirectory: string, entryNames: string[]): Launcher {
    const args = [
      ...["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
      ...["--proc", "/proc", "--dev", "/dev"],
      ...["/dev/shm", "/tmp", directory].flatMap((path) => [...this.tmpfsArguments, path]),
      ...this.mountArguments,
      ...entryNames.flatMap((name) => [
        "--ro-bind",
        join(hostDirectory, name),
        join(directory, name),
      ]),
      ...["/proc", "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
      ...["--chdir", directory, "--"],
    ];
    return { executable: "bwrap", args, environment: this.environment };
  }
}
