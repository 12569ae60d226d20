import { useCallback, useMemo } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { barSymbol, Legend, ringSymbol } from "../../charts/components/Legend.tsx";
import {
  type Cell,
  createVisitCell,
  drawStateGrids,
  drawStates,
  type StateGrid,
} from "../../charts/diagrams/state-grids.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { formatCount, formatNumber } from "../../ui/format.ts";
import { Column } from "../shared/Column.tsx";
import type { ViewProps } from "../shared/page.ts";
import { RowPosterior, ValuePosterior } from "./MdpPosteriors.tsx";
import { formatActionName, formatStateName, getActionColour, type MdpFrame } from "./mdp-frame.ts";

const maxStatesDrawn = 50;

const planDescriptions = {
  sampled: ["Sampled policy", "follows one draw"],
  dithered: ["Each step's draw", "draws afresh at every step"],
  optimistic: ["Optimistic policy", "follows an optimistic plan"],
  estimated: ["Greedy policy", "plans on its estimates"],
  unknown: ["Actions taken", "follows your code"],
} as const;

function createActionCell({ layout }: MdpFrame, action: number): Cell {
  const text = action < 0 ? "" : layout === "table" ? `${action}` : action === 0 ? "←" : "→";
  return { text, fill: getActionColour(action), opacity: action < 0 ? 0.12 : 0.45 };
}

/**
 * Creates the cells of a state grid. In the "grid" layout, cells to the right of the diagonal are
 * unreachable.
 */
function createCells(
  frame: MdpFrame,
  createCell: (step: number, columnIndex: number) => Cell,
): StateGrid["cells"] {
  return frame.policy.map((row, step) =>
    row.map((_, columnIndex) =>
      frame.layout === "grid" && columnIndex > step ? undefined : createCell(step, columnIndex),
    ),
  );
}

function getPathColumns({ layout, path }: MdpFrame): number[] {
  return path.map(([state]) => (layout === "grid" ? state % path.length : state));
}

export function MdpView(viewProps: ViewProps<MdpFrame>) {
  const { names, actionNames } = asMergedUnion(viewProps.validated.experiment.environment);
  const frame = useMemo(
    () => ({ ...viewProps.frame, names, actionNames }),
    [viewProps.frame, names, actionNames],
  );
  const props = { ...viewProps, frame };
  return (
    <>
      <p class="story">
        Episode {formatCount(frame.round)} {planDescriptions[frame.plan][1]}
        {frame.plan !== "unknown" && (
          <>
            , and expects <b>{formatNumber(frame.plannedValue)}</b>
          </>
        )}
        . It earns <b>{formatNumber(frame.reward)}</b>, and regret so far is{" "}
        <b>{formatNumber(frame.primaryTotal)}</b>.
      </p>
      <Visits {...props} />
      <Policies {...props} />
      <Column>
        <RowPosterior {...props} />
        {frame.plan !== "unknown" && <ValuePosterior {...props} />}
      </Column>
    </>
  );
}

function Visits({ frame, colour }: ViewProps<MdpFrame>) {
  const { visits, layout, path } = frame;
  const maxVisitCount = Math.max(...visits);
  const drawChart = useCallback(
    (viewport: Viewport) => {
      const createCell = (state: number) =>
        createVisitCell(visits[state] ?? 0, maxVisitCount, colour);
      if (layout !== "grid") {
        const cells = visits.slice(0, maxStatesDrawn).map((_, state) => createCell(state));
        return drawStates(cells, getPathColumns(frame), layout === "line", viewport, frame.names);
      }
      const cells = createCells(frame, (step, columnIndex) =>
        createCell(step * path.length + columnIndex),
      );
      return drawStateGrids(
        [{ title: "Visits before this episode", cells, path: getPathColumns(frame) }],
        "Column",
        viewport,
      );
    },
    [frame, colour],
  );
  const visitedCount = visits.filter((visitCount) => visitCount > 0).length;
  return (
    <Column>
      {layout !== "grid" && <h3 class="picture-title">Visits to each state before this episode</h3>}
      <Chart
        draw={drawChart}
        summary={`${formatCount(visitedCount)} of ${formatCount(visits.length)} states have been visited. The most visited is ${formatStateName(frame, visits.indexOf(maxVisitCount))}.`}
        getTable={() => ({
          columns: ["State", "Earlier visits", "In this episode"],
          rows: visits.map((visitCount, state) => [
            formatStateName(frame, state),
            formatCount(visitCount),
            formatCount(path.filter(([sourceState]) => sourceState === state).length),
          ]),
        })}
      />
    </Column>
  );
}

function Policies({ frame, showsTruth }: ViewProps<MdpFrame>) {
  const { policy, optimalPolicy, path, layout, visits } = frame;
  const title = planDescriptions[frame.plan][0];
  const pathColumns = getPathColumns(frame);
  const drawChart = useCallback(
    (viewport: Viewport) => {
      const createPolicyCells = (actions: number[][]) =>
        createCells(frame, (step, columnIndex) =>
          createActionCell(frame, actions[step]?.[columnIndex] ?? -1),
        );
      const grids = [
        { title, cells: createPolicyCells(policy), path: pathColumns },
        ...(showsTruth
          ? [{ title: "Optimal policy", cells: createPolicyCells(optimalPolicy) }]
          : []),
      ];
      return drawStateGrids(grids, layout === "grid" ? "Column" : "State", viewport);
    },
    [frame, showsTruth],
  );
  const actions = Array.from({ length: Math.min(frame.actions, 8) }, (_, action) => action);
  const isTruncated =
    policy.length < path.length || (layout !== "grid" && visits.length > maxStatesDrawn);
  const formatActions = (row: number[] = []) =>
    row.map((action) => formatActionName(frame, action)).join(", ");
  return (
    <Column>
      <Chart
        draw={drawChart}
        summary={`${title}${showsTruth ? " beside the optimal one" : ""}. This episode passes through ${layout === "grid" ? "columns" : "states"} ${pathColumns.slice(0, policy.length).join(", ")}.`}
        getTable={() => ({
          columns: ["Step", "State", "Action taken", `${title}, from the left`, "Optimal policy"],
          rows: path
            .slice(0, policy.length)
            .map(([state, action], step) => [
              `${step + 1}`,
              formatStateName(frame, state),
              formatActionName(frame, action),
              formatActions(policy[step]),
              showsTruth ? formatActions(optimalPolicy[step]) : "–",
            ]),
        })}
      />
      <Legend
        keys={[
          ...[...actions, -1].map((action) => ({
            name: formatActionName(frame, action),
            path: barSymbol,
            colour: action < 0 ? "var(--line)" : getActionColour(action),
            isFaint: action >= 0,
          })),
          { name: "This episode's path", path: ringSymbol, colour: "var(--ink)" },
        ]}
      />
      {isTruncated && <p class="footnote">Only the first steps and states are drawn.</p>}
    </Column>
  );
}
