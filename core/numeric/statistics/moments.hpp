#pragma once

#include <algorithm>
#include <cmath>

namespace regretlab {

// The mean and spread of a sample, mergeable as in Chan, Golub and LeVeque (1979).
struct Moments {
  double count = 0;
  double mean = 0;
  double sum_of_squares = 0;  // The sum of squared deviations from the mean.
  double value_range = 0;     // Maximum distance of an unobserved value from the others.

  void merge(const Moments& other) {
    if (other.count == 0) return;
    const double fraction = other.count / (count + other.count);
    const double difference = other.mean - mean;
    sum_of_squares += other.sum_of_squares + difference * difference * count * fraction;
    mean += difference * fraction;
    value_range = count == 0 ? other.value_range : std::min(value_range, other.value_range);
    count += other.count;
  }

  // Sums of the same terms in a different order differ by less than this relative amount.
  static constexpr double rounding_tolerance = 1e-10;

  bool has_variance() const {
    return sum_of_squares > count * rounding_tolerance * rounding_tolerance * mean * mean;
  }

  // Zeroes the moments if they are within rounding error for differences of totals of this
  // `magnitude`.
  void clear_rounding_error(double magnitude) {
    if (mean * mean + sum_of_squares / count <
        rounding_tolerance * rounding_tolerance * magnitude * magnitude)
      mean = sum_of_squares = 0;
  }

  // The standard error of the mean; 0 for a single value.
  double standard_error() const {
    return count > 1 && sum_of_squares > 0 ? std::sqrt(sum_of_squares / (count - 1) / count) : 0;
  }
};

}  // namespace regretlab
