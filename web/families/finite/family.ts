import { getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import { getKind } from "../../engine/util/json-access.ts";
import type { KindEntry } from "../../state/draft.ts";
import {
  type Family,
  type PolicyRequirement,
  type Starter,
  withShortHorizon,
} from "../shared/family.ts";
import { supportsRewards } from "../structured/structures.ts";
import { kindsWithMeans, removeStaleTrials } from "./arms.ts";
import { purposes } from "./tables.ts";

const rewardStarter = {
  policies: ["thompson", "ucb", "kl-ucb-plus"],
  addsPoliciesOnlyIfEmpty: true,
};
const lossStarter = { policies: ["exp3", "tsallis-inf"] };

function inheritSettings(previousEnvironment: KindEntry, kind: string): object | undefined {
  const { means, arms, prior, names, change, batch, delay, structure } = previousEnvironment;
  if (!kindsWithMeans.includes(previousEnvironment.kind)) return undefined;
  if (prior) return { arms, prior: {}, names, change, batch, delay };
  const supportsStructure =
    kind !== "beta" && supportsRewards(getKind(structure) ?? "", getEnvironmentKind(kind).traits);
  return {
    means,
    names,
    change,
    batch,
    delay,
    structure: supportsStructure ? structure : undefined,
  };
}

const armsStarter: Starter = {
  ...rewardStarter,
  settings: { means: [0.5, 0.7, 0.6, 0.35] },
  inherit: inheritSettings,
  reconcile: removeStaleTrials,
};

const createOutcomesStarter = (rewards: number[]): Starter => ({
  ...rewardStarter,
  settings: { table: rewards.map((reward, index) => [1 + (index % 2), reward]) },
  tables: { table: "outcomes" },
  nameLabels: ["arm", 1],
});

const starters: Record<string, Starter> = {
  ...Object.fromEntries(kindsWithMeans.map((kind) => [kind, armsStarter])),
  outcomes: createOutcomesStarter([0, 1, 1, 0.5, 0.2, 0.6]),
  "unbounded-outcomes": {
    ...createOutcomesStarter([12, 30, 25, 8, 14, 22]),
    policies: ["unknown-variance-thompson", "ucb", "kl-ucb-plus"],
    replacements: { thompson: "unknown-variance-thompson" },
  },
  // The better arm changes after 700 rounds.
  losses: {
    ...lossStarter,
    settings: {
      table: Array.from({ length: 2000 }, (_, round) => (round < 700 ? [0.2, 0.6] : [0.8, 0.3])),
    },
    tables: { table: "losses" },
    nameLabels: ["arm", 1],
  },
  switching: {
    ...lossStarter,
    settings: {
      phases: [
        [0, 0.2],
        [0.8, 1],
      ],
      period: 10,
      growth: 1.6,
    },
  },
  sinusoid: { ...lossStarter, settings: { centres: [0.35, 0.5, 0.6] } },
  "beat-deterministic": lossStarter,
};

const policyRequirements: Record<string, PolicyRequirement> = {
  gittins: (draft) => withShortHorizon(draft, 200),
  "bayes-optimal": (draft) => withShortHorizon(draft, 100),
  minimax: (draft) => withShortHorizon(draft, 20),
};

const customCode: Family["customCode"] = {
  finite: {
    chooseArguments: ["t"],
    learnArguments: ["arm", "reward"],
    problemFields: [],
    returnDescription: "an arm",
    timeUnit: "round",
    compatibleFamilies: ["linear", "logistic", "spectral", "contextual"],
  },
};

export default { starters, needs: policyRequirements, purposes, customCode } satisfies Family;
