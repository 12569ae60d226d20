import { asRecord } from "../util/json-access.ts";
import { CoreTableCache } from "../wasm/large-tables.ts";
import type { WorkerMethod, WorkerReply, WorkerRequest, WorkerServer } from "./worker-server.ts";

/** A platform-independent handle to a started worker. */
export interface WorkerEndpoint {
  post(request: WorkerRequest): void;
  terminate(): void;
}

export type WorkerFactory = (
  onReply: (reply: WorkerReply) => void,
  onFailure: (error: Error) => void,
  /** Source that appends to `runtimesSource`, for a worker that runs custom code. */
  runtimesSource?: string,
) => WorkerEndpoint;

/**
 * The worker was terminated because it was busy with cancelled work. Its other work did not cause
 * the failure.
 */
export class WorkerReplacedError extends Error {}

const cancelledWorkTimeoutMs = 1000;

interface PendingCall {
  /** The id of the chunk or replay that the call works on. */
  id?: unknown;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Calls the methods of a worker's WorkerServer. */
export class WorkerClient {
  private readonly pendingCalls: PendingCall[] = [];
  private readonly endpoint: WorkerEndpoint;
  private failure?: Error;
  private readonly tableCache = new CoreTableCache((...tableArgs) =>
    this.call("storeTable", ...tableArgs).catch((error) => this.stop(error)),
  );
  /** Settles once the worker has loaded the core. */
  readonly ready: Promise<unknown>;

  constructor(workerFactory: WorkerFactory, modulePromise: Promise<WebAssembly.Module>) {
    this.endpoint = workerFactory(
      (reply) => this.handleReply(reply),
      (error) => this.stop(error),
    );
    this.ready = modulePromise.then((module) => this.send({ module }));
  }

  get isAlive(): boolean {
    return this.failure === undefined;
  }

  get isIdle(): boolean {
    return this.pendingCalls.length === 0;
  }

  call<M extends WorkerMethod>(
    method: M,
    ...args: Parameters<WorkerServer[M]>
  ): Promise<ReturnType<WorkerServer[M]>> {
    const { document } = asRecord(args.at(-1));
    if (typeof document === "string") this.tableCache.storeReferencedTables(document);
    return this.send({ method, args }) as Promise<ReturnType<WorkerServer[M]>>;
  }

  /** Frees a chunk or replay. A dead worker has already freed everything. */
  releaseHandle(id: number): void {
    // A slice cannot be interrupted, and one step can exceed `cancelledWorkTimeoutMs`.
    const timer = setInterval(() => {
      if (this.pendingCalls[0]?.id === id)
        this.stop(new WorkerReplacedError("its worker was replaced"));
    }, cancelledWorkTimeoutMs);
    const clearTimer = () => clearInterval(timer);
    this.call("close", id).then(clearTimer, clearTimer);
  }

  stop(reason: Error): void {
    this.failure ??= reason;
    this.endpoint.terminate();
    for (const call of this.pendingCalls.splice(0)) call.reject(reason);
  }

  private send(request: WorkerRequest): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.endpoint.post(request);
      const isSlice = "method" in request && ["advance", "seek"].includes(request.method);
      this.pendingCalls.push({ id: isSlice ? request.args[0] : undefined, resolve, reject });
    });
  }

  private handleReply(reply: WorkerReply): void {
    if ("value" in reply) this.pendingCalls.shift()?.resolve(reply.value);
    else if (reply.fatal) this.stop(new Error(`its worker crashed (${reply.error})`));
    else this.pendingCalls.shift()?.reject(new Error(reply.error));
  }
}

let lastId = 0;

/** Returns a unique id for a chunk or replay on a worker. */
export function allocateId(): number {
  return ++lastId;
}
