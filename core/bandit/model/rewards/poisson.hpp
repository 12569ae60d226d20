#pragma once

#include <algorithm>
#include <string_view>

#include "core/bandit/model/rewards/reward_distribution.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::bandit {

// Poisson counts: d(x, y) = x ln(x/y) - x + y. The posterior of the mean is a Gamma distribution.
struct PoissonRewards {
  static constexpr std::string_view id = "poisson";
  static constexpr Support support = Support::nonnegative;
  static constexpr bool is_sub_gaussian = false;
  static constexpr bool has_concave_index = true;

  static double compute_divergence(double x, double y, double /*noise_variance*/) {
    return poisson_kl(x, y);
  }
  static double compute_variance(double mean, double /*noise_variance*/) { return mean; }
  static double compute_kurtosis(double mean) { return 3 + 1 / std::max(mean, 1e-6); }
  static double compute_upper_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return mean > 0 ? mean * solve_upper_ratio(max_divergence / mean) : max_divergence;
  }
  static double compute_lower_bound(double mean, double max_divergence, double /*noise_variance*/) {
    return mean > 0 ? mean * solve_lower_ratio(max_divergence / mean) : 0;
  }
  static double sample_reward(double mean, double /*noise_variance*/, Rng& rng) {
    return rng.poisson(mean);
  }

  using Posterior = Gamma;
  // The Jeffreys prior, which is improper and scale-free.
  static constexpr Gamma default_prior{.shape = 0.5, .rate = 0};
  static Gamma create_prior(Gaussian moments) {
    return moments.is_flat() ? default_prior : Gamma::with_moments(moments, /*is_inverse=*/false);
  }
  static Gamma compute_posterior(Gamma prior, const ArmStatistics& statistics,
                                 double /*noise_variance*/) {
    return {prior.shape + statistics.sum, prior.rate + statistics.pull_count};
  }
};

}  // namespace regretlab::bandit
