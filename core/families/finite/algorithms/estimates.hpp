#pragma once

#include <optional>
#include <vector>

#include "core/bandit/learners/unobserved_arms.hpp"
#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/families/finite/policy.hpp"
#include "core/numeric/simd/centred_column.hpp"

namespace regretlab::finite {

// An estimate Q of each arm's mean: its average, or Q += step_size (x - Q). If `initial_value` is
// empty, every arm is pulled once first, and that reward becomes its estimate.
class ValueEstimates {
 public:
  ValueEstimates(int arm_count, std::optional<double> initial_value,
                 std::optional<double> step_size)
      : has_initial_value_(initial_value.has_value()),
        step_size_(step_size),
        unobserved_arms_(has_initial_value_ ? 0 : arm_count),
        statistics_(arm_count),
        values_(std::vector<double>(arm_count, initial_value.value_or(0))) {}

  void learn(int arm, double reward) {
    ArmStatistics& statistics = statistics_[arm];
    const bool is_first_reward = !has_estimate(arm);
    if (is_first_reward) unobserved_arms_.remove_arm(arm);
    statistics.add_reward(reward);
    values_.set_value(arm, step_size_ && !is_first_reward
                               ? values_[arm] + *step_size_ * (reward - values_[arm])
                               : statistics.mean());
  }

  int get_arm_count() const { return static_cast<int>(statistics_.size()); }
  bool has_estimate(int arm) const { return has_initial_value_ || statistics_[arm].pull_count > 0; }
  const UnobservedArms& unobserved_arms() const { return unobserved_arms_; }
  const CentredColumn& values() const { return values_; }

  std::vector<ArmBelief> get_beliefs() const {
    std::vector<ArmBelief> beliefs(get_arm_count());
    for (int arm = 0; arm < get_arm_count(); ++arm) {
      if (has_estimate(arm)) beliefs[arm] = Point{values_[arm]};
    }
    return beliefs;
  }

 private:
  bool has_initial_value_;
  std::optional<double> step_size_;
  UnobservedArms unobserved_arms_;
  std::vector<ArmStatistics> statistics_;
  CentredColumn values_;
};

inline Parameter make_initial_estimate_parameter() {
  return {.key = "initial",
          .label = "Initial estimate",
          .default_value = Omitted{},
          .range = gaussian_mean_range,
          .slider_range = {.low = 0, .high = 10},
          .help =
              "The starting value of every arm's estimated mean. If blank, each arm is tried once "
              "first."};
}

inline Parameter make_step_parameter() {
  return {.key = "step",
          .label = "Step size",
          .default_value = Omitted{},
          .range = {.low = 0, .high = 1},
          .slider_range = {.low = 0.01, .high = 1},
          .help =
              "The fraction of the way that an estimate moves towards each new reward. If blank, "
              "estimates are averages."};
}

}  // namespace regretlab::finite
