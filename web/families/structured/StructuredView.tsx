import { useCallback, useMemo } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { drawProgressBars, type ProgressRow } from "../../charts/plots/progress-bars.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { formatArmName } from "../../state/display-names.ts";
import { formatCount, formatNumber } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";
import { ArmsView } from "../shared/ArmsView.tsx";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";

function createProgressRows(
  { details, round, arms, played }: FrameOf<"structured">,
  validatedExperiment: ValidatedExperiment,
  showsTruth: boolean,
): ProgressRow[] {
  const logRound = Math.log(round);
  const allocation = showsTruth ? validatedExperiment.properties.lowerBound?.allocation : undefined;
  const suboptimalArms = arms
    .filter(({ arm }) => allocation?.[arm] !== null)
    .map(({ arm, pending = 0 }) => {
      const requiredRate = allocation?.[arm];
      return {
        arm,
        pulls: (details.pulls[arm] ?? 0) + pending,
        target: typeof requiredRate === "number" ? requiredRate * logRound : undefined,
      };
    });
  const scale =
    1.05 * Math.max(1, ...suboptimalArms.flatMap(({ pulls, target = 0 }) => [pulls, target]));
  const [evidence = 0, threshold = logRound] = [details.evidence, details.threshold];
  return [
    {
      name: "Evidence",
      value: evidence,
      target: threshold,
      text: `${evidence > 1e100 ? "∞" : formatNumber(evidence)}, needs ${formatNumber(threshold)}`,
      scale: 1.5 * threshold || 1,
      isMarked: true,
    },
    ...suboptimalArms.map(({ arm, pulls, target }) => ({
      name: formatArmName(validatedExperiment, arm),
      value: pulls,
      target,
      text: formatCount(pulls) + (target === undefined ? "" : `, needs ${formatCount(target)}`),
      scale,
      isMarked: arm === played,
    })),
  ];
}

export function StructuredView(props: ViewProps<FrameOf<"structured">>) {
  const { frame, validated, colour, showsTruth } = props;
  const rows = useMemo(
    () => createProgressRows(frame, validated, showsTruth),
    [frame, validated, showsTruth],
  );
  const drawChart = useCallback(
    (viewport: Viewport) => drawProgressBars(rows, colour, viewport),
    [rows, colour],
  );
  const { explores, leader, threshold } = frame.details;
  return (
    <>
      <p>
        <b class="badge" data-on={explores}>
          This round {explores ? "explores" : "exploits"}
        </b>{" "}
        {leader !== undefined && `${formatArmName(validated, leader)} is the likeliest best.`}
      </p>
      <Column>
        <Chart
          draw={drawChart}
          summary={`Evidence against its threshold, and pulls against the optimal allocation. ${rows.map(({ name, text }) => `${name}: ${text}.`).join(" ")}`}
          getTable={() => ({
            columns: ["Row", "So far, and the target"],
            rows: rows.map(({ name, text }) => [name, text]),
          })}
        />
      </Column>
      <p class="footnote">
        Evidence is the log-likelihood ratio against the likeliest means with another best arm; its
        tick is{" "}
        {threshold !== undefined
          ? "the policy's threshold"
          : "ln t, which this policy does not use"}
        . {showsTruth ? "The other ticks are" : 'With "True means", further ticks show'} the true
        means' optimal <Term name="allocation" /> times ln t.
      </p>
      <ArmsView {...props} />
    </>
  );
}
