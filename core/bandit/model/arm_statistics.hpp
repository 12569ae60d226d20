#pragma once

#include <limits>

namespace regretlab::bandit {

// The score of an arm that has given no reward, under a rule that divides by the pull count.
inline constexpr double infinite_score = std::numeric_limits<double>::infinity();

// The count and sum of one arm's rewards. The sum uses Kahan compensation, so that it stays
// accurate for a billion rewards with a large offset.
struct ArmStatistics {
  double pull_count = 0;
  double sum = 0;
  double compensation = 0;

  void add_reward(double reward) {
    const double term = reward + compensation;
    const double total = sum + term;
    compensation = term - (total - sum);
    sum = total;
    pull_count += 1;
  }

  // A quotient, not a running average, so that 1/2 and 2/4 tie exactly.
  double mean() const { return sum / pull_count; }
};

}  // namespace regretlab::bandit
