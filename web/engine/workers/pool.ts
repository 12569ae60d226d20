import type { Language } from "../interpreter/languages.ts";
import { EngineClosedError } from "../util/errors.ts";
import { FairScheduler } from "./fair-scheduler.ts";
import { spawnInline } from "./spawn-inline.ts";
import { createRejectingFactory, withInterpreter } from "./spawn-interpreter.ts";
import { WorkerClient, type WorkerFactory } from "./worker-client.ts";

/** A computation that the pool advances one time slice at a time. */
export interface Schedulable {
  /** Between 0 and 1. */
  readonly progress: number;
  readonly isFinished: boolean;
  /** The total worker time, in ms. */
  readonly elapsedMs: number;
  /** The languages of its custom policies. */
  readonly languages: Language[];
  /** Returns the number of its unfinished chunks on `worker`. */
  countOpenChunks(worker: WorkerClient): number;
  /**
   * Sends `worker` a slice of at most `maxSliceMs`, and resolves on the reply. Returns undefined if
   * there is nothing to send.
   */
  dispatch(
    worker: WorkerClient,
    canOpenChunk: boolean,
    maxSliceMs: number,
  ): Promise<void> | undefined;
}

// A second slice is queued on each worker, so that the worker is not idle while a reply is in
// transit.
const maxSlicesInFlight = 2;
// These bound a worker's memory, however many policies and experiments there are.
const maxChunksPerOwner = 4;
const maxOwnersPerWorker = 8;

export class WorkerPool {
  /** Each worker, with the number of slices that it has in flight. */
  private readonly workerLoads = new Map<WorkerClient, number>();
  private readonly startingWorkers = new Set<WorkerClient>();
  private readonly scheduler = new FairScheduler();
  private readonly pendingAcquires: ((worker: WorkerClient) => void)[] = [];
  /** Replaces `workerFactory` after workers have failed to start. */
  private fallbackFactory?: WorkerFactory;
  private readonly customCodePools = new Map<string, WorkerPool>();
  private validationPool?: WorkerPool;

  constructor(
    private readonly workerFactory: WorkerFactory,
    private readonly module: Promise<WebAssembly.Module>,
    public size: number,
    private readonly createFallback: (cause: unknown) => WorkerFactory = () => spawnInline,
  ) {}

  /** Custom code runs in separate workers, so that a slow call delays no built-in policy. */
  getPoolForLanguages(languages: Language[]): WorkerPool {
    if (languages.length === 0) return this;
    let pool = this.customCodePools.get(languages.join());
    if (!pool || pool.fallbackFactory) {
      const workerFactory = languages.reduce(withInterpreter, this.workerFactory);
      pool = new WorkerPool(workerFactory, this.module, this.size, createRejectingFactory);
      this.customCodePools.set(languages.join(), pool);
    }
    return pool;
  }

  /**
   * Returns a one-worker pool that validates long documents, so that validation never queues behind
   * a slice.
   */
  getValidationPool(): WorkerPool {
    this.validationPool ??= new WorkerPool(this.workerFactory, this.module, 1);
    return this.validationPool;
  }

  /** All the work of one experiment has the same `owner`. */
  add(work: Schedulable, owner: object = work): void {
    this.getPoolForLanguages(work.languages).enqueueWork(work, owner);
  }

  private enqueueWork(work: Schedulable, owner: object): void {
    this.scheduler.add(work, owner);
    // Deferred, so that work that is added together starts together.
    queueMicrotask(() => this.dispatchSlices());
  }

  remove(work: Schedulable): void {
    this.scheduler.remove(work);
    for (const pool of this.customCodePools.values()) pool.remove(work);
  }

  /** Resolves to the least busy worker, for calls that bypass the scheduler. */
  acquireWorker(): Promise<WorkerClient> {
    this.startMissingWorkers();
    const [worker] = [...this.workerLoads].sort((a, b) => a[1] - b[1])[0] ?? [];
    return worker
      ? Promise.resolve(worker)
      : new Promise((resolve) => this.pendingAcquires.push(resolve));
  }

