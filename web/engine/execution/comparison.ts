import type { DecisionRecord } from "#generated/results.ts";
import { groupPolicies, isCustomPolicy, type PolicyGroup } from "../experiment/groups.ts";
import {
  type ClaimEvaluationOptions,
  createJob,
  type RecordingOptions,
  serialiseEnvironment,
  serialiseSettings,
} from "../experiment/job.ts";
import type { Outcome, ValidatedExperiment } from "../experiment/types.ts";
import type { Core } from "../wasm/core.ts";
import type { WorkerPool } from "../workers/pool.ts";
import type { SweepPoints } from "./points.ts";
import { Sweep } from "./sweep.ts";
import { Task } from "./task.ts";

export interface PolicyResult {
  label: string;
  /** Absent until the policy's first runs finish. */
  outcome?: Outcome;
  error?: string;
  /** The output of the policy's custom code in the first run, or in the run that failed. */
  log?: string;
  /** If decisions were tested: one record per chunk, in run order. */
  decisions?: DecisionRecord[];
}

export interface ComparisonResults {
  policies: PolicyResult[];
  /** The index of the reference policy for paired differences. */
  reference?: number;
  /** Present only for a sweep. */
  points?: SweepPoints;
}

export interface Progress {
  /** Between 0 and 1. */
  share: number;
  /** Absent until enough work has been timed. */
  secondsLeft?: number;
  /** Between 0 and 1, and present only while Python is loading. */
  pythonShare?: number;
}

// The first slices run before the WebAssembly is fully optimised, and would bias the time estimate.
// CPython's module is several times the size of the core's, and takes longer to warm up.
const warmUpMs = { core: 400, python: 2000 };

const maxCachedTasks = 32;
// A task that took less than `minElapsedMsToCache` is recomputed instead of cached.
const minElapsedMsToCache = 500;

const detailByMeasures = new Map([
  ["regret", "primary"],
  ["totals", "totals"],
  ["all", "everything"],
] as const);

const isSweep = (task: Task | Sweep) => task instanceof Sweep;
const hasEvictedTraces = (task: Task | Sweep) => !isSweep(task) && task.hasEvictedTraces;

/**
 * Runs the policies of an experiment. Loading a new experiment reuses the tasks that are still
 * valid.
 */
export class Comparison {
  private tasks = new Map<string, Task | Sweep>();
  /** `outcomeIndex` is the policy's index in the task's outcomes. */
  private policies: { label: string; task: Task | Sweep; outcomeIndex: number }[] = [];
  /**
   * The inputs that each task's results depend on, apart from its key. The string is long, and
   * shared by many tasks.
   */
  private readonly contexts = new WeakMap<Task | Sweep, string>();
  reference?: number;
  private isRunning = false;
  /**
   * Earlier tasks with their keys, most recent first, so that Undo and Back do not repeat long
   * runs.
   */
  private cachedTasks: [string, Task | Sweep][] = [];
  /**
   * Reloads the experiment without paired differences. Set only if the reference is custom code.
   */
  private reloadUnpaired?: () => void;

  constructor(
    private readonly core: Core,
    private readonly pool: WorkerPool,
    private readonly onChange: () => void,
  ) {}

  /** Sets the experiment to run. Execution starts on resume(). */
  load(
    validatedExperiment: ValidatedExperiment,
    { measures = "totals", reference }: RecordingOptions = {},
    evaluationOptions?: ClaimEvaluationOptions,
  ): void {
    const { labels, axes, experiment } = validatedExperiment;
    const policyIndices = [...labels.keys()];
    if (reference !== undefined && !policyIndices.includes(reference)) {
      throw new RangeError(
        `reference must be a policy from 0 to ${policyIndices.length - 1}, not ${reference}`,
      );
    }
    const detail = detailByMeasures.get(measures);
    if (!detail)
      throw new RangeError(`measures must be "regret", "totals" or "all", not "${measures}"`);
    this.pause();
    const previousTasks = this.tasks;
    this.tasks = new Map();
    this.reference = reference;
    this.reloadUnpaired = isCustomPolicy(experiment.policies[reference ?? -1])
      ? () => this.load(validatedExperiment, { measures }, evaluationOptions)
      : undefined;
    // A closure would retain `previousTasks`, and through it every earlier task.
    const onChange = this.onTaskChange.bind(this);
    const contextKey = axes
      ? JSON.stringify(experiment.sweep) +
        serialiseSettings(validatedExperiment, policyIndices) +
        serialiseEnvironment(validatedExperiment)
      : serialiseEnvironment(validatedExperiment);
    const reusableTasks = [...previousTasks, ...this.cachedTasks].filter(
      ([, task]) => !hasEvictedTraces(task),
    );
    const earlierSweeps = reusableTasks.map(([, task]) => task).filter(isSweep);
    const getOrCreateTask = ({ policies, reportedPolicies }: PolicyGroup) => {
      const referenceIndex = reference === undefined ? undefined : policies.indexOf(reference);
      const key = axes
        ? JSON.stringify([policies, reference])
        : JSON.stringify([detail, referenceIndex]) +
          serialiseSettings(validatedExperiment, policies);
      const [, existingTask] =
        [...this.tasks, ...reusableTasks].find(
          ([taskKey, task]) =>
            taskKey === key && task.error === undefined && this.contexts.get(task) === contextKey,
        ) ?? [];
      const createTask = () =>
        axes
          ? new Sweep(
              this.core,
              validatedExperiment,
              axes,
              reportedPolicies,
              reference,
              earlierSweeps,
              onChange,
              evaluationOptions,
            )
          : new Task(
              this.core,
              createJob(validatedExperiment, policies, detail, referenceIndex, evaluationOptions),
              onChange,
            );
      const task = existingTask ?? createTask();
      this.tasks.set(key, task);
      this.contexts.set(task, contextKey);
      return task;
    };
    this.policies = [];
    for (const group of groupPolicies(experiment, reference)) {
      const task = getOrCreateTask(group);
      for (const policyIndex of group.reportedPolicies)
        this.policies[policyIndex] = {
          label: labels[policyIndex] ?? "",
          task,
          outcomeIndex: (axes ? group.reportedPolicies : group.policies).indexOf(policyIndex),
        };
    }
    const unusedTasks = reusableTasks.filter(([key, task]) => this.tasks.get(key) !== task);
    for (const [, task] of unusedTasks) task.release();
    const shouldCache = ([key, task]: [string, Task | Sweep]) =>
      previousTasks.get(key) === task ||
      task.elapsedMs > minElapsedMsToCache ||
      (isSweep(task) && !axes);
    this.cachedTasks = unusedTasks.filter(shouldCache).slice(0, maxCachedTasks);
  }

