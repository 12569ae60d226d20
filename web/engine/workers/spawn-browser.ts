import source from "#generated/worker.ts";
import type { WorkerFactory } from "./worker-client.ts";

const blobUrls = new Map<string, string>();

/**
 * Starts the worker from a blob URL, which works from file://, in a sandboxed frame and across
 * origins.
 */
export const spawnWorker: WorkerFactory = (onReply, onFailure, runtimesSource = "") => {
  const scriptParts = [source, ";var runtimes=[];", runtimesSource, "host.serve(self,runtimes)"];
  const url =
    blobUrls.get(runtimesSource) ??
    URL.createObjectURL(new Blob(scriptParts, { type: "text/javascript" }));
  blobUrls.set(runtimesSource, url);
  const worker = new Worker(url);
  worker.onmessage = (event) => onReply(event.data);
  worker.onmessageerror = () => onFailure(new Error("its worker sent an unreadable reply"));
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(new Error(`its worker stopped (${event.message ?? "not allowed here"})`));
  };
  return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
};

/** Leaves one CPU core free for the page, except on machines with at most four. */
export function getDefaultWorkerCount(): number {
  const coreCount = navigator.hardwareConcurrency;
  return coreCount <= 4 ? coreCount : Math.min(coreCount - 1, 12);
}
