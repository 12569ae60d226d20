#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/numeric/argmax/simd_argmax.hpp"
#include "core/numeric/distributions/beta_argmax.hpp"
#include "core/numeric/random/beta_lanes.hpp"
#include "core/numeric/simd/centred_column.hpp"

namespace regretlab::finite {

// Thompson sampling in single precision, four arms at a time.
namespace {

class BetaThompson {
 public:
  BetaThompson(int arm_count, const PriorSettings& priors)
      : ties_(priors.ties), sampler_(arm_count, priors.has_small_shapes()), draws_(arm_count) {
    for (int arm = 0; arm < arm_count; ++arm) {
      arms_.push_back({.prior = priors.get_beta_prior(arm)});
      sampler_.set_shapes(arm, priors.alpha[arm], priors.beta[arm]);
    }
  }

  int choose(double /*round*/, PolicyRng& rng) {
    return draws_.argmax([&](int first_arm) { return sampler_.draw_odds(first_arm, rng); }, ties_,
                         rng);
  }

  void learn(int played_arm, double reward, PolicyRng& rng) {
    Arm& arm = arms_[played_arm];
    arm.statistics.add_reward(binarise_reward(reward, rng));
    const Beta posterior = update_prior(arm.prior, arm.statistics);
    sampler_.set_shapes(played_arm, posterior.alpha, posterior.beta);
  }

  BeliefSnapshot inspect() const {
    return inspect_arms(
        static_cast<int>(arms_.size()), false, draw_labels,
        [this](int arm) { return update_prior(arms_[arm].prior, arms_[arm].statistics); },
        [this](int arm) { return sampler_.to_unit_interval(draws_[arm]); });
  }

 private:
  struct Arm {
    Beta prior;
    ArmStatistics statistics;
  };

  Ties ties_;
  std::vector<Arm> arms_;
  BetaLanes sampler_;
  SimdArgmax draws_;
};

// Thompson sampling for at least 64 arms whose prior shapes are at least 1.
class LazyBetaThompson {
 public:
  LazyBetaThompson(const std::vector<Beta>& priors, Ties ties) : ties_(ties), posteriors_(priors) {}

  int choose(double /*round*/, PolicyRng& rng) { return posteriors_.argmax(ties_, rng); }

  void learn(int arm, double reward, PolicyRng& rng) {
    posteriors_.set_distribution(
        arm,
        update_prior(posteriors_[arm], {.pull_count = 1, .sum = binarise_reward(reward, rng)}));
  }

  BeliefSnapshot inspect() const {
    const std::vector<double> draws = posteriors_.complete_draws();
    return inspect_arms(
        static_cast<int>(draws.size()), false, draw_labels,
        [this](int arm) { return posteriors_[arm]; }, [&](int arm) { return draws[arm]; });
  }

 private:
  Ties ties_;
  BetaArgmax posteriors_;
};

class GaussianThompson {
 public:
  GaussianThompson(int arm_count, const PriorSettings& priors)
      : noise_variance_(priors.noise_variance),
        ties_(priors.ties),
        unobserved_arms_(priors.get_gaussian_prior(0).is_flat() ? arm_count : 0),
        means_(priors.prior_mean.per_arm.to_vector(arm_count)),
        deviations_(arm_count),
        draws_(arm_count) {
    for (int arm = 0; arm < arm_count; ++arm) {
      arms_.push_back({.prior = priors.get_gaussian_prior(arm)});
      deviations_[arm] = static_cast<float>(std::sqrt(arms_[arm].prior.variance));
    }
  }

  int choose(double /*round*/, PolicyRng& rng) {
    if (!unobserved_arms_.empty()) return unobserved_arms_.choose_arm(ties_, rng);
    const auto draw_samples = [&](int first_arm) {
      return means_.load(first_arm) + deviations_.load(first_arm) * rng.lanes.normal();
    };
    return draws_.argmax(draw_samples, ties_, rng);
  }

