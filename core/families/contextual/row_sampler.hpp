#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/catalogue/measure.hpp"
#include "core/families/contextual/examples.hpp"

namespace regretlab::contextual {

// Samples one run's rows without replacement and accumulates its reward. The arm equal to the row's
// label has reward 1; every other arm has reward 0.
class RowSampler {
 public:
  RowSampler(const Examples& examples, int arm_count, Key run_key)
      : examples_(&examples),
        shuffle_rng_(run_key.child(Purpose::instance)),
        row_order_(examples.get_row_count()),
        label_counts_(arm_count) {
    for (int row_index = 0; row_index < examples.get_row_count(); ++row_index)
      row_order_[row_index] = row_index;
  }

  // Returns the next row index, by one step of the Fisher-Yates shuffle.
  int draw_row() {
    std::swap(row_order_[drawn_row_count_],
              row_order_[drawn_row_count_ +
                         shuffle_rng_.uniform_int(examples_->get_row_count() - drawn_row_count_)]);
    return row_order_[drawn_row_count_++];
  }

  int get_current_row() const { return row_order_[drawn_row_count_ - 1]; }
  int get_current_label() const { return examples_->get_label(get_current_row()); }
  const Vector& label_counts() const { return label_counts_; }

  // Returns the reward of `arm` on the current row and updates the totals. Call once per row.
  double record_reward(int arm) {
    const double reward = arm == get_current_label() ? 1 : 0;
    max_label_count_ = std::max(max_label_count_, ++label_counts_[get_current_label()]);
    total_reward_ += reward;
    return reward;
  }

  // Total reward, mistake count, or regret against the best fixed arm so far, according to
  // `measure`.
  double get_total(Measure measure) const {
    if (measure == Measure::reward) return total_reward_;
    return (measure == Measure::regret ? max_label_count_ : drawn_row_count_) - total_reward_;
  }

 private:
  const Examples* examples_;
  Rng shuffle_rng_;
  std::vector<int> row_order_;
  Vector label_counts_;
  int drawn_row_count_ = 0;
  double max_label_count_ = 0;
  double total_reward_ = 0;
};

}  // namespace regretlab::contextual
