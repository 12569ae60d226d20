import type { ExportFigure, Figure } from "../../charts/figure/figure.ts";
import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import type { RunResults } from "../../state/runner.ts";
import { capitalise } from "../../ui/format.ts";
import { createCaption } from "./caption.ts";
import { type Display, formatAxisTitle, formatQuantityName } from "./display.ts";
import { describePartialResults } from "./partial.ts";

export interface CompareFigure extends Figure {
  /** The run that a target represents. If unset, targets are a sweep's points. */
  getTargetRun?(targetIndex: number): { policy: number; run: number };
}

export type FigureFactory = (
  results: RunResults,
  display: Display,
  runDistribution: RunDistribution,
) => CompareFigure;

export function formatHeading(display: Display, validatedExperiment: ValidatedExperiment): string {
  const { reference, policy } = display;
  const subject = policy === undefined ? "" : `: ${validatedExperiment.labels[policy]}`;
  const referenceText =
    reference === undefined
      ? ""
      : `${subject ? "" : ","} minus ${validatedExperiment.labels[reference]}`;
  return capitalise(formatQuantityName(display, validatedExperiment)) + subject + referenceText;
}

export function toExportFigure(
  figure: Figure,
  results: RunResults,
  display: Display,
): ExportFigure {
  const { checked } = results;
  const heading = formatHeading(display, checked);
  const isOnAxis = !checked.axes?.y && heading === formatAxisTitle(display, checked);
  const [title = "", ...notes] = [
    checked.experiment.title,
    checked.experiment.title && isOnAxis ? "" : heading,
    createCaption(display, checked, results).text,
  ].flatMap((text) => text || []);
  const progressText = describePartialResults(results, display.policy);
  return { ...figure, title, notes, warning: progressText && `Partial: ${progressText}` };
}
