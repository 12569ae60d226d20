import { getPointCoordinates, getPointExperiment, orderCoarseToFine } from "../experiment/grid.ts";
import { getLanguages } from "../experiment/groups.ts";
import { type ClaimEvaluationOptions, createJob } from "../experiment/job.ts";
import { groupPointPolicies, type PointPolicyGroup } from "../experiment/point-groups.ts";
import type { Axes, Outcome, RunSpecification, ValidatedExperiment } from "../experiment/types.ts";
import type { Core } from "../wasm/core.ts";
import type { Schedulable } from "../workers/pool.ts";
import { isLongDocument, ValidationRequest } from "../workers/validation.ts";
import type { WorkerClient } from "../workers/worker-client.ts";
import { SweepPoints } from "./points.ts";
import { SweptPolicy } from "./swept-policy.ts";
import { Task } from "./task.ts";

// Points are validated on this thread, which saves a round trip to a worker, until
// `maxSlowValidations` consecutive validations take at least `slowValidationMs`.
const slowValidationMs = 8;
const maxSlowValidations = 2;

/**
 * Runs a group of policies at the points of a sweep, in coarse-to-fine order, with several points
 * in progress at once. Curves are indexed by point. The sweep stops at the first point, in that
 * order, that has an error.
 */
export class Sweep implements Schedulable {
  error?: string;
  /** As Task.logs, for the first point or the point that failed. */
  readonly logs: (string | undefined)[] = [];
  readonly languages: Schedulable["languages"];
  /** The worker time in ms for the points that have finished. */
  private finishedElapsedMs = 0;
  readonly points: SweepPoints;
  readonly outcomes: Outcome[];
  private readonly pointOrder: number[];
  /** Keyed by policy index in the document. */
  private readonly sweptPolicies: Map<number, SweptPolicy>;
  /** `weight` is the task's contribution to `totalWeight`. */
  private readonly activeTasks = new Map<Task, { orderIndex: number; weight: number }>();
  /** The worker that is validating each point, keyed by index in `pointOrder`. */
  private readonly pendingValidations = new Map<number, WorkerClient>();
  /** The number of consecutive validations that were slow, or produced no task. */
  private slowValidationCount = 0;
  private startedCount = 0;
  /** The index in `pointOrder` at which the sweep ends. */
  private endIndex: number;
  private finishedWeight = 0;
  private readonly totalWeight: number;

  constructor(
    private readonly core: Core,
    private readonly validated: ValidatedExperiment,
    private readonly axes: Axes,
    /** The indices of the policies whose results are reported. */
    private readonly policies: number[],
    private readonly reference: number | undefined,
    /** Sweeps whose results may be reused. */
    earlierSweeps: Sweep[],
    private readonly onChange: () => void,
    private readonly evaluationOptions?: ClaimEvaluationOptions,
  ) {
    this.pointOrder = orderCoarseToFine(axes);
    this.endIndex = this.pointOrder.length;
    this.languages = getLanguages(validated.experiment, [...policies, reference ?? -1]);
    this.totalWeight = this.pointOrder.reduce(
      (sum, pointIndex) => sum + this.estimatePointWeight(pointIndex),
      0,
    );
    this.points = new SweepPoints(this.pointOrder.length);
    this.sweptPolicies = new Map(
      policies.map((policyIndex) => [
        policyIndex,
        new SweptPolicy(validated, axes, policyIndex, reference),
      ]),
    );
    const earlierPolicies = earlierSweeps.flatMap((sweep) => [...sweep.sweptPolicies.values()]);
    for (const sweptPolicy of this.sweptPolicies.values())
      sweptPolicy.inheritResults(earlierPolicies);
    this.outcomes = [...this.sweptPolicies.values()].map(({ outcome }) => outcome);
  }

  get isFinished(): boolean {
    return this.startedCount >= this.endIndex && this.unfinishedCount === 0;
  }

  /** True once the first 9 points, or all if there are fewer, have finished. */
  get hasCurve(): boolean {
    return this.startedCount - this.unfinishedCount >= Math.min(this.pointOrder.length, 9);
  }

