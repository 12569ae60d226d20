import type { Language } from "../interpreter/languages.ts";
import { LazyModuleError, loadLazyModule } from "../util/lazy-modules.ts";
import { compileCompressedModule } from "../wasm/module.ts";
import type { WorkerEndpoint, WorkerFactory } from "./worker-client.ts";

/** Each loader returns the source of a language's runtime, and that runtime's input. */
const runtimeLoaders: Record<Language, () => Promise<[source: string, input: unknown]>> = {
  async javascript() {
    const { source, packed } = await import("../interpreter/javascript-runtime.ts");
    return [source, await compileCompressedModule(packed)];
  },
  async python() {
    const { source, loadPython } = await import("./python.ts");
    return [source, await loadPython()];
  },
};

/**
 * Returns a WorkerFactory whose workers have one more runtime, which is tried last. `source`
 * defines `runtime`, which receives `input`.
 */
export function withRuntime(
  workerFactory: WorkerFactory,
  source: string,
  input: unknown,
): WorkerFactory {
  return (onReply, onFailure, otherRuntimes = "") => {
    const { post, terminate } = workerFactory(
      onReply,
      onFailure,
      `${source};runtimes.push(runtime);${otherRuntimes}`,
    );
    return {
      post: (request) =>
        post(
          "module" in request
            ? { ...request, runtimeInputs: [input, ...(request.runtimeInputs ?? [])] }
            : request,
        ),
      terminate,
    };
  };
}

/**
 * Returns a WorkerFactory whose workers also have the interpreter for `language`, which is loaded
 * on the first call.
 */
export function withInterpreter(workerFactory: WorkerFactory, language: Language): WorkerFactory {
  let factoryPromise: Promise<WorkerFactory> | undefined;
  return (...spawnArgs) => {
    factoryPromise ??= loadLazyModule(runtimeLoaders[language]()).then((runtime) =>
      withRuntime(workerFactory, ...runtime),
    );
    const endpointPromise = factoryPromise.then(
      (loadedFactory): WorkerEndpoint => loadedFactory(...spawnArgs),
    );
    return {
      post: (request) => void endpointPromise.then(({ post }) => post(request)).catch(spawnArgs[1]),
      terminate: () => void endpointPromise.then(({ terminate }) => terminate()).catch(() => {}),
    };
  };
}

/**
 * The fallback if no interpreter worker starts. Its workers reject each call, since custom code
 * must never run on the page's thread.
 */
export function createRejectingFactory(cause: unknown): WorkerFactory {
  const errorMessage =
    cause instanceof LazyModuleError
      ? cause.message
      : "custom code runs only in a worker, and this site forbids workers";
  return (onReply) => ({
    post: (request) =>
      void setTimeout(
        onReply,
        0,
        "module" in request ? { value: null } : { error: errorMessage, fatal: false },
      ),
    terminate() {},
  });
}
