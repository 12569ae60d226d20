#pragma once

#include <functional>
#include <utility>

namespace regretlab {

// Returns two points that bracket the root of the increasing function `f` in [low, high], to a
// relative tolerance of 1e-14. If `f` does not change sign, both are the endpoint nearer to the
// root.
std::pair<double, double> bracket_root(const std::function<double(double)>& f, double low,
                                       double high);

inline double find_root(const std::function<double(double)>& f, double low, double high) {
  const auto [lower_bound, upper_bound] = bracket_root(f, low, high);
  return (lower_bound + upper_bound) / 2;
}

}  // namespace regretlab
