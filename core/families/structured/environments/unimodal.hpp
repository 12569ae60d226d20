#pragma once

#include <algorithm>

#include <string_view>
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// Means rise to a peak, then fall. Each peak's fit is an isotonic regression on both sides.
class UnimodalStructure final : public Structure {
 public:
  static constexpr std::string_view id = "unimodal";

  using Structure::Structure;

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override {
    for (int peak_arm = 0; peak_arm < arm_count_; ++peak_arm) {
      if (peak_arm == arm) continue;
      fit_isotonic(sample, 0, peak_arm, 1, left_blocks_);
      fit_isotonic(sample, arm_count_ - 1, peak_arm, -1, right_blocks_);
      Block peak_block{sample.means[peak_arm], sample.weights[peak_arm], 1};
      while (!left_blocks_.empty() || !right_blocks_.empty()) {
        const bool is_left =
            right_blocks_.empty() ||
            (!left_blocks_.empty() && left_blocks_.back().mean > right_blocks_.back().mean);
        auto& higher_blocks = is_left ? left_blocks_ : right_blocks_;
        if (higher_blocks.back().mean <= peak_block.mean) break;
        peak_block.merge_top(higher_blocks);
      }
      left_blocks_.push_back(peak_block);
      left_blocks_.insert(left_blocks_.end(), right_blocks_.rbegin(), right_blocks_.rend());
      for (auto out = lambda_.begin(); const Block& block : left_blocks_)
        out = std::fill_n(out, block.arm_count, block.mean);
      visit_alternative(lambda_);
    }
  }

 private:
  // Consecutive arms that are pooled to one mean.
  struct Block {
    double mean;
    double weight;
    int arm_count;

    void merge_top(std::vector<Block>& stack) {
      const Block top_block = stack.back();
      stack.pop_back();
      weight += top_block.weight;
      mean += (top_block.mean - mean) * (top_block.weight / weight);
      arm_count += top_block.arm_count;
    }
  };

  // The non-decreasing fit from `start_arm` towards `peak_arm`.
  static void fit_isotonic(WeightedSample sample, int start_arm, int peak_arm, int direction,
                           std::vector<Block>& blocks) {
    blocks.clear();
    for (int k = start_arm; k != peak_arm; k += direction) {
      Block block{sample.means[k], sample.weights[k], 1};
      while (!blocks.empty() && blocks.back().mean > block.mean) block.merge_top(blocks);
      blocks.push_back(block);
    }
  }

  std::vector<Block> left_blocks_;
  std::vector<Block> right_blocks_;
};

}  // namespace regretlab::structured
