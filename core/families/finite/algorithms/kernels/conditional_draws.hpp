#pragma once

#include <algorithm>
#include <vector>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/bandit/model/posteriors.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// For a kernel that computes Thompson sampling's choice without posterior draws: samples the draws
// conditional on `played_arm` being the argmax, by rejection. If no sample is accepted within
// 4,000,000 draws, no draws are shown.
template <class Distribution>
[[gnu::cold]] BeliefSnapshot inspect_conditional_draws(
    const std::vector<Distribution>& distributions, int played_arm, Key key) {
  Rng rng(key);
  Vector draws(distributions.size());
  bool is_accepted = false;
  for (std::size_t draw_count = 0; draw_count < 4'000'000 && !is_accepted;
       draw_count += distributions.size()) {
    std::ranges::transform(distributions, draws.begin(), [&](Distribution distribution) {
      return draw_sample(distribution, rng);
    });
    is_accepted = draws[played_arm] == std::ranges::max(draws);
  }
  return inspect_arms(
      static_cast<int>(distributions.size()), draws[played_arm] == infinite_score,
      is_accepted ? draw_labels : ScoreLabels{"", draw_labels.reason},
      [&](int arm) { return to_belief(distributions[arm]); }, [&](int arm) { return draws[arm]; });
}

}  // namespace regretlab::finite
