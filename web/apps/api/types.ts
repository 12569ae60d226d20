// The package's public types.
import type { Environment, Experiment, Policy } from "#generated/document.ts";
import type { Progress } from "../../engine/execution/comparison.ts";
import type { RecordingOptions } from "../../engine/experiment/job.ts";
import type { FullExperiment } from "../../engine/experiment/types.ts";
import type { FigureOptions } from "../../engine/link/options.ts";
import type { View } from "../../engine/link/view.ts";
import type { Report } from "../../engine/report/report.ts";

export type {
  Environment,
  Experiment,
  FigureOptions,
  FullExperiment,
  Policy,
  Progress,
  Report,
  View,
};

/** A document, or its JSON text. */
export type Source = Experiment | string;

export interface RunOptions extends RecordingOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface LinkOptions {
  /** URL of a Regret Lab page. */
  base?: string;
  view?: Partial<View>;
}

export interface MountOptions extends Partial<FigureOptions>, LinkOptions {}

export interface Mounted {
  /** Receives the `data-state` attribute and the progress, done and error events. */
  element: HTMLElement;
  /** Stops the figure and removes it. */
  unmount(): void;
}
