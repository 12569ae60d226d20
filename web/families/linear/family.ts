import { asArray, asRecord, getKind } from "../../engine/util/json-access.ts";
import { type Draft, type KindEntry, withValue } from "../../state/draft.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import {
  type CustomCodeInterface,
  type Family,
  generateRoundedList,
  type Starter,
} from "../shared/family.ts";
import { purposes } from "./tables.ts";

const planeActions = [
  [1, 0],
  [0.7, 0.7],
  [0, 1],
  [-0.8, 0.5],
  [-0.5, -0.7],
  [0.6, -0.7],
];

const createPlaneStarter = (...policies: string[]): Starter => ({
  settings: { actions: planeActions, theta: [0.8, 0.5] },
  policies,
  tables: { actions: "actions" },
  nameLabels: ["action", 1],
  inherit: ({ variance: _, ...previousEnvironment }) =>
    ["linear", "logistic"].includes(previousEnvironment.kind) ? previousEnvironment : undefined,
});

const starters: Record<string, Starter> = {
  linear: createPlaneStarter("linear-thompson", "linucb"),
  logistic: createPlaneStarter("logistic-thompson", "logistic-ucb"),
  graph: {
    settings: { graph: { kind: "grid" }, prior: {} },
    policies: ["spectral-thompson", "spectral-ucb"],
    tables: { edges: "edges" },
    nameLabels: ["node", 1],
    sizes: {
      keys: ["rows", "cols", "nodes"],
      resize: ({ means: _means, names: _names, ...otherSettings }) => ({
        prior: {},
        ...otherSettings,
      }),
    },
  },
};

const createBasisVectors = (dimension: number, sign: number) =>
  Array.from({ length: dimension }, (_, axisIndex) =>
    generateRoundedList(dimension, (index) => (index === axisIndex ? sign : 0)),
  );

function createExampleActionSet(kind: string, dimension: number): object {
  if (kind === "list")
    return { actions: dimension === 2 ? planeActions : createBasisVectors(dimension, 1) };
  if (kind !== "polytope") return { actionSet: { kind } };
  // The cube with one vertex truncated.
  const constraints = [
    ...createBasisVectors(dimension, 1),
    ...createBasisVectors(dimension, -1),
    generateRoundedList(dimension, () => 1),
  ];
  const limits = generateRoundedList(constraints.length, (rowIndex) =>
    rowIndex < 2 * dimension ? 1 : dimension / 2,
  );
  return { actionSet: { kind, constraints, limits } };
}

function getDimension({ theta, actions, dimension }: KindEntry): number {
  return asArray(theta).length || asArray(asArray(actions)[0]).length || Number(dimension) || 2;
}

/**
 * The parts of a choice that both menus of a linear environment share. `dimension` is set only if
 * no other key implies it.
 */
function createDimensionChoice({ environment }: Draft) {
  const dimension = getDimension(environment);
  return {
    dimension,
    isStale: (savedEnvironment: KindEntry) => getDimension(savedEnvironment) !== dimension,
    adapt(draft: Draft) {
      const { prior, actionSet } = draft.environment;
      return withValue(
        draft,
        ["environment", "dimension"],
        prior && actionSet ? dimension : undefined,
      );
    },
  };
}

export function createActionSetChoice(draft: Draft, to: string): MenuChoice {
  const { dimension, ...sharedChoice } = createDimensionChoice(draft);
  return {
    ...sharedChoice,
    menu: "actions",
    from: getKind(draft.environment.actionSet) ?? "list",
    to,
    keys: ["actions", "actionSet", "names"],
    createInitial: () => createExampleActionSet(to, dimension),
  };
}

const getGroundTruthMode = ({ environment }: Draft) => (environment.prior ? "prior" : "fixed");

export function createThetaChoice(draft: Draft, to: string): MenuChoice {
  const { dimension, ...sharedChoice } = createDimensionChoice(draft);
  return {
    ...sharedChoice,
    menu: "truth",
    from: getGroundTruthMode(draft),
    to,
    keys: ["theta", "prior"],
    createInitial: () =>
      to === "prior"
        ? { prior: {} }
        : { theta: generateRoundedList(dimension, (index) => 0.8 / (index + 1)) },
  };
}

function getNodeCount({ graph }: KindEntry): number {
  const { nodes, rows, cols } = asRecord(graph);
  return Number(nodes ?? Number(rows) * Number(cols)) || 20;
}

/** A graph of `kind` with `nodeCount` nodes, so that listed means stay valid. */
function createExampleGraph(kind: string, nodeCount: number): object {
  if (kind === "path") return { kind, nodes: nodeCount };
  if (kind === "edges") {
    const ringEdges = Array.from({ length: nodeCount }, (_, index) => [
      index + 1,
      ((index + 1) % nodeCount) + 1,
    ]);
    return { kind, nodes: nodeCount, edges: ringEdges };
  }
  let rowCount = Math.floor(Math.sqrt(nodeCount));
  while (nodeCount % rowCount !== 0) rowCount--;
  return { kind, rows: rowCount, cols: nodeCount / rowCount };
}

export function createShapeChoice({ environment }: Draft, to: string): MenuChoice {
  const nodeCount = getNodeCount(environment);
  return {
    menu: "graph",
    from: getKind(environment.graph) ?? "",
    to,
    keys: ["graph"],
    createInitial: () => ({ graph: createExampleGraph(to, nodeCount) }),
    adapt: (draft) =>
      getNodeCount(draft.environment) === nodeCount
        ? draft
        : withValue(draft, ["environment"], starters.graph?.sizes?.resize(draft.environment)),
  };
}

export function createNodeMeansChoice(draft: Draft, to: string): MenuChoice {
  const nodeCount = getNodeCount(draft.environment);
  const getExampleMean = (nodeIndex: number) =>
    Math.sin((Math.PI * (nodeIndex + 1)) / (nodeCount + 1));
  return {
    menu: "truth",
    from: getGroundTruthMode(draft),
    to,
    keys: ["means", "prior"],
    createInitial: () =>
      to === "prior" ? { prior: {} } : { means: generateRoundedList(nodeCount, getExampleMean) },
    isStale: (savedEnvironment) =>
      !savedEnvironment.prior && getNodeCount(savedEnvironment) !== nodeCount,
  };
}

const featureInterface: CustomCodeInterface = {
  chooseArguments: ["t", "actions"],
  learnArguments: ["arm", "reward", "action"],
  problemFields: ["dimension", "variance"],
  returnDescription: "an arm",
  timeUnit: "round",
  compatibleFamilies: ["linear", "logistic", "spectral"],
};

const customCode: Family["customCode"] = {
  linear: featureInterface,
  logistic: featureInterface,
  spectral: featureInterface,
};

export default { starters, purposes, customCode } satisfies Family;
