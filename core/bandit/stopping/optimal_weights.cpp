#include "core/bandit/stopping/optimal_weights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace regretlab::bandit {

double OptimalWeights::solve(VectorView means, double tolerance) {
  const auto best_arm = static_cast<int>(std::ranges::max_element(means) - means.begin());
  const auto arm_count = static_cast<int>(means.size());
  // Within a relative gap of 1e-11, a pooled mean is numerically indistinguishable from the two
  // means.
  const auto is_tied = [&](double mean) {
    return means[best_arm] - mean <= 1e-11 * std::abs(mean);
  };
  if (const auto tie_count = std::ranges::count_if(means, is_tied);
      tie_count > 1 || arm_count == 1) {
    for (int arm = 0; arm < arm_count; ++arm)
      weights_[arm] = is_tied(means[arm]) ? 1 / static_cast<double>(tie_count) : 0;
    return arm_count == 1 ? 0 : std::numeric_limits<double>::infinity();
  }
  if (std::exchange(best_arm_, best_arm) != best_arm) initialise_ratios(means);
  // Far from the solution, a decreasing step limit prevents oscillation.
  for (int step_count = 0; step_count < 200; ++step_count) {
    if (take_newton_step(means, 1 + 60 / (4.0 + step_count)) < tolerance) break;
  }
  double weight_sum = 0;
  for (int arm = 0; arm < arm_count; ++arm)
    weight_sum += weights_[arm] =
        (arm == best_arm ? 1 : challengers_[arm].ratio) / reward_family_.get_precision(arm);
  scale_vector(weights_, 1 / weight_sum);
  return weight_sum / level_;
}

// The initial x is inversely proportional to the squared gap, as for well-separated Gaussian arms.
void OptimalWeights::initialise_ratios(VectorView means) {
  double min_gap = std::numeric_limits<double>::infinity();
  for (const double mean : means)
    min_gap = mean < means[best_arm_] ? std::min(min_gap, means[best_arm_] - mean) : min_gap;
  for (std::size_t arm = 0; arm < means.size(); ++arm) {
    const double gap_ratio = min_gap / std::max(min_gap, means[best_arm_] - means[arm]);
    challengers_[arm].ratio = gap_ratio * gap_ratio / (2 - gap_ratio * gap_ratio);
  }
}

// Changes no x by more than `max_factor`, and returns the largest relative change. F, the sum of
// ratios, grows roughly as x^2, so the step solves for its square root.
double OptimalWeights::take_newton_step(VectorView means, double max_factor) {
  const double best_mean = means[best_arm_];
  double ratio_sum = 0;
  double ratio_sum_slope = 0;  // dF/dy.
  double moment = 0;
  for (int arm = 0; arm < std::ssize(means); ++arm) {
    if (arm == best_arm_) continue;
    auto& [x, value, slope] = challengers_[arm];
    const double gap = best_mean - means[arm];
    const double best_fraction = 1 / (1 + x);
    const double pooled_mean = best_mean - gap * x * best_fraction;
    const double variance = reward_family_.compute_variance(pooled_mean);
    const double best_divergence = reward_family_.compute_divergence(best_mean, pooled_mean);
    slope = reward_family_.compute_divergence(means[arm], pooled_mean);
    value = best_divergence + x * slope;
    // With b = d(best, c), d(b/slope)/dx is gap^2 g/((1 + x)^3 variance slope^2), and dx/dy is
    // 1/slope.
    const double coefficient =
        (reward_family_.precisions
             ? reward_family_.get_precision(best_arm_) / reward_family_.get_precision(arm)
             : 1) /
        slope;
    const double rate = coefficient * gap * gap * best_fraction * best_fraction * best_fraction *
                        value / (variance * slope * slope);
    ratio_sum += coefficient * best_divergence;
    ratio_sum_slope += rate;
    moment += rate * value;
  }
  level_ = (moment + 2 * (std::sqrt(ratio_sum) - ratio_sum)) / ratio_sum_slope;
  double max_change = 0;
  for (int arm = 0; arm < std::ssize(means); ++arm) {
    if (arm == best_arm_) continue;
    auto& [x, value, slope] = challengers_[arm];
    const double factor = 1 + (level_ - value) / (slope * x);
    if (std::isnan(factor)) continue;
    max_change = std::max(max_change, std::abs(factor - 1));
    x *= std::clamp(factor, 1 / max_factor, max_factor);
  }
  return max_change;
}

}  // namespace regretlab::bandit
