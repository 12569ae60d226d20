import type { Family, Starter } from "../shared/family.ts";
import { purposes } from "./tables.ts";

// The horizon is limited to 500 episodes, since each episode has several steps.
const createEpisodicStarter = (settings?: object): Starter => ({
  settings,
  policies: ["psrl", "ucrl2"],
  horizon: 500,
  nameLabels: ["state", 0],
});

const starters: Record<string, Starter> = {
  riverswim: createEpisodicStarter(),
  chain: createEpisodicStarter(),
  "deep-sea": createEpisodicStarter({ size: 6 }),
  "random-mdp": createEpisodicStarter(),
  mdp: createEpisodicStarter({
    rewards: [
      [0.1, 0],
      [0, 0],
      [0, 1],
    ],
    transitions: [
      [1, 0, 0],
      [0.5, 0.5, 0],
      [1, 0, 0],
      [0.1, 0.5, 0.4],
      [0, 1, 0],
      [0, 0.3, 0.7],
    ],
  }),
};

const customCode: Family["customCode"] = {
  mdp: {
    chooseArguments: ["t", "state", "step"],
    learnArguments: ["action", "reward", "state", "reached"],
    problemFields: ["states", "actions", "length", "rewards"],
    returnDescription: "an action",
    timeUnit: "episode",
  },
};

export default { starters, purposes, customCode } satisfies Family;
