import { asRecord } from "../util/json-access.ts";

export const chartTypes = ["mean", "quantiles", "runs", "histogram", "box", "plan"] as const;
export const scales = ["total", "perRound", "average", "perLog", "perLogSquared", "slope"] as const;
const worstAxes = ["", "x", "y"] as const;
const centres = ["auto", "mean", "median"] as const;

/** The display settings of an experiment. A link stores them with the document. */
export interface View {
  chart: (typeof chartTypes)[number];
  /**
   * One of the environment's measures, such as "regret" or "reward"; or "plays", for each arm. Any
   * other value selects the goal's default measure.
   */
  measure: string;
  /** The measure's total so far, its rate in each round, the total over t, ln t or ln² t, or its slope against ln t. */
  scale: (typeof scales)[number];
  /**
   * The statistic that the mean regret chart draws. "auto" selects medians where the measure is
   * heavy-tailed.
   */
  centre: (typeof centres)[number];
  /** The policy that is subtracted from the others, counted from 0; -1 for none. */
  reference: number;
  /** The axis of a sweep over which the worst case is taken; empty for none. */
  worst: (typeof worstAxes)[number];
  /** Lines of slope 1/2, 1 and 3/2, on a sweep with two log axes. */
  slopes: boolean;
  logX: boolean;
  logY: boolean;
  lowerBound: boolean;
  /** The policies' own bounds. */
  guarantees: boolean;
  /** The watched policy and run, counted from 0. A chart of one policy shows this one. */
  policy: number;
  run: number;
  /** The watched round, counted from 1. */
  round: number;
  truth: boolean;
  /** The diagram to show, if a policy has several; empty for its first. */
  picture: string;
  /**
   * The space-separated paths of the controls that Present shows; empty for the default selection.
   */
  pinned: string;
}

export const defaultView: View = {
  chart: "mean",
  measure: "auto",
  scale: "total",
  centre: "auto",
  reference: -1,
  worst: "",
  slopes: false,
  logX: false,
  logY: false,
  lowerBound: true,
  guarantees: false,
  policy: 0,
  run: 0,
  round: 100,
  truth: false,
  picture: "",
  pinned: "",
};

const allowedValuesByKey: Record<string, readonly unknown[]> = {
  chart: chartTypes,
  scale: scales,
  centre: centres,
  worst: worstAxes,
};

/**
 * Reads from untrusted `data` the settings that have a valid type; the others retain their
 * defaults.
 */
export function readView(data: unknown): View {
  const input = asRecord(data);
  const entries = Object.entries(defaultView).map(([key, defaultValue]) => {
    const value = input[key];
    const isValid =
      typeof value === "number"
        ? Number.isSafeInteger(value) && value >= 0
        : (allowedValuesByKey[key]?.includes(value) ?? true);
    return [key, typeof value === typeof defaultValue && isValid ? value : defaultValue];
  });
  return Object.fromEntries(entries);
}

/** Returns the view's reference index if it is valid and there are several policies. */
export function getReferenceIndex({ reference }: View, policyCount: number): number | undefined {
  return policyCount > 1 && reference >= 0 && reference < policyCount ? reference : undefined;
}
