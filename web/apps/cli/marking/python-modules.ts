// Finds and bundles the helper modules that a student's Python file imports from its own directory.
import { posix } from "node:path";
import type { SubmittedSource } from "./sources.ts";

export interface PythonModule {
  /** Relative to the directory of the policy's file, such as `utils/stats.py`. */
  path: string;
  source: SubmittedSource;
}

/** Canvas renames a second upload to `name-1.py`, and a browser a second download to `name (1).py`. */
const duplicateSuffixPattern = /(?:-\d+| ?\(\d+\))+(?=\.py$)/;

function listImportedPackages(code: string): string[] {
  const statements = code.matchAll(/(?:^|[;:])[ \t]*(?:from[ \t]+(\S+)|import[ \t]+([^#;\n]+))/gm);
  return [...statements].flatMap(([, fromModule, importList = ""]) =>
    (fromModule ?? importList).split(",").map((name) => name.trim().split(/[.\s]/)[0] ?? ""),
  );
}

/**
 * Returns the entries of `sources` that `policySource` imports, transitively. A package is included
 * with all its modules.
 */
export function findImportedModules(
  policySource: SubmittedSource,
  sources: SubmittedSource[],
): PythonModule[] {
  if (policySource.submission?.language !== "python") return [];
  const directoryPrefix = policySource.file.name.slice(
    0,
    -posix.basename(policySource.file.name).length,
  );
  const sourcesByPath = new Map<string, SubmittedSource>();
  for (const source of sources) {
    const { name } = source.file;
    if (source === policySource || !name.startsWith(directoryPrefix) || !name.endsWith(".py"))
      continue;
    const path = name.slice(directoryPrefix.length).replace(duplicateSuffixPattern, "");
    if (!sourcesByPath.has(path) || directoryPrefix + path === name)
      sourcesByPath.set(path, source);
  }
  const modules: PythonModule[] = [];
  // A Set's iterator visits the names that are added during the loop.
  const packageNames = new Set(listImportedPackages(policySource.submission.code));
  for (const name of packageNames) {
    for (const [path, source] of sourcesByPath) {
      if (path !== `${name}.py` && !path.startsWith(`${name}/`)) continue;
      modules.push({ path, source });
      for (const packageName of listImportedPackages(source.submission?.code ?? ""))
        packageNames.add(packageName);
    }
  }
  return modules;
}

// The finder is appended last, so that a helper module never shadows the standard library. A syntax
// error is re-raised from its own line, since errors are located by the policy's innermost frame.
const loaderSource = `import sys
from importlib.machinery import ModuleSpec
class Loader:
    def find_spec(self, name, path=None, target=None):
        stem = name.replace(".", "/")
        is_package = any(key.startswith(stem + "/") for key in sources)
        if stem + ".py" in sources:
            return ModuleSpec(name, self, origin=stem + ".py")
        if is_package:
            return ModuleSpec(name, self, origin=stem + "/__init__.py", is_package=True)
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        origin = module.__spec__.origin
        exec(compile(sources.get(origin, ""), origin, "exec"), module.__dict__)
sys.meta_path.append(Loader())
try:
    code = compile(main, filename, "exec")
except SyntaxError as error:
    code = compile("\\n" * (error.lineno - 1) + "raise SyntaxError(%r)" % error.msg, filename, "exec")
exec(code, namespace)`;

/**
 * Bundles `code` and `modules` into one program, since the sandbox has no file system. Errors
 * report the line numbers of `code`.
 */
export function bundleModules(code: string, modules: PythonModule[]): string {
  if (modules.length === 0) return code;
  // These JSON strings and objects are valid Python literals too.
  const [loaderLiteral, mainLiteral, sourcesLiteral] = [
    loaderSource,
    code,
    Object.fromEntries(modules.map(({ path, source }) => [path, source.submission?.code ?? ""])),
  ].map((value) => JSON.stringify(value));
  const scopeExpression = `dict(main=${mainLiteral}, sources=${sourcesLiteral}, namespace=globals(), filename=(lambda: 0).__code__.co_filename)`;
  return `exec(compile(${loaderLiteral}, "<loader>", "exec"), ${scopeExpression})\n`;
}
