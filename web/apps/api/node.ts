// Node entry point of the package. Idle workers do not keep the process alive.
import { Engine } from "../../engine/engine.ts";
import { getDefaultWorkerCount, spawnWorker } from "../../engine/workers/spawn-node.ts";
import { createApiFunctions } from "./functions.ts";

export { LinkError } from "../../engine/link/link.ts";
export { DocumentError } from "../../engine/util/errors.ts";

let enginePromise: Promise<Engine> | undefined;

export const { check, run, makeLink, readLink } = createApiFunctions(() => {
  enginePromise ??= Engine.start(spawnWorker, getDefaultWorkerCount());
  return enginePromise;
});

/** Always throws. Exported so that code shared with the browser can import `mount`. */
export function mount(): never {
  throw new Error("mount() needs a browser");
}
