#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "core/numeric/argmax/simd_argmax.hpp"

namespace regretlab {

// Argmax for every run of a run batch, over columns with one slot for each run and item. With at
// most `max_interleaved_items` items the layout is interleaved: a SIMD vector holds one item of
// four runs. With more items a vector holds four items of one run. Throughout, score(slot) returns
// the scores of four slots.
class BatchArgmax {
 public:
  BatchArgmax(int run_count, int item_count)
      : item_count_(item_count),
        is_interleaved_(item_count <= max_interleaved_items),
        run_stride_(is_interleaved_ ? 1 : pad_to_lanes(item_count)),
        item_stride_(is_interleaved_ ? pad_to_lanes(run_count) : 1),
        slot_count_(is_interleaved_ ? pad_to_lanes(run_count) * item_count
                                    : run_count * pad_to_lanes(item_count)),
        argmax_(item_count),
        leaders_(pad_to_lanes(run_count)),
        best_items_(pad_to_lanes(run_count)),
        best_scores_(run_count),
        second_scores_(run_count) {}

  int slot_count() const { return slot_count_; }
  int get_slot(int run_index, int item_index) const {
    return run_index * run_stride_ + item_index * item_stride_;
  }

  // Calls visit(run_index, slot) for the slot of items[run_index] in each run.
  [[gnu::always_inline]] void for_each_slot(std::span<const int> items, auto visit) const {
    const int run_stride = run_stride_;
    const int item_stride = item_stride_;
    for (int run_index = 0, run_offset = 0; const int item_index : items) {
      visit(run_index++, run_offset + item_index * item_stride);
      run_offset += run_stride;
    }
  }

  void copy_run(int source_run, int target_run, auto&... columns) const {
    for (int item_index = 0; item_index < item_count_; ++item_index)
      ((columns[get_slot(target_run, item_index)] = columns[get_slot(source_run, item_index)]),
       ...);
  }

  // Computes the argmax only for runs whose entry in `choices` is negative.
  [[gnu::always_inline]] void argmax_undecided(auto score, Ties ties, std::span<Rng> rngs,
                                               std::span<int> choices) {
    if (is_interleaved_) find_leaders_interleaved(score, std::ssize(choices));
    for (int run_index = 0; run_index < std::ssize(choices); ++run_index) {
      if (choices[run_index] >= 0) continue;
      choices[run_index] = is_interleaved_
                               ? pick_leader(leaders_[run_index], ties, rngs[run_index])
                               : argmax_.argmax(bind_run(run_index, score), ties, rngs[run_index]);
    }
  }

  // Computes the argmax for every run. Requires the interleaved layout.
  bool is_interleaved() const { return is_interleaved_; }
  [[gnu::always_inline]] void argmax_interleaved(auto score, Ties ties, std::span<Rng> rngs,
                                                 std::span<int> choices) {
    find_leaders_interleaved(score, std::ssize(choices));
    const std::uint32_t* const leaders = leaders_.data();
    int* const out = choices.data();
    const auto vectorised_count = static_cast<int>(choices.size()) & -lane_count;
    for (int first_run = 0; first_run < vectorised_count; first_run += lane_count) {
      // The index of a single set bit is the exponent of its value as a float.
      const Words leader_bits = Words::load_unaligned(leaders + first_run);
      const Floats power = xsimd::to_float(xsimd::bitwise_cast<std::int32_t>(leader_bits));
      ((xsimd::bitwise_cast<std::int32_t>(power) >> 23) - 127).store_unaligned(out + first_run);
      for (auto tied_lanes = ((leader_bits & (leader_bits - 1U)) != Words(0)).mask();
           tied_lanes != 0; tied_lanes &= tied_lanes - 1) {
        const int run_index = first_run + std::countr_zero(tied_lanes);
        out[run_index] = pick_leader(leaders[run_index], ties, rngs[run_index]);
      }
    }
    for (int run_index = vectorised_count; run_index < std::ssize(choices); ++run_index)
      out[run_index] = pick_leader(leaders[run_index], ties, rngs[run_index]);
  }

