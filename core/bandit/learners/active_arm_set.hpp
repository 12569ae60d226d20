#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "core/numeric/argmax/argmax.hpp"

namespace regretlab::bandit {

inline constexpr std::string_view undecided_reason = "the test found no winner, so arm 1 stays";

// The arms that a policy has not eliminated. They are played round-robin, and the tie rule selects
// the first.
class ActiveArmSet {
 public:
  ActiveArmSet(int arm_count, Ties ties);

  const std::vector<int>& arms() const { return arms_; }
  int size() const { return static_cast<int>(arms_.size()); }
  bool contains(int arm) const { return std::ranges::binary_search(arms_, arm); }
  Ties ties() const { return ties_; }

  int choose_next_arm(Rng& rng) {
    if (next_index_ < 0) [[unlikely]] {
      next_index_ = break_tie(size(), ties_, rng);
    }
    const int arm = arms_[next_index_];
    next_index_ = next_index_ + 1 == size() ? 0 : next_index_ + 1;
    return arm;
  }

  // Ends without a recommendation for lack of evidence, and retains only the first arm.
  void end_undecided() {
    remove_if([](int arm) { return arm > 0; });
    is_undecided_ = true;
  }
  bool is_undecided() const { return is_undecided_; }

  // At least one arm must remain.
  void remove_if(const std::function<bool(int arm)>& should_remove);
  void retain_best(int retained_count, const std::function<double(int arm)>& get_score, Rng& rng);

 private:
  std::vector<int> arms_;  // Sorted ascending.
  Ties ties_;
  int next_index_ = -1;
  bool is_undecided_ = false;
};

}  // namespace regretlab::bandit
