#include "core/families/linear/finite_adapter.hpp"

#include <memory>
#include <span>

#include "core/bandit/environments/stationary_arms.hpp"
#include "core/bandit/scenarios/scenario.hpp"

namespace regretlab::linear {
namespace {

struct RewardSampler {
  std::shared_ptr<const GroundTruth> truth;

  double operator()(int /*arm*/, double mean, Rng& rng) const {
    return truth->draw_reward(mean, rng);
  }
};

}  // namespace

Plan make_finite_plan(const std::shared_ptr<const GroundTruth>& truth, const Family& family,
                      const Json& policy) {
  bandit::GroundTruth finite_truth{truth->to_finite_problem()};
  // Under the prior, the mean <a, theta> has variance |prior_root' a|^2. That formula does not hold
  // under a logistic link.
  Vector whitened_action(truth->dimension);
  for (int arm = 0; arm < finite_truth.arm_count; ++arm) {
    if (!truth->theta.empty()) {
      finite_truth.moments.push_back(
          {truth->apply_link(dot(truth->actions[arm], truth->theta)), 0});
    } else if (!truth->is_logistic) {
      multiply_transposed(truth->prior_root, truth->actions[arm], whitened_action);
      finite_truth.moments.push_back({0, dot(whitened_action, whitened_action)});
    }
  }
  const auto draw_means = [truth](Rng& rng, std::span<double> means) {
    truth->compute_means(truth->actions, truth->draw_theta(rng), means);
  };
  return bandit::Bandit(finite_truth, std::make_shared<bandit::StationaryArms<RewardSampler>>(
                                          finite_truth.arm_count, draw_means, RewardSampler{truth}))
      .make_plan(family, policy);
}

}  // namespace regretlab::linear
