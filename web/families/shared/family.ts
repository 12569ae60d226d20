import type { Draft, KindEntry } from "../../state/draft.ts";
import type { DraftReconciler } from "../../state/draft-reconciler.ts";
import type { Purpose } from "./purpose.ts";

/** The parts of a family that need no UI component. The command line uses only these. */
export interface Family {
  /** Keyed by environment kind. */
  starters?: Record<string, Starter>;
  /** Keyed by policy kind. */
  needs?: Record<string, PolicyRequirement>;
  /** The table types that the family can import, keyed by their `--as` names. */
  purposes?: Record<string, Purpose>;
  /** Keyed by the catalogue's family name, for each family that has a "custom" policy. */
  customCode?: Record<string, CustomCodeInterface>;
}

/** How a family calls custom code, as the editor's help and an exercise's initial code show it. */
export interface CustomCodeInterface {
  chooseArguments: string[];
  learnArguments: string[];
  /** The fields of the problem other than `arms`, `horizon`, `parameters` and `random`. */
  problemFields: string[];
  /** What `choose()` returns, such as "an arm". */
  returnDescription: string;
  /** What the argument `t` counts. */
  timeUnit: "round" | "episode";
  /** True if actions come from `oracle()`, so that the initial code has to call it. */
  usesOracle?: boolean;
  /** The other families that can run code written for this one. */
  compatibleFamilies?: string[];
}

/** Initial settings of an environment kind, applied when it is first selected. */
export interface Starter {
  settings?: object;
  /**
   * Policies that show this environment's watch view. They are added unless one of them is already
   * present.
   */
  policies: string[];
  /** If true, `policies` are added only if none of the user's policies can run. */
  addsPoliciesOnlyIfEmpty?: boolean;
  /** Maps a policy kind to its replacement, for policies that the user has not tuned. */
  replacements?: Record<string, string>;
  /** Maximum initial horizon. */
  horizon?: number;
  /**
   * Returns the settings to inherit from a similar `previousEnvironment`, instead of `settings`.
   */
  inherit?(previousEnvironment: KindEntry, kind: string): object | undefined;
  /**
   * The keys that set the environment's size, and a function that removes the lists that had the
   * old size.
   */
  sizes?: { keys: string[]; resize(environment: KindEntry): KindEntry };
  /**
   * After a field's edit has changed `previousDraft` into `editedDraft`, updates the dependent
   * lists.
   */
  reconcile?(previousDraft: Draft, editedDraft: Draft): Draft;
  /** Maps each table-valued key to the purpose used to import it. */
  tables?: Record<string, string>;
  /**
   * The noun for the entries of `names`, and the number of the first. Unset if the form lists the
   * names itself.
   */
  nameLabels?: [noun: string, first: number];
}

/** Adapts the draft to a policy's requirements when the policy is added. */
export type PolicyRequirement = (draft: Draft, reconciler: DraftReconciler) => Draft;

export function generateRoundedList(length: number, getEntry: (index: number) => number): number[] {
  return Array.from({ length }, (_, index) => Number(getEntry(index).toFixed(2)));
}

export function withShortHorizon(draft: Draft, maxHorizon = Number.POSITIVE_INFINITY): Draft {
  return Number(draft.horizon) > maxHorizon ? { ...draft, horizon: maxHorizon } : draft;
}
