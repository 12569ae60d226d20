// Imports action features and edge lists. Edge lists also define the semibandits' graphs.

import { normaliseHeading } from "../../engine/tables/cells.ts";
import { isNumeric } from "../../engine/tables/column-profile.ts";
import type { Table } from "../../engine/tables/columns.ts";
import { headingPatterns } from "../../engine/tables/headings.ts";
import { getRowNames } from "../../engine/tables/summary.ts";
import { DataError } from "../../engine/util/errors.ts";
import { asArray, asRecord } from "../../engine/util/json-access.ts";
import {
  createNameRole,
  getBaseOrDefault,
  maxArms,
  noLosses,
  omitIfConsecutive,
  type Purpose,
} from "../shared/purpose.ts";

/** Nodes are numbered from 1, in the order of their names. */
function readEdges({ columns, rows }: Table, isPaths: boolean) {
  const names = columns[0]?.names ?? [];
  const isNumbered = !omitIfConsecutive(names, 0) || !omitIfConsecutive(names, 1);
  // With named nodes, the source is the node with no incoming edge, and the sink is the node with
  // no outgoing edge.
  const findTerminalNode = (columnIndex: number, verb: string) => {
    const endpointNodes = new Set(rows.map((row) => row[columnIndex]));
    const [firstNode, secondNode] = names.flatMap((_, index) =>
      endpointNodes.has(index + 1) ? [] : index + 1,
    );
    if (!firstNode || !secondNode) return firstNode;
    throw new DataError(
      `Paths could ${verb} at "${names[firstNode - 1]}" or "${names[secondNode - 1]}".`,
    );
  };
  return {
    nodes: names.length,
    names: omitIfConsecutive(names, 1),
    edges: rows.map((row) => row.slice(0, 2)),
    values: columns[2] && rows.map((row) => row[2] ?? 0),
    terminals: isPaths &&
      !isNumbered && { source: findTerminalNode(1, "start"), sink: findTerminalNode(0, "end") },
  };
}

const graphKinds = ["graph", "paths", "spanning-trees"];

function getGraphKind({ columns }: Table, requestedKind: string): string {
  if (graphKinds.includes(requestedKind)) return requestedKind;
  return headingPatterns.loss.test(normaliseHeading(columns[2]?.name ?? "")) ? "paths" : "graph";
}

export const purposes: Record<string, Purpose> = {
  actions: {
    title: "Features: a row for each action",
    roles: [
      { ...createNameRole("name", /^name$/, maxArms), isOptional: true },
      {
        name: "feature",
        isMultiColumn: true,
        keepsUnits: true,
        sequences: "keep",
        range: [-1e4, 1e4],
      },
    ],
    kinds: ["linear", "logistic"],
    summarise(table) {
      const names = getRowNames(table);
      const featureCount = table.columns.filter(({ role }) => role === "feature").length;
      return {
        headings: ["Action", "Features"],
        arms: table.rows.map((_, index) => ({ name: names?.[index] ?? "", count: featureCount })),
      };
    },
    createEnvironment(table, baseEnvironment) {
      const {
        actionSet: _,
        dimension: _size,
        ...baseSettings
      } = getBaseOrDefault(baseEnvironment, this.kinds ?? [], "linear");
      const names = getRowNames(table);
      const actions = names ? table.rows.map((row) => row.slice(1)) : table.rows;
      return { prior: baseSettings.theta ? undefined : {}, ...baseSettings, actions, names };
    },
    createReconciledEnvironment(table, baseEnvironment) {
      const environment = this.createEnvironment(table, baseEnvironment);
      const { theta, actions } = environment;
      const isCompatible = !theta || asArray(theta).length === asArray(asArray(actions)[0]).length;
      return isCompatible ? environment : { ...environment, theta: undefined, prior: {} };
    },
  },
  edges: {
    title: "Edges of a graph",
    roles: [
      createNameRole("from", headingPatterns.from, 5000, "node"),
      createNameRole("to", headingPatterns.to, 5000, "node"),
      {
        name: "weight",
        headingPattern: headingPatterns.weight,
        isOptional: true,
        isCandidate: isNumeric,
      },
    ],
    getUnitColumns: (table, kind) =>
      table.columns[2] && getGraphKind(table, kind) !== "graph" ? [2] : [],
    isShiftSensitive: true,
    kinds: graphKinds,
    summarise: ({ columns: [from, , weight], rows }) => ({
      headings: ["Edge", undefined, weight && (weight.name || "Weight")],
      arms: rows.map(([tail = 0, head = 0, mean]) => ({
        name: `${from?.names[tail - 1]} – ${from?.names[head - 1]}`,
        mean,
      })),
    }),
    createEnvironment(table, baseEnvironment) {
      const { stages: _, ...baseSettings } = getBaseOrDefault(
        baseEnvironment,
        graphKinds,
        getGraphKind(table, baseEnvironment.kind),
      );
      const { nodes, names, edges, values, terminals } = readEdges(
        table,
        baseSettings.kind === "paths",
      );
      if (baseSettings.kind !== "graph")
        return {
          ...baseSettings,
          edges,
          names,
          ...terminals,
          ...(values && { ...noLosses, means: values }),
        };
      const weightedEdges = edges.map((edge, index) => [...edge, values?.[index] ?? 1]);
      const graph = { kind: "edges", nodes, edges: weightedEdges };
      return { prior: baseSettings.means ? undefined : {}, ...baseSettings, graph, names };
    },
    createReconciledEnvironment(table, baseEnvironment) {
      const clearedSettings = baseEnvironment.kind !== "graph" && {
        ...noLosses,
        source: undefined,
        sink: undefined,
      };
      const environment = this.createEnvironment(table, { ...baseEnvironment, ...clearedSettings });
      const { graph, means } = environment;
      const isCompatible = !graph || !means || asArray(means).length === asRecord(graph).nodes;
      return isCompatible ? environment : { ...environment, means: undefined, prior: {} };
    },
  },
};
