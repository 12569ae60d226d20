import { setTimeout as sleep } from "node:timers/promises";

const timeoutSeconds = 120;

/** Calls `getValue` until it returns or resolves to a truthy value, and returns that. A rejection is retried. */
export async function waitUntil(getValue, description = String(getValue)) {
  const deadlineMs = performance.now() + 1000 * timeoutSeconds;
  let lastResult = null;
  while (performance.now() < deadlineMs) {
    const result = getValue();
    const isAsynchronous = result instanceof Promise;
    lastResult = isAsynchronous ? await result.catch((error) => error) : result;
    if (lastResult && !(lastResult instanceof Error)) return lastResult;
    // An asynchronous condition is a round trip to a browser, so it is polled less often.
    await sleep(isAsynchronous ? 50 : 2);
  }
  throw new Error(`Timed out after ${timeoutSeconds} s waiting for ${description}: ${lastResult}`);
}
