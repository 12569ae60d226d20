// Edits that keep the means inside their structure.

import { getEnvironmentKind, getParameter } from "../../engine/catalogue/lookup.ts";
import type { Engine } from "../../engine/engine.ts";
import { DocumentError } from "../../engine/util/errors.ts";
import { asArray, asRecord, getKind, type MergedUnion } from "../../engine/util/json-access.ts";
import { findPolicyKind } from "../../state/display-names.ts";
import { type Draft, type KindEntry, withValue } from "../../state/draft.ts";
import type { DraftReconciler } from "../../state/draft-reconciler.ts";
import { findEditError } from "../../state/edit-validation.ts";
import type { Lab } from "../../state/lab.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import { withPolicies } from "../../state/sweep.ts";
import type { Structure } from "./structure-diagram.ts";

const structurePath = ["environment", "structure"];
const meansPath = ["environment", "means"];

export const getStructureKind = ({ environment }: Draft): string =>
  getKind(environment.structure) ?? "";

/**
 * The "linear" structure requires Gaussian rewards, and "lipschitz" and "rank1" do not support
 * distributions with the "positive" trait.
 */
export function supportsRewards(structureKind: string, traits: string[]): boolean {
  if (structureKind === "linear") return traits.includes("gaussian");
  return !(traits.includes("positive") && ["lipschitz", "rank1"].includes(structureKind));
}

function computeGridShape(armCount: number) {
  const rowCount =
    [4, 3, 2].find((divisor) => armCount % divisor === 0 && divisor * divisor <= armCount) ?? 1;
  return { rows: rowCount, cols: armCount / rowCount };
}

/** An initial structure of `kind` for `means`. */
export function createInitialStructure(kind: string, means: number[]): KindEntry {
  const { length } = means;
  const roundCoordinate = (value: number) => Number(value.toFixed(3));
  const median = [...means].sort((a, b) => a - b)[Math.floor(length / 2)] ?? 0;
  const getAngle = (arm: number) => (2 * Math.PI * arm) / (length + 1);
  const initialParameters: Record<string, object> = {
    sparse: { s: Math.min(2, length), level: means.reduce((a, b) => Math.min(a, b)) },
    linear: {
      arms: means.map((_, arm) =>
        [Math.cos(getAngle(arm)), Math.sin(getAngle(arm))].map(roundCoordinate),
      ),
    },
    categorised: { categories: means.map((mean) => (mean >= median ? 1 : 2)) },
    rank1: computeGridShape(length),
  };
  return { kind, ...initialParameters[kind] };
}

/** Applies `transform` to the structure's per-arm lists. `newEntry` is the entry for a new arm. */
export function withStructureLists(
  draft: Draft,
  armCount: number,
  transform: (list: unknown[], newEntry: unknown) => unknown[],
): Draft {
  if (!getStructureKind(draft)) return draft;
  const structure = { ...asRecord(draft.environment.structure) };
  const { arms, positions, categories, s, rows } = structure as MergedUnion<NonNullable<Structure>>;
  if (arms)
    structure.arms = transform(
      arms,
      arms.at(-1)?.map((entry: number) => entry / 2),
    );
  if (categories) structure.categories = transform(categories, categories.at(-1));
  if (positions) {
    const lastPosition = Number(positions.at(-1));
    const nextPosition = 2 * lastPosition - (positions.at(-2) ?? lastPosition - 1);
    structure.positions = transform(positions, Number(nextPosition.toPrecision(12)));
  }
  if (Number(s) > armCount) structure.s = armCount;
  return withValue(draft, structurePath, { ...structure, ...(rows && computeGridShape(armCount)) });
}

/**
 * Projects `means` onto the structure. If that fails, `means` are set unchanged, and validation
 * reports the error.
 */
export function withProjectedMeans(
  engine: Engine,
  draft: Draft,
  means: unknown,
  pinnedArm?: number,
): Draft {
  const { parameters } = getEnvironmentKind(draft.environment.kind);
  const [min, max] = getParameter(parameters, "means").range ?? [];
  try {
    const projectedMeans = engine.fitMeans({
      structure: draft.environment.structure,
      means,
      pinned: pinnedArm,
    });
    // The projection can move the pinned mean, so restore its input value if they differ by less
    // than 5e-5.
    const roundedMeans = projectedMeans.map((mean, arm) => {
      const inputMean = Number(asArray(means)[arm]);
      return arm === pinnedArm && Math.abs(mean - inputMean) < 5e-5
        ? inputMean
        : Number(mean.toFixed(4));
    });
    const clampMean = (mean: number) => Math.min(max ?? mean, Math.max(min ?? mean, mean));
    return withValue(draft, meansPath, roundedMeans.map(clampMean));
  } catch (error) {
    if (error instanceof DocumentError) return withValue(draft, meansPath, means);
    throw error;
  }
}