  // Calls visit(run_index, item_index, best score, second-highest score) with an argmax item of
  // each run.
  [[gnu::always_inline]] void for_each_leader(int run_count, auto score, auto visit) {
    if (is_interleaved_) find_top_two_interleaved(score, run_count);
    for (int run_index = 0; run_index < run_count; ++run_index) {
      if (!is_interleaved_) {
        const Floats best_score = argmax_.store_scores(bind_run(run_index, score));
        best_items_[run_index] = argmax_.find_first_at_least(best_score);
        best_scores_[run_index] = best_score.first();
        second_scores_[run_index] = argmax_.find_second_largest();
      }
      visit(run_index, best_items_[run_index], best_scores_[run_index], second_scores_[run_index]);
    }
  }

  // Call within for_each_leader(). Visits, in order, the items of run `run_index` that score at
  // least `threshold`.
  void for_each_at_least(int run_index, auto score, float threshold, auto visit) const {
    if (!is_interleaved_) return argmax_.for_each_at_least(threshold, visit);
    std::uint32_t item_mask = 0;
    for (int item_index = 0; item_index < item_count_; ++item_index) {
      const auto lane_mask =
          (score(get_slot(run_index & -lane_count, item_index)) >= Floats(threshold)).mask();
      item_mask |= (static_cast<std::uint32_t>(lane_mask) >> (run_index % lane_count) & 1)
                   << item_index;
    }
    for (; item_mask != 0; item_mask &= item_mask - 1) visit(std::countr_zero(item_mask));
  }

 private:
  static constexpr int max_interleaved_items = 31;

  static int pad_to_lanes(int size) { return (size + lane_count - 1) & -lane_count; }

  auto bind_run(int run_index, auto score) const {
    return [score, run_offset = get_slot(run_index, 0)](int first_item) {
      return score(run_offset + first_item);
    };
  }

  // Sets bit i of leaders_[run_index] if item i has the run's highest score.
  [[gnu::always_inline]] void find_leaders_interleaved(auto score, int run_count) {
    const int stride = item_stride_;
    const int end_slot = slot_count_;
    std::uint32_t* const out = leaders_.data();
    for (int first_run = 0; first_run < run_count; first_run += lane_count) {
      Floats max_scores = score(first_run);
      Words bit(1);
      Words leaders = bit;
      for (int index = first_run + stride; index < end_slot; index += stride) {
        const Floats scores = score(index);
        bit += bit;
        leaders = (leaders & to_mask(scores <= max_scores)) | (bit & to_mask(scores >= max_scores));
        max_scores = xsimd::max(max_scores, scores);
      }
      leaders.store_unaligned(out + first_run);
    }
  }

  [[gnu::always_inline]] void find_top_two_interleaved(auto score, int run_count) {
    const int stride = item_stride_;
    const int end_slot = slot_count_;
    for (int first_run = 0; first_run < run_count; first_run += lane_count) {
      Floats max_scores = score(first_run);
      Floats second_scores(-std::numeric_limits<float>::infinity());
      Ints item_index(0);
      Ints best_item(0);
      for (int index = first_run + stride; index < end_slot; index += stride) {
        const Floats scores = score(index);
        item_index += 1;
        best_item = xsimd::max(best_item, item_index & xsimd::bitwise_cast<std::int32_t>(
                                                           to_mask(scores > max_scores)));
        second_scores = xsimd::max(second_scores, xsimd::min(max_scores, scores));
        max_scores = xsimd::max(max_scores, scores);
      }
      best_item.store_unaligned(&best_items_[first_run]);
      best_scores_.store(first_run, max_scores);
      second_scores_.store(first_run, second_scores);
    }
  }

  int item_count_;
  bool is_interleaved_;
  int run_stride_;
  int item_stride_;
  int slot_count_;
  SimdArgmax argmax_;
  std::vector<std::uint32_t> leaders_;
  std::vector<std::int32_t> best_items_;
  FloatColumn best_scores_;
  FloatColumn second_scores_;
};

}  // namespace regretlab
