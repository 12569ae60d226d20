#pragma once

#include <span>
#include <utility>

#include "core/numeric/simd/lanes.hpp"
#include "core/numeric/statistics/moments.hpp"

namespace regretlab {

// Accumulates Moments without division. Deviations are relative to the first value, so equal values
// give a variance of exactly 0.
class MomentAccumulator {
 public:
  void add_values(std::span<const double> values) {
    const double* data = values.data();
    accumulate_values(
        values.size(), *data,
        [=](std::size_t index) { return Doubles::load_unaligned(data + index); },
        [=](std::size_t index) { return data[index]; });
  }

  // Adds values[i] - baselines[i] for each i.
  void add_differences(std::span<const double> values, const double* baselines) {
    const double* data = values.data();
    accumulate_values(
        values.size(), *data - *baselines,
        [=](std::size_t index) {
          return Doubles::load_unaligned(data + index) - Doubles::load_unaligned(baselines + index);
        },
        [=](std::size_t index) { return data[index] - baselines[index]; });
  }

  // Adds values[i] - previous_values[i] for each i, and then sets previous_values[i] to values[i].
  void add_increments(std::span<const double> values, double* previous_values) {
    const double* data = values.data();
    accumulate_values(
        values.size(), *data - *previous_values,
        [=](std::size_t index) {
          const Doubles current_values = Doubles::load_unaligned(data + index);
          const Doubles increment =
              current_values - Doubles::load_unaligned(previous_values + index);
          current_values.store_unaligned(previous_values + index);
          return increment;
        },
        [=](std::size_t index) {
          return data[index] - std::exchange(previous_values[index], data[index]);
        });
  }

  Moments get_moments() const {
    if (sample_count_ == 0) return {};
    const double shift = sum_ / sample_count_;
    return {.count = sample_count_,
            .mean = origin_ + shift,
            .sum_of_squares = sum_of_squares_ - sum_ * shift};
  }

 private:
  [[gnu::always_inline]] void accumulate_values(std::size_t size, double first_value,
                                                auto load_pair, auto load_scalar) {
    if (sample_count_ == 0) origin_ = first_value;
    sample_count_ += static_cast<double>(size);
    const Doubles origin(origin_);
    Doubles sum(0.0);
    Doubles sum_of_squares(0.0);
    std::size_t index = 0;
    // Eight values per iteration, summed as a tree to shorten the dependency chain.
    for (; index + 8 <= size; index += 8) {
      const Doubles a = load_pair(index) - origin;
      const Doubles b = load_pair(index + 2) - origin;
      const Doubles c = load_pair(index + 4) - origin;
      const Doubles d = load_pair(index + 6) - origin;
      sum += (a + b) + (c + d);
      sum_of_squares += (a * a + b * b) + (c * c + d * d);
    }
    sum_ += xsimd::reduce_add(sum);
    sum_of_squares_ += xsimd::reduce_add(sum_of_squares);
    for (; index < size; ++index) {
      const double deviation = load_scalar(index) - origin_;
      sum_ += deviation;
      sum_of_squares_ += deviation * deviation;
    }
  }

  double sample_count_ = 0;
  double origin_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

}  // namespace regretlab
