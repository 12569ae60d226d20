import { asArray, asRecord } from "../../engine/util/json-access.ts";
import type { Draft, KindEntry } from "../../state/draft.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import {
  type Family,
  generateRoundedList,
  type Starter,
  withShortHorizon,
} from "../shared/family.ts";
import { withEdgeLosses } from "./edges.ts";

export const lossKeys = ["means", "switching", "table"];
const graphKeys = ["rows", "cols", "stages", "edges", "source", "sink", "size"];
const commonStarter = {
  policies: ["ftpl", "exponential-weights"],
  tables: { table: "losses", edges: "edges" },
};

const createGraphStarter = (settings?: object): Starter => ({
  ...commonStarter,
  settings,
  nameLabels: ["node", 1],
  reconcile: withEdgeLosses,
  sizes: {
    keys: ["rows", "cols", "stages", "size"],
    resize: ({ means: _means, switching: _switching, table: _table, ...otherSettings }) =>
      otherSettings,
  },
});

const starters: Record<string, Starter> = {
  "m-sets": {
    ...commonStarter,
    settings: { m: 2, means: [0.2, 0.3, 0.5, 0.6, 0.7, 0.8] },
    nameLabels: ["coordinate", 1],
  },
  paths: createGraphStarter(),
  matchings: createGraphStarter({ size: 3 }),
  "spanning-trees": createGraphStarter({ rows: 3, cols: 3 }),
};

const exampleGraphs: Record<string, object> = {
  stages: { stages: 6 },
  edges: {
    edges: [
      [1, 2],
      [1, 3],
      [2, 3],
      [2, 4],
      [3, 4],
    ],
  },
};

export function getGraphMode(environment: KindEntry): string {
  return ["stages", "edges"].find((key) => key in environment) ?? "grid";
}

export function createGraphChoice({ environment }: Draft, to: string): MenuChoice {
  return {
    menu: "graph",
    from: getGraphMode(environment),
    to,
    keys: [...graphKeys, ...lossKeys, "names"],
    createInitial: () => exampleGraphs[to] ?? {},
  };
}

export function getLossMode(environment: KindEntry): string {
  return lossKeys.find((key) => key in environment) ?? "means";
}

/** The mean losses of the first round, for any of the three loss modes. */
function getInitialLosses({ means, table, switching }: KindEntry): number[] | undefined {
  const row = means ?? asArray(table)[0] ?? asArray(asRecord(switching).phases)[0];
  return Array.isArray(row) ? row : undefined;
}

export function createLossesChoice({ environment, horizon }: Draft, to: string): MenuChoice {
  const serialiseGraph = (entry: KindEntry) => JSON.stringify(graphKeys.map((key) => entry[key]));
  return {
    menu: "losses",
    from: getLossMode(environment),
    to,
    keys: lossKeys,
    createInitial(_, reconciler) {
      const means = reconciler.getProperties(environment)?.lossMeans ??
        getInitialLosses(environment) ?? [0.5];
      const complementMeans = generateRoundedList(means.length, (index) => 1 - (means[index] ?? 0));
      if (to !== "table")
        return { [to]: to === "means" ? means : { phases: [means, complementMeans] } };
      const roundCount = Math.min(Number(horizon) || 1, Math.ceil(1e5 / means.length));
      return {
        table: Array.from({ length: roundCount }, (_, index) =>
          index < roundCount / 3 ? complementMeans : means,
        ),
      };
    },
    isStale: (savedEnvironment) => serialiseGraph(savedEnvironment) !== serialiseGraph(environment),
    adapt: (draft) => withShortHorizon(draft, asArray(draft.environment.table).length || undefined),
  };
}

const customCode: Family["customCode"] = {
  semibandit: {
    chooseArguments: ["t"],
    learnArguments: ["action", "losses"],
    problemFields: ["m", "oracle(costs)"],
    returnDescription: "a list of coordinates",
    timeUnit: "round",
    usesOracle: true,
  },
};

export default { starters, customCode } satisfies Family;