  // A failed reference would also stop every policy that is paired with it, so they run again
  // unpaired.
  private onTaskChange(): void {
    if (this.reloadUnpaired && this.policies[this.reference ?? -1]?.task.error !== undefined) {
      const { isRunning } = this;
      this.reloadUnpaired();
      if (isRunning) this.resume();
    }
    this.onChange();
  }

  resume(): void {
    this.isRunning = true;
    for (const task of this.tasks.values()) if (!task.isFinished) this.pool.add(task, this);
  }

  pause(): void {
    this.isRunning = false;
    for (const task of this.tasks.values()) this.pool.remove(task);
  }

  /** As pause(), and also frees the workers' memory. Finished runs are retained. */
  cancel(): void {
    this.pause();
    for (const task of this.tasks.values()) task.release();
  }

  /**
   * Frees the per-run traces of finished tasks that took less than `minElapsedMsToCache`. load()
   * recomputes them.
   */
  evictTraces(): void {
    for (const task of this.tasks.values()) {
      const isCheapToRecompute =
        task.elapsedMs < minElapsedMsToCache && task.languages.length === 0;
      if (!isSweep(task) && task.isFinished && isCheapToRecompute) task.evictTraces();
    }
  }

  get hasEvictedTraces(): boolean {
    return [...this.tasks.values()].some(hasEvictedTraces);
  }

  get isFinished(): boolean {
    return this.policies.every(({ task }) => task.isFinished);
  }

  get hasEveryCurve(): boolean {
    return this.policies.every(({ task }) => task.hasCurve);
  }

  get results(): PolicyResult[] {
    return this.policies.map(({ label, task, outcomeIndex }) => ({
      label,
      outcome: task.outcomes[outcomeIndex],
      error: task.error,
      log: task.logs[outcomeIndex] || undefined,
      ...(!isSweep(task) && task.decisions.length > 0 && { decisions: task.decisions }),
    }));
  }

  get comparisonResults(): ComparisonResults {
    const { task } =
      this.policies.find(({ task }) => task.languages.length === 0) ??
      this.policies.find(({ task }) => task.error === undefined) ??
      this.policies[0] ??
      {};
    return {
      policies: this.results,
      reference: this.reference,
      points: task instanceof Sweep ? task.points : undefined,
    };
  }

  get progress(): Progress {
    const tasks = [...new Set(this.policies.map(({ task }) => task))];
    const sumOverTasks = (getValue: (task: Task | Sweep) => number) =>
      tasks.reduce((sum, task) => sum + getValue(task), 0);
    const elapsedMs = sumOverTasks((task) => task.elapsedMs);
    const totalProgress = sumOverTasks((task) => task.progress);
    if (totalProgress === 0) return { share: 0 };
    // A task that has not started is assumed to cost as much as the others.
    const remainingMs = sumOverTasks(({ elapsedMs: taskElapsedMs, progress }) =>
      progress > 0 ? (taskElapsedMs * (1 - progress)) / progress : elapsedMs / totalProgress,
    );
    const workerCount = Math.max(
      1,
      Math.min(
        this.pool.size,
        sumOverTasks((task) => task.remainingRunCount),
      ),
    );
    const usesPython = tasks.some(({ languages }) => languages.includes("python"));
    const minElapsedMsForEstimate = usesPython ? warmUpMs.python : warmUpMs.core;
    return {
      share: elapsedMs > 0 ? elapsedMs / (elapsedMs + remainingMs) : 0,
      secondsLeft:
        elapsedMs < minElapsedMsForEstimate * workerCount
          ? undefined
          : remainingMs / workerCount / 1000,
    };
  }
}
