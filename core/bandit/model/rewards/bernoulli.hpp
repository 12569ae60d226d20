#pragma once

#include <string_view>

#include "core/bandit/model/rewards/reward_distribution.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::bandit {

inline Beta update_prior(Beta prior, const ArmStatistics& statistics) {
  return {.alpha = prior.alpha + statistics.sum,
          .beta = prior.beta + (statistics.pull_count - statistics.sum)};
}

// Reward 1 with probability `mean`, otherwise 0. It also models any other rewards in [0, 1].
struct BernoulliRewards {
  static constexpr std::string_view id = "bernoulli";
  static constexpr Support support = Support::unit_interval;
  static constexpr bool is_sub_gaussian = true;
  static constexpr bool has_concave_index = true;

  static double compute_divergence(double x, double y, double /*noise_variance*/) {
    return bernoulli_kl(x, y);
  }
  static double compute_variance(double mean, double /*noise_variance*/) {
    return mean * (1 - mean);
  }
  static double compute_upper_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return kl_upper(mean, max_divergence);
  }
  static double compute_lower_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return kl_lower(mean, max_divergence);
  }
  static double sample_reward(double mean, double /*noise_variance*/, Rng& rng) {
    return rng.bernoulli(mean);
  }

  using Posterior = Beta;
  static constexpr Beta default_prior{.alpha = 1, .beta = 1};
  static Beta compute_posterior(Beta prior, const ArmStatistics& statistics,
                                double /*noise_variance*/) {
    return update_prior(prior, statistics);
  }
};

}  // namespace regretlab::bandit
