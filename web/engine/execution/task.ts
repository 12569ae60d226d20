import type { DecisionRecord } from "#generated/results.ts";
import { computeChunkEnd } from "../experiment/chunks.ts";
import type { Job } from "../experiment/job.ts";
import type { Outcome, PerRunRegret } from "../experiment/types.ts";
import { freeBuffers } from "../util/bytes.ts";
import { EngineClosedError, getErrorMessage } from "../util/errors.ts";
import type { Core } from "../wasm/core.ts";
import type { Schedulable } from "../workers/pool.ts";
import { allocateId, type WorkerClient, WorkerReplacedError } from "../workers/worker-client.ts";
import type { ChunkResult } from "../workers/worker-server.ts";
import { buildOutcomes } from "./outcomes.ts";
import { estimateTimeFraction, type ProgressSample } from "./time-estimate.ts";

// A chunk counts as max(1, bytesPerRun / bytesPerChunk) chunks towards a worker's limit.
const bytesPerChunk = 32e6;

interface RunRange {
  firstRun: number;
  endRun: number;
  /** A worker has already died while running this range. */
  hasCrashed?: boolean;
}

interface OpenChunk extends RunRange {
  id: number;
  worker: WorkerClient;
  /** The progress after the chunk's first slice, and after its latest. */
  firstSample?: ProgressSample;
  lastSample?: ProgressSample;
  isBusy: boolean;
}

/**
 * Executes all the runs of a job. Chunks go to any worker, and are merged in run order. After an
 * error the earlier chunks still finish, so that the error reported is the first one for any number
 * of workers. A chunk whose worker dies is retried once.
 */
export class Task implements Schedulable {
  error?: string;
  /** The printed output of each policy's code in the first run, or in the run that failed. */
  logs: string[] = [];
  /** The decision records of the merged chunks, if the job tests decisions. */
  readonly decisions: DecisionRecord[] = [];
  /** The total worker time, in ms. */
  elapsedMs = 0;
  /** True once evictTraces() has freed per-run traces. */
  hasEvictedTraces = false;
  private readonly openChunks = new Set<OpenChunk>();
  private retryRanges: RunRange[] = [];
  private readonly unmergedChunks = new Map<
    number,
    {
      endRun: number;
      summary: Float64Array;
      perRunRegret: PerRunRegret[];
      decisions?: DecisionRecord;
    }
  >();
  private readonly regretByChunk: PerRunRegret[][] = [];
  /** The end of the range of runs that are still required. */
  private endRun: number;
  private nextRun = 0;
  private finishedRunCount = 0;
  private finishedElapsedMs = 0;
  private mergedRunCount = 0;
  private summary?: Float64Array;
  private cachedOutcomes?: Outcome[];

  constructor(
    private readonly core: Core,
    readonly job: Job,
    private readonly onChange: () => void,
  ) {
    this.endRun = job.experiment.runs;
  }

  get languages(): Job["languages"] {
    return this.job.languages;
  }

  get isFinished(): boolean {
    return this.mergedRunCount === this.endRun;
  }

  get hasCurve(): boolean {
    return this.summary !== undefined;
  }

  get progress(): number {
    if (this.isFinished) return 1;
    let completedRunCount = this.finishedRunCount;
    for (const chunk of this.openChunks)
      completedRunCount += this.estimateChunkProgress(chunk) * (chunk.endRun - chunk.firstRun);
    return completedRunCount / this.job.experiment.runs;
  }

  get remainingRunCount(): number {
    return this.isFinished ? 0 : this.job.experiment.runs - this.finishedRunCount;
  }

  /** One for each of the job's policies; none until the first runs finish. */
  get outcomes(): Outcome[] {
    if (this.summary)
      this.cachedOutcomes ??= buildOutcomes(this.core, this.job, this.summary, this.regretByChunk);
    return this.cachedOutcomes ?? [];
  }

  countOpenChunks(worker: WorkerClient): number {
    const chunkCount = [...this.openChunks].filter((chunk) => chunk.worker === worker).length;
    return chunkCount * Math.max(1, this.job.bytesPerRun / bytesPerChunk);
  }

  dispatch(
    worker: WorkerClient,
    canOpenChunk: boolean,
    maxSliceMs: number,
  ): Promise<void> | undefined {
    if (this.isFinished) return undefined;
    // A call to a dead worker fails at once, which triggers the retry.
    const idleChunk = [...this.openChunks].find(
      (chunk) => !chunk.isBusy && (chunk.worker === worker || !chunk.worker.isAlive),
    );
    if (idleChunk) return this.advanceChunk(idleChunk, false, maxSliceMs);
    const runRange = canOpenChunk && (this.retryRanges.shift() ?? this.takeNextRunRange());
    if (!runRange) return undefined;
    const chunk = { ...runRange, id: allocateId(), worker, isBusy: false };
    this.openChunks.add(chunk);
    return this.advanceChunk(chunk, true, maxSliceMs);
  }

  /** Frees the open chunks on the workers. If the task is dispatched again, their runs restart. */
  release(): void {
    for (const { worker, id, firstRun, endRun, hasCrashed } of this.openChunks) {
      worker.releaseHandle(id);
      this.retryRanges.push({ firstRun, endRun, hasCrashed });
    }
    this.retryRanges.sort((a, b) => a.firstRun - b.firstRun);
    this.openChunks.clear();
  }

