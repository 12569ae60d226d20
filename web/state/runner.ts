import { batch, computed, signal } from "@preact/signals";
import type { Engine } from "../engine/engine.ts";
import type { Comparison, ComparisonResults, Progress } from "../engine/execution/comparison.ts";
import { estimateSeconds } from "../engine/experiment/cost.ts";
import { isCustomPolicy } from "../engine/experiment/groups.ts";
import { serialiseEnvironment, serialiseSettings } from "../engine/experiment/job.ts";
import type { ValidatedExperiment } from "../engine/experiment/types.ts";
import { findPolicyIndex } from "./draft.ts";

/** "asking" means that a run estimated at over `maxUnconfirmedSeconds` awaits confirmation. */
export type RunPhase = "running" | "done" | "paused" | "asking" | "cancelled";

export interface RunResults extends ComparisonResults {
  checked: ValidatedExperiment;
  /** More runs are in progress. */
  isRunning?: boolean;
}

/** The user-controlled state of a run, separate from its results. */
export interface RunControlState {
  /** Persists through edits, until the user resumes or no work remains. */
  suspension?: "paused" | "cancelled";
  /** If true, a run estimated at over `maxUnconfirmedSeconds` requires confirmation. */
  confirmsLongRuns?: boolean;
  /** The id of the reference policy for paired differences. */
  pairedReferenceId?: string;
}

const maxUnconfirmedSeconds = 10;
const maxShortWorkSeconds = 5;
// Maximum time that the stale chart is shown after an edit. It is replaced earlier if every policy
// has a first curve.
const staleChartTimeoutMs = 120;
// The minimum interval between redraws during a run. Each takes CPU time from the workers, and
// allocates about 1 MB.
const redrawIntervalMs = 300;

/** Serialises every input that affects the results, which excludes titles, labels and names. */
function serialiseInputs(validatedExperiment: ValidatedExperiment): string {
  const settings = serialiseSettings(validatedExperiment, [...validatedExperiment.labels.keys()]);
  return (
    JSON.stringify(validatedExperiment.experiment.sweep) +
    settings +
    serialiseEnvironment(validatedExperiment)
  );
}

/** Uses the device-independent estimate, which covers neither sweeps nor custom code. */
function isShortWork(validatedExperiment: ValidatedExperiment): boolean {
  const hasEstimate =
    !validatedExperiment.axes && !validatedExperiment.experiment.policies.some(isCustomPolicy);
  return hasEstimate && estimateSeconds(validatedExperiment) <= maxShortWorkSeconds;
}

/** Exposes a Comparison as signals, with updates throttled to the redraw interval. */
export class Runner {
  readonly phase = signal<RunPhase>("running");
  readonly progress = signal<Progress>({ share: 0 });
  readonly results = signal<RunResults | undefined>(undefined);
  readonly runControl = signal<RunControlState>({});
  /** True if a policy has failed and the others have stopped too. */
  readonly hasErrors = computed(
    () =>
      this.phase.value !== "running" &&
      (this.results.value?.policies.some(({ error }) => error) ?? false),
  );

  private readonly comparison: Comparison;
  private validated?: ValidatedExperiment;
  private referenceId?: string;
  /** The inputs that are loaded in `comparison`. */
  private loadedState?: { inputs: string; referenceIndex?: number };
  private isAwaitingConfirmation = false;
  private isHidden = false;
  private redrawTimer?: ReturnType<typeof setTimeout>;

  constructor(engine: Engine) {
    this.comparison = engine.createComparison(() => this.onChange());
  }

  /**
   * Loads and runs `validatedExperiment`. `referenceId` is the reference policy's id. Without
   * `runControl`, the call is treated as an edit of the current experiment.
   */
  run(
    validatedExperiment: ValidatedExperiment,
    referenceId: string | undefined,
    runControl?: RunControlState,
  ): void {
    const inputs = serialiseInputs(validatedExperiment);
    const isEdited = !runControl && inputs !== this.loadedState?.inputs;
    const nextControl = { ...(runControl ?? this.runControl.peek()) };
    if (isEdited) nextControl.confirmsLongRuns = this.isAwaitingConfirmation;
    if (isEdited || runControl) this.isAwaitingConfirmation = false;
    // Changing the pairing repeats the runs, so it is deferred while suspended, and is dropped only
    // when the runs are repeated anyway.
    if (
      !nextControl.suspension &&
      !this.isAwaitingConfirmation &&
      (referenceId !== undefined || isEdited)
    )
      nextControl.pairedReferenceId = referenceId;
    const policyIndex = findPolicyIndex(
      validatedExperiment.experiment,
      nextControl.pairedReferenceId,
    );
    const referenceIndex =
      policyIndex >= 0 && validatedExperiment.labels.length > 1 ? policyIndex : undefined;
    // Record every measure, so that changing the chart never repeats the runs.
    if (inputs !== this.loadedState?.inputs || referenceIndex !== this.loadedState.referenceIndex)
      this.comparison.load(validatedExperiment, { measures: "all", reference: referenceIndex });
    this.validated = validatedExperiment;
    this.referenceId = referenceId;
    this.loadedState = { inputs, referenceIndex };
    this.applyRunControl(nextControl);
  }

