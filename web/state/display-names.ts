// The form's display names for the fields of a document. The core, files and the command line use
// paths.

import {
  catalogue,
  filterApplicable,
  getCompatiblePolicies,
  getEnvironmentKind,
} from "../engine/catalogue/lookup.ts";
import type { Kind, Parameter, PolicyKind } from "../engine/catalogue/types.ts";
import type { ValidatedExperiment } from "../engine/experiment/types.ts";
import { DocumentError, getErrorMessage } from "../engine/util/errors.ts";
import { getKind } from "../engine/util/json-access.ts";
import {
  type Draft,
  formatPath,
  getValueAtPath,
  type KindEntry,
  type Path,
  parsePath,
  withValue,
} from "./draft.ts";
import { getSweepVariables } from "./sweep.ts";

export function findPolicyKind({ environment }: Draft, policy?: KindEntry): PolicyKind | undefined {
  const kinds = getCompatiblePolicies(getEnvironmentKind(environment.kind));
  return kinds.find(({ kind }) => kind === policy?.kind);
}

export function formatPolicyName(draft: Draft, policyIndex: number): string {
  const policy = draft.policies[policyIndex];
  const getName = (policyEntry?: KindEntry) =>
    String(policyEntry?.label || findPolicyKind(draft, policyEntry)?.title || policyEntry?.kind);
  const isDuplicate = draft.policies.some(
    (otherPolicy) => otherPolicy !== policy && getName(otherPolicy) === getName(policy),
  );
  return isDuplicate ? `${getName(policy)} (policy ${policyIndex + 1})` : getName(policy);
}

function getRootParameters(draft: Draft, [root, policyIndex]: Path): [Parameter[], depth: number] {
  const environment = getEnvironmentKind(draft.environment.kind);
  if (root === "environment") return [environment.parameters, 1];
  if (root === "sweep") return [catalogue.variable, 3];
  if (root !== "policies") return [catalogue.document, 0];
  const declaredParameters =
    findPolicyKind(draft, draft.policies[Number(policyIndex)])?.parameters ?? [];
  return [[...filterApplicable(declaredParameters, environment), catalogue.label], 2];
}

/**
 * Returns the declaration of the value at `path`, and the path's remaining segments within that
 * value.
 */
export function findParameter(
  draft: Draft,
  path: Path,
): { parameter: Parameter; subpath: Path } | undefined {
  let [parameters, depth] = getRootParameters(draft, path);
  for (;;) {
    const parameter = parameters.find(({ key }) => key === path[depth]);
    if (!parameter) return undefined;
    const value = getValueAtPath(draft, path.slice(0, ++depth));
    if (typeof path[depth] !== "string" || parameter.type === "namedNumbers")
      return { parameter, subpath: path.slice(depth) };
    const selectedKind = parameter.kinds?.find(({ kind }) => kind === getKind(value));
    parameters = (value ? (selectedKind?.parameters ?? parameter.fields) : undefined) ?? [];
  }
}

/**
 * Returns a display name such as "Mean of arm 1". The name of a policy's field omits the policy.
 */
export function formatFieldName(draft: Draft, path: Path): string | undefined {
  const { parameter, subpath = [] } = findParameter(draft, path) ?? {};
  if (!parameter || subpath.length === 0) return parameter?.label;
  const { label, type } = parameter;
  if (type === "namedNumbers") return String(subpath[0]);
  const [firstNumber, secondNumber] = subpath.map((index) => Number(index) + 1);
  const hasArms = getEnvironmentKind(draft.environment.kind).traits.includes("finite-armed");
  const armFieldName = { means: "Mean", names: "Name" }[String(path[1])];
  if (hasArms && armFieldName) return `${armFieldName} of arm ${firstNumber}`;
  const entryNoun = type === "perArm" ? "arm" : type === "table" ? "row" : "entry";
  return `${label}, ${entryNoun} ${firstNumber}${secondNumber ? `, entry ${secondNumber}` : ""}`;
}

/** Returns a display name such as "Mean of arm 1", or "Exploration ε of ε-greedy". */
export function formatPathName(draft: Draft, path: Path): string {
  const [root, secondSegment, thirdSegment] = path;
  const fieldName = formatFieldName(draft, path);
  if (root === "policies") {
    // A label may quote a value of the parameter, which a sweep replaces.
    const isSwept = getSweepVariables(draft).some((variable) => variable.path === formatPath(path));
    const labelPath = ["policies", Number(secondSegment), "label"];
    const hasQuotation = isSwept && String(getValueAtPath(draft, labelPath)).includes("=");
    const draftForNaming = hasQuotation ? withValue(draft, labelPath, undefined) : draft;
    const ownerName =
      secondSegment === undefined
        ? "Policies"
        : formatPolicyName(draftForNaming, Number(secondSegment));
    return fieldName ? `${fieldName} of ${ownerName}` : ownerName;
  }
  if (root === "goal") return fieldName ?? "The goal";
  if (root !== "sweep") return fieldName ?? "The environment";
  const sweptPath =
    thirdSegment === undefined ? undefined : getValueAtPath(draft, [...path.slice(0, 3), "path"]);
  if (!sweptPath) return "The sweep";
  const sweptName = formatPathName(draft, parsePath(String(sweptPath)));
  return fieldName ? `"${fieldName}" in the sweep of ${sweptName}` : `The sweep of ${sweptName}`;
}

/**
 * Formats an error's reason, with labels and titles in place of the core's paths, keys and kinds.
 */
export function formatReason({ parts }: Pick<DocumentError, "parts">, draft: Draft): string {
  const environment = getEnvironmentKind(draft.environment.kind);
  const kinds: Kind[] = [
    environment,
    ...environment.parameters.flatMap((parameter) => parameter.kinds ?? []),
    ...getCompatiblePolicies(environment),
  ];
  const findTitle = (name: string) =>
    kinds.find(({ kind }) => kind === name)?.title ??
    environment.parameters.find(({ key }) => key === name)?.label;
  return parts
    .map(({ kind, text }) => {
      if (kind === "path") return formatPathName(draft, parsePath(text));
      return kind === "name" ? `"${findTitle(text) ?? text}"` : text;
    })
    .join("");
}

/** Formats an error's whole message, with display names. */
export function formatError(error: unknown, draft: Draft): string {
  if (!(error instanceof DocumentError)) return getErrorMessage(error);
  const subject = error.path ? formatPathName(draft, parsePath(error.path)) : "The document";
  // The reason for rejecting a policy starts with its kind, which the subject already names.
  const [root, policyIndex] = parsePath(error.path);
  const kind = root === "policies" ? draft.policies[Number(policyIndex)]?.kind : undefined;
  const [firstPart, ...remainingParts] = error.parts.filter(({ text }) => text !== "");
  const parts =
    firstPart?.kind === "name" && firstPart.text === kind ? remainingParts : error.parts;
  return `${subject} ${formatReason({ parts }, draft).trimStart()}`;
}

/** Returns the user's name for the arm, action, node or state at the zero-based `index`. */
export function getCustomName(
  { experiment: { environment } }: ValidatedExperiment,
  index: number,
): string | undefined {
  return ("names" in environment && environment.names?.[index]?.trim()) || undefined;
}

export function formatArmName(validatedExperiment: ValidatedExperiment, arm: number): string {
  return getCustomName(validatedExperiment, arm) ?? `Arm ${arm + 1}`;
}
