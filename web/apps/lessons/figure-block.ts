// Parses the JSON in a lesson's ```experiment and ```assignment blocks.

import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { ValidatedExperiment } from "../../engine/experiment/types.ts";
import {
  type AssignmentCheck,
  buildCheckExperiment,
  readAssignment,
  validateAssignment,
} from "../../engine/homework/assignment.ts";
import { readClaims, validateClaims } from "../../engine/homework/claims.ts";
import { readOptions } from "../../engine/link/options.ts";
import { readView } from "../../engine/link/view.ts";
import { DocumentError, getErrorMessage } from "../../engine/util/errors.ts";
import { asArray, asRecord } from "../../engine/util/json-access.ts";
import { type Path, parsePath } from "../../engine/util/path.ts";
import type { LessonFigure } from "./types.ts";

const figureKeys = ["experiment", "view", "charts", "controls", "start", "caption", "claims"];

/** `offset` is the error's character offset in the block. */
export class BlockError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Offset of the value at `path`, or else of its nearest ancestor. */
export function findValueOffset(json: string, path: Path): number {
  const tree = parseTree(json);
  const node = tree && findNodeAtLocation(tree, [...path]);
  return node?.offset ?? (path.length > 0 ? findValueOffset(json, path.slice(0, -1)) : 0);
}

export function findSyntaxError(json: string): BlockError | undefined {
  const errors: ParseError[] = [];
  parseTree(json, errors, { disallowComments: true });
  const [firstError] = errors;
  const cause = firstError && printParseErrorCode(firstError.error).replace(/\B[A-Z]/g, " $&");
  return (
    firstError &&
    new BlockError(`this is not valid JSON: ${cause?.toLowerCase()}`, firstError.offset)
  );
}

function parseJson(json: string) {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw findSyntaxError(json) ?? new BlockError(getErrorMessage(error), 0);
  }
}

/**
 * The returned caption is still Markdown. `validateExperiment` throws if the experiment is invalid.
 */
export function readFigure(
  json: string,
  validateExperiment?: (experiment: object) => ValidatedExperiment,
): Omit<LessonFigure, "line"> {
  const figureInput = asRecord(parseJson(json));
  const createError = (message: string, ...path: Path) =>
    new BlockError(message, findValueOffset(json, path));
  /** Calls `readValue`, and attributes any error to the value at `path`. */
  function readAtPath<T>(path: Path, readValue: () => T): T {
    try {
      return readValue();
    } catch (error) {
      const subpath = error instanceof DocumentError ? parsePath(error.path) : [];
      throw createError(getErrorMessage(error), ...path, ...subpath);
    }
  }

  const unknownKey = Object.keys(figureInput).find((key) => !figureKeys.includes(key));
  if (unknownKey)
    throw createError(
      `a figure has the unknown key "${unknownKey}"; use ${figureKeys.join(", ")}`,
      unknownKey,
    );
  const { experiment, caption = "" } = figureInput;
  if (typeof experiment !== "object" || !experiment)
    throw createError('a figure needs an "experiment" document', "experiment");
  if (typeof caption !== "string") throw createError("a figure's caption must be text", "caption");
  const requestedView = asRecord(Object.assign({}, asRecord(experiment).view, figureInput.view));
  const view = readView(requestedView);
  const invalidKey = Object.keys(requestedView).find(
    (key) => asRecord(view)[key] !== requestedView[key],
  );
  if (invalidKey)
    throw createError(
      `a figure's view.${invalidKey} is unknown, or has a value that it cannot take`,
      "view",
      invalidKey,
    );
  for (const key of ["charts", "controls", "start"])
    readAtPath([key], () =>
      readOptions((requestedKey) => (requestedKey === key ? figureInput[key] : undefined)),
    );
  const validatedExperiment = readAtPath(["experiment"], () => validateExperiment?.(experiment));
  const claims = readAtPath([], () => readClaims(figureInput.claims));
  if (validatedExperiment) readAtPath([], () => validateClaims(claims, validatedExperiment));
  return { experiment, view, options: readOptions((key) => figureInput[key]), caption, claims };
}

/** Parses the JSON of an ```assignment block. */
export function readExercise(
  json: string,
  validateExperiment?: (experiment: object) => ValidatedExperiment,
): Omit<LessonFigure, "line"> {
  const assignmentInput = parseJson(json);
  try {
    const assignment = readAssignment(assignmentInput);
    if (validateExperiment) validateAssignment(assignment, validateExperiment);
    const lastCheck = assignment.checks.at(-1) as AssignmentCheck;
    const experiment = asArray(lastCheck.experiment.policies).length
      ? lastCheck.experiment
      : buildCheckExperiment(lastCheck);
    const options = readOptions(() => undefined);
    return { experiment, view: readView({}), options, caption: "", claims: [], assignment };
  } catch (error) {
    const path = error instanceof DocumentError ? parsePath(error.path) : [];
    throw new BlockError(getErrorMessage(error), findValueOffset(json, path));
  }
}
