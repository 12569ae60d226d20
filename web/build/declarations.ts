// Writes dist/types/: only the declarations that are reachable from the package's entry point.
import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import { repositoryRoot, runProgram } from "../../wasm/process.ts";
import { readText, writeIfChanged } from "./files.ts";

const emitDirectory = "build/declarations";

export async function writeDeclarations(): Promise<void> {
  for (const directory of [emitDirectory, "dist/types"])
    rmSync(join(repositoryRoot, directory), { recursive: true, force: true });
  const tscPath = join(repositoryRoot, "node_modules", "typescript", "bin", "tsc");
  await runProgram(process.execPath, [
    tscPath,
    "--noCheck",
    "--noEmit",
    "false",
    "--emitDeclarationOnly",
    "--declaration",
    "--rootDir",
    ".",
    "--outDir",
    emitDirectory,
  ]);

  const reachableModules = new Set(["web/apps/api/browser"]);
  for (const module of reachableModules) {
    const moduleDirectory = posix.dirname(module);
    const text = readText(`${emitDirectory}/${module}.d.ts`).replace(
      /"(\.\.?\/|#generated\/)([^"]+)\.tsx?"/g,
      (_, prefix, modulePath) => {
        const importedModule =
          prefix === "#generated/"
            ? `build/generated/${modulePath}`
            : posix.join(moduleDirectory, prefix, modulePath);
        reachableModules.add(importedModule);
        return `"./${posix.relative(moduleDirectory, importedModule)}.js"`;
      },
    );
    writeIfChanged(`dist/types/${module}.d.ts`, text);
  }
}
