import { type BuildOptions, build } from "esbuild";
import { repositoryRoot } from "../../wasm/process.ts";

export const commonBuildOptions = {
  absWorkingDir: repositoryRoot,
  bundle: true,
  minify: true,
  target: ["chrome109", "firefox121", "safari17"],
  legalComments: "none",
} satisfies BuildOptions;

/**
 * Bundles `entryPath` as one script or style sheet. Adds the paths of the bundled files to
 * `bundledPaths`.
 */
export async function bundleText(
  entryPath: string,
  options: BuildOptions = {},
  bundledPaths = new Set<string>(),
): Promise<string> {
  const { outputFiles, metafile } = await build({
    ...commonBuildOptions,
    entryPoints: [entryPath],
    format: "iife",
    ...options,
    metafile: true,
    write: false,
  });
  for (const output of Object.values(metafile.outputs)) {
    for (const [inputPath, { bytesInOutput }] of Object.entries(output.inputs))
      if (bytesInOutput > 0) bundledPaths.add(inputPath);
  }
  return outputFiles[0]?.text ?? "";
}
