#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/families/finite/algorithms/kernels/beta_quantile.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// A quantile increases with the round, so its value at a later round is an upper bound until then.
// The last arm played is played again while its quantile exceeds every other upper bound, which
// takes one tail probability to check.
class BetaQuantiles {
 public:
  BetaQuantiles(int arm_count, const PriorSettings& priors)
      : ties_(priors.ties),
        posteriors_(arm_count, priors),
        upper_bounds_(arm_count),
        cache_(std::min(arm_count, 251)) {}

  int choose(double round, PolicyRng& rng) {
    tail_probability_ = 1 / std::max(round, 2.0);
    double threshold = 0;
    for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm) {
      if (arm == leader_) continue;
      UpperBound& upper_bound = upper_bounds_[arm];
      if (upper_bound.expiry_round < round) {
        upper_bound.expiry_round = 1.1 * round + 2;
        // The margin exceeds any rounding error, so that a tie is never mistaken for a strict lead.
        upper_bound.value = std::min(
            1.0, get_cached_quantile(posteriors_[arm], 1 / upper_bound.expiry_round) + 1e-12);
      }
      threshold = std::max(threshold, upper_bound.value);
    }
    const Beta distribution = posteriors_[leader_];
    // By Cantelli's inequality, the quantile is at least `lower_bound`.
    const double lower_bound =
        distribution.mean() -
        std::sqrt(distribution.variance() * tail_probability_ / (1 - tail_probability_));
    if (lower_bound > threshold || distribution.tail(threshold) > tail_probability_) return leader_;
    leaders_.clear();
    leaders_.add_candidate(leader_, get_cached_quantile(distribution, tail_probability_));
    for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm) {
      if (arm != leader_ && upper_bounds_[arm].value >= leaders_.best_score())
        leaders_.add_candidate(arm, get_cached_quantile(posteriors_[arm], tail_probability_));
    }
    return leader_ = leaders_.pick_item(ties_, rng);
  }

  void learn(int arm, double reward, PolicyRng& rng) {
    posteriors_.learn(arm, reward, rng);
    upper_bounds_[arm] = {};
  }

  BeliefSnapshot inspect() const {
    return inspect_arms(
        posteriors_.get_arm_count(), false, quantile_labels, posteriors_.get_beliefs(),
        [this](int arm) { return posteriors_[arm].upper_quantile(tail_probability_); });
  }

 private:
  struct UpperBound {
    double value = 1;
    double expiry_round = 0;
  };

  struct CacheEntry {
    Beta distribution;
    double tail_probability = 0;
    double quantile;
  };

  // Cached, since with many arms most posteriors are equal to another arm's.
  double get_cached_quantile(Beta distribution, double tail_probability) {
    CacheEntry& entry =
        cache_[static_cast<std::uint64_t>(13 * distribution.alpha + distribution.beta) %
               cache_.size()];
    if (entry.distribution != distribution || entry.tail_probability != tail_probability)
      entry = {distribution, tail_probability,
               solve_upper_quantile(distribution, tail_probability)};
    return entry.quantile;
  }

  Ties ties_;
  double tail_probability_ = 0.5;
  int leader_ = 0;
  Posteriors<BetaModel> posteriors_;
  std::vector<UpperBound> upper_bounds_;
  std::vector<CacheEntry> cache_;
  Argmax leaders_;
};

// The standard normal quantile is computed once per round.
class GaussianQuantiles {
 public:
  static constexpr std::array abilities{Ability::round_term};

  GaussianQuantiles(int arm_count, const PriorSettings& priors)
      : posteriors_(arm_count, priors), distributions_(arm_count), scorer_(arm_count, priors.ties) {
    for (int arm = 0; arm < arm_count; ++arm) distributions_[arm] = posteriors_[arm];
  }

  static double compute_round_term(double round) {
    return Gaussian{0, 1}.upper_quantile(1 / std::max(round, 2.0));
  }

  int choose(double z_score, Rng& rng) {
    const auto compute_quantile = [&](int arm) {
      const Gaussian distribution = distributions_[arm];
      return distribution.is_flat()
                 ? infinite_score
                 : distribution.mean + z_score * std::sqrt(distribution.variance);
    };
    return scorer_.argmax(compute_quantile, rng);
  }

  void learn(int arm, double reward, Rng& rng) {
    posteriors_.learn(arm, reward, rng);
    distributions_[arm] = posteriors_[arm];
  }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(quantile_labels, posteriors_.get_beliefs());
  }

 private:
  Posteriors<GaussianModel> posteriors_;
  std::vector<Gaussian> distributions_;
  ArmScorer scorer_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_quantile_kernel(const Problem& problem,
                                                   const PriorSettings& priors) {
  if (!problem.reward_family.is_bernoulli_or_gaussian()) return nullptr;
  return add_skip_ahead(problem.is_gaussian()
                            ? make_learner_batch(GaussianQuantiles(problem.arm_count, priors))
                            : make_learner_batch(BetaQuantiles(problem.arm_count, priors)),
                        [=] { return make_quantile_skip_ahead(problem, priors); });
}

}  // namespace regretlab::finite
