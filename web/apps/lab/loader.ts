// Starts the page's script and loads its lazy modules. A lazy module's file is valid both as a
// classic script and as an ES module, and registers its chunks. Each chunk is evaluated once, so
// all share one Preact instance and one state.
import { createChunkScript, type ModuleLoader } from "../../engine/util/lazy-modules.ts";

type Module = { exports?: unknown };
type ChunkFactory = (
  module: Module,
  require: (path: string) => unknown,
  loader: ModuleLoader,
) => void;

interface ScriptManifest {
  /** Maps each lazy module's id to an import() of its file, which a bundler can resolve. */
  imports: Record<string, () => Promise<unknown>>;
  /** Ids of the chunks of all lazy modules. */
  chunks: string[];
  mainId: string;
  /** The function that wraps the whole script, which gives its source without a fetch. */
  whole: () => void;
}

export function start(
  { imports, chunks, mainId, whole }: ScriptManifest,
  mainFactory: ChunkFactory,
): void {
  const scriptElement = document.currentScript as HTMLScriptElement | null;
  const modules = new Map<string, Module>();
  const getFactory = (id: string) =>
    (globalThis as { regretLabParts?: Record<string, ChunkFactory> }).regretLabParts?.[id];

  function require(path: string, factory = getFactory(path.replace("./", ""))): unknown {
    const id = path.replace("./", "");
    if (!modules.has(id)) {
      const module = {};
      modules.set(id, module);
      factory?.(module, require, loader);
    }
    return modules.get(id)?.exports;
  }

  // A script tag works from file:// and in a sandbox, where import() and fetch() do not.
  const loadWithScriptTag = (url: string) =>
    new Promise((onload, onerror) => {
      const src = new URL(url, scriptElement?.src || location.href).href;
      const scriptTag = document.createElement("script");
      document.head.append(
        Object.assign(scriptTag, { src, nonce: scriptElement?.nonce, onload, onerror }),
      );
    });

  /** `id` is a file name that includes a digest, so that a cache cannot mix two releases. */
  async function loadFile(id: string): Promise<void> {
    const url = id.replace(/~(\w+)\.js$/, ".js?$1");
    if (!getFactory(id) && scriptElement) await loadWithScriptTag(url).catch(() => {});
    if (!getFactory(id)) await imports[id]?.().catch(() => {});
    if (!getFactory(id))
      throw new Error(
        `${url.split("?")[0]} could not be loaded; check the connection, or reload the page`,
      );
  }

  const loader: ModuleLoader = {
    load: (id) => loadFile(id).then(() => require(id)),
    async source(includesPython) {
      const isIncluded = (id: string) => includesPython || !id.startsWith("python-data-");
      await Promise.all(Object.keys(imports).filter(isIncluded).map(loadFile));
      return `${chunks
        .filter(isIncluded)
        .map((id) => createChunkScript(id, String(getFactory(id))))
        .join("")}(${whole})();`;
    },
  };
  require(mainId, mainFactory);
}
