#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/numeric/simd/lanes.hpp"

namespace regretlab {

// Doubles with a single-precision copy that is relative to their maximum, so that a common offset
// loses no precision. The centre is recomputed each time the number of writes doubles.
class CentredColumn {
 public:
  explicit CentredColumn(std::vector<double> values)
      : exact_values_(std::move(values)),
        centred_values_(static_cast<int>(exact_values_.size())),
        recentre_period_(std::ssize(exact_values_)) {
    recentre_values();
  }

  void set_value(int item_index, double value) {
    exact_values_[item_index] = value;
    centred_values_[item_index] = static_cast<float>(value - centre_);
    if (--writes_until_recentre_ == 0) recentre_values();
  }

  double operator[](int item_index) const { return exact_values_[item_index]; }
  Floats load(int first_item) const { return centred_values_.load(first_item); }
  double centre() const { return centre_; }

 private:
  [[gnu::noinline]] void recentre_values() {
    centre_ = std::ranges::max(exact_values_);
    for (int item_index = 0; item_index < std::ssize(exact_values_); ++item_index) {
      centred_values_[item_index] = static_cast<float>(exact_values_[item_index] - centre_);
    }
    writes_until_recentre_ = recentre_period_;
    recentre_period_ *= 2;
  }

  std::vector<double> exact_values_;
  FloatColumn centred_values_;
  double centre_ = 0;
  std::int64_t recentre_period_;
  std::int64_t writes_until_recentre_ = 0;
};

}  // namespace regretlab