  get elapsedMs(): number {
    return [...this.activeTasks.keys()].reduce(
      (sum, task) => sum + task.elapsedMs,
      this.finishedElapsedMs,
    );
  }

  get progress(): number {
    if (this.isFinished) return 1;
    let completedWeight = this.finishedWeight;
    for (const [task, { weight }] of this.activeTasks) completedWeight += task.progress * weight;
    return completedWeight / this.totalWeight;
  }

  get remainingRunCount(): number {
    return (
      (this.pointOrder.length - this.startedCount + this.unfinishedCount) *
      this.validated.experiment.runs
    );
  }

  countOpenChunks(worker: WorkerClient): number {
    const validationCount = [...this.pendingValidations.values()].filter(
      (validator) => validator === worker,
    ).length;
    return [...this.activeTasks.keys()].reduce(
      (sum, task) => sum + task.countOpenChunks(worker),
      validationCount,
    );
  }

  dispatch(
    worker: WorkerClient,
    canOpenChunk: boolean,
    maxSliceMs: number,
  ): Promise<void> | undefined {
    if (this.isFinished) return undefined;
    for (const task of this.activeTasks.keys()) {
      const slice = task.dispatch(worker, canOpenChunk, maxSliceMs);
      if (slice) return slice;
    }
    if (!canOpenChunk || this.startedCount >= this.endIndex) return undefined;
    const orderIndex = this.startedCount++;
    const startTimeMs = performance.now();
    const { experiment, presentPolicies } = getPointExperiment(
      this.validated.experiment,
      this.axes,
      this.pointOrder[orderIndex] ?? 0,
    );
    const request = new ValidationRequest(experiment, "checkPoint");
    if (isLongDocument(request.text) || this.slowValidationCount >= maxSlowValidations)
      return this.validateOnWorker(worker, orderIndex, presentPolicies, request);
    const task = this.openChunks(orderIndex, presentPolicies, () =>
      request.validateLocally(this.core),
    );
    this.recordValidationTime(task, performance.now() - startTimeMs);
    return task?.dispatch(worker, true, maxSliceMs) ?? Promise.resolve().then(this.onChange);
  }

  release(): void {
    for (const task of this.activeTasks.keys()) task.release();
  }

  /** The number of points that have started but not finished. */
  private get unfinishedCount(): number {
    return (
      new Set([...this.activeTasks.values()].map(({ orderIndex }) => orderIndex)).size +
      this.pendingValidations.size
    );
  }

  /** Returns the point's approximate relative cost. */
  private estimatePointWeight(pointIndex: number): number {
    const { x, y } = this.axes;
    const scalesCost = (axisIndex: number) =>
      [x, y][axisIndex]?.variables.some(({ path }) => /^(horizon|runs)$|\.arms$/.test(path));
    return getPointCoordinates(this.axes, pointIndex).reduce(
      (weight, value, axisIndex) => (scalesCost(axisIndex) ? weight * value : weight),
      1,
    );
  }

  private recordValidationTime(task: Task | undefined, elapsedMs: number): void {
    this.slowValidationCount =
      task && elapsedMs < slowValidationMs ? 0 : this.slowValidationCount + 1;
  }

  private async validateOnWorker(
    worker: WorkerClient,
    orderIndex: number,
    presentPolicies: number[],
    request: ValidationRequest,
  ): Promise<void> {
    this.pendingValidations.set(orderIndex, worker);
    // If the worker has died, validate on this thread instead.
    const { read, elapsedMs } = await request
      .validateOnWorker(worker)
      .catch(() => ({ read: () => request.validateLocally(this.core), elapsedMs: 0 }));
    this.finishedElapsedMs += elapsedMs;
    if (orderIndex < this.endIndex)
      this.recordValidationTime(this.openChunks(orderIndex, presentPolicies, read), elapsedMs);
    this.pendingValidations.delete(orderIndex);
    this.onChange();
  }

