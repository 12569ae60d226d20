#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/bandit/model/problem.hpp"

namespace regretlab::bandit {

// A time-uniform bound on the sum over a set of arms of T d(average, true mean), which fails with
// probability at most delta. docs/identification.md has the proofs. Unless the goal is fixed
// confidence, delta is 1/n.
class Threshold {
 public:
  explicit Threshold(const Problem& problem)
      : arm_count_(problem.arm_count),
        log_inverse_delta_(problem.goal.is_fixed_confidence()
                               ? -std::log(problem.goal.delta)
                               : std::log(std::max(problem.horizon, 2.0))) {
    if (!problem.goal.uses_proved_threshold) {
      form_ = Form::heuristic;
    } else if (problem.is_gaussian()) {
      form_ = Form::normal_mixture;
    } else if (problem.is_binary()) {
      form_ = Form::beta_mixture;
    }
  }

  struct Level {
    double current;
    double minimum;  // Lower bound on `current` after any further pulls.
  };

  // Returns the threshold for arms with these `pull_counts`, ignoring zeros, with a union bound
  // over `set_count` such sets. `reward_count` is the total over all arms.
  Level compute_level(std::span<const double> pull_counts, double set_count,
                      double reward_count) const {
    double sum = log_inverse_delta_ + std::log(set_count);
    if (form_ == Form::heuristic)
      sum = log_inverse_delta_ + std::log1p(std::log(std::max(reward_count, 1.0)));
    if (form_ == Form::chernoff) sum = 0;
    double min_pull_count = std::numeric_limits<double>::infinity();
    for (const double pull_count : pull_counts) {
      if (pull_count == 0) continue;
      min_pull_count = std::min(min_pull_count, pull_count);
      if (form_ == Form::beta_mixture) sum += std::log(4 * pull_count) / 2;
      if (form_ == Form::normal_mixture) sum += std::log(1 + pull_count) / 2;
      if (form_ == Form::chernoff)
        sum += log_inverse_delta_ + std::log(2.0 * arm_count_ * pull_count * (pull_count + 1));
    }
    return {form_ == Form::normal_mixture ? (1 + 1 / min_pull_count) * sum : sum, sum};
  }

  // Returns the threshold for one arm's confidence interval.
  double compute_arm_level(double pull_count, double reward_count) const {
    return compute_level({&pull_count, 1}, arm_count_, reward_count).current;
  }

 private:
  enum class Form : std::uint8_t { heuristic, beta_mixture, normal_mixture, chernoff };

  int arm_count_;
  double log_inverse_delta_;
  Form form_ = Form::chernoff;
};

}  // namespace regretlab::bandit
