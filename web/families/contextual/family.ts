import type { Draft } from "../../state/draft.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import type { Family, Starter } from "../shared/family.ts";
import { purposes } from "./tables.ts";

const starters: Record<string, Starter> = {
  contextual: {
    settings: { synthetic: {} },
    policies: ["linucb", "linear-thompson", "epsilon-greedy", "best-fixed-arm"],
    tables: { table: "labelled" },
    nameLabels: ["arm", 1],
  },
};

export function createSourceChoice({ environment }: Draft, to: string): MenuChoice {
  const table = Array.from({ length: 200 }, (_, index) => [
    1 + (index % 2),
    (index % 2) * 3 + (index % 5),
  ]);
  return {
    menu: "source",
    from: environment.synthetic ? "synthetic" : "table",
    to,
    keys: ["table", "synthetic", "names", "features"],
    createInitial: () => (to === "table" ? { table } : { synthetic: {} }),
  };
}

const customCode: Family["customCode"] = {
  contextual: {
    chooseArguments: ["t", "context"],
    learnArguments: ["arm", "reward", "context"],
    problemFields: ["dimension"],
    returnDescription: "an arm",
    timeUnit: "round",
  },
};

export default { starters, purposes, customCode } satisfies Family;
