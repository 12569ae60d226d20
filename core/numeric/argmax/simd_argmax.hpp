#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab {

inline int find_nth_set_bit(std::uint64_t mask, int rank) {
  for (; rank > 0; --rank) mask &= mask - 1;
  return std::countr_zero(mask);
}

// Returns the index of one set bit of `leaders`, chosen by the tie rule.
[[gnu::always_inline]] inline int pick_leader(std::unsigned_integral auto leaders, Ties ties,
                                              Rng& rng) {
  if ((leaders & (leaders - 1)) == 0) [[likely]] {
    return std::countr_zero(leaders);
  }
  return find_nth_set_bit(leaders, break_tie(std::popcount(leaders), ties, rng));
}

// Argmax in single precision, four scores at a time.
class SimdArgmax {
 public:
  explicit SimdArgmax(int size) : size_(size), values_(size) {
    std::array<float, lane_count> caps{};
    for (int lane = 0; lane < lane_count; ++lane) {
      caps[lane] = lane <= (size - 1) % lane_count ? infinity : -infinity;
    }
    last_caps_ = Floats::load_unaligned(caps.data());
  }

  // score(first_item) returns the scores of the four items that start at first_item. Lanes past the
  // last item are ignored.
  [[gnu::always_inline]] int argmax(auto score, Ties ties, Rng& rng) {
    const Floats best_scores = store_scores(score);
    if (size_ > word_size) return pick_across_words(best_scores, ties, rng);
    return pick_leader(get_mask_at_least(best_scores, 0), ties, rng);
  }

  // Stores the scores, and returns the largest in every lane.
  [[gnu::always_inline]] Floats store_scores(auto score) {
    const int size = size_;
    Floats best_scores(-infinity);
    Floats latest_scores(-infinity);
    int first_item = -lane_count;
    while (first_item + lane_count < size) {
      first_item += lane_count;
      best_scores = xsimd::max(best_scores, latest_scores);
      latest_scores = score(first_item);
      values_.store(first_item, latest_scores);
    }
    latest_scores = xsimd::min(latest_scores, last_caps_);
    values_.store(first_item, latest_scores);
    best_scores = xsimd::max(best_scores, latest_scores);
    best_scores = xsimd::max(best_scores, swap_halves(best_scores));
    return xsimd::max(best_scores, swap_neighbours(best_scores));
  }

  // The second largest score, counting equal scores separately.
  float find_second_largest() const {
    Floats best_scores(-infinity);
    Floats second_scores(-infinity);
    const auto merge_top_two = [&](Floats other_best, Floats other_second) {
      second_scores =
          xsimd::max(xsimd::max(second_scores, other_second), xsimd::min(best_scores, other_best));
      best_scores = xsimd::max(best_scores, other_best);
    };
    for (int first_item = 0; first_item < size_; first_item += lane_count)
      merge_top_two(values_.load(first_item), second_scores);
    merge_top_two(swap_halves(best_scores), swap_halves(second_scores));
    merge_top_two(swap_neighbours(best_scores), swap_neighbours(second_scores));
    return second_scores.first();
  }

  // Returns the first item whose score is `best_scores`, the result of store_scores().
  int find_first_at_least(Floats best_scores) const {
    for (int word_start = 0;; word_start += word_size) {
      if (const auto item_mask = get_mask_at_least(best_scores, word_start))
        return word_start + std::countr_zero(item_mask);
    }
  }

  // Visits, in order, the items whose scores are at least `threshold`.
  void for_each_at_least(float threshold, auto visit) const {
    for (int word_start = 0; word_start < size_; word_start += word_size) {
      for (auto item_mask = get_mask_at_least(Floats(threshold), word_start); item_mask != 0;
           item_mask &= item_mask - 1) {
        visit(word_start + std::countr_zero(item_mask));
      }
    }
  }

  float operator[](int item_index) const { return values_[item_index]; }

 private:
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr int word_size = 64;

  // Bit i of the result is set if item word_start + i scores at least `threshold`.
  std::uint64_t get_mask_at_least(Floats threshold, int word_start) const {
    std::uint64_t item_mask = 0;
    const int last_block_start = (std::min(size_, word_start + word_size) - 1) & -lane_count;
    for (int first_item = last_block_start; first_item >= word_start; first_item -= lane_count) {
      item_mask = (item_mask << lane_count) | (values_.load(first_item) >= threshold).mask();
    }
    return item_mask;
  }

  int pick_across_words(Floats best_scores, Ties ties, Rng& rng) const {
    int leader_count = 0;
    int last_word_start = 0;
    std::uint64_t leaders = 0;
    for (int word_start = 0; word_start < size_; word_start += word_size) {
      const std::uint64_t item_mask = get_mask_at_least(best_scores, word_start);
      leader_count += std::popcount(item_mask);
      last_word_start = item_mask != 0 ? word_start : last_word_start;
      leaders = item_mask != 0 ? item_mask : leaders;
    }
    // Search backwards from the last word that contains a leader.
    int rank = break_tie(leader_count, ties, rng) - (leader_count - std::popcount(leaders));
    while (rank < 0) {
      last_word_start -= word_size;
      leaders = get_mask_at_least(best_scores, last_word_start);
      rank += std::popcount(leaders);
    }
    return last_word_start + find_nth_set_bit(leaders, rank);
  }

  int size_;
  FloatColumn values_;
  Floats last_caps_{0.0F};
};

}  // namespace regretlab
