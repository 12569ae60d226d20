// The worker's side of the protocol. Each request runs one time slice, so the caller pauses or
// cancels by sending no further requests.

import { detailLevels } from "#generated/enums.ts";
import type { DecisionRecord } from "#generated/results.ts";
import type { Job } from "../experiment/job.ts";
import type { PerRunRegret } from "../experiment/types.ts";
import type { Interpreter } from "../interpreter/interpreter.ts";
import type { Runtime, RuntimeSettings } from "../interpreter/runtime.ts";
import { getErrorMessage } from "../util/errors.ts";
import { asRecord, type MergedUnion } from "../util/json-access.ts";
import { type Chunk, type Core, instantiateCore, type Replay, unwrapResult } from "../wasm/core.ts";
import { isLongDocument, type ValidationMethod } from "./validation.ts";

export interface ChunkSpec extends Pick<Job, "detail" | "reference" | "evaluationOptions"> {
  document: string;
  firstRun: number;
  endRun: number;
}

export type ChunkResult = (
  | { summary: Float64Array; perRunRegret: PerRunRegret[]; decisions?: DecisionRecord }
  | { error: string }
) & {
  /** The printed output of each policy's code in run 0, or in the run that failed. */
  logs: string[];
};

export class WorkerServer {
  private readonly chunks = new Map<number, Chunk>();
  private readonly runBudgetIds = new Set<number>();
  private readonly replays = new Map<number, Replay>();

  constructor(private readonly core: Core) {}

  /**
   * `openRequest` is sent with a chunk's first slice. The last slice returns the chunk's results
   * and closes it.
   */
  advance(id: number, budgetMs: number, policyCount: number, openRequest?: ChunkSpec) {
    let startTimeMs = this.readClockMs();
    if (openRequest) {
      const {
        document,
        firstRun,
        endRun,
        detail,
        reference = -1,
        evaluationOptions = {},
      } = openRequest;
      const chunk = unwrapResult(
        this.core.openChunk(document, firstRun, endRun, detailLevels[detail], reference),
      );
      this.chunks.set(id, chunk);
      if (evaluationOptions.hasRunBudget) this.runBudgetIds.add(id);
      if (
        evaluationOptions.decisionTolerance !== undefined &&
        reference >= 0 &&
        this.core.interpreter
      )
        chunk.testDecisions(evaluationOptions.decisionTolerance);
      // A large document is parsed only once, so exclude that time from the estimate of the
      // remaining work.
      if (isLongDocument(document) || document.includes('"stored"'))
        startTimeMs = this.readClockMs();
    }
    const chunk = getOpenHandle(this.chunks, id);
    this.applyRunBudget(id);
    const advanceResult = chunk.advance(budgetMs);
    const progress = "value" in advanceResult ? advanceResult.value : 1;
    const readPerRunRegret = (_: unknown, policyIndex: number): PerRunRegret => ({
      traces: chunk.traces(policyIndex),
      finals: chunk.finals(policyIndex),
      stops: chunk.stops(policyIndex),
    });
    const readLogs = () =>
      Array.from({ length: policyCount }, (_, policyIndex) => chunk.log(policyIndex));
    let result: ChunkResult | undefined;
    if ("error" in advanceResult) result = { error: advanceResult.error.cause, logs: readLogs() };
    else if (progress === 1) {
      const perRunRegret = Array.from({ length: policyCount }, readPerRunRegret);
      result = {
        summary: chunk.summary(),
        perRunRegret,
        logs: readLogs(),
        decisions: JSON.parse(chunk.decisions()) ?? undefined,
      };
    }
    if (result) this.close(id);
    return { progress, result, elapsedMs: this.readClockMs() - startTimeMs };
  }

  seek(
    id: number,
    round: number,
    budgetMs: number,
    openRequest?: { document: string; run: number },
  ) {
    this.applyRunBudget(id);
    if (openRequest)
      this.replays.set(
        id,
        unwrapResult(this.core.openReplay(openRequest.document, 0, openRequest.run)),
      );
    const replay = getOpenHandle(this.replays, id);
    const progress = unwrapResult(replay.seek(round, budgetMs));
    return { progress, frame: progress === 1 ? unwrapResult(replay.frame()) : undefined };
  }

