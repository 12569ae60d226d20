import { Engine } from "../../engine/engine.ts";
import { getDefaultWorkerCount, spawnWorker } from "../../engine/workers/spawn-browser.ts";

let enginePromise: Promise<Engine> | undefined;

/**
 * Returns the page's singleton engine. An iframe is likely one of many, so it uses at most 4
 * workers.
 */
export function getSharedEngine(isEager = false): Promise<Engine> {
  enginePromise ??= Engine.start(
    spawnWorker,
    Math.min(getDefaultWorkerCount(), window === parent ? Number.POSITIVE_INFINITY : 4),
    isEager,
  );
  return enginePromise;
}
