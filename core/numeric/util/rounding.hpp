#pragma once

#include <algorithm>
#include <cmath>

namespace regretlab {

// Rounds `value` to 14 significant digits of `scale`, so that 0.3 - 0.1 gives 0.2.
inline double round_to_scale(double value, double scale) {
  const double multiplier =
      std::pow(10.0, std::clamp(14 - std::ceil(std::log10(scale)), 0.0, 22.0));
  return scale < 1e-8 ? value : std::round(value * multiplier) / multiplier + 0.0;  // Never -0.
}

}  // namespace regretlab
