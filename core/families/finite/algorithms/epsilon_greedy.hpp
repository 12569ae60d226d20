#pragma once

#include <memory>

#include "core/families/finite/algorithms/estimates.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// The exploration probability in round t is constant + decaying/t.
struct ExplorationSchedule {
  double constant = 0;
  double decaying = 0;

  double get_probability(double round) const { return constant + decaying / round; }
};

// Plays a uniformly random arm with the probability that `exploration` gives, and otherwise the arm
// with the highest estimate.
std::unique_ptr<LearnerBatch> make_greedy_learners(ValueEstimates estimates,
                                                   ExplorationSchedule exploration, Ties ties);

}  // namespace regretlab::finite