  /** Creates the point's tasks and returns the first, or undefined if there is nothing to run. */
  private openChunks(
    orderIndex: number,
    presentPolicies: number[],
    validatePoint: () => RunSpecification,
  ): Task | undefined {
    const pointIndex = this.pointOrder[orderIndex] ?? 0;
    let specification: RunSpecification;
    try {
      specification = validatePoint();
    } catch (error) {
      this.points.skipped.set(pointIndex, error);
      for (const sweptPolicy of this.sweptPolicies.values()) sweptPolicy.erasePoint(pointIndex);
      this.finishedWeight += this.estimatePointWeight(pointIndex);
      return undefined;
    }
    const { runs } = specification.experiment;
    this.points.recordPoint(pointIndex, specification, presentPolicies);
    const groups = groupPointPolicies(
      specification,
      presentPolicies,
      this.policies,
      this.reference,
      (policyIndex, partitionKey) =>
        this.restoreCachedResult(policyIndex, orderIndex, partitionKey, runs),
    );
    if (groups.length === 0) {
      this.points.runs[pointIndex] = runs;
      this.finishedWeight += this.estimatePointWeight(pointIndex);
    }
    return groups.map((group) => {
      const job = createJob(
        specification,
        group.policyIndices,
        "finals",
        group.isPaired ? 0 : undefined,
        this.evaluationOptions,
      );
      const task: Task = new Task(this.core, job, () => {
        if (task.isFinished) this.collectResults(task, group);
        this.onChange();
      });
      this.activeTasks.set(task, {
        orderIndex,
        weight: this.estimatePointWeight(pointIndex) / groups.length,
      });
      return task;
    })[0];
  }

  /** Fills in the policy's cached result at this point. Returns false if the policy has to run. */
  private restoreCachedResult(
    policyIndex: number,
    orderIndex: number,
    partitionKey: string,
    runCount: number,
  ): boolean {
    const cacheEntry = this.sweptPolicies
      .get(policyIndex)
      ?.restoreCachedResult(this.pointOrder[orderIndex] ?? 0, partitionKey, runCount);
    if (orderIndex > 0) return cacheEntry !== undefined;
    this.logs[this.policies.indexOf(policyIndex)] ??= cacheEntry?.log;
    return cacheEntry?.log !== undefined;
  }

  private collectResults(task: Task, { reportedPolicies, partitionKey }: PointPolicyGroup): void {
    const { orderIndex = 0, weight = 0 } = this.activeTasks.get(task) ?? {};
    const pointIndex = this.pointOrder[orderIndex] ?? 0;
    this.activeTasks.delete(task);
    this.finishedElapsedMs += task.elapsedMs;
    this.finishedWeight += weight;
    for (const { policy: policyIndex, indexInGroup } of reportedPolicies) {
      const outcome = task.outcomes[indexInGroup];
      const log = task.logs[indexInGroup] ?? "";
      if (task.error !== undefined || (orderIndex === 0 && this.error === undefined))
        this.logs[this.policies.indexOf(policyIndex)] = log;
      if (outcome && task.error === undefined)
        this.sweptPolicies
          .get(policyIndex)
          ?.recordResult(
            { point: pointIndex, partitionKey, ...(orderIndex === 0 && { log }) },
            outcome,
          );
    }
    if (task.error !== undefined) this.stopAtPoint(orderIndex, task.error);
    else if (
      ![...this.activeTasks.values()].some((activeTask) => activeTask.orderIndex === orderIndex)
    )
      this.points.runs[pointIndex] = task.job.experiment.runs;
  }

  /** Discards the later points, so that the results do not depend on the number of workers. */
  private stopAtPoint(orderIndex: number, error: string): void {
    this.error = `${error} (at ${getPointCoordinates(this.axes, this.pointOrder[orderIndex] ?? 0).join(", ")})`;
    this.endIndex = orderIndex;
    for (const [task, { orderIndex: taskOrderIndex }] of this.activeTasks) {
      if (taskOrderIndex < orderIndex) continue;
      task.close();
      this.activeTasks.delete(task);
    }
    for (const pointIndex of this.pointOrder.slice(orderIndex)) {
      this.points.runs[pointIndex] = Number.NaN;
      for (const sweptPolicy of this.sweptPolicies.values()) sweptPolicy.erasePoint(pointIndex);
    }
  }
}
