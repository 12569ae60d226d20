#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::finite {

// Backward induction over the success and failure counts of two Bernoulli arms, which gives the
// best arm in every state. With m an arm's posterior mean, V = 0 at the horizon and
// V = max over arms of m (1 + V(after a success)) + (1 - m) V(after a failure).
class BayesOptimalTable {
 public:
  enum class BestArm : std::uint8_t { tie, first, second };
  struct ArmCounts {
    int success_count = 0;
    int pull_count = 0;
  };

  // The table takes n^4/96 bytes.
  static constexpr int max_horizon = 250;

  BayesOptimalTable(std::array<Beta, 2> priors, int horizon);

  // Caches the most recent tables, up to the memory limit of one run, since every chunk requests
  // them.
  static std::shared_ptr<const BayesOptimalTable> get_cached_table(std::array<Beta, 2> priors,
                                                                   int horizon);

  double expected_reward() const { return expected_reward_; }
  BestArm get_best_arm(ArmCounts first_counts, ArmCounts second_counts) const;

 private:
  std::array<Beta, 2> priors_;
  int horizon_;
  double expected_reward_;
  // Indexed by the total pull count; four states per byte.
  std::vector<std::vector<std::uint8_t>> best_arms_;
};

}  // namespace regretlab::finite
