// A module that is reachable only through import() is loaded lazily: see
// web/build/code-splitting.ts.
import { getErrorMessage } from "./errors.ts";

export class LazyModuleError extends Error {}

/**
 * Takes the promise of an import(), and rethrows a load failure as LazyModuleError to distinguish
 * it from other errors.
 */
export function loadLazyModule<Module>(importPromise: Promise<Module>): Promise<Module> {
  return importPromise.catch((error) => {
    throw new LazyModuleError(getErrorMessage(error));
  });
}

/** Available to every module of the page's script, as `regretLabLoader`. */
export interface ModuleLoader {
  /** Returns the exports of a lazy module, or of a data file such as "lessons.js". */
  load(id: string): Promise<unknown>;
  /** The whole lab as one script, for a self-contained page. Python's data is most of its size. */
  source(includesPython: boolean): Promise<string>;
}

/**
 * Returns a script that registers a chunk. `factorySource` is the source of a function of (module,
 * require, loader).
 */
export function createChunkScript(chunkId: string, factorySource: string): string {
  return `(globalThis.regretLabParts??={})[${JSON.stringify(chunkId)}]=${factorySource};\n`;
}

/**
 * Returns a data file for the loader. The output is ASCII, so that the server's declared encoding
 * cannot corrupt it.
 */
export function createDataScript(fileName: string, data: object): string {
  const escapeCharacter = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(data).replace(/[^ -~]/g, escapeCharacter);
  return createChunkScript(fileName, `module=>{module.exports=${json}}`);
}
