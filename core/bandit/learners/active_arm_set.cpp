#include "core/bandit/learners/active_arm_set.hpp"

namespace regretlab::bandit {

ActiveArmSet::ActiveArmSet(int arm_count, Ties ties) : arms_(arm_count), ties_(ties) {
  for (int arm = 0; int& entry : arms_) entry = arm++;
}

void ActiveArmSet::remove_if(const std::function<bool(int)>& should_remove) {
  const int scheduled_arm = arms_[std::max(next_index_, 0)];
  if (std::erase_if(arms_, should_remove) > 0)
    next_index_ =
        static_cast<int>(std::ranges::lower_bound(arms_, scheduled_arm) - arms_.begin()) % size();
}

void ActiveArmSet::retain_best(int retained_count, const std::function<double(int)>& get_score,
                               Rng& rng) {
  std::vector<double> scores(arms_.size());
  std::ranges::transform(arms_, scores.begin(), get_score);
  std::sort(scores.begin(), scores.end());  // NOLINT(modernize-use-ranges): libc++ has it built.
  const double threshold = scores[size() - retained_count];
  // Each arm at the threshold is retained with probability vacancy_count/tie_count, which selects a
  // uniform subset.
  auto tie_count = static_cast<int>(std::ranges::count(scores, threshold));
  auto vacancy_count =
      static_cast<int>(std::ranges::count(scores.end() - retained_count, scores.end(), threshold));
  remove_if([&](int arm) {
    if (get_score(arm) != threshold) return get_score(arm) < threshold;
    const bool is_retained = break_tie(tie_count--, ties_, rng) < vacancy_count;
    vacancy_count -= is_retained ? 1 : 0;
    return !is_retained;
  });
}

}  // namespace regretlab::bandit
