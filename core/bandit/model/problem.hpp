#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/bandit/model/reward_family.hpp"
#include "core/catalogue/auto.hpp"
#include "core/catalogue/goal.hpp"
#include "core/catalogue/parameter.hpp"

namespace regretlab::bandit {

// The traits of finite-armed environments.
inline constexpr std::string_view bounded = "bounded";  // Rewards lie in [0, 1].
inline constexpr std::string_view unbounded = "unbounded";
inline constexpr std::string_view gaussian = "gaussian";
inline constexpr std::string_view positive = "positive";  // Poisson or exponential rewards.
inline constexpr std::string_view poisson = PoissonRewards::id;
inline constexpr std::string_view exponential = ExponentialRewards::id;

inline constexpr Range gaussian_mean_range{.low = -1e9, .high = 1e9};
inline constexpr Range variance_range{.low = 1e-12, .high = 1e12};
inline constexpr Range shape_range{.low = 1e-6, .high = 1e9};

// The problem properties that a policy may use before round 1.
struct Problem {
  int arm_count;
  double horizon;
  RewardFamily reward_family;
  // Rewards are delivered together after every `batch_size` rounds, with a further lag of `delay`
  // rounds.
  int batch_size = 1;
  int delay = 0;
  Goal goal;
  // True if the reward distribution belongs exactly to `reward_family`. Otherwise it only has that
  // family's range or variance.
  bool has_known_distribution = true;
  // The structure as the document declares it, for custom code.
  std::shared_ptr<const Json> declared_structure;

  bool is_bounded() const { return reward_family.is_bounded(); }
  bool is_gaussian() const { return reward_family.is_gaussian(); }
  bool is_binary() const { return is_bounded() && has_known_distribution; }
  bool is_immediate() const { return batch_size == 1 && delay == 0; }
  int get_pending_batch_count() const { return (delay + batch_size - 1) / batch_size + 1; }

  // The largest reward variance of any arm; for rewards in [0, 1], the maximum possible, 1/4.
  double variance() const { return reward_family.variance; }

  // Returns 1 for bounded rewards, and otherwise their standard deviation.
  double get_reward_scale() const { return is_bounded() ? 1 : std::sqrt(variance()); }

  // Returns the width of the reward range, or two standard deviations for unbounded rewards.
  double get_reward_width() const { return 2 * std::sqrt(variance()); }

  // Returns the reward family that a policy assumes, given its `noise_variance` setting.
  RewardFamily get_assumed_family(const Auto& noise_variance) const {
    return noise_variance.is_specified() ? RewardFamily::make_gaussian(noise_variance)
                                         : reward_family;
  }

  // Resolves `noise_variance` for a policy that uses each arm's own variance.
  void resolve_noise(Auto& noise_variance) const {
    if (reward_family.precisions) noise_variance.set_default("by arm");
    noise_variance.set_default(variance());
  }
};

// The environment's properties that bounds and defaults may use. Learners cannot access them.
struct GroundTruth : Problem {
  // The means in round 1, if they are the same in all runs.
  std::optional<std::vector<double>> means;
  std::optional<Beta> prior;  // Set if each run draws all its means from this one distribution.
  bool is_stationary = true;
  bool is_adversarial = false;  // Regret is against the best fixed arm in hindsight.

  // The expectation and variance, over runs, of each arm's mean in round 1. Empty for an adversary.
  std::vector<Gaussian> moments;
  // The maximum over arms of the fourth central moment divided by the squared variance.
  double kurtosis = 3;
  // Each arm's sample size, if the means are estimates from data.
  std::vector<double> trial_counts;
  // Each arm's reward variance, if the means are fixed and `reward_family` does not determine it.
  std::vector<double> reward_variances;

  // get_reward_variance() and has_binary_rewards() require fixed means.
  double get_reward_variance(int arm) const {
    if (!reward_variances.empty()) return reward_variances[arm];
    return reward_family.compute_variance(moments[arm].mean) / reward_family.get_precision(arm);
  }

  // A reward in [0, 1] with the mean m has the variance m(1 - m) only if it is 0 or 1.
  bool has_binary_rewards(int arm) const {
    return is_bounded() && get_reward_variance(arm) >=
                               (1 - 1e-9) * reward_family.compute_variance(moments[arm].mean);
  }

  bool has_random_means() const {
    return std::ranges::any_of(moments,
                               [](Gaussian arm_moments) { return arm_moments.variance > 0; });
  }

  void set_means(const std::vector<double>& fixed_means) {
    means = fixed_means;
    for (const double mean : fixed_means) moments.push_back({.mean = mean, .variance = 0});
  }

  // Empty unless the means are the same in all runs.
  std::vector<double> compute_gaps() const {
    if (!means) return {};
    std::vector<double> gaps = *means;
    const double best_mean = std::ranges::max(gaps);
    for (double& gap : gaps) gap = best_mean - gap;
    return gaps;
  }

  std::optional<double> compute_gap_sum() const {
    double sum = 0;
    for (const double gap : compute_gaps()) sum += gap;
    return means ? std::optional(sum) : std::nullopt;
  }
};

inline Parameter make_range_parameter() {
  return {.key = "range",
          .label = "Range b",
          .default_value = Automatic{"1, or 2σ for unbounded rewards"},
          .range = {.low = 0, .high = 1e7},
          .slider_range = {.low = 0, .high = 4},
          .help = "The width of the range that the policy expects rewards to lie in."};
}

// `required_trait` is `unbounded` for a policy whose formula has a single σ².
inline Parameter make_noise_variance_parameter(std::string_view required_trait = gaussian) {
  return {.key = "noiseVariance",
          .label = "Assumed noise variance σ²",
          .default_value =
              Automatic{required_trait == gaussian ? "the environment's" : "the noisiest arm's"},
          .range = variance_range,
          .slider_range = {.low = 0.01, .high = 100},
          .help = "The variance, not the standard deviation, that the policy expects of a reward.",
          .required_trait = required_trait};
}

}  // namespace regretlab::bandit