/**
 * The environment's means, whether or not they satisfy its structure. Undefined if it supports no
 * structure.
 */
export function getUnconstrainedMeans(
  { environment }: Draft,
  reconciler: DraftReconciler,
): number[] | undefined {
  return reconciler.getProperties({ ...environment, structure: { kind: "unconstrained" } })?.means;
}

/** The gap between the two highest means. */
function getMinGap(means: unknown): number {
  const [bestMean = 0, secondMean = 0] = [...(means as number[])].sort((a, b) => b - a);
  return bestMean - secondMean;
}

function getSpread(means: unknown): number {
  return Math.max(...(means as number[])) - Math.min(...(means as number[]));
}

/**
 * Projects the means only if they violate the structure. A projection that reduces the minimum gap
 * below half would be slow to learn, so it is only a fallback. A projection that reduces the spread
 * below a quarter is a different problem, so it is rejected.
 */
export function withFeasibleMeans(draft: Draft, reconciler: DraftReconciler): Draft {
  if (!getStructureKind(draft) || reconciler.getProperties(draft.environment)) return draft;
  const means = getUnconstrainedMeans(draft, reconciler);
  if (!means) return draft;
  const descendingMeans = [...means].sort((a, b) => b - a);
  const withInitialStructure = (orderedMeans: number[]) =>
    withValue(draft, structurePath, createInitialStructure(getStructureKind(draft), orderedMeans));
  const candidates = [
    withProjectedMeans(reconciler.engine, draft, means),
    ...[means, descendingMeans].map((orderedMeans) =>
      withProjectedMeans(reconciler.engine, withInitialStructure(orderedMeans), orderedMeans),
    ),
  ].filter(
    ({ environment }) =>
      reconciler.getProperties(environment) && getSpread(environment.means) >= getSpread(means) / 4,
  );
  const retainsGap = ({ environment }: Draft) =>
    getMinGap(environment.means) >= getMinGap(means) / 2;
  return candidates.find(retainsGap) ?? candidates[0] ?? draft;
}

/** Removes the structure if it is the environment's only error. */
export function withoutStructure(draft: Draft, reconciler: DraftReconciler): Draft {
  if (!getStructureKind(draft) || reconciler.getProperties(draft.environment)) return draft;
  const unstructuredDraft = withValue(draft, structurePath, undefined);
  return reconciler.getProperties(unstructuredDraft.environment) ? unstructuredDraft : draft;
}

export function createStructureChoice(previousDraft: Draft, to: string): MenuChoice {
  return {
    menu: "structure",
    from: getStructureKind(previousDraft),
    to,
    keys: ["structure"],
    createInitial: (draft, reconciler) =>
      to
        ? {
            structure: createInitialStructure(
              to,
              getUnconstrainedMeans(draft, reconciler) ?? [0, 0],
            ),
          }
        : {},
    adapt(inputDraft, reconciler, isFirst) {
      const draft = withFeasibleMeans(inputDraft, reconciler);
      // A policy that is specific to another structure will be removed, so it does not count.
      const usesStructure = (policy: KindEntry) => {
        const kind = findPolicyKind(draft, policy);
        return kind?.family === "structured" && (kind.structure ?? to) === to;
      };
      return isFirst && to && !draft.policies.some(usesStructure)
        ? withPolicies(draft, [...draft.policies, { kind: "sp-lambda" }])
        : draft;
    },
  };
}

/** Sets the mean of `arm`, and projects the other means onto the structure. */
export function dragMean(lab: Lab, arm: number, mean: unknown): void {
  const withMean = (draft: Draft) => {
    const means = Array.isArray(draft.environment.means)
      ? draft.environment.means
      : lab.validated.value?.properties.means;
    return withProjectedMeans(lab.engine, draft, withValue(means, [arm], mean), arm);
  };
  // The handle stops where no valid means exist.
  if (!findEditError(lab, withMean)) lab.editDraft(withMean, `drag ${arm}`);
}
