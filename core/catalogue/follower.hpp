#pragma once

// A built-in policy as the reference for custom code. The policy receives the code's history and
// returns the distribution of its own next choice, against which
// core/experiment/execution/decision_test.hpp tests the code's choice.
#include <optional>
#include <string_view>
#include <vector>

#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab {

// The distribution of one choice. Exactly one of `is_leader`, `probabilities` and `sample_counts`
// is not empty.
struct Decision {
  // The number of choices to sample, for a rule whose probabilities have no closed form.
  static constexpr int sample_size = 31;

  // The rule plays any one of these arms, except that with `exploration_probability` it plays a
  // uniformly random arm.
  std::vector<bool> is_leader;
  double exploration_probability = 0;
  Vector probabilities;
  // How many of the independent samples chose each arm.
  Vector sample_counts;

  // The scores that the leaders maximise, for messages; empty while any arm is unobserved.
  Vector scores;
  std::string_view score_name = "index";
  // False if an arm's index denotes a different action in each round.
  bool has_fixed_arms = true;

  // Marks as leaders the arms whose `values` are within `slack` of the maximum. `slack` is
  // increased by 0.1% of the largest magnitude, to allow for numerical solvers.
  void add_leaders(VectorView values, double slack = 0);
  // Counts one sample for the argmax of `values`. Returns false if the maximum is tied: the code
  // may break ties arbitrarily, so the sample is uninformative.
  bool add_sample(VectorView values);
};

// The decision of a rule that maximises `indices`. Its slack is `tolerance` times the largest
// bonus, which is an index minus its estimate.
Decision decide_by_index(VectorView indices, VectorView estimates, double tolerance);

class Follower {
 public:
  virtual ~Follower() = default;

  // `round_input` and `observation` are as in Interpreter. Returns nullopt if the distribution is
  // not determined by the history, or cannot be computed accurately.
  virtual std::optional<Decision> decide(double round, VectorView round_input, double tolerance,
                                         Rng& rng) = 0;
  virtual void learn(int arm, double reward, VectorView observation) = 0;
};

}  // namespace regretlab
