import knownAnswer from "#generated/known-answer.ts";
import type { DecisionRecord, Deviation } from "#generated/results.ts";
import { Comparison, type ComparisonResults, type Progress } from "./execution/comparison.ts";
import { ReplayController, type ReplayUpdate } from "./execution/replay-controller.ts";
import { RunDistribution } from "./execution/run-distribution.ts";
import type { ClaimEvaluationOptions, RecordingOptions } from "./experiment/job.ts";
import type { Experiment, ValidatedExperiment } from "./experiment/types.ts";
import { pythonDownload } from "./interpreter/python-download.ts";
import { buildReport, type Report } from "./report/report.ts";
import { DocumentError, getErrorMessage } from "./util/errors.ts";
import { type Core, instantiateCore, unwrapResult } from "./wasm/core.ts";
import { compileCore } from "./wasm/module.ts";
import { computeSelfTestDigest } from "./wasm/self-test.ts";
import { WorkerPool } from "./workers/pool.ts";
import { isLongDocument, ValidationRequest } from "./workers/validation.ts";
import type { WorkerFactory } from "./workers/worker-client.ts";

export interface RunOptions extends RecordingOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/**
 * Holds a core on this thread, for validation and merging, and a pool of workers for simulation.
 */
export class Engine {
  readonly runDistribution: RunDistribution;
  readonly significance: Pick<Core, "isSignificantlyLower" | "isSignificantDifference">;

  private constructor(
    private readonly core: Core,
    readonly pool: WorkerPool,
  ) {
    this.runDistribution = new RunDistribution(core);
    this.significance = core;
  }

  /** Workers start on demand or, if `isEager`, while the core is being decompressed. */
  static async start(
    workerFactory: WorkerFactory,
    workerCount: number,
    isEager = false,
  ): Promise<Engine> {
    const modulePromise = Promise.resolve().then(compileCore);
    const pool = new WorkerPool(workerFactory, modulePromise, workerCount);
    if (isEager) pool.startMissingWorkers();
    try {
      const core = await instantiateCore(await modulePromise);
      if (computeSelfTestDigest(core) !== knownAnswer)
        throw new Error(
          "this browser's WebAssembly failed the numerical self-test, so its results cannot be trusted",
        );
      // Wait for a worker, so that the first slices are dispatched at once and run during page
      // layout.
      if (isEager) await pool.acquireWorker();
      return new Engine(core, pool);
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** Takes a document or its JSON text. Throws DocumentError. */
  check(document: Experiment | object | string): ValidatedExperiment {
    return new ValidationRequest(document).validateLocally(this.core);
  }

  /**
   * As check(), but a document for which isLongDocument() is true is validated on a worker, so that
   * this thread is not blocked.
   */
  async checkAsync(document: Experiment | object | string): Promise<ValidatedExperiment> {
    const request = new ValidationRequest(document);
    if (!isLongDocument(request.text)) return request.validateLocally(this.core);
    const validationPool = this.pool.getValidationPool();
    const { read, elapsedMs } = await request
      .validateOnWorker(await validationPool.acquireWorker())
      .catch((error) => {
        throw new DocumentError("", `could not be checked: ${getErrorMessage(error)}`);
      });
    // WebAssembly memory never shrinks, so terminate the worker after a validation of over 300 ms.
    if (elapsedMs > 300) validationPool.terminateIdleWorkers();
    return read();
  }

  /**
   * Projects `means` onto `structure`, minimising the change to the `pinned` arm. Throws
   * DocumentError.
   */
  fitMeans(request: { structure: unknown; means: unknown; pinned?: number }): number[] {
    return [...unwrapResult(this.core.fitMeans(JSON.stringify(request)))];
  }

  createComparison(onChange: () => void): Comparison {
    return new Comparison(this.core, this.pool, onChange);
  }

  createReplayController(onReplayUpdate: (update: ReplayUpdate) => void): ReplayController {
    return new ReplayController(this.pool, onReplayUpdate);
  }

  /** Runs an experiment to its end. A policy that fails has an `error` in the report. */
  async run(validatedExperiment: ValidatedExperiment, options?: RunOptions): Promise<Report> {
    return buildReport(
      await this.runComparison(validatedExperiment, options),
      this.runDistribution,
    );
  }

  /**
   * As run(), for evaluating claims. Also returns each policy's `decisions`, if they were tested.
   */
  async runForClaims(
    validatedExperiment: ValidatedExperiment,
    options: RunOptions,
    evaluationOptions: ClaimEvaluationOptions,
  ) {
    const results = await this.runComparison(validatedExperiment, options, evaluationOptions);
    const decisions = results.policies.map((policy) => policy.decisions ?? []);
    return { report: buildReport(results, this.runDistribution), decisions };
  }

  findDeviation(
    records: DecisionRecord[],
    horizon: number,
    tolerance: number,
  ): Deviation | undefined {
    const eventCounts = records.flatMap((record) => record.eventCounts);
    return JSON.parse(this.core.findDeviation(eventCounts, horizon, tolerance)) ?? undefined;
  }

  /**
   * As run(), but returns the results in the form that charts use. An exception from `onProgress`
   * rejects only this run.
   */
  async runComparison(
    validatedExperiment: ValidatedExperiment,
    { onProgress, signal, ...recordingOptions }: RunOptions = {},
    evaluationOptions?: ClaimEvaluationOptions,
  ): Promise<ComparisonResults & { checked: ValidatedExperiment }> {
    signal?.throwIfAborted();
    let reportProgress = () => {};
    let onAbort = () => {};
    const comparison = this.createComparison(() => reportProgress());
    comparison.load(validatedExperiment, recordingOptions, evaluationOptions);
    const unsubscribe = pythonDownload.subscribe(() => reportProgress());
    try {
      await new Promise<void>((resolve, reject) => {
        const stopComparison = (cause: unknown) => {
          comparison.pause();
          reportProgress = () => {};
          reject(cause);
        };
        onAbort = () => stopComparison(signal?.reason);
        reportProgress = () => {
          try {
            const { fraction } = pythonDownload;
            onProgress?.({
              ...comparison.progress,
              ...(fraction !== undefined && { pythonShare: fraction }),
            });
          } catch (error) {
            stopComparison(error);
          }
          if (comparison.isFinished) resolve();
        };
        signal?.addEventListener("abort", onAbort);
        comparison.resume();
      });
    } finally {
      unsubscribe();
      comparison.cancel();
      signal?.removeEventListener("abort", onAbort);
    }
    return { checked: validatedExperiment, ...comparison.comparisonResults };
  }
}