  /** Starts the workers that are missing, replacing any that have died. */
  startMissingWorkers(): void {
    for (const worker of this.workerLoads.keys())
      if (!worker.isAlive) this.workerLoads.delete(worker);
    while (this.workerLoads.size + this.startingWorkers.size < this.size) {
      try {
        this.startWorker();
      } catch (error) {
        this.handleStartFailure(error);
      }
    }
  }

  getMemoryBytes(): Promise<number[]> {
    return Promise.all([...this.workerLoads.keys()].map((worker) => worker.call("getMemoryBytes")));
  }

  /**
   * Terminates the idle workers, which restart on demand. Call it only when all work has finished.
   */
  terminateIdleWorkers(): void {
    for (const pool of this.customCodePools.values()) pool.terminateIdleWorkers();
    this.validationPool?.terminateIdleWorkers();
    for (const worker of this.workerLoads.keys())
      if (worker.isIdle) worker.stop(new Error("The worker was terminated because it was idle"));
  }

  close(): void {
    for (const pool of this.customCodePools.values()) pool.close();
    this.validationPool?.close();
    this.size = 0;
    for (const worker of [...this.workerLoads.keys(), ...this.startingWorkers])
      worker.stop(new EngineClosedError("the engine was closed"));
  }

  private startWorker(): void {
    const worker = new WorkerClient(this.fallbackFactory ?? this.workerFactory, this.module);
    this.startingWorkers.add(worker);
    worker.ready.then(
      () => {
        this.startingWorkers.delete(worker);
        this.workerLoads.set(worker, 0);
        for (const resolve of this.pendingAcquires.splice(0)) resolve(worker);
        this.dispatchSlices();
      },
      (error) => {
        this.startingWorkers.delete(worker);
        if (this.size === 0) return;
        this.handleStartFailure(error);
        this.startMissingWorkers();
      },
    );
  }

  /** Shrinks the pool to the workers that did start or, if none did, switches to the fallback. */
  private handleStartFailure(cause: unknown): void {
    this.size = this.workerLoads.size + this.startingWorkers.size;
    if (this.size > 0 || this.fallbackFactory) return;
    this.fallbackFactory = this.createFallback(cause);
    this.size = 1;
  }

  /** Gives every worker one slice before any gets a second. */
  private dispatchSlices(): void {
    if (this.scheduler.hasWork) this.startMissingWorkers();
    for (let queueDepth = 1; queueDepth <= maxSlicesInFlight; queueDepth++) {
      for (const [worker, load] of this.workerLoads)
        if (load < queueDepth) this.dispatchToWorker(worker, load);
    }
  }

  private dispatchToWorker(worker: WorkerClient, load: number): void {
    const queues = this.scheduler.getQueues();
    const openChunkCounts = queues.map((queue) =>
      queue.reduce((sum, work) => sum + work.countOpenChunks(worker), 0),
    );
    const canAddOwner = openChunkCounts.filter(Boolean).length < maxOwnersPerWorker;
    // Only an idle worker takes work from a lower-priority owner, since that slice delays the first
    // owner's next one.
    for (const [ownerIndex, queue] of queues.slice(0, load > 0 ? 1 : undefined).entries()) {
      const openChunkCount = openChunkCounts[ownerIndex] ?? 0;
      for (const work of queue) {
        const canOpenChunk = openChunkCount > 0 ? openChunkCount < maxChunksPerOwner : canAddOwner;
        const slice = work.dispatch(worker, canOpenChunk, this.scheduler.maxSliceMs);
        if (!slice) continue;
        this.addLoad(worker, 1);
        void slice.finally(() => {
          this.addLoad(worker, -1);
          this.dispatchSlices();
        });
        return;
      }
    }
  }

  private addLoad(worker: WorkerClient, sliceCount: number): void {
    const load = this.workerLoads.get(worker);
    if (load !== undefined) this.workerLoads.set(worker, load + sliceCount);
  }
}
