import { catalogue, getEnvironmentKind } from "../../engine/catalogue/lookup.ts";
import { withValue } from "../../state/draft.ts";
import type { Family, PolicyRequirement } from "../shared/family.ts";
import {
  createInitialStructure,
  getStructureKind,
  getUnconstrainedMeans,
  supportsRewards,
  withFeasibleMeans,
} from "./structures.ts";

function requireStructure(kind: string): PolicyRequirement {
  return (inputDraft, reconciler) => {
    const means = getUnconstrainedMeans(inputDraft, reconciler);
    if (getStructureKind(inputDraft) === kind || !means) return inputDraft;
    const isCompatible = supportsRewards(
      kind,
      getEnvironmentKind(inputDraft.environment.kind).traits,
    );
    const draft = isCompatible
      ? inputDraft
      : {
          ...inputDraft,
          environment: {
            ...withValue(inputDraft.environment, ["trials"], undefined),
            kind: "gaussian",
          },
        };
    return withFeasibleMeans(
      withValue(draft, ["environment", "structure"], createInitialStructure(kind, means)),
      reconciler,
    );
  };
}

const policyRequirements = Object.fromEntries(
  catalogue.policies.flatMap(({ kind, structure }) =>
    structure ? [[kind, requireStructure(structure)]] : [],
  ),
);

// This family has no environments: a structure is declared on a finite family's environment.
export default { needs: policyRequirements } satisfies Family;
