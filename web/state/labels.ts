// A policy's label may quote one of its parameters, as in "UCB, δ = 0.1". These functions update
// the quoted value.

import { findParameter } from "./display-names.ts";
import { type Draft, getValueAtPath, type Path, parsePath, withValue } from "./draft.ts";
import { getSweepVariables } from "./sweep.ts";

/**
 * In `label`, replaces each quotation of the policy parameter at `path`, which names it by its key
 * or by a word of its field's name. `formatQuotation` receives that name and the equals sign with
 * its spaces.
 */
function replaceQuotations(
  label: string,
  draft: Draft,
  path: Path,
  formatQuotation: (name: string, sign: string) => string,
): string {
  const target = path[2] === "label" ? undefined : findParameter(draft, path);
  if (!target || target.parameter.type === "code" || typeof target.subpath[0] === "number")
    return label;
  const parameterNames = [path.at(-1), ...target.parameter.label.split(" ")].map((name) =>
    String(name).toLowerCase(),
  );
  return label.replace(/([\p{L}\w]+)( ?= ?)[^\s,()]+/gu, (match, name, sign) =>
    parameterNames.includes(name.toLowerCase()) ? formatQuotation(name, sign) : match,
  );
}

/**
 * If the label of the policy that owns `path` quotes that parameter, updates it to quote `value`.
 */
function withQuotation(draft: Draft, path: Path, value: unknown): Draft {
  const label = path[0] === "policies" && draft.policies[Number(path[1])]?.label;
  if (!label) return draft;
  const valueText = String(value ?? "").replace(/[\s,()]+/g, "/") || "?";
  const updatedLabel = replaceQuotations(
    String(label),
    draft,
    path,
    (name, sign) => name + sign + valueText,
  );
  return withValue(draft, [...path.slice(0, 2), "label"], updatedLabel);
}

/** Sets a value, and any quotation of it. */
export function withQuotedValue(draft: Draft, path: Path, value: unknown): Draft {
  return withQuotation(withValue(draft, path, value), path, value);
}

/**
 * `pointDraft` is one point of `sweptDraft`, with the policies at the indices `presentPolicies`.
 * Updates its labels to quote its own values.
 */
export function withPointLabels(
  sweptDraft: Draft,
  pointDraft: Draft,
  presentPolicies: number[],
): Draft {
  return getSweepVariables(sweptDraft).reduce((draft, variable) => {
    const [root, policyIndex, ...remainingPath] = parsePath(variable.path);
    const path = ["policies", presentPolicies.indexOf(Number(policyIndex)), ...remainingPath];
    if (root !== "policies" || path[1] === -1) return draft;
    return withQuotation(draft, path, Number(Number(getValueAtPath(draft, path)).toPrecision(6)));
  }, pointDraft);
}

/** `labels` are the core's, for the policies of `experiment`. A swept parameter reads "δ swept". */
export function getDisplayLabels(experiment: Draft, labels: string[]): string[] {
  const paths = getSweepVariables(experiment).map(({ path }) => parsePath(path));
  const displayLabels: string[] = [];
  for (const [index, label] of labels.entries()) {
    const baseLabel = paths
      .filter(([root, policyIndex]) => root === "policies" && policyIndex === index)
      .reduce(
        (text, path) => replaceQuotations(text, experiment, path, (name) => `${name} swept`),
        label,
      );
    let uniqueLabel = baseLabel;
    for (let copyNumber = 2; displayLabels.includes(uniqueLabel); copyNumber++)
      uniqueLabel = `${baseLabel} #${copyNumber}`;
    displayLabels.push(uniqueLabel);
  }
  return displayLabels;
}
