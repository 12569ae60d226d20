#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/rewards/bernoulli.hpp"
#include "core/bandit/model/rewards/exponential.hpp"
#include "core/bandit/model/rewards/gaussian.hpp"
#include "core/bandit/model/rewards/poisson.hpp"
#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/distributions/divergence.hpp"
#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::bandit {

template <RewardDistribution... Rewards>
using RewardDistributionList = std::variant<Rewards...>;

// An exponential family of reward distributions, parameterised by the mean. Indices, lower bounds,
// stopping rules and structures access rewards only through this. Any rewards in [0, 1] are treated
// as Bernoulli.
struct RewardFamily {
  // Every reward distribution, each defined by a file in rewards/. The first is the default.
  using Kind =
      RewardDistributionList<BernoulliRewards, GaussianRewards, PoissonRewards, ExponentialRewards>;
  using Posterior = std::variant<Beta, Gaussian, Gamma>;

  Kind kind;
  // The largest variance that an arm's reward has, or is expected to have.
  double variance = 0.25;
  // Set only if Gaussian arms have different variances: `variance` divided by each arm's variance.
  std::shared_ptr<const Vector> precisions;

  static RewardFamily make_gaussian(double variance) { return {GaussianRewards{}, variance}; }
  static RewardFamily make_gaussian(const Vector& variances);

  // Returns visitor(distribution). Unlike std::visit(), it makes no indirect call, so it can be
  // inlined in per-round code.
  template <std::size_t Index = 0>
  [[gnu::always_inline]] auto visit_distribution(auto visitor) const {
    if constexpr (Index + 1 < std::variant_size_v<Kind>) {
      if (kind.index() != Index) return visit_distribution<Index + 1>(visitor);
    }
    return visitor(std::variant_alternative_t<Index, Kind>{});
  }

  Support get_support() const {
    return visit_distribution([](auto distribution) { return distribution.support; });
  }
  bool is_bounded() const { return get_support() == Support::unit_interval; }
  bool is_positive() const { return get_support() == Support::nonnegative; }
  bool is_sub_gaussian() const {
    return visit_distribution([](auto distribution) { return distribution.is_sub_gaussian; });
  }
  bool has_concave_index() const {
    return visit_distribution([](auto distribution) { return distribution.has_concave_index; });
  }

  // For algorithms and kernels that are specialised to these distributions.
  bool is_gaussian() const { return std::holds_alternative<GaussianRewards>(kind); }
  bool is_bernoulli_or_gaussian() const {
    return std::holds_alternative<BernoulliRewards>(kind) || is_gaussian();
  }

  // Divergences are those of the arm with the largest variance. One pull of `arm` is equivalent to
  // this many pulls of that arm.
  double get_precision(int arm) const { return precisions ? (*precisions)[arm] : 1; }
  void scale_by_precision(std::span<double> pull_counts) const;

  double compute_divergence(double x, double y) const {
    return visit_distribution(
        [&](auto distribution) { return distribution.compute_divergence(x, y, variance); });
  }

  // The divergence from mean `x` to mean `y` for one pull of `arm`. `y` is clamped to keep it
  // finite, for learners.
  double compute_information(int arm, double x, double y) const;

  // The variance function, for the arm with the largest variance. The divergence's slope in y is
  // (y - x)/compute_variance(y).
  double compute_variance(double mean) const {
    return visit_distribution(
        [&](auto distribution) { return distribution.compute_variance(mean, variance); });
  }

  // The endpoints of {z : compute_divergence(mean, z) <= max_divergence}.
  double get_upper_bound(double mean, double max_divergence) const;
  double get_lower_bound(double mean, double max_divergence) const;

  double draw_reward(int arm, double mean, Rng& rng) const;

  // The posterior of the arm's mean. The prior is uniform for rewards in [0, 1], and otherwise the
  // Jeffreys prior.
  Posterior get_posterior(int arm, const ArmStatistics& statistics) const;
};

// Whether `id` is that of a distribution in RewardFamily::Kind.
bool is_reward_distribution(std::string_view id);

}  // namespace regretlab::bandit