  check(method: ValidationMethod, { document }: { document: string }) {
    const startTimeMs = performance.now();
    return { result: this.core[method](document), elapsedMs: performance.now() - startTimeMs };
  }

  storeTable(id: number, rowCount: number, columnMajorValues: Float64Array): void {
    unwrapResult(this.core.storeTable(id, rowCount, columnMajorValues));
  }

  close(id: number): void {
    this.runBudgetIds.delete(id);
    for (const handles of [this.chunks, this.replays]) {
      handles.get(id)?.delete();
      handles.delete(id);
    }
  }

  getMemoryBytes(): number {
    return this.core.memoryBytes();
  }

  /**
   * Sets the interpreter's run budget flag for the runs that chunk or replay `id` is about to
   * start.
   */
  private applyRunBudget(id: number): void {
    if (this.core.interpreter) this.core.interpreter.hasRunBudget = this.runBudgetIds.has(id);
  }

  /** Returns the time in ms, excluding the time spent compiling custom code. */
  private readClockMs(): number {
    return performance.now() - (this.core.interpreter?.compileMilliseconds ?? 0);
  }
}

function getOpenHandle<T>(handles: Map<number, T>, id: number): T {
  const handle = handles.get(id);
  if (!handle) throw new Error(`No open chunk or replay has id ${id}`);
  return handle;
}

export type WorkerMethod = keyof WorkerServer;
export type WorkerRequest =
  | { module: WebAssembly.Module; runtimeInputs?: unknown[] }
  | { method: WorkerMethod; args: unknown[] };
/** Replies come in the order of their requests. After a fatal one, the worker is unusable. */
export type WorkerReply = { value: unknown } | { error: string; fatal: boolean };

interface WorkerPort {
  addEventListener(type: "message", listener: (event: { data: WorkerRequest }) => void): void;
  postMessage(reply: WorkerReply, transferList?: ArrayBuffer[]): void;
}

/** The exports of a runtime's bundled source. */
interface RuntimeModule {
  Interpreter: typeof Interpreter;
  start(input: unknown, settings: RuntimeSettings): Runtime;
}

/**
 * Handles the requests on `port`. The first request carries the compiled core and each runtime's
 * input.
 */
export function serve(port: WorkerPort, runtimes: RuntimeModule[] = []): void {
  let server: WorkerServer;
  let interpreter: Interpreter | undefined;

  async function handleRequest(request: WorkerRequest): Promise<unknown> {
    if ("method" in request) {
      if (interpreter) await interpreter.prepare();
      return Reflect.apply(server[request.method], server, request.args);
    }
    const core = await instantiateCore(request.module);
    server = new WorkerServer(core);
    const lastRuntime = runtimes.at(-1);
    if (lastRuntime) {
      const { runtimeInputs = [] } = request;
      interpreter = new lastRuntime.Interpreter(
        runtimes.map(({ start }, index) => start(runtimeInputs[index], { serve: core._serve })),
      );
      core.interpreter = interpreter;
      core.installInterpreter();
    }
    return null;
  }

  let requestQueue = Promise.resolve();
  port.addEventListener("message", ({ data }) => {
    requestQueue = requestQueue.then(async () => {
      try {
        const value = await handleRequest(data);
        // Transfer the large buffers, since copies would stay in memory until the worker's next
        // full garbage collection.
        const { summary, perRunRegret = [] } = (asRecord(value).result ??
          {}) as MergedUnion<ChunkResult>;
        const largeArrays = summary
          ? [summary, ...perRunRegret.map(({ traces }: PerRunRegret) => traces)]
          : [];
        port.postMessage(
          { value },
          largeArrays.map(({ buffer }) => buffer as ArrayBuffer),
        );
      } catch (error) {
        port.postMessage({
          error: getErrorMessage(error),
          fatal: error instanceof WebAssembly.RuntimeError,
        });
      }
    });
  });
}
