#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/catalogue/json.hpp"
#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::bandit {

struct Unknown {};

struct Point {
  double estimate;
};

struct Interval {
  double low;
  double estimate;
  double high;
};

// A policy's belief about one arm. Charts depend on these types, never on policy names.
using ArmBelief = std::variant<Unknown, Point, Interval, Beta, Gaussian, Gamma, Student>;

inline ArmBelief to_belief(Beta distribution) { return distribution; }
inline ArmBelief to_belief(Gaussian distribution) {
  return distribution.is_flat() ? ArmBelief(Unknown{}) : distribution;
}
inline ArmBelief to_belief(Gamma distribution) {
  return distribution.is_flat() ? ArmBelief(Unknown{}) : distribution;
}

struct ArmsRound;

// The policy's per-arm beliefs and scores after choose().
struct BeliefSnapshot {
  std::vector<ArmBelief> beliefs;
  // The score of each arm; empty if the choice did not compare scores.
  std::vector<double> scores;
  std::string_view score_name;
  // Completes "It played arm 3: ...".
  std::string_view reason;
  // The probability of each arm, if the policy sampled from explicit probabilities.
  std::vector<double> probabilities;
  // Each arm's expected regret and information gain, if the policy uses them.
  std::vector<double> regrets, information_gains;
  // Writes a frame with more detail than the "arms" view; empty for that view.
  std::function<void(const ArmsRound& round, Json& frame)> write_frame;
};

}  // namespace regretlab::bandit
