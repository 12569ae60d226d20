import { useCallback, useMemo } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { drawBeliefs } from "../../charts/plots/beliefs.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatPercent } from "../../ui/format.ts";

/** Posteriors of the rates, from imported counts. */
export function ObservedRates({ validated }: { validated: ValidatedExperiment }) {
  const rows = useMemo(() => {
    const { observedArms = [] } = validated.properties;
    const maxProbability = Math.max(...observedArms.map(({ chanceBest }) => chanceBest));
    return observedArms.map((arm, index) => ({
      ...arm,
      name: formatArmName(validated, index),
      pulls: asMergedUnion(validated.experiment.environment).trials?.[index] ?? 0,
      isPlayed: arm.chanceBest === maxProbability,
    }));
  }, [validated]);
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawBeliefs(
        {
          rows,
          bounded: true,
          colour: "var(--brand)",
          names: { count: "Visitors", mean: "Conversion rate" },
        },
        viewport,
      ),
    [rows],
  );
  if (rows.length === 0) return null;
  const formatRate = (value: number) => `${formatNumber(100 * value)}%`;
  return (
    <div class="card">
      <h2>What the counts say so far</h2>
      <Chart
        draw={drawChart}
        summary={rows
          .map(
            ({ name, chanceBest }) => `${name} is ${formatPercent(chanceBest)} likely to be best.`,
          )
          .join(" ")}
        getTable={() => ({
          columns: ["Variant", "Visitors", "95% credible interval", "P(best)"],
          rows: rows.map(({ name, pulls, low, high, chanceBest }) => [
            name,
            formatCount(pulls),
            `${formatRate(low)} to ${formatRate(high)}`,
            formatPercent(chanceBest),
          ]),
        })}
      />
      <p class="footnote">
        Each rate's posterior, from a uniform prior, and its probability of being the best.
      </p>
      <p class="notice">
        The simulation takes the observed rates as true. The real gap may be smaller, and a test
        would then take longer.
      </p>
    </div>
  );
}
