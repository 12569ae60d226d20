// While the leader's average stays above a minimum, its draw stays above a threshold, except with a
// probability below 1e-19, which is below the resolution of a double-precision uniform. Above the
// threshold, each competing arm's density lies under an exponential envelope of small mass q. So in
// each round a competing arm proposes a point from its envelope with probability q, which is then
// accepted or rejected, and the waiting time for any proposal is geometric. The leader is played in
// every other round.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/families/finite/algorithms/kernels/conditional_draws.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/numeric/argmax/simd_argmax.hpp"
#include "core/numeric/random/beta_lanes.hpp"

namespace regretlab::finite {
namespace {

constexpr double negligible_log_probability = 44;  // -ln(1e-19).

double compute_log_kernel(Beta distribution, double x) {
  return (distribution.alpha - 1) * std::log(x) + (distribution.beta - 1) * std::log1p(-x);
}
double compute_log_kernel(Gaussian distribution, double x) {
  return -(x - distribution.mean) * (x - distribution.mean) / (2 * distribution.variance);
}

double compute_log_normaliser(Beta distribution) {
  return std::lgamma(distribution.alpha) + std::lgamma(distribution.beta) -
         std::lgamma(distribution.alpha + distribution.beta);
}
double compute_log_normaliser(Gaussian distribution) {
  return std::log(2 * std::numbers::pi * distribution.variance) / 2;
}

// A lower bound on the log-density's rate of decrease from `x` onwards. A shape alpha below 1 only
// increases the rate.
double compute_decay_rate(Beta distribution, double x) {
  return distribution.beta < 1
             ? 0
             : (distribution.beta - 1) / (1 - x) - std::max(distribution.alpha - 1, 0.0) / x;
}
double compute_decay_rate(Gaussian distribution, double x) {
  return (x - distribution.mean) / distribution.variance;
}

// Beta(a, b) is below x < p = a/(a + b) with probability at most exp(-(a + b) kl(p, x)).
double compute_threshold(Beta distribution, double mean) {
  return kl_lower(mean, negligible_log_probability / (distribution.alpha + distribution.beta));
}
double compute_threshold(Gaussian distribution, double mean) {
  return mean - std::sqrt(2 * negligible_log_probability * distribution.variance);
}

double get_mean(Beta distribution) { return distribution.mean(); }
double get_mean(Gaussian distribution) { return distribution.mean; }
double get_variance(Beta distribution) { return distribution.variance(); }
double get_variance(Gaussian distribution) { return distribution.variance; }

template <class Model>
class ThompsonSkipAheadLearner final : public SkipAheadLearner {
 public:
  ThompsonSkipAheadLearner(int arm_count, const PriorSettings& priors)
      : model_{std::make_shared<const PriorSettings>(priors)},
        arms_(arm_count),
        scorer_(arm_count, priors.ties),
        sampler_(is_beta ? arm_count : 0, priors.has_small_shapes()),
        draws_(arm_count) {
    for (int arm = 0; arm < arm_count; ++arm) update_posterior(arm, {});
  }

  SkipInterval choose_interval(double round, std::span<const ArmStatistics> statistics,
                               int previous_arm, PolicyRng& rng) override {
    if (previous_arm >= 0) update_posterior(previous_arm, statistics[previous_arm]);
    if (round == proposal_round_ &&
        planned_interval_.contains_average(statistics[planned_interval_.arm]))
      return {resolve_proposals(rng)};
    proposal_round_ = 0;
    if (round < next_attempt_round_ || previous_arm < 0) return {sample_all_arms(rng)};
    const double proposal_rate = plan_interval(previous_arm, statistics[previous_arm]);
    if (!(proposal_rate < max_proposal_rate)) {
      // Skipping ahead is not yet worthwhile, or a competing arm was just played.
      backoff_rounds_ = std::min(2 * backoff_rounds_, 4 + round / 32);
      next_attempt_round_ = round + backoff_rounds_;
      return {sample_all_arms(rng)};
    }
    backoff_rounds_ = 0.5;
    const double arrival_time = -std::log(rng.uniform());
    const double rounds_until_proposal = std::floor(arrival_time / proposal_rate);
    if (!(rounds_until_proposal < static_cast<double>(planned_interval_.round_count)))
      return planned_interval_;
    position_ = arrival_time - rounds_until_proposal * proposal_rate;
    if (rounds_until_proposal == 0) return {resolve_proposals(rng)};
    proposal_round_ = round + rounds_until_proposal;
    return {planned_interval_.arm, static_cast<std::int64_t>(rounds_until_proposal),
            planned_interval_.low};
  }

  void update_arm(int arm, const ArmStatistics& statistics) override {
    update_posterior(arm, statistics);
    proposal_round_ = 0;
  }

  [[gnu::cold]] BeliefSnapshot inspect(double round, std::span<const ArmStatistics> statistics,
                                       int played_arm) override {
    std::vector<Distribution> distributions;
    for (const ArmStatistics& arm_statistics : statistics)
      distributions.push_back(model_(static_cast<int>(distributions.size()), arm_statistics));
    return inspect_conditional_draws(
        distributions, played_arm,
        Key(std::bit_cast<std::uint64_t>(round + statistics[played_arm].sum)));
  }

  [[gnu::cold]] std::unique_ptr<SkipAheadLearner> clone() const override {
    return std::make_unique<ThompsonSkipAheadLearner>(*this);
  }

