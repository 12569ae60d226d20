import styles from "#generated/styles/filling.ts";
import { useLab } from "../../state/context.ts";
import { addStyles } from "../../ui/styles.ts";
import { ChartOptions } from "./ChartOptions.tsx";
import { Heading, useDisplay } from "./Compare.tsx";
import { describePartialResults } from "./partial.ts";
import { blankChart, ResultsChart } from "./ResultsChart.tsx";
import { RunStatus } from "./RunStatus.tsx";

addStyles(styles);

interface Props {
  hasHeading?: boolean;
  hasOptions?: boolean;
}

/** The Compare panel's chart and legend, filling the available height. */
export function StandaloneChart({ hasHeading, hasOptions }: Props) {
  const lab = useLab();
  const display = useDisplay();
  const results = lab.runner.results.value;
  const validatedExperiment = results?.checked ?? lab.validated.value;
  if (!validatedExperiment) return null;
  // The status overlays the chart, and is hidden when it has nothing to report.
  const isBrief = lab.runner.phase.value === "running" && !lab.runner.progress.value.secondsLeft;
  const isStatusHidden = lab.state.value === "done" || (isBrief && !lab.error.value);
  const failedPolicy = results?.policies.find(({ error }) => error);
  const progressText =
    !isStatusHidden && !hasHeading && results && describePartialResults(results, display.policy);
  return (
    <div class="card compare filling">
      {hasHeading && (
        <Heading display={display} validated={validatedExperiment} results={results} />
      )}
      {hasOptions && (
        <ChartOptions validated={validatedExperiment} results={results} display={display} />
      )}
      {!hasHeading && lab.isPoint.value && (
        <button type="button" onClick={() => lab.returnToSweep()}>
          Back to the sweep
        </button>
      )}
      {results ? <ResultsChart results={results} display={display} /> : blankChart}
      <div class={isStatusHidden ? "afloat settled" : "afloat"}>
        <RunStatus />
        {progressText && <p class="muted">Partial: {progressText}.</p>}
        {failedPolicy && (
          <p class="stopped">
            {failedPolicy.label} stopped: {failedPolicy.error}
          </p>
        )}
      </div>
    </div>
  );
}
