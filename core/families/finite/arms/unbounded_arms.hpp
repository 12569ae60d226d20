#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/bandit/model/posteriors.hpp"
#include "core/families/finite/arms/dynamics.hpp"

namespace regretlab::finite {

// Shared code for environments whose prior on the means is specified by a mean and a variance.

std::vector<Parameter> make_unbounded_arm_parameters(Range range, Range slider_range,
                                                     double prior_mean);

// Draws a reward from any family. Used if the family has no faster sampler.
struct FamilyNoise {
  RewardFamily reward_family;
  double operator()(int arm, double mean, Rng& rng) const {
    return reward_family.draw_reward(arm, mean, rng);
  }
};

// Draws are clamped so that the square of a mean is a normal floating-point number.
template <RewardDistribution Rewards>
constexpr MeanPrior conjugate_prior{
    .keys = {"mean", "variance"},
    .draw_mean =
        [](double mean, double variance, Rng& rng) {
          return std::clamp(draw_sample(Rewards::create_prior({mean, variance}), rng), 1e-100,
                            1e12);
        },
    .compute_moments = [](double mean, double variance) { return Gaussian{mean, variance}; }};

// The scenario of a validated environment whose rewards have nonnegative support.
template <RewardDistribution Rewards>
std::unique_ptr<Scenario> make_positive_scenario(const Json& environment, std::int64_t horizon,
                                                 Range range) {
  const ArmSpecification arms = read_arms(environment, range, conjugate_prior<Rewards>);
  double max_mean = arms.means ? std::ranges::max(*arms.means) : 0;
  for (const auto [mean, variance] : arms.moments)
    max_mean = std::max(max_mean, mean + 2 * std::sqrt(variance));
  RewardFamily reward_family{Rewards{}};
  reward_family.variance = max_mean > 0 ? reward_family.compute_variance(max_mean) : 1;
  const Problem problem{arms.arm_count, static_cast<double>(horizon), reward_family};
  GroundTruth ground_truth{problem};
  ground_truth.kurtosis = Rewards::compute_kurtosis(max_mean);
  return make_bandit_scenario(environment, ground_truth, arms, FamilyNoise{reward_family});
}

}  // namespace regretlab::finite
