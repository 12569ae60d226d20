#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "core/catalogue/follower.hpp"
#include "core/numeric/argmax/argmax.hpp"

namespace regretlab::bandit {

// The arms that have given no reward yet. Their indices are infinite, so they are tied; storing
// them in a list makes each initial pull O(1).
class UnobservedArms {
 public:
  static constexpr std::string_view reason = "arms without an observed reward come first";

  explicit UnobservedArms(int arm_count) : arms_(arm_count), list_indices_(arm_count) {
    // In reverse order, so that pulling the arms in order only ever removes the last element.
    for (int arm = 0; arm < arm_count; ++arm) arms_[arm] = list_indices_[arm] = arm_count - 1 - arm;
  }

  bool empty() const { return arms_.empty(); }

  int choose_arm(Ties ties, Rng& rng) const {
    const auto unobserved_count = static_cast<int>(arms_.size());
    return arms_[unobserved_count - 1 - break_tie(unobserved_count, ties, rng)];
  }

  // Call on an arm's first reward.
  void remove_arm(int arm) {
    const int last_arm = arms_.back();
    arms_[list_indices_[arm]] = last_arm;
    list_indices_[last_arm] = list_indices_[arm];
    arms_.pop_back();
  }

 private:
  std::vector<int> arms_;
  std::vector<int> list_indices_;
};

Decision decide_unobserved(int arm_count, auto is_unobserved) {
  Decision decision;
  for (int arm = 0; arm < arm_count; ++arm) decision.is_leader.push_back(is_unobserved(arm));
  return decision;
}

}  // namespace regretlab::bandit
