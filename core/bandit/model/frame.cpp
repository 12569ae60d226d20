#include <algorithm>
#include <cmath>

#include "core/bandit/model/frame.hpp"
#include "core/bandit/model/posteriors.hpp"

namespace regretlab::bandit {
namespace {

constexpr int max_shown_arms = 20;

Range get_plot_range(double mean, double variance, Range support = {}) {
  return {std::max(support.low, mean - 5 * std::sqrt(variance)),
          std::min(support.high, mean + 5 * std::sqrt(variance))};
}

Density sample_density(const auto& distribution, Range range) {
  constexpr int step_count = 80;
  const auto [low, high] = range;
  Density points;
  for (int step_index = 0; step_index <= step_count; ++step_index) {
    const double x = std::lerp(low, high, static_cast<double>(step_index) / step_count);
    double density = distribution.density(x);
    // A Beta density may be infinite at an endpoint, so evaluate it half a step inside.
    if (!std::isfinite(density))
      density = distribution.density(std::lerp(x, (low + high) / 2, 1.0 / step_count));
    if (std::isfinite(density)) points.push_back({x, density});
  }
  return points;
}

struct FrameShapeConverter {
  FrameShape operator()(Unknown /*shape*/) const { return NoShape{}; }
  FrameShape operator()(Point point) const { return PointShape{point}; }
  FrameShape operator()(Interval interval) const { return IntervalShape{interval}; }
  FrameShape operator()(Beta distribution) const {
    return BetaShape{{},
                     distribution.alpha,
                     distribution.beta,
                     sample_density(distribution, get_plot_range(distribution.mean(),
                                                                 distribution.variance(), {0, 1}))};
  }
  FrameShape operator()(Gaussian distribution) const {
    return GaussianShape{
        {},
        distribution.mean,
        distribution.variance,
        sample_density(distribution, get_plot_range(distribution.mean, distribution.variance))};
  }
  FrameShape operator()(Gamma distribution) const {
    // An inverse Gamma posterior with a low pull count is heavy-tailed, so the range is capped at 8
    // times the median.
    const double median = distribution.upper_quantile(0.5);
    const Range range{distribution.upper_quantile(0.9999),
                      std::min(distribution.upper_quantile(1e-4), 8 * median)};
    return DensityShape{{},
                        distribution.is_inverse ? "inverse Gamma" : "Gamma",
                        median,
                        sample_density(distribution, range)};
  }
  FrameShape operator()(Student distribution) const {
    const Range range =
        get_plot_range(distribution.centre, distribution.scale * distribution.scale);
    return DensityShape{
        {}, "Student's t", distribution.centre, sample_density(distribution, range)};
  }
};

// Returns each arm's probability of being best; empty unless all `beliefs` have the same
// distribution type.
template <class Distribution, class... Others>
std::vector<double> compute_best_probabilities(const std::vector<ArmBelief>& beliefs) {
  std::vector<Distribution> distributions;
  for (const ArmBelief& belief : beliefs) {
    if (const Distribution* distribution = std::get_if<Distribution>(&belief))
      distributions.push_back(*distribution);
  }
  if (distributions.size() == beliefs.size()) return compute_probability_of_best(distributions);
  if constexpr (sizeof...(Others) > 0) return compute_best_probabilities<Others...>(beliefs);
  return {};
}

enum class PriorSource : std::uint8_t { own, flat };

// Uses the policy's posterior if it has one, and otherwise a flat prior. An unobserved arm has an
// improper posterior under a flat prior, so it gets a diffuse proper distribution instead.
std::pair<std::vector<double>, PriorSource> estimate_best_probabilities(
    const RoundRecord& round_record, const Problem& problem) {
  constexpr auto compute_probabilities = compute_best_probabilities<Beta, Gaussian, Gamma, Student>;
  if (auto policy_probabilities = compute_probabilities(round_record.snapshot.beliefs);
      !policy_probabilities.empty())
    return {policy_probabilities, PriorSource::own};
  std::vector<ArmBelief> beliefs;
  for (int arm = 0; const ArmStatistics& statistics : round_record.statistics) {
    const auto make_proper_belief =
        [&]<class Distribution>(Distribution distribution) -> ArmBelief {
      if constexpr (std::same_as<Distribution, Gaussian>) {
        if (distribution.is_flat()) return Gaussian{.mean = 0, .variance = 1e30};
      } else if constexpr (std::same_as<Distribution, Gamma>) {
        if (distribution.is_flat())
          return Gamma{0.5, distribution.is_inverse ? 1e15 : 1e-15, distribution.is_inverse};
      }
      return distribution;
    };
    beliefs.push_back(
        std::visit(make_proper_belief, problem.reward_family.get_posterior(arm++, statistics)));
  }
  return {compute_probabilities(beliefs), PriorSource::flat};
}

double get_pending_count(const RoundRecord& round_record, int arm) {
  return round_record.pending_counts.empty() ? 0 : round_record.pending_counts[arm];
}

std::vector<int> select_shown_arms(const RoundRecord& round_record) {
  const auto best_arm = std::ranges::max_element(round_record.means) - round_record.means.begin();
  std::vector<int> arms(round_record.statistics.size());
  for (int arm = 0; int& entry : arms) entry = arm++;
  if (std::ssize(arms) <= max_shown_arms) return arms;
  std::ranges::nth_element(arms, arms.begin() + max_shown_arms, {}, [&](int arm) {
    const double play_count =
        round_record.statistics[arm].pull_count + get_pending_count(round_record, arm);
    return std::tuple(arm != round_record.played_arm && arm != best_arm, -play_count, arm);
  });
  arms.resize(max_shown_arms);
  std::ranges::sort(arms);
  return arms;
}

}  // namespace

FrameShape to_frame_shape(const ArmBelief& belief) {
  return std::visit(FrameShapeConverter{}, belief);
}

std::vector<ObservedArm> summarise_observed_arms(VectorView success_rates,
                                                 VectorView trial_counts) {
  std::vector<Beta> distributions;
  distributions.reserve(success_rates.size());
  for (std::size_t arm = 0; arm < success_rates.size(); ++arm)
    distributions.push_back(update_prior(
        Beta{1, 1},
        {.pull_count = trial_counts[arm], .sum = success_rates[arm] * trial_counts[arm]}));
  std::vector<ObservedArm> arms;
  for (const double probability : compute_probability_of_best(distributions)) {
    const Beta distribution = distributions[arms.size()];
    arms.push_back({to_frame_shape(distribution), distribution.upper_quantile(0.975),
                    distribution.upper_quantile(0.025), probability});
  }
  return arms;
}

void write_frame(const RoundRecord& round_record, const Problem& problem, Json& frame) {
  const auto& [snapshot, statistics, pending_counts, played_arm, reward, means, describe_search] =
      round_record;
  const auto [probabilities, prior_source] = estimate_best_probabilities(round_record, problem);
  const double best_mean = std::ranges::max(means);
  ArmsRound arms_round{problem.is_bounded(), problem.arm_count,   played_arm,  reward,
                       snapshot.reason,      snapshot.score_name, prior_source};
  const std::vector<int> arms = select_shown_arms(round_record);
  if (describe_search) arms_round.search = describe_search(arms);
  for (const int arm : arms) {
    ShownArm& shown_arm = arms_round.arms.emplace_back(
        arm, statistics[arm].pull_count, statistics[arm].sum, means[arm], means[arm] == best_mean,
        probabilities[arm], to_frame_shape(snapshot.beliefs[arm]));
    if (!problem.is_immediate()) shown_arm.pending = get_pending_count(round_record, arm);
    if (!snapshot.scores.empty()) shown_arm.score = snapshot.scores[arm];
    if (!snapshot.probabilities.empty()) shown_arm.probability = snapshot.probabilities[arm];
    if (!snapshot.regrets.empty()) shown_arm.expected_regret = snapshot.regrets[arm];
    if (!snapshot.information_gains.empty())
      shown_arm.information = snapshot.information_gains[arm];
  }
  if (snapshot.write_frame) return snapshot.write_frame(arms_round, frame);
  write(ArmsFrame{arms_round}, frame);
}

}  // namespace regretlab::bandit