  void learn(int played_arm, double reward, PolicyRng& /*rng*/) {
    Arm& arm = arms_[played_arm];
    if (!unobserved_arms_.empty() && arm.statistics.pull_count == 0)
      unobserved_arms_.remove_arm(played_arm);
    arm.statistics.add_reward(reward);
    const Gaussian posterior = update_prior(arm.prior, arm.statistics, noise_variance_);
    deviations_[played_arm] = std::sqrt(static_cast<float>(posterior.variance));
    means_.set_value(played_arm, posterior.mean);
  }

  BeliefSnapshot inspect() const {
    const auto get_belief = [this](int arm) {
      return to_belief(update_prior(arms_[arm].prior, arms_[arm].statistics, noise_variance_));
    };
    return inspect_arms(static_cast<int>(arms_.size()), !unobserved_arms_.empty(), draw_labels,
                        get_belief, [this](int arm) { return means_.centre() + draws_[arm]; });
  }

 private:
  struct Arm {
    Gaussian prior;
    ArmStatistics statistics;
  };

  double noise_variance_;
  Ties ties_;
  UnobservedArms unobserved_arms_;
  std::vector<Arm> arms_;
  CentredColumn means_;
  FloatColumn deviations_;
  SimdArgmax draws_;
};

class NonstationaryBetaThompson {
 public:
  NonstationaryBetaThompson(int arm_count, const PriorSettings& priors,
                            NonstationaryStatistics statistics)
      : arm_count_(arm_count),
        priors_(std::make_shared<const PriorSettings>(priors)),
        statistics_(std::move(statistics)),
        sampler_(arm_count, priors.has_small_shapes()),
        draws_(arm_count) {}

  int choose(double round, PolicyRng& rng) {
    statistics_.begin_round(round);
    for (int arm = 0; arm < arm_count_; ++arm) {
      const auto [alpha, beta] = get_posterior(arm);
      sampler_.set_shapes(arm, alpha, beta);
    }
    return draws_.argmax([&](int first_arm) { return sampler_.draw_odds(first_arm, rng); },
                         priors_->ties, rng);
  }

  void learn(int arm, double reward, PolicyRng& rng) {
    statistics_.learn(arm, binarise_reward(reward, rng));
  }

  BeliefSnapshot inspect() const {
    return inspect_arms(
        arm_count_, false, draw_labels, [this](int arm) { return get_posterior(arm); },
        [this](int arm) { return sampler_.to_unit_interval(draws_[arm]); });
  }

 private:
  Beta get_posterior(int arm) const {
    return update_prior(priors_->get_beta_prior(arm), statistics_[arm]);
  }

  int arm_count_;
  std::shared_ptr<const PriorSettings> priors_;
  NonstationaryStatistics statistics_;
  BetaLanes sampler_;
  SimdArgmax draws_;
};

std::unique_ptr<LearnerBatch> make_per_round_thompson(const Problem& problem,
                                                      const PriorSettings& priors) {
  if (problem.is_gaussian()) return make_learner_batch(GaussianThompson(problem.arm_count, priors));
  if (problem.arm_count == 2 && priors.get_beta_prior(0) == priors.get_beta_prior(1))
    return make_two_arm_thompson_kernel(priors.get_beta_prior(0));
  if (problem.arm_count < 64 || priors.has_small_shapes())
    return make_learner_batch(BetaThompson(problem.arm_count, priors));
  std::vector<Beta> distributions(problem.arm_count);
  for (int arm = 0; Beta& distribution : distributions) distribution = priors.get_beta_prior(arm++);
  return make_learner_batch(LazyBetaThompson(distributions, priors.ties));
}

}  // namespace

std::unique_ptr<LearnerBatch> make_thompson_kernel(const Problem& problem,
                                                   const PriorSettings& priors) {
  if (!problem.reward_family.is_bernoulli_or_gaussian() || priors.reward_family.precisions)
    return nullptr;
  return add_skip_ahead(make_per_round_thompson(problem, priors),
                        [=] { return make_thompson_skip_ahead(problem, priors); });
}

std::unique_ptr<LearnerBatch> make_nonstationary_beta_kernel(
    int arm_count, const PriorSettings& priors, const NonstationaryStatistics& statistics) {
  return make_learner_batch(NonstationaryBetaThompson(arm_count, priors, statistics));
}

}  // namespace regretlab::finite
