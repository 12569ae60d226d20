#include "core/catalogue/follower.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab {

void Decision::add_leaders(VectorView values, double slack) {
  constexpr double search_precision = 1e-3;
  double max_magnitude = 0;
  for (const double value : values) {
    if (std::isfinite(value)) max_magnitude = std::max(max_magnitude, std::abs(value));
  }
  const double threshold = std::ranges::max(values) - slack - search_precision * max_magnitude;
  is_leader.resize(values.size());
  for (std::size_t arm = 0; arm < values.size(); ++arm) {
    if (values[arm] >= threshold) is_leader[arm] = true;
  }
}

bool Decision::add_sample(VectorView values) {
  const auto max_entry = std::ranges::max_element(values);
  sample_counts.resize(values.size());
  sample_counts[max_entry - values.begin()] += 1;
  return std::ranges::count(values, *max_entry) == 1;
}

Decision decide_by_index(VectorView indices, VectorView estimates, double tolerance) {
  double max_bonus = 0;
  for (std::size_t arm = 0; arm < indices.size(); ++arm) {
    const double bonus = indices[arm] - estimates[arm];
    if (std::isfinite(bonus)) max_bonus = std::max(max_bonus, bonus);
  }
  Decision decision{.scores = {indices.begin(), indices.end()}};
  decision.add_leaders(indices, tolerance * max_bonus);
  return decision;
}

}  // namespace regretlab
