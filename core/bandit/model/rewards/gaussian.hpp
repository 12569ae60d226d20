#pragma once

#include <cmath>
#include <string_view>

#include "core/bandit/model/rewards/reward_distribution.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::bandit {

// 1/v = 1/v0 + T/s2, and the mean is v (m0/v0 + sum/s2).
inline Gaussian update_prior(Gaussian prior, const ArmStatistics& statistics,
                             double noise_variance) {
  if (statistics.pull_count == 0) return prior;
  const double prior_pull_count = noise_variance / prior.variance;
  const double inverse_count = 1 / (prior_pull_count + statistics.pull_count);
  return {.mean = (prior.mean * prior_pull_count + statistics.sum) * inverse_count,
          .variance = noise_variance * inverse_count};
}

// Normal rewards with the known variance `noise_variance`.
struct GaussianRewards {
  static constexpr std::string_view id = "gaussian";
  static constexpr Support support = Support::real_line;
  static constexpr bool is_sub_gaussian = true;
  static constexpr bool has_concave_index = true;

  static double compute_divergence(double x, double y, double noise_variance) {
    return gaussian_kl(x, y, noise_variance);
  }
  static double compute_variance(double /*mean*/, double noise_variance) { return noise_variance; }
  static double compute_upper_bound(double mean, double max_divergence, double noise_variance) {
    return mean + std::sqrt(2 * noise_variance * max_divergence);
  }
  static double compute_lower_bound(double mean, double max_divergence, double noise_variance) {
    return mean - std::sqrt(2 * noise_variance * max_divergence);
  }
  static double sample_reward(double mean, double noise_variance, Rng& rng) {
    return mean + std::sqrt(noise_variance) * rng.normal();
  }

  using Posterior = Gaussian;
  static constexpr Gaussian default_prior = Gaussian::flat();
  static Gaussian create_prior(Gaussian moments) { return moments; }
  static Gaussian compute_posterior(Gaussian prior, const ArmStatistics& statistics,
                                    double noise_variance) {
    return update_prior(prior, statistics, noise_variance);
  }
};

}  // namespace regretlab::bandit
