#include "core/families/finite/algorithms/kernels/lazy_nonstationary.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/numeric/distributions/beta_argmax.hpp"

namespace regretlab::finite {
namespace {

// In a sliding window, only the arms of the newest and the oldest pull change.
class LazyWindowThompson {
 public:
  LazyWindowThompson(const std::vector<Beta>& priors, NonstationaryStatistics statistics, Ties ties)
      : ties_(ties), priors_(priors), statistics_(std::move(statistics)), posteriors_(priors) {}

  int choose(double round, PolicyRng& rng) {
    statistics_.begin_round(round, &changed_arms_);
    for (const int arm : changed_arms_) posteriors_.set_distribution(arm, get_posterior(arm));
    changed_arms_.clear();
    return posteriors_.argmax(ties_, rng);
  }

  void learn(int arm, double reward, PolicyRng& rng) {
    statistics_.learn(arm, binarise_reward(reward, rng), &changed_arms_);
    changed_arms_.push_back(arm);
  }

  BeliefSnapshot inspect() const {
    const std::vector<double> draws = posteriors_.complete_draws();
    return inspect_arms(
        static_cast<int>(draws.size()), false, draw_labels,
        [this](int arm) { return get_posterior(arm); }, [&](int arm) { return draws[arm]; });
  }

 private:
  Beta get_posterior(int arm) const { return update_prior(priors_[arm], statistics_[arm]); }

  Ties ties_;
  std::vector<Beta> priors_;
  NonstationaryStatistics statistics_;
  BetaArgmax posteriors_;
  std::vector<int> changed_arms_;
};

// Converts a `draw` from `dominating` to a draw from `distribution`, which has no more successes
// and no fewer failures. A draw is X/(X + Y) for gamma variates, and is independent of X + Y, so
// successes are removed from X and failures added to Y.
double lower_draw(double draw, Beta dominating, Beta distribution, Rng& rng) {
  const double removed_successes = dominating.alpha - distribution.alpha;
  const double added_failures = distribution.beta - dominating.beta;
  double x = draw;
  double y = 1 - draw;
  if (removed_successes > 0) {
    const double retained_variate = rng.gamma(distribution.alpha);
    x *= retained_variate / (retained_variate + rng.gamma(removed_successes));
  }
  if (added_failures > 0)
    y += rng.gamma(added_failures) / rng.gamma(dominating.alpha + dominating.beta);
  return std::min(draw, x / (x + y));
}

// With a discount, every posterior changes in every round. So each arm is sampled from a
// stochastically dominating distribution that is valid for one period: the current successes, with
// the failures that will remain at the period's end. Only draws that could be the maximum are
// lowered to the true posterior. The dominating distributions are renewed round-robin.
class LazyDiscountedThompson {
 public:
  LazyDiscountedThompson(const std::vector<Beta>& priors, double factor, int period)
      : log_factor_(std::log(factor)),
        period_(period),
        period_decay_(std::pow(factor, period)),
        dominating_(priors) {
    for (const Beta prior : priors) arms_.push_back({.prior = prior});
  }

  int choose(double round, PolicyRng& rng) {
    const double elapsed_rounds = std::min<double>(round - round_, period_);
    round_ = round;
    for (int step_index = 0; step_index < elapsed_rounds; ++step_index) {
      renewal_offset_ = renewal_offset_ + 1 < period_ ? renewal_offset_ + 1 : 0;
      for (int arm = renewal_offset_; arm < std::ssize(arms_); arm += period_) {
        if (!arms_[arm].is_negligible) renew_dominating(arm, round);
      }
    }
    lowered_draws_.clear();
    const auto lower_to_posterior = [&](int arm, double draw) {
      return lowered_draws_
          .emplace_back(arm, lower_draw(draw, dominating_[arm], get_posterior(arm), rng))
          .second;
    };
    return dominating_.sample_lowered_argmax(std::cref(lower_to_posterior), rng);
  }

  // In the next round, the latest round's reward has weight 1.
  void learn(int played_arm, double reward, PolicyRng& rng) {
    Arm& arm = arms_[played_arm];
    const double age = round_ - ++delivered_count_;
    arm.discount_to(round_ + 1, log_factor_);
    (binarise_reward(reward, rng) > 0 ? arm.successes : arm.failures) +=
        age == 0 ? 1 : std::exp(age * log_factor_);
    renew_dominating(played_arm, round_ + 1);
  }

  [[gnu::cold]] BeliefSnapshot inspect() const {
    std::vector<double> draws = dominating_.complete_draws();
    Rng rng(Key(static_cast<std::uint64_t>(round_)).child(1));
    for (int arm = 0; arm < std::ssize(draws); ++arm)
      draws[arm] = lower_draw(draws[arm], dominating_[arm], get_posterior(arm), rng);
    for (const auto& [arm, draw] : lowered_draws_) draws[arm] = draw;
    return inspect_arms(
        static_cast<int>(draws.size()), false, draw_labels,
        [this](int arm) { return get_posterior(arm); }, [&](int arm) { return draws[arm]; });
  }

 private:
  struct Arm {
    Beta prior;
    // Discounted to `round`.
    double successes = 0;
    double failures = 0;
    double round = 1;
    // True if the dominating distribution has no failures and under 0.2 successes, so it stays
    // valid until the arm is played.
    bool is_negligible = true;

    void discount_to(double target_round, double log_factor) {
      if (target_round == round) return;
      const double decay = std::exp((target_round - round) * log_factor);
      round = target_round;
      successes *= decay;
      failures *= decay;
    }
  };

  Beta get_posterior(int played_arm) const {
    Arm arm = arms_[played_arm];
    arm.discount_to(round_, log_factor_);
    return {.alpha = arm.prior.alpha + arm.successes, .beta = arm.prior.beta + arm.failures};
  }

  void renew_dominating(int played_arm, double round) {
    Arm& arm = arms_[played_arm];
    arm.discount_to(round, log_factor_);
    arm.is_negligible = arm.successes < 0.2 && arm.failures < 0.03;
    dominating_.set_distribution(
        played_arm,
        {.alpha = arm.prior.alpha + arm.successes,
         .beta = arm.prior.beta + (arm.is_negligible ? 0 : arm.failures * period_decay_)});
  }

  double log_factor_;
  int period_;
  double period_decay_;  // The weight of a pull after one period.
  std::vector<Arm> arms_;
  BetaArgmax dominating_;
  std::vector<std::pair<int, double>> lowered_draws_;
  double round_ = 1;
  double delivered_count_ = 0;
  int renewal_offset_ = 0;
};

}  // namespace

[[gnu::cold]] std::unique_ptr<LearnerBatch> make_lazy_nonstationary_kernel(
    int arm_count, const PriorSettings& priors, const NonstationaryStatistics& statistics) {
  if (arm_count < 128) return nullptr;
  std::vector<Beta> distributions(arm_count);
  for (int arm = 0; Beta& distribution : distributions) {
    distribution = priors.get_beta_prior(arm++);
    if (distribution.alpha < 1 || distribution.beta < 1) return nullptr;
  }
  if (statistics.is_window())
    return make_learner_batch(LazyWindowThompson(distributions, statistics, priors.ties));
  // A pull loses about a third of its weight in one period.
  const double period = std::min<double>(arm_count, 0.4 / (1 - statistics.discount_factor()));
  if (period < 8) return nullptr;
  return make_learner_batch(LazyDiscountedThompson(distributions, statistics.discount_factor(),
                                                   static_cast<int>(period)));
}

}  // namespace regretlab::finite
