import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import source from "#generated/worker.ts";
import type { WorkerFactory } from "./worker-client.ts";

/** A worker prevents the process from exiting only while a reply is pending. */
export const spawnWorker: WorkerFactory = (onReply, onFailure, runtimesSource = "") => {
  const script = `${source};var runtimes=[];${runtimesSource}host.serve(require("node:worker_threads").parentPort,runtimes)`;
  const worker = new Worker(script, { eval: true, execArgv: [] });
  let pendingReplyCount = 0;
  worker.on("message", (reply) => {
    if (--pendingReplyCount === 0) worker.unref();
    onReply(reply);
  });
  worker.on("error", (error) => onFailure(new Error(`its worker stopped (${error.message})`)));
  worker.on("exit", () => onFailure(new Error("its worker stopped")));
  return {
    post(request) {
      if (pendingReplyCount++ === 0) worker.ref();
      worker.postMessage(request);
    },
    terminate: () => void worker.terminate(),
  };
};

export function getDefaultWorkerCount(): number {
  return availableParallelism();
}
