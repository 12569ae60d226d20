#pragma once

#include <vector>

#include "core/bandit/model/problem.hpp"
#include "core/catalogue/frame.hpp"

namespace regretlab::bandit {

// An arm's mean as an estimate from `count` observations, with its 95% confidence interval. There
// is no interval below 1 observation for binary rewards, or below 2 otherwise.
struct MeanEstimate {
  double count;
  double mean;
  std::optional<double> low, high;
  FIELDS(count, mean, low, high)
};

Parameter declare_trials_parameter();

// Empty if the environment has no "trials". Throws InputError unless there is one for each arm.
Vector read_trials(const Json& environment, int arm_count);

// For the first 50 arms of fixed means with trials: Wilson's interval for rewards of 0 or 1, and
// otherwise Student's.
std::vector<MeanEstimate> estimate_means(const GroundTruth& ground_truth);

}  // namespace regretlab::bandit
