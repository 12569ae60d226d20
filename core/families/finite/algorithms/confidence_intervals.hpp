#pragma once

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/bandit/stopping/threshold.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Each arm's interval {q : T d(average, q) <= threshold}. With probability at least 1 - delta, all
// of them hold in every round.
class ConfidenceIntervals {
 public:
  explicit ConfidenceIntervals(const Problem& problem)
      : reward_family_(problem.reward_family),
        threshold_(problem),
        statistics_(problem.arm_count) {}

  void add_reward(int arm, double reward) {
    statistics_.add_reward(arm, reward);
    reward_count_ += 1;
  }

  const ArmObservations& statistics() const { return statistics_; }
  double get_upper_bound(int arm) const {
    return reward_family_.get_upper_bound(statistics_[arm].mean(), get_max_divergence(arm));
  }
  double get_lower_bound(int arm) const {
    return reward_family_.get_lower_bound(statistics_[arm].mean(), get_max_divergence(arm));
  }

  BeliefSnapshot inspect(std::string_view reason) const {
    BeliefSnapshot snapshot{.reason = reason};
    for (int arm = 0; const ArmStatistics& statistics : statistics_.per_arm) {
      snapshot.beliefs.push_back(
          statistics.pull_count > 0
              ? ArmBelief(Interval{get_lower_bound(arm), statistics.mean(), get_upper_bound(arm)})
              : Unknown{});
      ++arm;
    }
    return snapshot;
  }

 private:
  double get_max_divergence(int arm) const {
    const double pull_count = statistics_[arm].pull_count;
    return threshold_.compute_arm_level(pull_count, reward_count_) /
           (pull_count * reward_family_.get_precision(arm));
  }

  RewardFamily reward_family_;
  Threshold threshold_;
  ArmObservations statistics_;
  double reward_count_ = 0;
};

}  // namespace regretlab::finite
