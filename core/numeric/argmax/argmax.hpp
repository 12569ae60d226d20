#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/numeric/random/rng.hpp"

namespace regretlab {

enum class Ties : std::uint8_t { random, first };

// The tie rule of every policy: returns the index of the winner among `tie_count` tied candidates.
inline int break_tie(int tie_count, Ties ties, Rng& rng) {
  return ties == Ties::first || tie_count == 1 ? 0 : rng.uniform_int(tie_count);
}

// Argmax in double precision, over candidates added in any order.
class Argmax {
 public:
  void clear() {
    best_score_ = -std::numeric_limits<double>::infinity();
    best_items_.clear();
  }

  void add_candidate(int item_index, double score) {
    if (score > best_score_) {
      best_score_ = score;
      best_items_.clear();
    }
    if (score == best_score_) best_items_.push_back(item_index);
  }

  double best_score() const { return best_score_; }

  int pick_item(Ties ties, Rng& rng) {
    const auto winner =
        best_items_.begin() + break_tie(static_cast<int>(best_items_.size()), ties, rng);
    std::ranges::nth_element(best_items_, winner);
    return *winner;
  }

 private:
  double best_score_ = -std::numeric_limits<double>::infinity();
  std::vector<int> best_items_;
};

}  // namespace regretlab
