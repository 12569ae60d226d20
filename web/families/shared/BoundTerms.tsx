import { useCallback } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { Legend } from "../../charts/components/Legend.tsx";
import { fitHeight } from "../../charts/drawing/plot.ts";
import { BoundSwatch, Swatch } from "../../charts/figure/Swatch.tsx";
import { drawCurves } from "../../charts/plots/curves.ts";
import { formatCount, formatNumber } from "../../ui/format.ts";
import { Column } from "./Column.tsx";

interface Props {
  rounds: number[];
  terms: { divergence: number[]; stability: number[]; regret: number[] };
  regretName: string;
}

const sumName = "Their sum, the bound";

/**
 * Chart of the two cumulative terms of the mirror descent bound, and the regret that they bound.
 */
export function BoundTerms({ rounds, terms, regretName }: Props) {
  const { divergence, stability, regret } = terms;
  const boundValues = divergence.map((value, index) => value + (stability[index] ?? 0));
  const curves = Object.entries({
    [regretName]: regret,
    "Divergence / η": divergence,
    "Summed stability": stability,
  });
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawCurves(
        {
          x: rounds,
          xLabel: "Round",
          yLabel: "Loss",
          series: curves.map(([, y], index) => ({ index, label: "", y, halfWidth: [] })),
          bounds: [{ label: "", y: boundValues, mustFit: true }],
          logX: false,
          logY: false,
        },
        { ...viewport, height: fitHeight(viewport, 19 * viewport.em) },
      ),
    [rounds, terms],
  );
  const allCurves = [...curves, [sumName, boundValues] as const];
  return (
    <Column>
      <h3 class="picture-title">The bound's two terms</h3>
      <Chart
        draw={drawChart}
        summary={allCurves.map(([name, y]) => `${name}: ${formatNumber(y.at(-1) ?? 0)}.`).join(" ")}
        getTable={() => ({
          columns: ["Round", ...allCurves.map(([name]) => name)],
          rows: rounds.map((round, index) => [
            formatCount(round),
            ...allCurves.map(([, y]) => formatNumber(y[index] ?? 0)),
          ]),
        })}
      />
      <Legend
        keys={[
          ...curves.map(([name], index) => ({ name, swatch: <Swatch index={index} /> })),
          { name: sumName, swatch: <BoundSwatch /> },
        ]}
      />
      <p class="footnote">
        The divergence is from the start to the best choice in hindsight. Stability adds up what
        each step would have saved had it come a round sooner, less its own divergence over η. A
        larger η lowers the first and raises the second.
      </p>
    </Column>
  );
}
