#pragma once

#include <cmath>
#include <string_view>

#include "core/bandit/model/rewards/reward_distribution.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::bandit {

// Exponential rewards: d(x, y) = x/y - 1 - ln(x/y). The posterior of the mean is an inverse Gamma
// distribution.
struct ExponentialRewards {
  static constexpr std::string_view id = "exponential";
  static constexpr Support support = Support::nonnegative;
  static constexpr bool is_sub_gaussian = false;
  static constexpr bool has_concave_index = false;

  static double compute_divergence(double x, double y, double /*noise_variance*/) {
    return poisson_kl(y, x) / y;
  }
  static double compute_variance(double mean, double /*noise_variance*/) { return mean * mean; }
  static double compute_kurtosis(double /*mean*/) { return 9; }
  static double compute_upper_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return mean / solve_lower_ratio(max_divergence);
  }
  static double compute_lower_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return mean / solve_upper_ratio(max_divergence);
  }
  static double sample_reward(double mean, double /*noise_variance*/, Rng& rng) {
    return -mean * std::log(rng.uniform());
  }

  using Posterior = Gamma;
  // The Jeffreys prior, which is improper and scale-free.
  static constexpr Gamma default_prior{.shape = 0, .rate = 0, .is_inverse = true};
  static Gamma create_prior(Gaussian moments) {
    return moments.is_flat() ? default_prior : Gamma::with_moments(moments, /*is_inverse=*/true);
  }
  static Gamma compute_posterior(Gamma prior, const ArmStatistics& statistics,
                                 double /*noise_variance*/) {
    return {prior.shape + statistics.pull_count, prior.rate + statistics.sum, true};
  }
};

}  // namespace regretlab::bandit
