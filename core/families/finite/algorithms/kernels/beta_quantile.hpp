#pragma once

#include <algorithm>
#include <cmath>

#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::finite {

// Returns the upper quantile by Newton's method on the log tail probability, with bisection
// whenever a step leaves the bracket.
inline double solve_upper_quantile(Beta distribution, double tail_probability) {
  double low = 0;
  double high = 1;
  double x = std::min(
      distribution.mean() + std::sqrt(-distribution.variance() * std::log(2 * tail_probability)),
      (1 + distribution.mean()) / 2);
  while (high - low > 1e-15) {
    const double current_tail = distribution.tail(x);
    (current_tail > tail_probability ? low : high) = x;
    const double step =
        std::log(current_tail / tail_probability) * current_tail / distribution.density(x);
    if (std::abs(step) < 1e-7 * std::min(x, 1 - x)) return x + step;
    x = x + step > low && x + step < high ? x + step : (low + high) / 2;
  }
  return x;
}

}  // namespace regretlab::finite
