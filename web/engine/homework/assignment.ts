// An assignment: experiments to which a student's policy is added, each with claims about that
// policy.

import type { ValidatedExperiment } from "../experiment/types.ts";
import { type Language, languages } from "../interpreter/languages.ts";
import { DocumentError, getErrorMessage } from "../util/errors.ts";
import { asArray } from "../util/json-access.ts";
import { type Claim, readClaims, submissionLabel, validateClaims } from "./claims.ts";
import { joinPath, readList, readNumber, readObject, readString } from "./fields.ts";
import { maxCodeLength, type Submission } from "./submission.ts";

export interface AssignmentCheck {
  name: string;
  points: number;
  experiment: { policies?: unknown };
  /** The parameters that are passed to the submission. */
  parameters?: object;
  claims: Claim[];
}

export interface Assignment {
  format: 1;
  /**
   * The storage key for the student's code. By default the key is derived from the whole
   * assignment.
   */
  id?: string;
  title: string;
  /** Plain text, shown above the editor. */
  description?: string;
  /** The code that a student begins with. */
  starter: Partial<Record<Language, string>>;
  checks: AssignmentCheck[];
}

export const defaultTitle = "Exercise";

function readCheck(path: string, value: unknown): AssignmentCheck {
  const getFieldPath = (key: string) => joinPath(path, key);
  const input = readObject(path, value, ["name", "points", "experiment", "parameters", "claims"]);
  const claims = readClaims(input.claims, getFieldPath("claims"), 1);
  if (!claims.some((claim) => Object.values(claim).includes(submissionLabel)))
    throw new DocumentError(
      getFieldPath("claims"),
      `must say something about "${submissionLabel}"`,
    );
  return {
    name: readString(getFieldPath("name"), input.name),
    points: readNumber(getFieldPath("points"), input.points ?? 1, 0, 1e6),
    experiment: readObject(getFieldPath("experiment"), input.experiment),
    ...("parameters" in input && {
      parameters: readObject(getFieldPath("parameters"), input.parameters),
    }),
    claims,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new DocumentError("", `is not valid JSON: ${getErrorMessage(error)}`);
  }
}

/** Takes an assignment or its JSON text, and fills in the defaults. Throws DocumentError. */
export function readAssignment(source: unknown): Assignment {
  const allowedKeys = ["format", "id", "title", "description", "starter", "checks"];
  const input = readObject(
    "",
    typeof source === "string" ? parseJson(source) : source,
    allowedKeys,
  );
  if ((input.format ?? 1) !== 1)
    throw new DocumentError("format", "must be 1; a later one needs a newer Regret Lab");
  const starters = Object.entries(
    readObject("starter", input.starter ?? {}, Object.keys(languages)),
  );
  const checks = readList("checks", input.checks, readCheck, 1);
  // Each check's name is a column heading in the table of marks, so it must be unique.
  const usedNames = new Set(["submission", "total", "message"]);
  for (const [index, { name }] of checks.entries()) {
    if (usedNames.has(name))
      throw new DocumentError(`checks[${index}].name`, `"${name}" already names a column of marks`);
    usedNames.add(name);
  }
  return {
    format: 1,
    ...("id" in input && { id: readString("id", input.id) }),
    title: readString("title", input.title ?? defaultTitle),
    ...("description" in input && {
      description: readString("description", input.description, 5000),
    }),
    starter: Object.fromEntries(
      starters.map(([language, code]) => [
        language,
        readString(`starter.${language}`, code, maxCodeLength),
      ]),
    ),
    checks,
  };
}

/** Returns a check's experiment, with the submission as its last policy. */
export function buildCheckExperiment(
  { experiment, parameters }: AssignmentCheck,
  submission?: Submission,
): object {
  const { policies = [] } = experiment;
  const submissionPolicy = {
    ...submission,
    kind: "custom",
    label: submissionLabel,
    parameters: { ...submission?.parameters, ...parameters },
  };
  return {
    ...experiment,
    policies: Array.isArray(policies) ? [...policies, submissionPolicy] : policies,
  };
}

/** Throws DocumentError unless every check can be evaluated on a submission. */
export function validateAssignment(
  { checks }: Assignment,
  validateExperiment: (
    experiment: object,
  ) => Pick<ValidatedExperiment, "labels" | "experiment" | "measures">,
): void {
  for (const [index, assignmentCheck] of checks.entries()) {
    const path = `checks[${index}]`;
    let validatedExperiment: ReturnType<typeof validateExperiment>;
    try {
      validatedExperiment = validateExperiment(buildCheckExperiment(assignmentCheck));
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      const submissionPath = `policies[${asArray(assignmentCheck.experiment.policies).length}].`;
      const isSubmissionParameter = error.path.startsWith(`${submissionPath}parameters`);
      const fieldPath = isSubmissionParameter
        ? error.path.slice(submissionPath.length)
        : joinPath("experiment", error.path);
      throw new DocumentError(joinPath(path, fieldPath), error.reason);
    }
    if (validatedExperiment.labels.at(-1) !== submissionLabel) {
      const reason = `must leave the label "${submissionLabel}" to the student's code`;
      throw new DocumentError(`${path}.experiment.policies`, reason);
    }
    validateClaims(assignmentCheck.claims, validatedExperiment, `${path}.claims`);
  }
}