 private:
  using Distribution = std::invoke_result_t<Model, int, ArmStatistics>;
  static constexpr bool is_beta = std::is_same_v<Distribution, Beta>;
  static constexpr double max_proposal_rate = 0.1;

  struct Arm {
    Distribution distribution{};
    double log_normaliser = NAN;  // Computed lazily.
    double rate = 0;              // The proposal rate, -ln(1 - q).
  };

  void update_posterior(int arm, const ArmStatistics& statistics) {
    arms_[arm] = {model_(arm, statistics)};
    if constexpr (is_beta)
      sampler_.set_shapes(arm, arms_[arm].distribution.alpha, arms_[arm].distribution.beta);
  }

  int sample_all_arms(PolicyRng& rng) {
    if constexpr (is_beta) {
      return draws_.argmax([&](int first_arm) { return sampler_.draw_odds(first_arm, rng); },
                           model_.priors->ties, rng);
    } else {
      return scorer_.argmax([&](int arm) { return draw_sample(arms_[arm].distribution, rng); },
                            rng);
    }
  }

  // Sets planned_interval_ and threshold_, and returns the total proposal rate.
  double plan_interval(int leader, const ArmStatistics& statistics) {
    const Distribution distribution = arms_[leader].distribution;
    planned_interval_ = {leader, static_cast<std::int64_t>(statistics.pull_count) + 1,
                         statistics.mean() - std::sqrt(get_variance(distribution))};
    if (!planned_interval_.contains_average(statistics)) return infinite_score;
    // At the minimum average, the posterior mean is monotonic in the pull count.
    const auto compute_mean_at_minimum = [&](double pull_count) {
      return get_mean(model_(leader, {pull_count, pull_count * planned_interval_.low}));
    };
    const double min_mean = std::min(compute_mean_at_minimum(statistics.pull_count),
                                     compute_mean_at_minimum(2 * statistics.pull_count + 1));
    if (is_beta && min_mean <= 0) return infinite_score;
    threshold_ = compute_threshold(distribution, min_mean);
    double total_rate = 0;
    for (int challenger = 0; challenger < std::ssize(arms_) && total_rate < max_proposal_rate;
         ++challenger) {
      if (challenger == leader) continue;
      Arm& arm = arms_[challenger];
      const double decay_rate = compute_decay_rate(arm.distribution, threshold_);
      if (!(decay_rate > 0)) return infinite_score;
      if (std::isnan(arm.log_normaliser))
        arm.log_normaliser = compute_log_normaliser(arm.distribution);
      const double envelope_mass =
          std::exp(compute_log_kernel(arm.distribution, threshold_) - arm.log_normaliser) /
          decay_rate;
      total_rate += arm.rate = -std::log1p(-std::min(envelope_mass, 0.5));
    }
    return total_rate;
  }

  // The proposals of a round are the points of a Poisson process along the competing arms' rates.
  // The first is at position_.
  int resolve_proposals(Rng& rng) {
    proposal_round_ = 0;
    int winning_arm = planned_interval_.arm;
    double max_draw = draw_sample(arms_[winning_arm].distribution, rng);
    double position = position_;
    for (int challenger = 0; challenger < std::ssize(arms_); ++challenger) {
      if (challenger == planned_interval_.arm) continue;
      const Arm& arm = arms_[challenger];
      position -= arm.rate;
      if (position >= 0) continue;
      const double decay_rate = compute_decay_rate(arm.distribution, threshold_);
      const double excess = -std::log(rng.uniform());
      const double x = threshold_ + excess / decay_rate;
      // Above 1 a Beta log-density is NaN, so the point is rejected.
      if (x > max_draw &&
          std::log(rng.uniform()) < compute_log_kernel(arm.distribution, x) -
                                        compute_log_kernel(arm.distribution, threshold_) + excess) {
        max_draw = x;
        winning_arm = challenger;
      }
      position = -std::log(rng.uniform());
    }
    return winning_arm;
  }

  Model model_;
  std::vector<Arm> arms_;
  ArmScorer scorer_;
  BetaLanes sampler_;
  SimdArgmax draws_;
  SkipInterval planned_interval_;
  double threshold_ = 0;
  double proposal_round_ = 0;  // The round of the next proposal, if it is within planned_interval_.
  double position_ = 0;
  double next_attempt_round_ = 0;
  double backoff_rounds_ = 0.5;
};

}  // namespace

[[gnu::cold]] SkipAheadSupport make_thompson_skip_ahead(const Problem& problem,
                                                        const PriorSettings& priors) {
  // A Beta posterior needs a Bernoulli draw for each reward other than 0 or 1.
  if (problem.is_bounded() && !problem.is_binary()) return {};
  const auto estimate_cost = [reward_family = priors.reward_family](VectorView means,
                                                                    double horizon) {
    double max_inverse_information = 0;
    const double best_mean = std::ranges::max(means);
    for (const double mean : means) {
      if (mean < best_mean)
        max_inverse_information = std::max(
            max_inverse_information, 1 / reward_family.compute_information(0, mean, best_mean));
    }
    // The leader's posterior must be narrow relative to the smallest gap.
    return 3 * (400 * max_inverse_information +
                3 * estimate_elimination_pulls(reward_family, means, std::log(horizon)));
  };
  if (problem.is_bounded())
    return {std::make_shared<ThompsonSkipAheadLearner<BetaModel>>(problem.arm_count, priors),
            estimate_cost};
  return {std::make_shared<ThompsonSkipAheadLearner<GaussianModel>>(problem.arm_count, priors),
          estimate_cost};
}

}  // namespace regretlab::finite
