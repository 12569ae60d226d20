#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/families/mdp/buffer.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::mdp {

struct RowEntry {
  int next_state;
  double weight;
};

// Sparse rows of probabilities or counts. Each row preallocates `capacity` entries, so updates
// never allocate. The pair (state, action) is row state * action_count + action.
class SparseRows {
 public:
  SparseRows() = default;
  SparseRows(int row_count, int capacity)
      : capacity_(capacity),
        entries_(static_cast<std::size_t>(row_count) * capacity),
        sizes_(row_count),
        totals_(row_count) {}

  int size() const { return static_cast<int>(sizes_.size()); }
  int capacity() const { return capacity_; }
  double get_total(int row_index) const { return totals_[row_index]; }

  std::span<const RowEntry> operator[](int row_index) const {
    return entries_.get_span(row_index * capacity_, sizes_[row_index]);
  }

  void clear_row(int row_index) {
    sizes_[row_index] = 0;
    totals_[row_index] = 0;
  }

  // Does not merge duplicates: the row may then contain `next_state` twice.
  void append_entry(int row_index, int next_state, double weight) {
    entries_[row_index * capacity_ + sizes_[row_index]++] = {.next_state = next_state,
                                                             .weight = weight};
    totals_[row_index] += weight;
  }

  // Adds `weight` to the entry for `next_state`, or appends one. Requires a row without duplicate
  // states.
  [[gnu::always_inline]] void add_weight(int row_index, int next_state, double weight) {
    RowEntry* const entries = &entries_[row_index * capacity_];
    // The entry's position is unpredictable, so the search is branch-free.
    int match_position = 0;
    for (int index = 0; index < sizes_[row_index]; ++index)
      match_position |= -static_cast<int>(entries[index].next_state == next_state) & (index + 1);
    if (match_position == 0) {
      append_entry(row_index, next_state, weight);
      return;
    }
    totals_[row_index] += weight;
    entries[match_position - 1].weight += weight;
  }

  double get_weight(int row_index, int next_state) const {
    const auto entries = (*this)[row_index];
    const auto match = std::ranges::find(entries, next_state, &RowEntry::next_state);
    return match == entries.end() ? 0 : match->weight;
  }

  // Returns the sum of weight * values[next_state] over row `row_index`.
  double compute_weighted_sum(int row_index, VectorView values) const {
    double sum = 0;
    for (const auto& [next_state, weight] : (*this)[row_index]) sum += weight * values[next_state];
    return sum;
  }

 private:
  int capacity_ = 0;
  Buffer<RowEntry> entries_;
  std::vector<int> sizes_;
  Vector totals_;
};

}  // namespace regretlab::mdp
