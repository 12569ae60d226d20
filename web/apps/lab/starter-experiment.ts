import type { Experiment } from "../../engine/experiment/types.ts";
import { defaultView, type View } from "../../engine/link/view.ts";
import type { OpenOptions } from "../../state/lab-snapshot.ts";

/** The experiment that the page shows if its URL holds none. */
export const starterExperiment: Experiment = {
  title: "Sampling against optimism",
  environment: { kind: "bernoulli", means: [0.5, 0.7, 0.6, 0.35] },
  policies: [{ kind: "thompson" }, { kind: "ucb" }, { kind: "kl-ucb-plus" }],
  horizon: 2000,
  runs: 1000,
};

/**
 * The lower bound is hidden, since an asymptotic bound above every curve would confuse a new user.
 */
export const starterView: View = { ...defaultView, lowerBound: false };

export const starterOptions: OpenOptions = {
  view: starterView,
  isUserOwned: false,
  isTrusted: true,
};

export const introduction =
  "Each curve is the reward that a policy loses while it learns which arm is best, so lower is better. Try dragging the arms' means closer together, or add a policy.";