  /** Continues from the finished runs, and retries the policies that failed. */
  resume(): void {
    if (!this.validated) return;
    this.loadedState = undefined;
    this.run(this.validated, this.referenceId, {
      pairedReferenceId: this.runControl.peek().pairedReferenceId,
    });
  }

  pause(): void {
    this.applyRunControl({ ...this.runControl.peek(), suspension: "paused" });
  }

  cancel(): void {
    this.comparison.cancel();
    this.applyRunControl({ ...this.runControl.peek(), suspension: "cancelled" });
  }

  /** Suspends execution while the lab is hidden, independently of the user's pause state. */
  setHidden(isHidden: boolean): void {
    if (isHidden === this.isHidden) return;
    this.isHidden = isHidden;
    if (!this.validated) return;
    if (!isHidden && this.comparison.hasEvictedTraces)
      this.comparison.load(this.validated, {
        measures: "all",
        reference: this.loadedState?.referenceIndex,
      });
    // Finished results stay visible while the evicted traces are recomputed.
    if (this.phase.peek() === "done") this.comparison.resume();
    else this.applyRunControl(this.runControl.peek());
  }

  /**
   * While the lab is hidden, frees the per-run traces that are inexpensive to recompute. They are
   * recomputed when the lab is visible again.
   */
  evictTraces(): void {
    this.comparison.evictTraces();
  }

  private applyRunControl(runControl: RunControlState): void {
    const phase =
      runControl.suspension ??
      (this.isAwaitingConfirmation ? "asking" : this.isHidden ? "paused" : "running");
    batch(() => {
      this.runControl.value = runControl;
      this.phase.value = phase;
      if (phase === "running") {
        this.progress.value = this.comparison.progress;
        this.comparison.resume();
        this.onChange();
      } else {
        this.comparison.pause();
        this.publishResults();
      }
    });
  }

  private onChange(): void {
    const { comparison } = this;
    if (this.phase.peek() !== "running" && !comparison.isFinished) return;
    const shownResults = this.results.peek();
    const isStale =
      shownResults?.checked !== this.validated || shownResults?.reference !== comparison.reference;
    const lacksCurve = shownResults?.policies.some(({ outcome }) => !outcome);
    const runControl = this.runControl.peek();
    const exceedsTimeLimit =
      runControl.confirmsLongRuns && (comparison.progress.secondsLeft ?? 0) > maxUnconfirmedSeconds;
    if (exceedsTimeLimit && this.validated && !isShortWork(this.validated)) {
      this.isAwaitingConfirmation = true;
      this.applyRunControl(runControl);
    } else if (comparison.isFinished || ((isStale || lacksCurve) && comparison.hasEveryCurve)) {
      this.publishResults();
    } else {
      // Redraw time grows with the curve count, so the interval is at least 8 ms per policy.
      const intervalMs = Math.max(redrawIntervalMs, 8 * (this.validated?.labels.length ?? 0));
      this.redrawTimer ??= setTimeout(
        () => this.publishResults(),
        isStale ? staleChartTimeoutMs : intervalMs,
      );
    }
  }

  private publishResults(): void {
    clearTimeout(this.redrawTimer);
    this.redrawTimer = undefined;
    const { validated: validatedExperiment, comparison } = this;
    if (!validatedExperiment) return;
    const { comparisonResults } = comparison;
    const policies = comparisonResults.policies.map((policy, index) => ({
      ...policy,
      label: validatedExperiment.labels[index] ?? "",
    }));
    batch(() => {
      const isRunning = this.phase.peek() === "running" && !comparison.isFinished;
      this.results.value = {
        checked: validatedExperiment,
        ...comparisonResults,
        policies,
        isRunning,
      };
      this.progress.value = comparison.progress;
      if (comparison.isFinished) this.finishRun(validatedExperiment);
    });
  }

  private finishRun(validatedExperiment: ValidatedExperiment): void {
    const { suspension, ...runControl } = this.runControl.peek();
    this.phase.value = "done";
    // A change of pairing may have been deferred until the suspension ended.
    if (suspension || this.isAwaitingConfirmation)
      this.run(validatedExperiment, this.referenceId, runControl);
  }
}
