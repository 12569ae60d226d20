// The user's decisions about a table, in order: answers to questions, and the dialog's controls.
import {
  type ImportOptions,
  mergeOptions,
  type TableQuestion,
} from "../../engine/tables/options.ts";

export interface Decision {
  options: ImportOptions;
  /**
   * The question that this decision answers, if any. The question stays visible, so that the answer
   * can be changed.
   */
  question?: TableQuestion;
}

type ImportOptionKey = keyof ImportOptions;

const layoutSettings: ImportOptionKey[] = ["sheet", "hidden", "delimiter", "header", "transpose"];
const columnSettings: ImportOptionKey[] = ["columns", "control", "better", "percent", "rescale"];

const hasAnySetting = ({ options }: Decision, settings: ImportOptionKey[]) =>
  settings.some((setting) => setting in options);

export const combineDecisions = (decisions: Decision[]): ImportOptions =>
  decisions.map(({ options }) => options).reduce(mergeOptions, {});

/**
 * Whether `earlierDecision` still applies after `newDecision` has changed the rows, the columns or
 * their roles.
 */
function isStillApplicable(earlierDecision: Decision, newDecision: Decision): boolean {
  if (hasAnySetting(newDecision, ["sheet"])) return false;
  const isRepeated = (setting: ImportOptionKey) =>
    hasAnySetting(newDecision, [setting]) && hasAnySetting(earlierDecision, [setting]);
  if (hasAnySetting(newDecision, layoutSettings))
    return hasAnySetting(earlierDecision, layoutSettings) && !layoutSettings.some(isRepeated);
  if (hasAnySetting(newDecision, ["purpose"]))
    return !hasAnySetting(earlierDecision, [...columnSettings, "purpose"]);
  // Another column may be another metric, with its own direction.
  const changesDirection =
    hasAnySetting(newDecision, ["columns", "better"]) && hasAnySetting(earlierDecision, ["better"]);
  return !changesDirection && !isRepeated("control");
}

/** A new answer to a question replaces the previous answer at the same index. */
export function addDecision(decisions: Decision[], newDecision: Decision): Decision[] {
  const isReplaced = ({ question }: Decision) => question && question === newDecision.question;
  const updatedDecisions = decisions.flatMap((decision) => {
    if (isReplaced(decision)) return newDecision;
    return isStillApplicable(decision, newDecision) ? decision : [];
  });
  return updatedDecisions.includes(newDecision)
    ? updatedDecisions
    : [...updatedDecisions, newDecision];
}

/**
 * The decisions that still apply after the text is edited, when rows and columns may have moved.
 */
export function filterGeneralDecisions(decisions: Decision[]): Decision[] {
  return decisions.filter(
    (decision) =>
      !decision.question && !hasAnySetting(decision, [...columnSettings, "where", "sum"]),
  );
}
