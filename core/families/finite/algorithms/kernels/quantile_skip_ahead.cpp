#include "core/families/finite/algorithms/kernels/beta_quantile.hpp"
#include "core/families/finite/algorithms/kernels/index_skip_ahead_learner.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// Returns the minimum average that keeps the leader's posterior mean above `mean` throughout a skip
// interval, under a prior equivalent to `prior_pull_count` pulls.
double compute_required_average(double mean, const LeadingArm& leading_arm, double prior_mean,
                                double prior_pull_count) {
  const double shortfall = (mean - prior_mean) * prior_pull_count;
  return mean + shortfall / (shortfall > 0 ? leading_arm.statistics.pull_count
                                           : leading_arm.max_pull_count);
}

// The round term is the standard normal quantile.
struct GaussianQuantileRule {
  static constexpr bool is_bayesian = true;
  GaussianModel model;

  using Arm = Gaussian;
  Arm summarise(int arm, const ArmStatistics& statistics) const { return model(arm, statistics); }
  static double compute_round_term(double round) {
    return Gaussian{0, 1}.upper_quantile(1 / std::max(round, 2.0));
  }
  static double compute_index(const Arm& distribution, double round_term) {
    return distribution.is_flat()
               ? infinite_score
               : distribution.mean + round_term * std::sqrt(distribution.variance);
  }

  double compute_min_average(const LeadingArm& leading_arm, double threshold) const {
    const Gaussian prior = model(leading_arm.arm, {});
    const double variance = model(leading_arm.arm, {leading_arm.max_pull_count}).variance;
    const double mean = solve_min_average(
        threshold, [&](double) { return leading_arm.round_term * std::sqrt(variance); });
    // The prior's fraction of the posterior precision.
    const double prior_fraction = variance / prior.variance;
    return prior_fraction < 0.999
               ? compute_required_average(
                     mean, leading_arm, prior.mean,
                     leading_arm.max_pull_count * prior_fraction / (1 - prior_fraction))
               : infinite_score;
  }

  static ArmBelief make_belief(const Arm& distribution, double /*round_term*/, double /*index*/) {
    return to_belief(distribution);
  }
};

// The round term is ln t.
struct BetaQuantileRule {
  static constexpr bool is_bayesian = true;
  BetaModel model;

  using Arm = Beta;
  Arm summarise(int arm, const ArmStatistics& statistics) const { return model(arm, statistics); }
  static double compute_round_term(double round) { return std::log(std::max(round, 2.0)); }
  static double compute_index(const Arm& distribution, double round_term) {
    return solve_upper_quantile(distribution, std::exp(-round_term));
  }

  // With shapes of at least 1 the tail is log-concave.
  static double compute_slope(const Arm& distribution, double round_term, double index) {
    return std::min(distribution.alpha, distribution.beta) < 1
               ? NAN
               : std::exp(-round_term) / distribution.density(index);
  }

  // The tail of Beta(N m, N (1 - m)) above the threshold increases with m, and decreases with N
  // wherever N kl(m, threshold) > 3/2. So one tail evaluation verifies an estimate of the minimum
  // m.
  double compute_min_average(const LeadingArm& leading_arm, double threshold) const {
    const Beta prior = model(leading_arm.arm, {});
    const double prior_pull_count = prior.alpha + prior.beta;
    const double min_count = prior_pull_count + leading_arm.statistics.pull_count;
    const double max_count = prior_pull_count + leading_arm.max_pull_count;
    const double current_mean = model(leading_arm.arm, leading_arm.statistics).mean();
    const double width = leading_arm.index - current_mean;
    // A log-concave variate exceeds its mean with probability at least 1/e (Grünbaum).
    if (current_mean - threshold > width && min_count * std::min(threshold, 1 - threshold) > 1 &&
        leading_arm.round_term > 1)
      return compute_required_average(threshold, leading_arm, prior.mean(), prior_pull_count);
    const double estimate = threshold - width * std::sqrt(min_count / max_count);
    const double mean = estimate + (current_mean - estimate) / 8;
    const bool is_verified = mean > 0 && mean < current_mean && mean < threshold &&
                             min_count * bernoulli_kl(mean, threshold) > 1.5 &&
                             Beta{max_count * mean, max_count * (1 - mean)}.tail(threshold) >
                                 std::exp(1e-6 - leading_arm.round_term);
    return is_verified ? compute_required_average(mean, leading_arm, prior.mean(), prior_pull_count)
                       : infinite_score;
  }

  static ArmBelief make_belief(const Arm& distribution, double /*round_term*/, double /*index*/) {
    return distribution;
  }
};

template <IndexRule Rule>
SkipAheadSupport make_skip_ahead(const Problem& problem, const PriorSettings& priors,
                                 double rounds_per_pull) {
  const Rule rule{{std::make_shared<const PriorSettings>(priors)}};
  return {std::make_shared<IndexSkipAheadLearner<Rule>>(problem.arm_count, rule, priors.ties),
          make_skip_ahead_cost(rounds_per_pull, priors.reward_family)};
}

}  // namespace

[[gnu::cold]] SkipAheadSupport make_quantile_skip_ahead(const Problem& problem,
                                                        const PriorSettings& priors) {
  if (problem.is_gaussian()) return make_skip_ahead<GaussianQuantileRule>(problem, priors, 16);
  return problem.is_binary() ? make_skip_ahead<BetaQuantileRule>(problem, priors, 4)
                             : SkipAheadSupport{};
}

}  // namespace regretlab::finite
