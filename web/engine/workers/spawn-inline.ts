import type { WorkerFactory } from "./worker-client.ts";
import { serve, type WorkerRequest } from "./worker-server.ts";

/** Runs on the calling thread, one slice per event-loop task, for sites that forbid workers. */
export const spawnInline: WorkerFactory = (onReply) => {
  let deliverRequest: (event: { data: WorkerRequest }) => void;
  serve({
    addEventListener(_type, listener) {
      deliverRequest = listener;
    },
    postMessage: onReply,
  });
  return { post: (data) => void setTimeout(() => deliverRequest({ data })), terminate() {} };
};
