#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include <string_view>
#include "core/families/structured/environments/unconstrained.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab::structured {

// Arms form known groups, and every arm of one unknown group is at least as good as all the others.
class CategorisedStructure final : public Structure {
 public:
  static constexpr std::string_view id = "categorised";

  // `group_indices` holds each arm's group index, numbered consecutively from 0.
  CategorisedStructure(const RewardFamily& reward_family, std::vector<int> group_indices)
      : Structure(static_cast<int>(group_indices.size()), reward_family),
        group_indices_(std::move(group_indices)) {}

  int get_group(int arm) const { return group_indices_[arm]; }
  int count_groups() const { return std::ranges::max(group_indices_) + 1; }

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override {
    for (int group_index = 0; group_index < count_groups(); ++group_index) {
      if (group_index == group_indices_[arm]) continue;
      lambda_.assign(sample.means.begin(), sample.means.end());
      make_group_dominant(group_index, sample.weights);
      visit_alternative(lambda_);
    }
    for (int challenger = 0; challenger < arm_count_; ++challenger) {
      if (challenger == arm || group_indices_[challenger] != group_indices_[arm]) continue;
      pool_pair(sample, arm, challenger, lambda_);
      make_group_dominant(group_indices_[arm], sample.weights);
      visit_alternative(lambda_);
    }
  }

 private:
  // Raises the means in group `group_index` to a threshold and lowers the other means to it. The
  // threshold makes the weighted shifts sum to 0.
  void make_group_dominant(int group_index, VectorView weights) {
    double min_group_mean = std::numeric_limits<double>::infinity();
    double max_other_mean = -min_group_mean;
    for (int k = 0; k < arm_count_; ++k) {
      if (group_indices_[k] == group_index) {
        min_group_mean = std::min(min_group_mean, lambda_[k]);
      } else {
        max_other_mean = std::max(max_other_mean, lambda_[k]);
      }
    }
    if (min_group_mean >= max_other_mean) return;
    const auto clamp_mean = [&](int k, double threshold) {
      return group_indices_[k] == group_index ? std::max(lambda_[k], threshold)
                                              : std::min(lambda_[k], threshold);
    };
    const auto compute_net_shift = [&](double threshold) {
      double sum = 0;
      for (int k = 0; k < arm_count_; ++k)
        sum += weights[k] * (clamp_mean(k, threshold) - lambda_[k]);
      return sum;
    };
    const double threshold =
        find_root(std::cref(compute_net_shift), min_group_mean, max_other_mean);
    for (int k = 0; k < arm_count_; ++k) lambda_[k] = clamp_mean(k, threshold);
  }

  std::vector<int> group_indices_;
};

}  // namespace regretlab::structured
