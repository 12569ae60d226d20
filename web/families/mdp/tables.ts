// Imports an MDP from a list of its transitions.

import type { Table } from "../../engine/tables/columns.ts";
import { headingPatterns } from "../../engine/tables/headings.ts";
import { summariseObservations } from "../../engine/tables/summary.ts";
import { DataError } from "../../engine/util/errors.ts";
import type { KindEntry } from "../../state/draft.ts";
import {
  createNameRole,
  getBaseOrDefault,
  omitIfConsecutive,
  type Purpose,
  unitInterval,
} from "../shared/purpose.ts";

const maxTransitionEntries = 1e7;

/** Each row holds a state, action, next state, probability and reward. */
function createMdp({ columns, rows }: Table): KindEntry {
  const [stateNames = [], actionNames = []] = columns.map(({ names }) => names);
  if (stateNames.length ** 2 * actionNames.length > maxTransitionEntries)
    throw new DataError("The states squared, times the actions, pass the limit of 1e7.");
  const transitions = stateNames.flatMap(() => actionNames.map(() => stateNames.map(() => 0)));
  const weightedRewards = transitions.map(() => 0);
  for (const [state = 1, action = 1, nextState = 1, probability = 0, reward = 0] of rows) {
    const pairIndex = (state - 1) * actionNames.length + action - 1;
    const probabilities = transitions[pairIndex] ?? [];
    probabilities[nextState - 1] = (probabilities[nextState - 1] ?? 0) + probability;
    weightedRewards[pairIndex] = (weightedRewards[pairIndex] ?? 0) + probability * reward;
  }
  const rewards = stateNames.map((stateName, stateIndex) =>
    actionNames.map((actionName, actionIndex) => {
      const pairIndex = stateIndex * actionNames.length + actionIndex;
      const probabilitySum =
        transitions[pairIndex]?.reduce((total, probability) => total + probability) ?? 0;
      if (Math.abs(probabilitySum - 1) > 1.000001e-4) {
        throw new DataError(
          `The probabilities of state "${stateName}" and action "${actionName}" must sum to 1, not ${Number(probabilitySum.toFixed(6))}.`,
        );
      }
      return Number(((weightedRewards[pairIndex] ?? 0) / probabilitySum).toPrecision(15));
    }),
  );
  return {
    kind: "mdp",
    rewards,
    transitions,
    start: (rows[0]?.[0] ?? 1) - 1,
    names: omitIfConsecutive(stateNames, 0),
    actionNames: omitIfConsecutive(actionNames, 0),
  };
}

export const purposes: Record<string, Purpose> = {
  transitions: {
    title: "Transitions of an MDP",
    roles: [
      createNameRole("state", headingPatterns.state, 2500),
      createNameRole("action", headingPatterns.action, 100),
      createNameRole("next", headingPatterns.next, 2500, "state"),
      { name: "chance", headingPattern: headingPatterns.probability, range: unitInterval },
      { name: "reward", headingPattern: headingPatterns.reward },
    ],
    getUnitColumns: () => [4],
    summarise: (table) => ({ headings: ["State", "Rows"], arms: summariseObservations(table) }),
    createEnvironment: (table, baseEnvironment) => ({
      ...getBaseOrDefault(baseEnvironment, ["mdp"], "mdp"),
      ...createMdp(table),
    }),
  },
};
