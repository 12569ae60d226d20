#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/bandit/model/reward_family.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// The maximum of s d(early mean, overall mean) + (n - s) d(late mean, overall mean) over all splits
// of n rewards after the first s. It is convex in the point (s, sum of the first s), so only the
// vertices of that path's convex hull are evaluated. There are about 2 ln n of them (Romano,
// Eckley, Fearnhead and Rigaill, 2023).
class ChangePointDetector {
 public:
  const ArmStatistics& statistics() const { return statistics_; }

  void add_reward(double reward) {
    statistics_.add_reward(reward);
    for (double side = 1; std::vector<HullVertex>& hull : hulls_) {
      const auto is_convex_turn = [&](HullVertex a, HullVertex b) {
        return side * ((b.sum - a.sum) * (statistics_.pull_count - b.pull_count) -
                       (statistics_.sum - b.sum) * (b.pull_count - a.pull_count)) >
               0;
      };
      while (hull.size() > 1 && !is_convex_turn(hull[hull.size() - 2], hull.back()))
        hull.pop_back();
      hull.push_back({statistics_.pull_count, statistics_.sum});
      side = -1;
    }
  }

  double compute_evidence(const RewardFamily& reward_family) const {
    const double overall_mean = statistics_.mean();
    double max_evidence = 0;
    for (const std::vector<HullVertex>& hull : hulls_) {
      for (std::size_t index = 1; index + 1 < hull.size(); ++index) {
        const auto [early_count, early_sum] = hull[index];
        const double late_count = statistics_.pull_count - early_count;
        // Rounding could take the late average out of its range.
        double late_mean = (statistics_.sum - early_sum) / late_count;
        if (reward_family.is_bounded()) late_mean = std::clamp(late_mean, 0.0, 1.0);
        max_evidence = std::max(
            max_evidence,
            early_count * reward_family.compute_divergence(early_sum / early_count, overall_mean) +
                late_count * reward_family.compute_divergence(late_mean, overall_mean));
      }
    }
    return max_evidence;
  }

 private:
  struct HullVertex {
    double pull_count;
    double sum;
  };

  ArmStatistics statistics_;
  std::array<std::vector<HullVertex>, 2> hulls_{{{{0, 0}}, {{0, 0}}}};
};

}  // namespace regretlab::finite
