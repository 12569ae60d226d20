#include "core/numeric/statistics/significance.hpp"

#include <cmath>

namespace regretlab {

bool is_significantly_lower(SampleMean lower_sample, SampleMean higher_sample, double factor) {
  const double margin =
      3 * std::hypot(factor * lower_sample.standard_error, higher_sample.standard_error);
  return factor * lower_sample.mean + margin < higher_sample.mean;
}

bool is_significant_difference(SampleMean difference, double run_count, double allowance) {
  const double excess = std::abs(difference.mean) - allowance;
  // sum d^2 / n^2 = (1 - 1/n) standard_error^2 + mean^2 / n, with `excess` as the mean.
  const double variance = difference.standard_error * difference.standard_error;
  return !(excess <= 5 * std::sqrt((1 - 1 / run_count) * variance + excess * excess / run_count));
}

}  // namespace regretlab
