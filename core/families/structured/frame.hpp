#pragma once

#include <optional>

#include "core/bandit/model/frame.hpp"

namespace regretlab::structured {

struct StructuredFrame : bandit::ArmsRound {
  struct Details {
    Vector pulls;
    bool explores;
    // Set once every arm has a reward: the evidence that `leader` is the best arm.
    std::optional<double> evidence;
    std::optional<int> leader;
    std::optional<double> threshold;
    FIELDS(pulls, explores, evidence, leader, threshold)
  };

  using Base = bandit::ArmsRound;
  Details details;
  Choice<"structured"> view;
  FIELDS(view, details)
};

struct MinigameFrame : bandit::ArmsRound {
  struct Details {
    Vector means, shares, average_shares, alternative;
    // The lower and upper bounds on the game's value, at each step in `steps`.
    Vector steps, lower, upper;
    std::optional<double> value;
    // Each arm's fraction of the regret, in this step and on average so far.
    Vector regret_shares, average_regret_shares;
    // Set only if the arm player learns and the value V is known. At each step in `steps`: the
    // regret R, the theorem's bound V (I + B) on it, and that bound's first term V I.
    Vector regrets, bounds, first_terms;
    FIELDS(means, shares, average_shares, alternative, steps, lower, upper, value, regret_shares,
           average_regret_shares, regrets, bounds, first_terms)
  };

  using Base = bandit::ArmsRound;
  Details details;
  Choice<"minigame"> view;
  FIELDS(view, details)
};

// Returns a callback for BeliefSnapshot::write_frame that writes a `Frame` with `details`.
template <class Frame>
auto make_frame_writer(const typename Frame::Details& details) {
  return [details](const bandit::ArmsRound& arms_round, Json& frame) {
    write(Frame{arms_round, details}, frame);
  };
}

}  // namespace regretlab::structured
