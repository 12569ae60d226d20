import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend } from "../../charts/components/Legend.tsx";
import { drawPerturbation } from "../../charts/diagrams/perturbation.ts";
import { drawSimplex } from "../../charts/diagrams/simplex.ts";
import { fitHeight } from "../../charts/drawing/plot.ts";
import { getSeriesStyle } from "../../charts/drawing/series.ts";
import { BoundSwatch, Swatch } from "../../charts/figure/Swatch.tsx";
import { scoreSymbol } from "../../charts/plots/beliefs.ts";
import { drawCurves } from "../../charts/plots/curves.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber, formatPercent } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";
import { BoundTerms } from "../shared/BoundTerms.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

type Props = ViewProps<FrameOf<"weights">>;

const noiseNames = {
  gumbel: "Gumbel",
  laplace: "Laplace",
  frechet: "Fréchet",
  gaussian: "Gaussian",
};

interface HistoryProps extends Props {
  quantity: "chances" | "estimates";
  title: string;
  format(value: number): string;
}

function HistoryChart({ frame, validated, showsTruth, quantity, title, format }: HistoryProps) {
  const { rounds, curves, armCount, keptArms } = frame;
  const armNames = curves.map(({ arm }) => formatArmName(validated, arm));
  const trueTotals =
    quantity === "estimates" && showsTruth ? curves.map((curve) => curve.truths) : [];
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawCurves(
        {
          x: rounds,
          xLabel: "Round",
          yLabel: quantity === "chances" ? "Probability" : "Estimate",
          series: curves.map((curve, index) => ({
            index,
            label: "",
            y: curve[quantity],
            halfWidth: [],
          })),
          bounds: trueTotals.map((y, index) => ({
            label: "",
            y,
            colour: getSeriesStyle(index).colour,
            mustFit: true,
          })),
          logX: false,
          logY: false,
        },
        { ...viewport, height: fitHeight(viewport, 19 * viewport.em) },
      ),
    [frame, quantity, showsTruth],
  );
  const latestValueTexts = curves.map(
    (curve, index) => `${armNames[index]}: ${format(curve[quantity].at(-1) ?? 0)}.`,
  );
  return (
    <Column>
      <h3 class="picture-title">{title}</h3>
      <Chart
        draw={drawChart}
        summary={`${title}, up to round ${formatCount(frame.round)}. ${latestValueTexts.join(" ")}`}
        getTable={() => ({
          columns: [
            "Round",
            ...armNames,
            ...trueTotals.map((_, index) => `${armNames[index]}, true`),
          ],
          rows: rounds.map((round, index) => [
            formatCount(round),
            ...[...curves.map((curve) => curve[quantity]), ...trueTotals].map((y) =>
              format(y[index] ?? 0),
            ),
          ]),
        })}
      />
      <Legend
        keys={[
          ...armNames.map((name, index) => ({ name, swatch: <Swatch index={index} /> })),
          trueTotals.length > 0 && { name: "True total", swatch: <BoundSwatch /> },
        ]}
      />
      {curves.length < armCount && (
        <p class="footnote">
          These are now the likeliest of {keptArms < armCount && `the first ${keptArms} of `}
          {formatCount(armCount)} arms.
        </p>
      )}
    </Column>
  );
}

export function ProbabilitiesChart(props: Props) {
  return (
    <HistoryChart
      {...props}
      quantity="chances"
      title="Probability of being played"
      format={formatPercent}
    />
  );
}

export function EstimatesChart(props: Props) {
  return (
    <>
      <HistoryChart
        {...props}
        quantity="estimates"
        title="Estimated total loss"
        format={formatNumber}
      />
      <p class="footnote">
        {props.frame.seesAll ? (
          "It sees every loss, so these are plain sums."
        ) : (
          <>
            Under <Term name="importance weighting" />, a rarely played arm's estimate moves seldom
            but far.
          </>
        )}{" "}
        {props.showsTruth
          ? "True totals add up mean losses."
          : 'Tick "True means" to see the true totals.'}
      </p>
    </>
  );
}

