#pragma once

#include <algorithm>

#include <string_view>
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// All means are at least `level`, and at most s exceed it.
class SparseStructure final : public Structure {
 public:
  static constexpr std::string_view id = "sparse";

  SparseStructure(int arm_count, const RewardFamily& reward_family, int s, double level)
      : Structure(arm_count, reward_family),
        s_(s),
        level_(level),
        savings_(arm_count),
        ranking_(arm_count),
        pooled_alternative_(arm_count) {}

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override {
    rank_arms(sample);
    for (int challenger = 0; challenger < arm_count_; ++challenger) {
      if (challenger == arm) continue;
      // Either `arm` drops to the level, or `arm` and `challenger` take two of the s slots above
      // it.
      raise_top_arms(sample, s_ - 1, arm, challenger, lambda_);
      lambda_[challenger] = std::max(sample.means[challenger], level_);
      if (s_ >= 2) {
        raise_top_arms(sample, s_ - 2, arm, challenger, pooled_alternative_);
        const bool is_pooled = sample.means[arm] > sample.means[challenger];
        for (const int k : {arm, challenger}) {
          pooled_alternative_[k] = std::max(
              is_pooled ? sample.compute_pooled_mean(arm, challenger) : sample.means[k], level_);
        }
        if (compute_cost(sample, pooled_alternative_) < compute_cost(sample, lambda_))
          std::swap(lambda_, pooled_alternative_);
      }
      visit_alternative(lambda_);
    }
  }

  void project(WeightedSample sample, Vector& projection) override {
    rank_arms(sample);
    raise_top_arms(sample, s_, -1, -1, projection);
  }

 private:
  // Sorts the arms by the cost saved if an arm keeps its sample mean instead of the level.
  void rank_arms(WeightedSample sample) {
    for (int k = 0; k < arm_count_; ++k) {
      savings_[k] =
          sample.means[k] > level_
              ? sample.weights[k] * reward_family_.compute_divergence(sample.means[k], level_)
              : 0;
      int position = k;
      for (; position > 0 && savings_[ranking_[position - 1]] < savings_[k]; --position)
        ranking_[position] = ranking_[position - 1];
      ranking_[position] = k;
    }
  }

  // Sets every arm to the level, except the `slot_count` highest-ranked arms other than `a` and
  // `b`.
  void raise_top_arms(WeightedSample sample, int slot_count, int a, int b, Vector& out) const {
    out.assign(arm_count_, level_);
    for (const int k : ranking_) {
      if (k == a || k == b) continue;
      if (slot_count-- == 0) return;
      out[k] = std::max(sample.means[k], level_);
    }
  }

  int s_;
  double level_;
  Vector savings_;
  std::vector<int> ranking_;
  Vector pooled_alternative_;
};

}  // namespace regretlab::structured
