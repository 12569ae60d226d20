#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "core/bandit/model/problem.hpp"

namespace regretlab::bandit {

// A consistent policy's regret is asymptotically at least constant * ln n, from allocation * ln n
// pulls of each arm. A best arm's allocation is infinite.
struct LowerBound {
  double constant = 0;
  std::vector<double> allocation;
};

// The sum of gap / kl(mean, best mean) over the arms with a positive gap.
inline LowerBound compute_lai_robbins_bound(std::span<const double> means, const Problem& problem) {
  const double best_mean = std::ranges::max(means);
  LowerBound bound;
  for (int arm = 0; const double mean : means) {
    const double kl = problem.reward_family.get_precision(arm++) *
                      problem.reward_family.compute_divergence(mean, best_mean);
    if (mean == best_mean) {
      bound.allocation.push_back(std::numeric_limits<double>::infinity());
      continue;
    }
    bound.allocation.push_back(1 / kl);
    bound.constant += (best_mean - mean) / kl;
  }
  return bound;
}

}  // namespace regretlab::bandit
