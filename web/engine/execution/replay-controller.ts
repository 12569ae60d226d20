import type { Frame } from "#generated/results.ts";
import { getLanguages } from "../experiment/groups.ts";
import { serialiseJobDocument } from "../experiment/job.ts";
import type { ValidatedExperiment } from "../experiment/types.ts";
import { EngineClosedError, getErrorMessage } from "../util/errors.ts";
import type { WorkerPool } from "../workers/pool.ts";
import { allocateId, type WorkerClient, WorkerReplacedError } from "../workers/worker-client.ts";

/** A frame, the progress of seeking to it, or an error. */
export type ReplayUpdate =
  | { frame: Frame; validated: ValidatedExperiment; policy: number }
  | { progress: number }
  | { error: string };

interface SeekTarget {
  validated: ValidatedExperiment;
  policy: number;
  document: string;
  run: number;
  round: number;
}

const sliceMilliseconds = 15;
const maxPrefetchSlices = 600;

/**
 * Replays one run on a worker. If several rounds are requested during a seek, it skips to the
 * latest.
 */
export class ReplayController {
  private target?: SeekTarget;
  private replay?: {
    id: number;
    worker: WorkerClient;
    document: string;
    run: number;
    prefetchSliceCount: number;
  };
  private isSeeking = false;
  private lastRound?: number;

  constructor(
    private readonly pool: WorkerPool,
    private readonly onReplayUpdate: (update: ReplayUpdate) => void,
  ) {}

  showRound(
    validatedExperiment: ValidatedExperiment,
    policyIndex: number,
    runIndex: number,
    round: number,
  ): void {
    this.target = {
      validated: validatedExperiment,
      policy: policyIndex,
      document: serialiseJobDocument(validatedExperiment, [policyIndex]),
      run: runIndex,
      round,
    };
    if (this.replay?.document !== this.target.document) this.releaseReplay();
    if (!this.isSeeking) void this.seek();
  }

  /**
   * While no seek is pending, simulates up to `lastRound`, so that a later seek finds a nearby
   * snapshot.
   */
  prefetch(lastRound?: number): void {
    this.lastRound = lastRound;
    if (!this.isSeeking) void this.seek();
  }

  /** Stops seeking, but retains the replay. */
  pause(): void {
    this.target = undefined;
  }

  close(): void {
    this.pause();
    this.releaseReplay();
  }

  private releaseReplay(): void {
    this.replay?.worker.releaseHandle(this.replay.id);
    this.replay = undefined;
  }

  private async seek(): Promise<void> {
    this.isSeeking = true;
    // A target whose worker dies is retried once.
    let crashedTarget: SeekTarget | undefined;
    while (this.target || (await this.runPrefetchSlice()) || this.target) {
      const { target } = this;
      if (!target) continue;
      const update = await this.runSeekSlice(target).catch((error) => {
        const hasDied = this.replay?.worker.isAlive === false;
        const canRetry =
          error instanceof WorkerReplacedError || (hasDied && crashedTarget !== target);
        if (hasDied) crashedTarget = target;
        this.releaseReplay();
        return canRetry && !(error instanceof EngineClosedError)
          ? { progress: 0 }
          : { error: getErrorMessage(error) };
      });
      if (!this.target) continue;
      if (this.target === target && !("progress" in update)) this.target = undefined;
      this.onReplayUpdate(update);
    }
    this.isSeeking = false;
  }

  /** Runs one prefetch slice. Returns false if there is nothing to prefetch. */
  private async runPrefetchSlice(): Promise<boolean> {
    const { replay, lastRound } = this;
    if (!replay || !lastRound || replay.prefetchSliceCount >= maxPrefetchSlices) return false;
    try {
      const { progress } = await replay.worker.call(
        "seek",
        replay.id,
        lastRound,
        sliceMilliseconds,
      );
      replay.prefetchSliceCount =
        progress === 1 ? maxPrefetchSlices : replay.prefetchSliceCount + 1;
    } catch {
      // The error is reported if its round is later requested.
      this.releaseReplay();
    }
    return true;
  }

  private async runSeekSlice({
    validated,
    policy,
    document,
    run,
    round,
  }: SeekTarget): Promise<ReplayUpdate> {
    let replay = this.replay;
    const isNew = replay?.document !== document || replay.run !== run || !replay.worker.isAlive;
    if (!replay || isNew) {
      this.releaseReplay();
      const pool = this.pool.getPoolForLanguages(getLanguages(validated.experiment, [policy]));
      replay = {
        id: allocateId(),
        worker: await pool.acquireWorker(),
        document,
        run,
        prefetchSliceCount: 0,
      };
      if (!this.target) return { progress: 0 };
      this.replay = replay;
    }
    const { progress, frame } = await replay.worker.call(
      "seek",
      replay.id,
      round,
      sliceMilliseconds,
      isNew ? { document, run } : undefined,
    );
    return frame === undefined ? { progress } : { frame: JSON.parse(frame), validated, policy };
  }
}
