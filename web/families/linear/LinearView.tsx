import { useCallback } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { type BeliefRow, drawBeliefs } from "../../charts/plots/beliefs.ts";
import { getCustomName } from "../../state/display-names.ts";
import { formatCount, formatPercent, formatVector } from "../../ui/format.ts";
import {
  createArmFormatter,
  describePulls,
  formatPulls,
  formatSubset,
  pendingNote,
} from "../shared/arm-text.ts";
import { Column } from "../shared/Column.tsx";
import { Payoff } from "../shared/Payoff.tsx";
import type { ViewProps } from "../shared/page.ts";
import { Tradeoff } from "../shared/Tradeoff.tsx";
import { describeChoice, describeShownActions, type LinearFrame } from "./linear-frame.ts";
import { PlaneChart } from "./PlaneChart.tsx";

const maxRowCount = 8;

const getVisibleArms = ({ arms = [] }: LinearFrame) =>
  arms.slice(0, maxRowCount).sort((a, b) => a.arm - b.arm);

export function LinearView(props: ViewProps<LinearFrame>) {
  const { frame, validated } = props;
  const { played, action } = frame;
  const actionName =
    played !== undefined
      ? (getCustomName(validated, played) ?? `action ${played + 1}`)
      : action.length <= 4
        ? formatVector(action)
        : "the marked action";
  return (
    <>
      <p class="story">
        Round {formatCount(frame.round)} plays <b>{actionName}</b>: {describeChoice(frame)}.{" "}
        <Payoff {...frame} format={createArmFormatter(frame.arms ?? [])} />
      </p>
      {frame.rule === "information" && (
        <Tradeoff frame={{ arms: getVisibleArms(frame) }} validated={validated} noun="Action" />
      )}
      {(action.length > 1 || !frame.arms) && <PlaneChart {...props} />}
      {frame.arms && <ActionBeliefs {...props} />}
    </>
  );
}

function ActionBeliefs({ frame, validated, colour, showsTruth }: ViewProps<LinearFrame>) {
  const { arms = [], armCount = 0, draws = 0, rule, logistic } = frame;
  const getActionName = (arm: number) => getCustomName(validated, arm) ?? `Action ${arm + 1}`;
  const visibleArms = getVisibleArms(frame);
  const formatValue = createArmFormatter(arms);
  const drawChart = useCallback(
    (viewport: Viewport) => {
      const rows = visibleArms.map(
        (belief): BeliefRow => ({
          ...belief,
          name: getActionName(belief.arm),
          trueMean: showsTruth ? belief.mean : undefined,
          isPlayed: belief.arm === frame.played,
        }),
      );
      const subsetLabel = formatSubset(rows.length, armCount, "action");
      return drawBeliefs({ rows, bounded: logistic, colour, subsetLabel }, viewport);
    },
    [frame, colour, showsTruth],
  );
  const actionSummaries = visibleArms.map(
    ({ arm, estimate, ...pullCounts }) =>
      `${getActionName(arm)}: ${describePulls(pullCounts)}, estimate ${formatValue(estimate)}.`,
  );
  return (
    <Column>
      <h3 class="picture-title">Each action's mean</h3>
      <Chart
        draw={drawChart}
        summary={`Beliefs before round ${formatCount(frame.round)}. ${actionSummaries.join(" ")}`}
        getTable={() => ({
          columns: ["Action", "Estimate", "Low", "High", "Score", "Pulls", "P(best)", "True mean"],
          rows: arms.map(({ arm, estimate, low, high, score, chanceBest, mean, ...pullCounts }) => [
            getCustomName(validated, arm) ?? `${arm + 1}`,
            ...[estimate, low, high, score].map(formatValue),
            formatPulls(pullCounts),
            formatPercent(chanceBest),
            showsTruth ? formatValue(mean) : "–",
          ]),
        })}
      />
      <p class="footnote">
        {visibleArms.length < armCount &&
          `Of ${formatCount(armCount)} actions, these are ${describeShownActions(frame)}. `}
        {frame.set === "fresh" && "Every action is new this round, so none has been pulled. "}
        {arms[0]?.pending !== undefined && pendingNote}
        {logistic && rule === "sampling" && "Bars hold 95% of the posterior. "}
        {rule !== "information" && "Diamonds are this round's scores. "}P(best) is estimated from{" "}
        {formatCount(draws)} draws of θ
        {(rule === "greedy" || rule === "optimism") &&
          ", from a posterior that this policy does not use"}
        .
      </p>
    </Column>
  );
}