export function BoundChart({ frame: { rounds, terms, seesAll, potential } }: Props) {
  if (!terms) return null;
  return (
    <>
      <BoundTerms
        rounds={rounds}
        terms={terms}
        regretName={seesAll ? "Regret of the probabilities" : "Regret on the estimates"}
      />
      {potential === "log-barrier" && (
        <p class="footnote">
          The log-barrier is infinite at a corner, so in round t its comparator is the best arm with
          a fraction 1/t of uniform play.
        </p>
      )}
    </>
  );
}

export function NoiseChart({ frame, validated, colour }: Props) {
  const rows = frame.arms.map(({ arm, cost = 0, noise = 0 }) => ({
    name: formatArmName(validated, arm),
    start: -cost,
    end: noise - cost,
    isPlayed: arm === frame.played,
  }));
  const drawChart = useCallback(
    (viewport: Viewport) => drawPerturbation(rows, colour, viewport),
    [frame, colour],
  );
  const scoreTexts = rows.map(({ name, end }) => `${name}: ${formatNumber(end)}.`);
  return (
    <Column>
      <h3 class="picture-title">The draw that decided this round</h3>
      <Chart
        draw={drawChart}
        summary={`Scores with noise in round ${formatCount(frame.round)}. ${scoreTexts.join(" ")}`}
        getTable={() => ({
          columns: ["Arm", "Without noise", "Noise", "With noise"],
          rows: rows.map(({ name, start, end }) => [
            name,
            ...[start, end - start, end].map((value) => formatNumber(value)),
          ]),
        })}
      />
      <Legend
        keys={[
          { name: "−η × estimated loss", path: "M-1.5-7h3v14h-3z", colour: "var(--ink)" },
          {
            name: `${noiseNames[frame.noise]} noise`,
            path: barSymbol,
            colour: "var(--muted)",
            isFaint: true,
          },
          { name: "Score", path: scoreSymbol, colour: "var(--ink)" },
        ]}
      />
      <p class="footnote">Losses are measured from the least. The highest score is played.</p>
    </Column>
  );
}

export function SimplexChart({ frame, validated, colour }: Props) {
  const { rounds, curves, contours = [], isPerturbed, potential, noise } = frame;
  const getPath = (key: "chances" | "counterpart") =>
    rounds.map((_, index) => curves.map((curve) => curve[key]?.[index] ?? 0));
  const [policyPath, counterpartPath] = [getPath("chances"), getPath("counterpart")];
  const cornerNames = curves.map(({ arm }) => formatArmName(validated, arm));
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawSimplex(
        { corners: cornerNames, contours, policyPath, counterpartPath, colour },
        viewport,
      ),
    [frame, colour],
  );
  const algorithmNames = [
    `Mirror descent (${potential})`,
    `FTPL's mean action (${noiseNames[noise]})`,
  ];
  const [policyName = "", counterpartName = ""] = isPerturbed
    ? algorithmNames.reverse()
    : algorithmNames;
  const formatProbabilities = (probabilities: number[] = []) =>
    probabilities.map(formatPercent).join(", ");
  return (
    <Column>
      <h3 class="picture-title">The path of the probabilities</h3>
      <Chart
        draw={drawChart}
        summary={`${policyName}: ${formatProbabilities(policyPath.at(-1))}. ${counterpartName}: ${formatProbabilities(counterpartPath.at(-1))}.`}
        getTable={() => ({
          columns: ["Round", policyName, counterpartName],
          rows: rounds.map((round, index) => [
            formatCount(round),
            formatProbabilities(policyPath[index]),
            formatProbabilities(counterpartPath[index]),
          ]),
        })}
      />
      <Legend
        keys={[
          { name: policyName, swatch: <BoundSwatch colour={colour} dash="none" /> },
          { name: counterpartName, swatch: <BoundSwatch colour="var(--ink)" dash="2 3" /> },
        ]}
      />
      <p class="footnote">
        A corner always plays its arm, and rings join points of equal potential. The dotted path is
        what the other rule would do with this run's estimates and rate.
      </p>
    </Column>
  );
}
