#include "core/bandit/stopping/stopping_rule.hpp"

#include <array>

namespace regretlab::bandit {
namespace {

double get_average_or_lowest(const ArmStatistics& statistics) {
  return statistics.pull_count > 0 ? statistics.mean() : -std::numeric_limits<double>::infinity();
}

}  // namespace

double compute_pair_evidence(const RewardFamily& reward_family,
                             std::span<const ArmStatistics> statistics, int leader,
                             int challenger) {
  const double leader_mean = statistics[leader].mean();
  const double challenger_mean = statistics[challenger].mean();
  if (!(leader_mean > challenger_mean)) return 0;
  const double leader_weight = statistics[leader].pull_count * reward_family.get_precision(leader);
  const double challenger_weight =
      statistics[challenger].pull_count * reward_family.get_precision(challenger);
  const double pooled_mean =
      leader_mean +
      (challenger_mean - leader_mean) * (challenger_weight / (leader_weight + challenger_weight));
  return leader_weight * reward_family.compute_divergence(leader_mean, pooled_mean) +
         challenger_weight * reward_family.compute_divergence(challenger_mean, pooled_mean);
}

// An unobserved arm gets a weight of 1e-9 pulls, at the average of all rewards.
void StoppingRule::project_means(const Oracle& oracle) const {
  double reward_sum = 0;
  for (const ArmStatistics& statistics : statistics_) reward_sum += statistics.sum;
  const double average = reward_sum / reward_count_;
  means_.clear();
  weights_.clear();
  for (const ArmStatistics& statistics : statistics_) {
    means_.push_back(statistics.pull_count > 0 ? statistics.mean() : average);
    weights_.push_back(std::max(statistics.pull_count, 1e-9));
  }
  config_->reward_family.scale_by_precision(weights_);
  oracle.project_means(means_, weights_, projected_means_);
}

int StoppingRule::recommend(const ActiveArmSet* active_arms, Rng& rng) const {
  Argmax leaders;
  if (active_arms != nullptr) {
    for (const int arm : active_arms->arms())
      leaders.add_candidate(arm, get_average_or_lowest(statistics_[arm]));
    return leaders.pick_item(Ties::random, rng);
  }
  const bool is_structured = config_->oracle && reward_count_ > 0;
  if (is_structured) project_means(*config_->oracle);
  for (int arm = 0; arm < std::ssize(statistics_); ++arm)
    leaders.add_candidate(
        arm, is_structured ? projected_means_[arm] : get_average_or_lowest(statistics_[arm]));
  return leaders.pick_item(Ties::random, rng);
}

StoppingRule::GlrTestResult StoppingRule::test_pair(int leader, int challenger) const {
  const std::array pull_counts{statistics_[leader].pull_count, statistics_[challenger].pull_count};
  return {leader, challenger,
          compute_pair_evidence(config_->reward_family, statistics_, leader, challenger),
          config_->threshold.compute_level(pull_counts, static_cast<double>(statistics_.size()) - 1,
                                           reward_count_)};
}

StoppingRule::GlrTestResult StoppingRule::find_weakest_test() const {
  if (reward_count_ == 0) return {.level = config_->threshold.compute_level({}, 1, 0)};
  if (config_->oracle) {
    project_means(*config_->oracle);
    const auto leader =
        static_cast<int>(std::ranges::max_element(projected_means_) - projected_means_.begin());
    const double evidence =
        config_->oracle->find_alternative(means_, weights_, leader, alternative_means_);
    std::ranges::transform(statistics_, weights_.begin(), &ArmStatistics::pull_count);
    return {leader, -1, evidence, config_->threshold.compute_level(weights_, 1, reward_count_)};
  }
  const auto leader = static_cast<int>(
      std::ranges::max_element(statistics_, {}, get_average_or_lowest) - statistics_.begin());
  GlrTestResult weakest_test{.leader = leader, .evidence = std::numeric_limits<double>::infinity()};
  for (int challenger = 0; challenger < std::ssize(statistics_); ++challenger) {
    if (challenger == leader) continue;
    if (const GlrTestResult test = test_pair(leader, challenger);
        test.get_margin() < weakest_test.get_margin())
      weakest_test = test;
  }
  return weakest_test;
}

}  // namespace regretlab::bandit
