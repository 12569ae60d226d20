// Edits that resize an MDP's tables. The pair (state, action) is row state × actions + action.
import { asArray } from "../../engine/util/json-access.ts";
import {
  type Draft,
  formatPath,
  getValueAtPath,
  type KindEntry,
  parsePath,
} from "../../state/draft.ts";
import { withPaths } from "../../state/sweep.ts";

export interface MdpEnvironment extends KindEntry {
  rewards: unknown[][];
  transitions: unknown[][];
  start?: number;
  names?: string[];
  actionNames?: string[];
}

export const getMdpSize = ({ rewards }: MdpEnvironment) => ({
  states: rewards.length,
  actions: rewards[0]?.length ?? 0,
});

/** Whether the tables agree about the number of states and actions. */
export function hasTables(environment: KindEntry): environment is MdpEnvironment {
  const { rewards, transitions } = environment;
  const hasShape = (rows: unknown, rowCount: number, columnCount: number) =>
    Array.isArray(rows) &&
    rows.length === rowCount &&
    rows.every((row) => Array.isArray(row) && row.length === columnCount);
  const [stateCount, actionCount] = [asArray(rewards).length, asArray(asArray(rewards)[0]).length];
  return (
    actionCount > 0 &&
    hasShape(rewards, stateCount, actionCount) &&
    hasShape(transitions, stateCount * actionCount, stateCount)
  );
}

const createSelfLoopRow = (state: number, stateCount: number) =>
  Array.from({ length: stateCount }, (_, nextState) => Number(nextState === state));

/** Resizes the list `names`, if there is one, and returns it under `key`. */
const resizeNames = (key: string, names: string[] | undefined, length: number) =>
  names && { [key]: Array.from({ length }, (_, index) => names[index] ?? "") };

/** Adds an unreachable absorbing state. */
export function withState(tables: MdpEnvironment): MdpEnvironment {
  const { states, actions } = getMdpSize(tables);
  const mapActions = <T>(getValue: () => T) => Array.from({ length: actions }, getValue);
  return {
    ...tables,
    ...resizeNames("names", tables.names, states + 1),
    rewards: [...tables.rewards, mapActions(() => 0)],
    transitions: [
      ...tables.transitions.map((row) => [...row, 0]),
      ...mapActions(() => createSelfLoopRow(states, states + 1)),
    ],
  };
}

/** Removes the last state. Transitions into it become self-loops. */
export function withoutState(tables: MdpEnvironment): MdpEnvironment {
  const { states, actions } = getMdpSize(tables);
  const lastState = states - 1;
  return {
    ...tables,
    ...resizeNames("names", tables.names, lastState),
    start: tables.start === lastState ? 0 : tables.start,
    rewards: tables.rewards.slice(0, lastState),
    transitions: tables.transitions.slice(0, lastState * actions).map((row, pairIndex) =>
      row.slice(0, lastState).map((probability, nextState) => {
        const sum = Number((Number(probability) + Number(row[lastState])).toPrecision(12));
        return nextState === Math.floor(pairIndex / actions) && Number.isFinite(sum)
          ? sum
          : probability;
      }),
    ),
  };
}

/**
 * Sets the number of actions. A new action is a self-loop with reward 0, and excess actions are
 * removed from the end.
 */
export function withActions(tables: MdpEnvironment, actionCount: number): MdpEnvironment {
  const { states, actions } = getMdpSize(tables);
  const mapActions = <T>(getValue: (action: number) => T) =>
    Array.from({ length: actionCount }, (_, action) => getValue(action));
  return {
    ...tables,
    ...resizeNames("actionNames", tables.actionNames, actionCount),
    rewards: tables.rewards.map((row) => mapActions((action) => row[action] ?? 0)),
    transitions: tables.rewards.flatMap((_, state) =>
      mapActions(
        (action) =>
          (action < actions && tables.transitions[state * actions + action]) ||
          createSelfLoopRow(state, states),
      ),
    ),
  };
}

/**
 * Replaces the draft's tables by the resized `tables`. A swept cell retains its sweep variable, if
 * the cell still exists.
 */
export function withResizedTables(draft: Draft, tables: MdpEnvironment): Draft {
  const oldActionCount = getMdpSize(draft.environment as MdpEnvironment).actions;
  const { actions } = getMdpSize(tables);
  return withPaths({ ...draft, environment: tables }, (pathText) => {
    const [root = "", key = "", rowIndex = 0, ...remainingPath] = parsePath(pathText);
    if (root !== "environment" || !["transitions", "rewards"].includes(String(key)))
      return pathText;
    const [state, action] = [
      Math.floor(Number(rowIndex) / oldActionCount),
      Number(rowIndex) % oldActionCount,
    ];
    if (key === "transitions" && action >= actions) return undefined;
    const path = [
      key,
      key === "transitions" ? state * actions + action : rowIndex,
      ...remainingPath,
    ];
    return getValueAtPath(tables, path) === undefined ? undefined : formatPath([root, ...path]);
  });
}

export function withName(
  tables: MdpEnvironment,
  key: "names" | "actionNames",
  nameIndex: number,
  name: string,
) {
  const { states, actions } = getMdpSize(tables);
  const names = Array.from({ length: key === "names" ? states : actions }, (_, index) =>
    index === nameIndex ? name : (tables[key]?.[index] ?? ""),
  );
  const { [key]: _, ...otherSettings } = tables;
  return (
    names.some(Boolean) ? { ...otherSettings, [key]: names } : otherSettings
  ) as MdpEnvironment;
}

/**
 * Normalises `row` to sum to 1 at four decimals. The rounding remainder goes to the largest entry.
 */
export function normaliseRow(row: number[]): number[] {
  const total = row.reduce((sum, probability) => sum + probability);
  const roundedUnits = row.map((probability) => Math.round((1e4 * probability) / total));
  const remainder = 1e4 - roundedUnits.reduce((sum, units) => sum + units);
  const maxIndex = row.indexOf(Math.max(...row));
  return roundedUnits.map((units, index) => (units + (index === maxIndex ? remainder : 0)) / 1e4);
}
