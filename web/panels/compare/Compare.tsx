import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { useLab } from "../../state/context.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import type { RunResults } from "../../state/runner.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { TextWithTerms } from "../../ui/Term.tsx";
import { BoundNotes } from "./BoundNotes.tsx";
import { ChartOptions } from "./ChartOptions.tsx";
import { createCaption } from "./caption.ts";
import { createDisplay, createResultsDisplay, type Display } from "./display.ts";
import { Estimates } from "./Estimates.tsx";
import { formatHeading } from "./export-figure.ts";
import { FinalTable } from "./FinalTable.tsx";
import { blankChart, ResultsChart } from "./ResultsChart.tsx";
import { RunStatus } from "./RunStatus.tsx";

/**
 * The chart's display settings. The result is memoised, so it does not change as the watched run
 * plays.
 */
export function useDisplay(): Display {
  const lab = useLab();
  const settingsJson = useComputed(() => {
    const [view, results, validatedExperiment] = [
      lab.view.value,
      lab.runner.results.value,
      lab.validated.value,
    ];
    // While the runner is suspended, differences from a new reference are unavailable.
    const isUnpaired =
      lab.runner.phase.value !== "running" && results?.reference !== view.reference;
    const effectiveView = isUnpaired ? { ...view, reference: -1 } : view;
    return JSON.stringify(
      results
        ? createResultsDisplay(effectiveView, results)
        : validatedExperiment
          ? createDisplay(effectiveView, validatedExperiment)
          : null,
    );
  }).value;
  return useMemo(() => JSON.parse(settingsJson), [settingsJson]);
}

/** `introduction` is shown with the default regret chart. */
export function Compare({ introduction }: { introduction?: string }) {
  const lab = useLab();
  const canChangeView = useIsControlEnabled("view");
  const results = lab.runner.results.value;
  const display = useDisplay();
  const pendingReference = useComputed(() => {
    const { reference } = lab.view.value;
    const isSuspended = !["running", "done"].includes(lab.runner.phase.value);
    return isSuspended && lab.runner.results.value?.reference !== reference ? reference : -1;
  }).value;
  const validatedExperiment = results?.checked ?? lab.validated.value;
  if (!validatedExperiment) return null;
  const { chart, measure, reference } = display;
  const isDefaultChart =
    chart === "mean" &&
    measure === validatedExperiment.primaryMeasure &&
    reference === undefined &&
    !validatedExperiment.axes;
  const pendingReferenceLabel = validatedExperiment.labels[pendingReference];
  return (
    <div class="card compare">
      <Heading display={display} validated={validatedExperiment} results={results} />
      {canChangeView && (
        <ChartOptions
          validated={validatedExperiment}
          results={results}
          display={pendingReferenceLabel ? { ...display, reference: pendingReference } : display}
        />
      )}
      {results ? <ResultsChart results={results} display={display} /> : blankChart}
      {introduction && isDefaultChart && <p class="introduction">{introduction}</p>}
      <RunStatus />
      {pendingReferenceLabel && (
        <p class="notice">
          Differences from {pendingReferenceLabel} need the runs played again, beside it. They come
          when you go on.
        </p>
      )}
      {results && <FinalTable results={results} display={display} />}
      {results && <Estimates validated={results.checked} />}
      {results && <BoundNotes results={results} display={display} />}
    </div>
  );
}

export function Heading({
  display,
  validated,
  results,
}: {
  display: Display;
  validated: ValidatedExperiment;
  results?: RunResults;
}) {
  const lab = useLab();
  const caption = createCaption(display, validated, results);
  return (
    <div class="card-head">
      <div>
        <h2>{formatHeading(display, validated)}</h2>
        <p class="muted caption" data-longest={caption.longest}>
          <span class="wording">
            <TextWithTerms
              text={caption.text}
              terms={["pseudo-regret", "Bayesian regret", "regret", "run", "confidence band"]}
            />
          </span>
        </p>
      </div>
      {lab.isPoint.value && (
        <IconButton
          icon="back"
          label="Back to the sweep"
          text
          onClick={() => lab.returnToSweep()}
        />
      )}
    </div>
  );
}
