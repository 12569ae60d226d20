#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "core/bandit/model/belief_snapshot.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::bandit {

// Consecutive rounds in which one arm is certain to be played: the first unconditionally, and each
// later one if the arm's average is then strictly between `low` and `high`.
struct SkipInterval {
  int arm = -1;
  std::int64_t round_count = 1;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool contains_average(const ArmStatistics& statistics) const {
    return statistics.sum > low * statistics.pull_count &&
           statistics.sum < high * statistics.pull_count;
  }
};

// One run of a policy that returns, with each choice, the rounds for which it will repeat that
// choice.
class SkipAheadLearner {
 public:
  virtual ~SkipAheadLearner() = default;
  // `previous_arm` is the arm of the previous interval, or -1. Other arms' statistics change only
  // through update_arm().
  virtual SkipInterval choose_interval(double round, std::span<const ArmStatistics> statistics,
                                       int previous_arm, PolicyRng& rng) = 0;
  // With batched feedback, reports new rewards of other intervals' arms. This ends the current
  // interval.
  virtual void update_arm(int arm, const ArmStatistics& statistics) = 0;
  // Returns the snapshot as if `arm` had just been chosen.
  virtual BeliefSnapshot inspect(double round, std::span<const ArmStatistics> statistics,
                                 int arm) = 0;
  virtual std::unique_ptr<SkipAheadLearner> clone() const = 0;
};

// A kernel's skip-ahead learner and its cost model.
struct SkipAheadSupport {
  std::shared_ptr<const SkipAheadLearner> prototype;
  // Estimates a run's cost on arms with these `means`, in rounds of the kernel, excluding the
  // skipped rounds. The ground truth only selects between two implementations with the same
  // distribution.
  std::function<double(VectorView means, double horizon)> estimate_cost;
};

// Returns the total pulls needed to collect `evidence` against every arm except one best arm.
inline double estimate_elimination_pulls(const RewardFamily& reward_family, VectorView means,
                                         double evidence) {
  const auto best_mean_iterator = std::ranges::max_element(means);
  double pull_count = 0;
  for (int arm = 0; arm < std::ssize(means); ++arm) {
    if (arm != best_mean_iterator - means.begin())
      pull_count +=
          1 + evidence / reward_family.compute_information(arm, means[arm], *best_mean_iterator);
  }
  return pull_count;
}

// Returns a SkipAheadSupport cost model in which each pull of a competing arm costs
// `rounds_per_pull` rounds of the kernel.
inline auto make_skip_ahead_cost(
    double rounds_per_pull, const RewardFamily& reward_family,
    const std::function<double(double horizon)>& compute_evidence = nullptr) {
  return [=](VectorView means, double horizon) {
    return rounds_per_pull * estimate_elimination_pulls(
                                 reward_family, means,
                                 compute_evidence ? compute_evidence(horizon) : std::log(horizon));
  };
}

}  // namespace regretlab::bandit
