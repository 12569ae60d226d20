#include "core/families/finite/arms/outcomes.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/bandit/environments/stationary_arms.hpp"
#include "core/catalogue/arm_column.hpp"

namespace regretlab::finite {
namespace {

struct ResamplingNoise {
  std::shared_ptr<const std::vector<Vector>> rewards_by_arm;

  double operator()(int arm, double /*mean*/, Rng& rng) const {
    const Vector& arm_rewards = (*rewards_by_arm)[arm];
    return arm_rewards[rng.uniform_int(static_cast<int>(arm_rewards.size()))];
  }
};

}  // namespace

std::vector<Parameter> make_outcomes_parameters() {
  return make_arm_column_parameters(
      "Outcomes", Required{},
      "Each row holds an arm's number, counted from 1, and one observed reward.");
}

Outcomes read_outcomes(const Json& environment, std::int64_t horizon, Range range) {
  const JsonReader reader(environment);
  const auto [low, high] = range;
  const Matrix table = reader.get_table("table");
  if (table.cols() != 2) throw InputError("table[0]", "must hold an arm and a reward");
  Vector means;
  std::vector<Vector> rewards_by_arm(
      count_rows_per_arm(environment, table, limits::max_arm_count).size());
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    const double reward = table(row_index, 1);
    if (reward < low || reward > high) {
      throw InputError(
          "table" + format_subscript(row_index) + "[1]",
          "must be between " + to_text(low) + " and " + to_text(high) + ", not " + to_text(reward));
    }
    rewards_by_arm[static_cast<int>(table(row_index, 0)) - 1].push_back(reward);
  }
  double max_variance = variance_range.low;
  double kurtosis = 3;
  GroundTruth ground_truth{{.arm_count = static_cast<int>(rewards_by_arm.size()),
                            .horizon = static_cast<double>(horizon)}};
  for (const Vector& arm_rewards : rewards_by_arm) {
    const auto sample_count = static_cast<double>(arm_rewards.size());
    double sum = 0;
    for (const double reward : arm_rewards) sum += reward;
    const double mean = means.emplace_back(sum / sample_count);

    double sum_of_squares = 0;
    double sum_of_fourth_powers = 0;
    for (const double reward : arm_rewards) {
      sum_of_squares += (reward - mean) * (reward - mean);
      sum_of_fourth_powers += std::pow(reward - mean, 4);
    }
    if (sum_of_squares > 0)
      kurtosis = std::max(kurtosis,
                          sample_count * sum_of_fourth_powers / (sum_of_squares * sum_of_squares));
    max_variance = std::max(max_variance, sum_of_squares / sample_count);
    ground_truth.trial_counts.push_back(sample_count);
    ground_truth.reward_variances.push_back(sum_of_squares / sample_count);
  }
  ground_truth.has_known_distribution = false;
  ground_truth.kurtosis = kurtosis;
  ground_truth.set_means(means);
  const auto copy_means = [means](Rng&, std::span<double> output_means) {
    std::ranges::copy(means, output_means.begin());
  };
  const ResamplingNoise noise{
      std::make_shared<const std::vector<Vector>>(std::move(rewards_by_arm))};
  return {
      ground_truth,
      std::make_shared<StationaryArms<ResamplingNoise>>(ground_truth.arm_count, copy_means, noise),
      max_variance};
}

}  // namespace regretlab::finite
