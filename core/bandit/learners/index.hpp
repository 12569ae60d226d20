#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "core/bandit/learners/policy.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::bandit {

struct IndexedArmStatistics : ArmStatistics {
  int arm_index;
};

// An arm's index in round t. The arm must have at least one reward.
using IndexFunction = std::function<double(const IndexedArmStatistics& arm, double t)>;

// Pulls every arm once, then plays the highest index. The watch view shows an interval from
// `lower_bound` to the index; by default it is symmetric about the average.
std::unique_ptr<LearnerBatch> make_index_policy(int arm_count, IndexFunction index_function,
                                                Ties ties, IndexFunction lower_bound = nullptr);

// The exploration function f of an optimistic index is the sum of these terms. Either may be empty.
struct ExplorationFunction {
  std::function<double(double t)> round_term;  // Must be non-decreasing.
  std::function<double(double pull_count)> pull_term;

  double evaluate_round_term(double t) const { return round_term ? round_term(t) : 0; }
  double evaluate_pull_term(double pull_count) const {
    return pull_term ? pull_term(pull_count) : 0;
  }
};

inline double log_plus(double x) { return x > 1 ? std::log(x) : 0; }

// KL-UCB's default exploration function, ln(1 + t ln^2 t).
inline double compute_inflated_exploration(double t) {
  return std::log(1 + t * std::log(t) * std::log(t));
}

}  // namespace regretlab::bandit
