#include "core/bandit/scenarios/mean_estimates.hpp"

#include "core/catalogue/argument_reader.hpp"
#include "core/catalogue/declare.hpp"
#include "core/catalogue/json_access.hpp"
#include "core/numeric/statistics/intervals.hpp"

namespace regretlab::bandit {
namespace {

constexpr int max_estimated_arms = 50;

MeanEstimate estimate_mean(const GroundTruth& ground_truth, int arm) {
  const double sample_count = ground_truth.trial_counts[arm];
  const double mean = ground_truth.moments[arm].mean;
  if (sample_count >= 1 && ground_truth.has_binary_rewards(arm)) {
    const auto [low, high] = compute_wilson_interval(mean, sample_count);
    return {sample_count, mean, low, high};
  }
  if (sample_count < 2) return {sample_count, mean};
  // Resampled outcomes have the variance with the divisor n, and a summary states it with n - 1.
  const double divisor = ground_truth.has_known_distribution ? sample_count : sample_count - 1;
  // Above 1e6 observations the critical value is constant to five digits.
  const double half_width = compute_critical_value(std::min(sample_count, 1e6)) *
                            std::sqrt(ground_truth.get_reward_variance(arm) / divisor);
  return {sample_count, mean, mean - half_width, mean + half_width};
}

}  // namespace

Parameter declare_trials_parameter() {
  return declare_list("trials", "Trials", Omitted{}, {0, 1e15},
                      "Where the means are estimates from data: each arm's sample size, or 0 if it "
                      "is unknown. They give "
                      "the estimates' confidence intervals, and change no run.");
}

Vector read_trials(const Json& environment, int arm_count) {
  const JsonReader reader(environment);
  if (!reader.has_key("trials")) return {};
  Vector trial_counts = reader.get_list("trials");
  check_per_arm_length("trials", trial_counts.size(), arm_count);
  return trial_counts;
}

std::vector<MeanEstimate> estimate_means(const GroundTruth& ground_truth) {
  std::vector<MeanEstimate> estimates(std::min(ground_truth.arm_count, max_estimated_arms));
  for (int arm = 0; MeanEstimate& estimate : estimates)
    estimate = estimate_mean(ground_truth, arm++);
  return estimates;
}

}  // namespace regretlab::bandit
