// Edits that add or remove arms, and keep every per-arm list consistent.
import { asArray, asRecord, getKind } from "../../engine/util/json-access.ts";
import { findParameter, findPolicyKind } from "../../state/display-names.ts";
import {
  type Draft,
  isDeepEqual,
  type KindEntry,
  parsePath,
  withValue,
} from "../../state/draft.ts";
import type { DraftReconciler } from "../../state/draft-reconciler.ts";
import type { MenuChoice } from "../../state/menu-choice.ts";
import { withPaths, withVariables } from "../../state/sweep.ts";
import {
  withFeasibleMeans,
  withoutStructure,
  withStructureLists,
} from "../structured/structures.ts";

export const kindsWithMeans = ["bernoulli", "gaussian", "poisson", "exponential", "beta"];

export function getListedMeans({ environment: { means } }: Draft): unknown[] | undefined {
  return Array.isArray(means) ? means : undefined;
}

/**
 * Applies `transform` to the names and every other per-arm list except the means. `filler` is the
 * entry for a new arm.
 */
function withArmLists(
  draft: Draft,
  transform: (list: unknown[], filler: unknown) => unknown[],
): Draft {
  const policies = draft.policies.map((policy) => {
    const updatedPolicy: KindEntry = { ...policy };
    for (const { key, type, default: defaultValue } of findPolicyKind(draft, policy)?.parameters ??
      []) {
      const list = policy[key];
      if (type === "perArm" && Array.isArray(list))
        updatedPolicy[key] = transform(
          list,
          typeof defaultValue === "number" ? defaultValue : list.at(-1),
        );
    }
    return updatedPolicy;
  });
  const { names, ...environment } = draft.environment;
  const { variance, trials } = environment;
  if (Array.isArray(variance)) environment.variance = transform(variance, variance.at(-1));
  if (Array.isArray(trials)) environment.trials = transform(trials, 0);
  const newNames = Array.isArray(names) ? transform(names, "") : [];
  return {
    ...draft,
    policies,
    environment: newNames.some(Boolean) ? { ...environment, names: newNames } : environment,
  };
}

/** `trials` marks the means as observed, so it is removed once a mean is edited or added. */
export function removeStaleTrials(previousDraft: Draft, editedDraft: Draft): Draft {
  const { trials, ...environment } = editedDraft.environment;
  const observedMeans = new Set(getListedMeans(previousDraft));
  const means = getListedMeans(editedDraft) ?? [];
  const isSubset =
    means.length < (getListedMeans(previousDraft)?.length ?? 0) &&
    means.every((mean) => observedMeans.has(mean));
  return !trials || isSubset || isDeepEqual(previousDraft.environment.means, environment.means)
    ? editedDraft
    : { ...editedDraft, environment };
}

function withArmCount(draft: Draft, armCount: number): Draft {
  return withArmLists(draft, (list, filler) =>
    Array.from({ length: armCount }, (_, arm) => list[arm] ?? filler),
  );
}

/** Replaces the arms' definition: `means`, or `arms` with `prior`. */
export function withArms(draft: Draft, definition: object, armCount: number): Draft {
  const resizedDraft = withArmCount(draft, armCount);
  const { means: _means, arms: _arms, prior: _prior, ...otherSettings } = resizedDraft.environment;
  return { ...resizedDraft, environment: { ...otherSettings, ...definition } };
}

/**
 * Adds an arm with `mean` if the structure allows it, or else with a mean that leaves the other
 * arms' means unchanged.
 */
export function withArm(draft: Draft, mean: number, reconciler: DraftReconciler): Draft {
  const means = getListedMeans(draft) ?? [];
  const extendedDraft = withStructureLists(draft, means.length + 1, (list, newEntry) => [
    ...list,
    newEntry,
  ]);
  const lastMean = Number(means.at(-1));
  const withMean = (newMean: number) =>
    withArms(extendedDraft, { means: [...means, newMean] }, means.length + 1);
  if (!draft.environment.structure) return withMean(mean);
  const validDraft = [mean, lastMean / 2, Math.min(...means.map(Number)), lastMean]
    .map(withMean)
    .find(({ environment }) => reconciler.getProperties(environment));
  return validDraft ?? withFeasibleMeans(withMean(mean), reconciler);
}