  /**
   * For a finished task, frees the summary and the per-run traces of all chunks but the first. The
   * outcomes are retained.
   */
  evictTraces(): void {
    const evictedEntries = this.regretByChunk
      .slice(1)
      .flat()
      .filter(({ traces }) => traces.length > 0);
    if (evictedEntries.length === 0 || this.outcomes.length === 0 || !this.summary) return;
    freeBuffers(this.summary, ...evictedEntries.map(({ traces }) => traces));
    // A chart may read the outcomes before they are recomputed, and a detached array would throw.
    for (const entry of evictedEntries) entry.traces = new Float32Array();
    this.hasEvictedTraces = true;
  }

  /** Discards the chunks that start at or after `fromRun`. */
  close(fromRun = 0): void {
    this.retryRanges = this.retryRanges.filter(({ firstRun }) => firstRun < fromRun);
    for (const chunk of this.openChunks) {
      if (chunk.firstRun < fromRun) continue;
      chunk.worker.releaseHandle(chunk.id);
      this.openChunks.delete(chunk);
    }
  }

  private estimateChunkProgress({ firstRun, endRun, firstSample, lastSample }: OpenChunk): number {
    const estimatedRunMs = this.job.millisecondsPerRun;
    const runMs =
      estimatedRunMs && this.finishedRunCount > 0
        ? this.finishedElapsedMs / this.finishedRunCount
        : estimatedRunMs;
    return firstSample && lastSample
      ? estimateTimeFraction(firstSample, lastSample, runMs && runMs * (endRun - firstRun))
      : 0;
  }

  private takeNextRunRange(): RunRange | undefined {
    const firstRun = this.nextRun;
    if (firstRun >= this.endRun) return undefined;
    this.nextRun = computeChunkEnd(this.job, firstRun);
    return { firstRun, endRun: this.nextRun };
  }

  private async advanceChunk(chunk: OpenChunk, isNew: boolean, maxSliceMs: number): Promise<void> {
    const { id, firstRun, endRun } = chunk;
    const { getDocument, detail, reference, evaluationOptions, policyCount } = this.job;
    // Slices start short, since a slider may still be moving, and then grow to reduce overhead.
    const sliceMs =
      detail === "finals" ? maxSliceMs : Math.min(maxSliceMs, 4 + this.elapsedMs / 20);
    chunk.isBusy = true;
    try {
      const openRequest = isNew
        ? { document: getDocument(), detail, reference, evaluationOptions, firstRun, endRun }
        : undefined;
      const { progress, result, elapsedMs } = await chunk.worker.call(
        "advance",
        id,
        sliceMs,
        policyCount,
        openRequest,
      );
      if (!this.openChunks.has(chunk)) return;
      chunk.isBusy = false;
      chunk.lastSample = { progress, elapsedMs: (chunk.lastSample?.elapsedMs ?? 0) + elapsedMs };
      chunk.firstSample ??= chunk.lastSample;
      this.elapsedMs += elapsedMs;
      if (result) this.finishChunk(chunk, result);
    } catch (error) {
      if (!this.openChunks.has(chunk)) return;
      const mayHaveCausedCrash = !(error instanceof WorkerReplacedError);
      if (
        chunk.worker.isAlive ||
        error instanceof EngineClosedError ||
        (mayHaveCausedCrash && chunk.hasCrashed)
      ) {
        this.stopAtPoint(this.mergedRunCount, getErrorMessage(error));
      } else {
        this.openChunks.delete(chunk);
        this.retryRanges.push({
          firstRun,
          endRun,
          hasCrashed: mayHaveCausedCrash || chunk.hasCrashed,
        });
      }
    }
    this.onChange();
  }

  private stopAtPoint(runIndex: number, error: string): void {
    this.error = error;
    this.endRun = runIndex;
    this.close(runIndex);
  }

  private finishChunk(chunk: OpenChunk, result: ChunkResult): void {
    this.openChunks.delete(chunk);
    if ("error" in result || (chunk.firstRun === 0 && this.error === undefined))
      this.logs = result.logs;
    if ("error" in result) {
      this.stopAtPoint(chunk.firstRun, result.error);
      return;
    }
    this.finishedRunCount += chunk.endRun - chunk.firstRun;
    this.finishedElapsedMs += chunk.lastSample?.elapsedMs ?? 0;
    this.unmergedChunks.set(chunk.firstRun, { endRun: chunk.endRun, ...result });
    for (
      let nextChunk = this.unmergedChunks.get(this.mergedRunCount);
      nextChunk;
      nextChunk = this.unmergedChunks.get(this.mergedRunCount)
    ) {
      this.unmergedChunks.delete(this.mergedRunCount);
      this.mergedRunCount = nextChunk.endRun;
      this.mergeSummary(nextChunk.summary);
      if (nextChunk.decisions) this.decisions.push(nextChunk.decisions);
      if (nextChunk.perRunRegret[0]?.finals.length) this.regretByChunk.push(nextChunk.perRunRegret);
    }
  }

  private mergeSummary(chunkSummary: Float64Array): void {
    const mergedSummary = this.summary;
    this.summary = mergedSummary ? this.core.merge(mergedSummary, chunkSummary) : chunkSummary;
    if (mergedSummary) freeBuffers(mergedSummary, chunkSummary);
    this.cachedOutcomes = undefined;
  }
}
