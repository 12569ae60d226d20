import { useEffect, useMemo } from "preact/hooks";
import styles from "#generated/styles/plan.ts";
import { CurvesChart } from "../../charts/components/CurvesChart.tsx";
import type { Curves } from "../../charts/plots/curves.ts";
import type { RunDistribution } from "../../engine/execution/run-distribution.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { withEqualVariants } from "../../families/finite/ab-plan.ts";
import { useLab } from "../../state/context.ts";
import { useIsControlEnabled } from "../../state/controls.ts";
import { Runner, type RunResults } from "../../state/runner.ts";
import { formatCountWithNoun } from "../../ui/format.ts";
import { addStyles } from "../../ui/styles.ts";
import { RunStatus } from "../compare/RunStatus.tsx";
import { Designs, getDailyVisitors } from "./Designs.tsx";
import { ObservedRates } from "./ObservedRates.tsx";
import { PlanForm } from "./PlanForm.tsx";

addStyles(styles);

/**
 * Runs the experiment with equal variants. The returned runner is suspended unless the lab's runner
 * is running or done.
 */
function useEqualVariants(validatedExperiment: ValidatedExperiment): Runner {
  const lab = useLab();
  const runner = useMemo(() => new Runner(lab.engine), [lab]);
  const isSuspended = !["running", "done"].includes(lab.runner.phase.value);
  useEffect(() => runner.setHidden(isSuspended), [runner, isSuspended]);
  useEffect(
    () => runner.run(lab.engine.check(withEqualVariants(validatedExperiment)), undefined),
    [lab, runner, validatedExperiment],
  );
  useEffect(() => () => runner.cancel(), [runner]);
  return runner;
}

function createDecisionCurves(
  { checked, policies }: RunResults,
  runDistribution: RunDistribution,
): Curves {
  const dailyVisitors = getDailyVisitors(checked);
  return {
    x: checked.rounds.map((round) => round / dailyVisitors),
    xLabel: "Day",
    yLabel: "Probability of a decision so far",
    series: policies.flatMap(({ label, outcome }, index) => {
      const { mean, halfWidth } = outcome?.measures.stopped ?? {};
      if (!mean || !halfWidth) return [];
      const ranges = [runDistribution.computeProportionIntervals(mean, halfWidth)];
      return { index, label, y: mean, halfWidth: [], ranges };
    }),
    bounds: [],
    logX: false,
    logY: false,
  };
}

export function Planner() {
  const validatedExperiment = useLab().validated.value;
  return validatedExperiment ? <PlannerContent validated={validatedExperiment} /> : null;
}

function PlannerContent({ validated }: { validated: ValidatedExperiment }) {
  const lab = useLab();
  const [canEdit, canChangeView] = [
    useIsControlEnabled("environment"),
    useIsControlEnabled("view"),
  ];
  const nullRunner = useEqualVariants(validated);
  const latestResults = lab.runner.results.value;
  // Results from before the planner opened may belong to another kind of experiment.
  const results = latestResults?.checked.measures.includes("rightStop") ? latestResults : undefined;
  const curves = useMemo(
    () => results && createDecisionCurves(results, lab.engine.runDistribution),
    [results, lab],
  );
  const { horizon, runs } = validated.experiment;
  const dayCountText = formatCountWithNoun(Math.ceil(horizon / getDailyVisitors(validated)), "day");
  return (
    <div class="plan" data-equal={nullRunner.phase.value}>
      <div class="stack">
        {canEdit && <PlanForm />}
        <ObservedRates validated={validated} />
      </div>
      <div class="card">
        <div class="card-head">
          <div>
            <h2>Ways to run the test</h2>
            <p class="muted">
              Each is simulated {formatCountWithNoun(runs, "time")}, and followed for {dayCountText}
              . Ranges are 95% intervals.
              {(lab.runner.phase.value !== "done" || nullRunner.phase.value !== "done") && (
                <b> Partial so far.</b>
              )}
            </p>
          </div>
          {canChangeView && (
            <button type="button" onClick={() => lab.updateView({ chart: "mean" })}>
              Show the full experiment
            </button>
          )}
        </div>
        {results && <Designs results={results} nullResults={nullRunner.results.value} />}
        <RunStatus />
        {curves && (
          <CurvesChart
            curves={curves}
            summary="The probability that each design has decided, by day."
          />
        )}
      </div>
    </div>
  );
}
