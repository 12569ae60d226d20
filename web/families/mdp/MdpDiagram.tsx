import { useCallback, useMemo } from "preact/hooks";
import { Chart, type Viewport } from "../../charts/components/Chart.tsx";
import { drawMdpDiagram, type MdpDiagramData } from "../../charts/diagrams/mdp-diagram.ts";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import { asMergedUnion } from "../../engine/util/json-access.ts";
import { formatCountWithNoun, formatNumber } from "../../ui/format.ts";
import { getActionColour } from "./mdp-frame.ts";

function createDiagram({
  experiment,
  properties: { transitions: moves, rewards },
}: ValidatedExperiment): MdpDiagramData | undefined {
  if (!moves || !rewards) return undefined;
  const { kind, names = [], actionNames = [], start = 0 } = asMergedUnion(experiment.environment);
  const getDefaultActionName = (action: number) =>
    kind === "mdp" ? `Action ${action}` : action ? "Right" : "Left";
  return {
    states: rewards.map((_, state) => names[state] ?? ""),
    actions: (rewards[0] ?? []).map((_, action) => ({
      name: actionNames[action] || getDefaultActionName(action),
      colour: getActionColour(action),
    })),
    start,
    moves,
    rewards,
  };
}

/**
 * Diagram of an MDP whose `transitions` and `rewards` are in the validated properties, and so are
 * the same in every run.
 */
export function MdpDiagram({ validated }: { validated: ValidatedExperiment }) {
  const diagram = useMemo(() => createDiagram(validated), [validated]);
  const drawChart = useCallback(
    (viewport: Viewport) => drawMdpDiagram(diagram as MdpDiagramData, viewport),
    [diagram],
  );
  if (!diagram) return null;
  const { states, actions, moves, rewards, start } = diagram;
  const getStateName = (state: number) => states[state] || `State ${state}`;
  return (
    <div class="mdp-diagram">
      <Chart
        draw={drawChart}
        summary={`${formatCountWithNoun(states.length, "state")} and ${formatCountWithNoun(actions.length, "action")}, with ${formatCountWithNoun(moves.length, "arrow")}. Episodes begin in ${getStateName(start)}.`}
        getTable={() => ({
          columns: ["State", "Action", "Next", "Probability", "Reward"],
          rows: moves.map(([state, action, nextState, probability]) => [
            getStateName(state),
            actions[action]?.name ?? "",
            getStateName(nextState),
            formatNumber(probability),
            formatNumber(rewards[state]?.[action] ?? 0),
          ]),
        })}
      />
      <p class="footnote">
        Arrows give probabilities, and + marks a reward. Episodes begin in the bold state.
      </p>
    </div>
  );
}
