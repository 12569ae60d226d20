import { useCallback, useMemo } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { CurvesChart } from "../../charts/components/CurvesChart.tsx";
import { drawPriorSquare } from "../../charts/diagrams/prior-square.ts";
import type { Curves } from "../../charts/plots/curves.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCountWithNoun, formatNumber, formatPercent } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";
import { RoundDescription } from "../shared/ArmsView.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

export function MinimaxView(props: ViewProps<FrameOf<"minimax">>) {
  const { frame, validated, colour } = props;
  const { prior, lower, upper } = frame;
  const armNames = useMemo(() => [0, 1].map((arm) => formatArmName(validated, arm)), [validated]);
  const drawChart = useCallback(
    (viewport: Viewport) => drawPriorSquare(prior, armNames, colour, viewport),
    [prior, armNames, colour],
  );
  const curves = useMemo(
    (): Curves => ({
      x: lower.map((_, stepIndex) => stepIndex + 1),
      xLabel: "Step of the game",
      yLabel: "Regret",
      series: [
        { index: 1, label: "The policy's worst case", y: upper, halfWidth: [] },
        { index: 2, label: "Bayes-optimal on the prior", y: lower, halfWidth: [] },
      ],
      bounds: [],
      logX: true,
      logY: false,
    }),
    [lower, upper],
  );
  const rangeText = `between ${formatNumber(lower.at(-1) ?? 0, 4)} and ${formatNumber(upper.at(-1) ?? 0, 4)}`;
  return (
    <>
      <p class="story">
        The <Term name="minimax regret" /> of{" "}
        {formatCountWithNoun(validated.experiment.horizon, "round")} is <b>{rangeText}</b>.
      </p>
      <Column>
        <div class="search">
          <CurvesChart curves={curves} summary={`The two values meet ${rangeText}.`} />
        </div>
      </Column>
      <Column>
        <Chart
          draw={drawChart}
          summary="The least favourable prior on the two means."
          getTable={() => ({
            columns: [...armNames, "Mass"],
            rows: prior.map(([firstMean, secondMean, mass]) => [
              formatNumber(firstMean),
              formatNumber(secondMean),
              formatPercent(mass),
            ]),
          })}
        />
        <p class="footnote">
          The least favourable prior that the game found, with each pair's mass as an area. Means
          lie on a grid with steps of 0.025.
        </p>
      </Column>
      <RoundDescription {...props} />
    </>
  );
}
