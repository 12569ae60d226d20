// Draft edits that depend on the environment's family.
import { catalogue } from "../engine/catalogue/lookup.ts";
import { findPolicyKind, formatPathName } from "../state/display-names.ts";
import {
  type Draft,
  type DraftPolicy,
  formatPath,
  isDeepEqual,
  type Path,
  parsePath,
  withValue,
} from "../state/draft.ts";
import { type DraftReconciler, withAllowedPolicies } from "../state/draft-reconciler.ts";
import type { Lab } from "../state/lab.ts";
import type { MenuChoice } from "../state/menu-choice.ts";
import { withPaths, withPolicies } from "../state/sweep.ts";
import { withPortableCode } from "./portable-code.ts";
import { getStarter, policyRequirements } from "./registry.ts";
import { withShortHorizon } from "./shared/family.ts";

/**
 * Adapts the policies and sweeps of `inputDraft`, whose environment has just replaced that of
 * `previousDraft`.
 */
function adaptToEnvironment(
  previousDraft: Draft,
  inputDraft: Draft,
  history = [previousDraft],
): Draft {
  const { environment } = inputDraft;
  const compatibleDraft = withAllowedPolicies(withPortableCode(inputDraft, history));
  const draft = withPaths(applyPolicyLimit(compatibleDraft), (path) => {
    const [root, key = ""] = parsePath(path);
    return root !== "environment" || isDeepEqual(previousDraft.environment[key], environment[key])
      ? path
      : undefined;
  });
  if (environment.kind === previousDraft.environment.kind) return draft;
  const { policies, addsPoliciesOnlyIfEmpty, replacements = {} } = getStarter(environment.kind);
  if (draft.policies.some(({ kind }) => addsPoliciesOnlyIfEmpty || policies.includes(kind))) {
    const getReplacement = (policy: DraftPolicy) => {
      const parameters = findPolicyKind(draft, policy)?.parameters ?? [];
      const isTuned =
        policy.label ||
        parameters.some(
          ({ key, default: defaultValue }) =>
            ![undefined, defaultValue].includes(policy[key] as never),
        );
      const kind = replacements[policy.kind];
      return kind && !isTuned && draft.policies.every((otherPolicy) => otherPolicy.kind !== kind)
        ? { kind }
        : policy;
    };
    return withPolicies(draft, draft.policies.map(getReplacement));
  }
  const allPolicies = [...draft.policies, ...policies.map((kind) => ({ kind }))];
  return applyPolicyLimit(withPolicies(draft, allPolicies));
}

function applyPolicyLimit(draft: Draft): Draft {
  return withPolicies(draft, draft.policies.slice(0, catalogue.limits.policies));
}

export function createEnvironmentChoice(previousDraft: Draft, kind: string): MenuChoice {
  const { settings, inherit, horizon } = getStarter(kind);
  return {
    menu: "environment",
    from: previousDraft.environment.kind,
    to: kind,
    createInitial({ environment }, reconciler) {
      const inheritedSettings = inherit?.(environment, kind);
      const isValid = inheritedSettings && reconciler.getProperties({ ...inheritedSettings, kind });
      return { ...(isValid ? inheritedSettings : settings), kind };
    },
    adapt: (draft, _reconciler, _isFirst, history) =>
      withShortHorizon(adaptToEnvironment(previousDraft, draft, history), horizon),
  };
}

/** `importedDraft` is `previousDraft` with an environment that was imported from a table. */
export function createImportChoice(previousDraft: Draft, importedDraft: Draft): MenuChoice {
  return {
    menu: "environment",
    from: previousDraft.environment.kind,
    to: importedDraft.environment.kind,
    createInitial: () => importedDraft.environment,
    isStale: () => true,
    adapt: () => adaptToEnvironment(previousDraft, importedDraft),
  };
}

/** Appends the policy, so that the existing policies retain their indices and colours. */
export function withNewPolicy(draft: Draft, kind: string, reconciler: DraftReconciler): Draft {
  const preparedDraft = policyRequirements[kind]?.(draft, reconciler) ?? draft;
  return withPolicies(preparedDraft, [...preparedDraft.policies, { kind }]);
}

/** Sets the value at `path`. Changing a size parameter removes the lists that had the old size. */
export function setValue(lab: Lab, path: Path, value: unknown): void {
  const previousDraft = lab.draft.value;
  if (!previousDraft) return;
  const draft = withValue(previousDraft, path, value);
  const { sizes, reconcile } = getStarter(previousDraft.environment.kind);
  const reconciledDraft = reconcile?.(previousDraft, draft) ?? draft;
  if (reconciledDraft !== draft) {
    lab.editDraft(() => reconciledDraft, formatPath(path));
    return;
  }
  const isSize = path[0] === "environment" && sizes?.keys.includes(String(path.at(-1)));
  const environment = (isSize && sizes?.resize(draft.environment)) || draft.environment;
  const staleKeys = Object.keys(draft.environment).filter((key) => environment[key] === undefined);
  if (staleKeys.length === 0 || isDeepEqual(previousDraft, draft)) {
    lab.setValue(path, value);
    return;
  }
  const staleNamesText = staleKeys
    .map((key) => formatPathName(previousDraft, ["environment", key]))
    .join(" and ");
  const isStalePath = (pathText: string) =>
    pathText.startsWith("environment") && staleKeys.includes(String(parsePath(pathText)[1]));
  lab.editDraft(
    () =>
      withPaths({ ...draft, environment }, (pathText) =>
        isStalePath(pathText) ? undefined : pathText,
      ),
    formatPath(path),
    `Removed, as they were for the old size: ${staleNamesText}.`,
  );
}
