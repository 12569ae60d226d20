// How custom code is called on each type of problem. guest.ts imports this table, and the build
// prepends it to guest.py as JSON. Each compiles it into functions once, before any run starts.

/**
 * An expression that is valid in both JavaScript and Python. `offer` is the numbers that the core
 * sends with the round, or else the list that `choose()` returned. `feedback` is the numbers that
 * it sends with the reward.
 */
type Expression =
  "t" | "arm" | "reward" | "offer" | `offer[${0 | 1 | "arm"}]` | "feedback" | "feedback[0]";

/** The core sends floats, so Python converts an argument that has a `type`. */
export type Argument = [name: string, value: Expression, type?: "int" | "int[]"];

export interface CallSpecification {
  choose: Argument[];
  learn: Argument[];
  /** `offer` is a matrix with a row for each arm, which the problem also has as `actions`. */
  hasActionMatrix?: true;
  /** The problem has `oracle()`, and `choose()` returns a list of coordinates. */
  hasOracle?: true;
}

const roundArgument: Argument = ["t", "t"];
const armArgument: Argument = ["arm", "arm"];
const rewardArgument: Argument = ["reward", "reward"];
const stateArgument: Argument = ["state", "offer[0]", "int"];

/** By the value of `offers` in the setup that the core sends; "none" if it is absent. */
export const callTable: Record<string, CallSpecification> = {
  none: { choose: [roundArgument], learn: [armArgument, rewardArgument] },
  actions: {
    choose: [roundArgument, ["actions", "offer"]],
    learn: [armArgument, rewardArgument, ["action", "offer[arm]"]],
    hasActionMatrix: true,
  },
  context: {
    choose: [roundArgument, ["context", "offer"]],
    learn: [armArgument, rewardArgument, ["context", "offer"]],
  },
  state: {
    choose: [roundArgument, stateArgument, ["step", "offer[1]", "int"]],
    learn: [["action", "arm"], rewardArgument, stateArgument, ["next_state", "feedback[0]", "int"]],
  },
  oracle: {
    choose: [roundArgument],
    learn: [
      ["action", "offer", "int[]"],
      ["losses", "feedback"],
    ],
    hasOracle: true,
  },
};