const perArmPathPattern = /^environment\.(means|trials|structure\.(arms|positions|categories))\[/;

export function withoutArm(draft: Draft, arm: number, reconciler: DraftReconciler): Draft {
  const removeEntry = (list: unknown[]) => list.filter((_, index) => index !== arm);
  const means = removeEntry(getListedMeans(draft) ?? []);
  const reindexedDraft = withPaths(draft, (path) => {
    const target = findParameter(draft, parsePath(path));
    const [index] = target?.subpath ?? [];
    const isPerArm = target?.parameter.type === "perArm" || perArmPathPattern.test(path);
    if (!isPerArm || typeof index !== "number" || index < arm) return path;
    return index === arm ? undefined : path.replace(/\[\d+\](?!.*\.)/, `[${index - 1}]`);
  });
  const reducedDraft = withStructureLists(
    withArmLists(reindexedDraft, removeEntry),
    means.length,
    removeEntry,
  );
  return withFeasibleMeans(withArms(reducedDraft, { means }, means.length), reconciler);
}

export function withName(draft: Draft, armCount: number, arm: number, name: string): Draft {
  const { names: oldNames, ...environment } = draft.environment;
  const names = Array.from({ length: armCount }, (_, index) =>
    index === arm ? name : (asArray(oldNames)[index] ?? ""),
  );
  return { ...draft, environment: names.some(Boolean) ? { ...environment, names } : environment };
}

/** Returns "list", "prior" or a generator's kind. */
export function getMeansMode({ means }: KindEntry): string {
  return Array.isArray(means) ? "list" : (getKind(means) ?? "prior");
}

function getArmCount({ means, arms }: KindEntry): number {
  return Number(Array.isArray(means) ? means.length : (asRecord(means).arms ?? arms)) || 2;
}

export function createMeansChoice({ environment }: Draft, to: string): MenuChoice {
  const armCount = getArmCount(environment);
  return {
    menu: "means",
    from: getMeansMode(environment),
    to,
    keys: ["means", "arms", "prior"],
    createInitial(_, reconciler) {
      if (to === "prior") return { arms: armCount, prior: {} };
      // The generator's default lower limit is 0, which is not a valid exponential mean.
      const lowerLimitSetting =
        to === "random" && environment.kind === "exponential" ? { low: 0.1 } : {};
      if (to !== "list") return { means: { kind: to, arms: armCount, ...lowerLimitSetting } };
      const defaultMeans = Array.from({ length: armCount }, (_, arm) => (arm === 0 ? 0.5 : 0.4));
      return { means: reconciler.getProperties(environment)?.means ?? defaultMeans };
    },
    isStale: (savedEnvironment) => getArmCount(savedEnvironment) !== armCount,
    adapt: (draft, reconciler) => withoutStructure(withArmCount(draft, armCount), reconciler),
  };
}

/** Replaces the listed means with the "one-best" generator, and sweeps its `gap` on `axis`. */
export function createGapChoice(draft: Draft, axis: string): MenuChoice {
  const choice = createMeansChoice(draft, "one-best");
  const variable = { path: "environment.means.gap", from: 0, to: 0.5, steps: 11 };
  return {
    ...choice,
    isStale: () => true,
    adapt(inputDraft, reconciler) {
      const adaptedDraft = choice.adapt?.(inputDraft, reconciler, true) ?? inputDraft;
      const draftWithoutArmSweeps = withPaths(adaptedDraft, (path) =>
        perArmPathPattern.test(path) ? undefined : path,
      );
      return withVariables(
        withValue(draftWithoutArmSweeps, ["environment", "structure"], undefined),
        (variables, axisName) => (axisName === axis ? [...variables, variable] : variables),
      );
    },
  };
}
