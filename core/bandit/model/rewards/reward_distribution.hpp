#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::bandit {

// The interval that contains every reward and every mean.
enum class Support : std::uint8_t { unit_interval, nonnegative, real_line };

// A one-parameter exponential family, parameterised by its mean. The reciprocal of its variance
// must be convex in the mean, which the skip-ahead kernels assume. The argument `noise_variance` is
// the known variance of a distribution whose mean does not determine it; the others ignore it.
template <class Rewards>
concept RewardDistribution = requires(double mean, double max_divergence, double noise_variance,
                                      const ArmStatistics& statistics, Rng& rng) {
  // The id of the distribution's environment.
  { Rewards::id } -> std::same_as<const std::string_view&>;
  { Rewards::support } -> std::same_as<const Support&>;
  // Whether the policies' regret bounds, which assume sub-Gaussian rewards, apply.
  { Rewards::is_sub_gaussian } -> std::same_as<const bool&>;
  // Whether compute_upper_bound() is concave in `max_divergence`.
  { Rewards::has_concave_index } -> std::same_as<const bool&>;

  // The Kullback-Leibler divergence d(x, y) between the distributions with means x and y.
  { Rewards::compute_divergence(mean, mean, noise_variance) } -> std::same_as<double>;
  { Rewards::compute_variance(mean, noise_variance) } -> std::same_as<double>;
  // The endpoints of {y : d(mean, y) <= max_divergence}, for max_divergence >= 0.
  { Rewards::compute_upper_bound(mean, max_divergence, noise_variance) } -> std::same_as<double>;
  { Rewards::compute_lower_bound(mean, max_divergence, noise_variance) } -> std::same_as<double>;
  { Rewards::sample_reward(mean, noise_variance, rng) } -> std::same_as<double>;

  // The conjugate update of a distribution over the mean.
  {
    Rewards::compute_posterior(Rewards::default_prior, statistics, noise_variance)
  } -> std::same_as<typename Rewards::Posterior>;
  // The conjugate prior with a given mean and variance. A Beta prior is given by its shapes.
  requires std::same_as<typename Rewards::Posterior, Beta> || requires(Gaussian moments) {
    { Rewards::create_prior(moments) } -> std::same_as<typename Rewards::Posterior>;
  };
  // The fourth central moment over the squared variance, for make_positive_scenario().
  requires Rewards::support != Support::nonnegative || requires {
    { Rewards::compute_kurtosis(mean) } -> std::same_as<double>;
  };
};

}  // namespace regretlab::bandit
