// The benchmark cells (policy and instance pairs) that are timed against baseline.cpp.
import { createTemplatePolicy } from "../engine/custom-code.ts";

const repeatMean = (armCount, mean) => Array(armCount).fill(mean);

export const workloads = {
  pair: { means: [0.5, 0.4], horizon: 1000 },
  short: { means: Array.from({ length: 10 }, (_, arm) => (1 + 2 * arm) / 20), horizon: 500 },
  long: {
    means: [0.1, ...repeatMean(3, 0.05), ...repeatMean(3, 0.02), ...repeatMean(3, 0.01)],
    horizon: 20_000,
  },
  wide: { means: [0.5, ...repeatMean(99, 0.4)], horizon: 100_000 },
};

// Instances of similar size to `workloads`. No kernel was tuned on the first two.
const heldOutWorkloads = {
  "6 spread": { means: [0.31, 0.72, 0.55, 0.08, 0.66, 0.47], horizon: 2500 },
  "150 low": {
    means: Array.from({ length: 150 }, (_, arm) => 0.02 + ((arm * 7) % 150) / 1000),
    horizon: 40_000,
  },
  "3 high": { means: [0.93, 0.9, 0.81], horizon: 3000 },
  "37 close": {
    means: Array.from({ length: 37 }, (_, arm) => 0.3 + ((arm * 11) % 37) / 200),
    horizon: 30_000,
  },
};

/** `baseline` holds the native program's arguments after its time limit. */
export function createArmCell(
  policy,
  workloadName,
  { means, horizon },
  rewardFamily = "bernoulli",
) {
  const nativeName = rewardFamily === "gaussian" ? `gaussian-${policy}` : policy;
  // The baseline's prior is N(0, 1).
  const prior = rewardFamily === "gaussian" ? { priorMean: 0, priorVariance: 1 } : {};
  return {
    name: `${nativeName}, ${workloadName}`,
    experiment: {
      environment: { kind: rewardFamily, means },
      policies: [{ kind: policy, ...prior }],
      horizon,
    },
    baseline: [nativeName, horizon, ...means],
  };
}

function createHeadlineCells(instances) {
  return ["thompson", "ucb1", "kl-ucb"].flatMap((policy) =>
    Object.entries(instances).map(([name, instance]) => createArmCell(policy, name, instance)),
  );
}

/** Creates a cell whose actions and theta are unit vectors in pseudo-random directions. */
function createLinearCell(policy, dimension, actionCount, horizon = 2000) {
  const [theta, ...actions] = Array.from({ length: actionCount + 1 }, (_, rowIndex) => {
    const entries = Array.from({ length: dimension }, (_, index) =>
      Math.sin((rowIndex * dimension + index + 1) ** 2),
    );
    return entries.map((entry) => entry / Math.hypot(...entries));
  });
  return {
    name: `${policy}, d ${dimension}, ${actionCount} actions`,
    experiment: {
      environment: { kind: "linear", actions, theta },
      policies: [{ kind: policy }],
      horizon,
    },
    baseline: [policy, horizon, dimension, ...theta, ...actions.flat()],
  };
}

/** `horizon` is the episode count. */
function createRiverSwimCell(stateCount, episodeLength, horizon = 500) {
  return {
    name: `psrl, ${stateCount} states, ${episodeLength} steps`,
    experiment: {
      environment: { kind: "riverswim", states: stateCount, length: episodeLength },
      policies: [{ kind: "psrl" }],
      horizon,
    },
    baseline: ["psrl", horizon, stateCount, episodeLength],
  };
}

function createMSetCell(coordinateCount, m, horizon = 1000) {
  const means = Array.from(
    { length: coordinateCount },
    (_, index) => 0.1 + (0.8 * index) / coordinateCount,
  );
  return {
    name: `ftpl, ${m} of ${coordinateCount}`,
    experiment: {
      environment: { kind: "m-sets", m, means },
      policies: [{ kind: "ftpl" }],
      horizon,
    },
    baseline: ["ftpl", horizon, m, ...means],
  };
}

function createCustomCodeCell(templateName, cell) {
  const experiment = { ...cell.experiment, policies: [createTemplatePolicy(templateName)] };
  return { ...cell, name: `custom ${cell.name}`, experiment };
}

export const customCodeCells = [
  createCustomCodeCell("UCB1", createArmCell("ucb1", "short", workloads.short)),
  createCustomCodeCell("UCB1", createArmCell("ucb1", "pair", workloads.pair)),
  createCustomCodeCell("UCB1", createArmCell("ucb1", "37 close", heldOutWorkloads["37 close"])),
  createCustomCodeCell("Thompson", createArmCell("thompson", "short", workloads.short)),
];

export const headlineCells = createHeadlineCells(workloads);

export const otherCells = [
  ...createHeadlineCells(heldOutWorkloads),
  createArmCell("thompson", "short", workloads.short, "gaussian"),
  createArmCell("thompson", "wide", workloads.wide, "gaussian"),
  ...["exp3", "tsallis-inf"].flatMap((policy) =>
    ["short", "wide"].map((name) => createArmCell(policy, name, workloads[name])),
  ),
  ...["linear-thompson", "linucb"].flatMap((policy) => [
    createLinearCell(policy, 5, 20),
    createLinearCell(policy, 20, 200),
    createLinearCell(policy, 11, 47, 700),
  ]),
  createMSetCell(10, 3),
  createMSetCell(50, 5),
  createRiverSwimCell(6, 20),
  createRiverSwimCell(20, 60),
  createRiverSwimCell(11, 35, 300),
];
