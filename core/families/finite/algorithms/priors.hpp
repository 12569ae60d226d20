#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <memory>
#include <string>
#include <vector>

#include "core/bandit/model/posteriors.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// The settings that Bayesian policies share. The prior is the policy's own, and may be
// misspecified.
struct PriorSettings : PolicyDefaults {
  PerArm alpha;
  PerArm beta;
  AutoPerArm prior_mean;
  AutoPerArm prior_variance;
  Auto noise_variance;
  Ties ties;
  RewardFamily reward_family;  // Set by resolve().

  // Appends the prior's fields to `policy_fields`. A policy that requires bounded rewards gets only
  // the Beta prior's fields.
  PolicyDescriptor describe_as(const KindMetadata& metadata, std::vector<Field> policy_fields = {});
  void resolve(const GroundTruth& ground_truth);
  std::string get_warning(const GroundTruth& ground_truth) const;

  bool has_small_shapes() const {
    return std::min(std::ranges::min(alpha.values), std::ranges::min(beta.values)) < 1;
  }
  Beta get_beta_prior(int arm) const { return {.alpha = alpha[arm], .beta = beta[arm]}; }
  Gaussian get_gaussian_prior(int arm) const {
    return {.mean = prior_mean.per_arm[arm], .variance = prior_variance.per_arm[arm]};
  }
};

// The conjugate models. to_observation() converts a reward to the value that updates the posterior.
template <RewardDistribution Rewards>
struct ConjugateModel {
  static constexpr bool is_beta = std::same_as<typename Rewards::Posterior, Beta>;
  std::shared_ptr<const PriorSettings> priors;

  static double to_observation(double reward, Rng& rng) {
    return is_beta ? binarise_reward(reward, rng) : reward;
  }
  Rewards::Posterior get_prior(int arm) const {
    if constexpr (is_beta) {
      return priors->get_beta_prior(arm);
    } else {
      return Rewards::create_prior(priors->get_gaussian_prior(arm));
    }
  }
  Rewards::Posterior operator()(int arm, const ArmStatistics& statistics) const {
    return Rewards::compute_posterior(
        get_prior(arm), statistics,
        priors->reward_family.variance / priors->reward_family.get_precision(arm));
  }
};

using BetaModel = ConjugateModel<BernoulliRewards>;
using GaussianModel = ConjugateModel<GaussianRewards>;

// Each arm's posterior under a model.
template <class Model>
class Posteriors {
 public:
  Posteriors(int arm_count, const PriorSettings& priors)
      : model_{std::make_shared<const PriorSettings>(priors)}, statistics_(arm_count) {}

  void learn(int arm, double reward, Rng& rng) {
    statistics_[arm].add_reward(Model::to_observation(reward, rng));
  }

  int get_arm_count() const { return static_cast<int>(statistics_.size()); }
  const ArmStatistics& statistics(int arm) const { return statistics_[arm]; }
  auto operator[](int arm) const { return model_(arm, statistics_[arm]); }
  auto get_beliefs() const {
    return [this](int arm) { return to_belief((*this)[arm]); };
  }

 private:
  Model model_;
  std::vector<ArmStatistics> statistics_;
};

// Returns a batch of Learner<Model>, with the Model that is conjugate to the problem's rewards.
template <template <class> class Learner>
std::unique_ptr<LearnerBatch> make_bayesian_learners(const Problem& problem,
                                                     const auto&... settings) {
  return problem.reward_family.visit_distribution([&]<class Rewards>(Rewards) {
    return make_learner_batch(Learner<ConjugateModel<Rewards>>(problem.arm_count, settings...));
  });
}

}  // namespace regretlab::finite
