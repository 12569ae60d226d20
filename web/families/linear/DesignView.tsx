// Watch view of a policy that explores with a G-optimal design: phased elimination or Exp2.

import { useCallback } from "preact/hooks";
import type { FrameOf } from "#generated/results.ts";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { drawDesign } from "../../charts/diagrams/design.ts";
import { getCustomName } from "../../state/display-names.ts";
import {
  formatCount,
  formatCountWithNoun,
  formatNumber,
  formatPercent,
  formatVector,
} from "../../ui/format.ts";
import { createArmFormatter, formatPulls } from "../shared/arm-text.ts";
import { Column } from "../shared/Column.tsx";
import { Payoff } from "../shared/Payoff.tsx";
import type { ViewProps } from "../shared/page.ts";
import { useHandles } from "./use-handles.tsx";

type Props = ViewProps<FrameOf<"design">>;

const maxRowCount = 12;

export function DesignView(props: Props) {
  const { frame, validated, showsTruth } = props;
  const { round, played, phase, exploration = 0, arms, armCount, activeCount } = frame;
  const visibleArms = arms.slice(0, maxRowCount).sort((a, b) => a.arm - b.arm);
  const formatValue = createArmFormatter(arms);
  return (
    <>
      <p class="story">
        Round {formatCount(round)} plays{" "}
        <b>{getCustomName(validated, played) ?? `action ${played + 1}`}</b>
        {phase
          ? `. Phase ${phase.number} has ${formatCountWithNoun(activeCount, "action")} left, and measures to within ${formatNumber(phase.accuracy)} by round ${formatCount(phase.lastRound)}`
          : `: a draw from its weights, or with probability ${formatPercent(exploration)} from the design`}
        . <Payoff {...frame} format={formatValue} />
      </p>
      {arms[0]?.point.length === 2 && <DesignChart {...props} />}
      <Column>
        <table class="proportions">
          <thead>
            <tr>
              <th scope="col">Action</th>
              <th scope="col" class="bar">
                Design
              </th>
              <th scope="col">{phase ? "Pulls" : "Probability"}</th>
              <th scope="col">Estimate</th>
              {showsTruth && <th scope="col">True mean</th>}
            </tr>
          </thead>
          <tbody>
            {visibleArms.map(
              ({
                arm,
                share: fraction,
                isActive,
                probability = 0,
                estimate,
                mean,
                ...pullCounts
              }) => (
                <tr key={arm}>
                  <th scope="row">{getCustomName(validated, arm) ?? arm + 1}</th>
                  <td class="bar" style={{ "--share": fraction }}>
                    {isActive ? formatPercent(fraction) : "dropped"}
                  </td>
                  <td>{phase ? formatPulls(pullCounts) : formatPercent(probability)}</td>
                  <td>{formatValue(estimate)}</td>
                  {showsTruth && <td>{formatValue(mean)}</td>}
                </tr>
              ),
            )}
          </tbody>
        </table>
      </Column>
      <p class="footnote">
        {visibleArms.length < armCount &&
          `Of ${formatCount(armCount)} actions, these are the played, the best and those with the most share. `}
        The design makes the least certain estimate as certain as it can be.
        {phase && " Estimates are from the phase before."}
      </p>
    </>
  );
}

function DesignChart({ frame, validated, colour }: Props) {
  const { arms, armCount, played, ellipse } = frame;
  const [xx = 0, xy = 0, yy = 0] = ellipse;
  const actions = arms.map(({ arm, point: [x = 0, y = 0], share: fraction, isActive }) => ({
    point: [x, y] as [number, number],
    name: getCustomName(validated, arm) ?? `${arm + 1}`,
    weight: fraction,
    isActive,
    isPlayed: arm === played,
  }));
  const extent = Math.max(...arms.flatMap(({ point }) => point.map(Math.abs))) || 1;
  const { axisLimit, dragsActions, renderHandles } = useHandles(validated, 2, 1.5 * extent, false);
  const drawChart = useCallback(
    (viewport: Viewport) =>
      drawDesign({ actions, ellipse: [xx, xy, yy], axisLimit, colour }, viewport),
    [frame, axisLimit, colour],
  );
  const supportActions = actions.filter(({ weight }) => weight > 0);
  return (
    <Column>
      <Chart
        draw={drawChart}
        renderOverlay={renderHandles}
        summary={`The design. ${supportActions.map(({ name, weight }) => `Action ${name}: ${formatPercent(weight)}.`).join(" ")}`}
        getTable={() => ({
          columns: ["Action", "Point", "Share of the design"],
          rows: actions.map(({ name, point, weight }) => [
            name,
            formatVector(point),
            formatPercent(weight),
          ]),
        })}
      />
      <p class="footnote">
        The design rests on the smallest ellipse about 0 that holds the actions
        {frame.phase && " that are left; hollow ones are dropped"}. A dot's area is its share, and
        the played one has a ring.
        {arms.length < armCount && ` The plane shows ${arms.length} of ${formatCount(armCount)}.`}
        {dragsActions && " Drag an action to move it."}
      </p>
    </Column>
  );
}
