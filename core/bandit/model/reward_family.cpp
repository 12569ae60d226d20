#include "core/bandit/model/reward_family.hpp"

#include <algorithm>
#include <utility>

namespace regretlab::bandit {

RewardFamily RewardFamily::make_gaussian(const Vector& variances) {
  const auto [min_variance, max_variance] = std::ranges::minmax(variances);
  if (min_variance == max_variance) return make_gaussian(max_variance);
  Vector precisions = variances;
  for (double& precision : precisions) precision = max_variance / precision;
  return {GaussianRewards{}, max_variance, std::make_shared<const Vector>(std::move(precisions))};
}

void RewardFamily::scale_by_precision(std::span<double> pull_counts) const {
  for (std::size_t arm = 0; precisions && arm < pull_counts.size(); ++arm)
    pull_counts[arm] *= (*precisions)[arm];
}

double RewardFamily::compute_information(int arm, double x, double y) const {
  if (is_bounded()) y = std::clamp(y, 1e-6, 1 - 1e-6);
  if (is_positive()) y = std::max(y, 1e-6 * x);
  return get_precision(arm) * compute_divergence(x, y);
}

double RewardFamily::get_upper_bound(double mean, double max_divergence) const {
  return visit_distribution([&](auto distribution) {
    return distribution.compute_upper_bound(mean, std::max(max_divergence, 0.0), variance);
  });
}

double RewardFamily::get_lower_bound(double mean, double max_divergence) const {
  return visit_distribution([&](auto distribution) {
    return distribution.compute_lower_bound(mean, std::max(max_divergence, 0.0), variance);
  });
}

double RewardFamily::draw_reward(int arm, double mean, Rng& rng) const {
  return visit_distribution([&](auto distribution) {
    return distribution.sample_reward(mean, variance / get_precision(arm), rng);
  });
}

RewardFamily::Posterior RewardFamily::get_posterior(int arm,
                                                    const ArmStatistics& statistics) const {
  return visit_distribution([&](auto distribution) -> Posterior {
    return distribution.compute_posterior(distribution.default_prior, statistics,
                                          variance / get_precision(arm));
  });
}

bool is_reward_distribution(std::string_view id) {
  const auto has_id = [id]<class... Rewards>(std::variant<Rewards...>) {
    return ((Rewards::id == id) || ...);
  };
  return has_id(RewardFamily::Kind{});
}

}  // namespace regretlab::bandit
