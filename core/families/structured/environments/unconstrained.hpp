#pragma once

#include <algorithm>

#include <string_view>
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// Writes the means to `out` with `arm` and `challenger` pooled, unless `challenger` is already at
// least as good.
inline void pool_pair(WeightedSample sample, int arm, int challenger, Vector& out) {
  out.assign(sample.means.begin(), sample.means.end());
  if (out[arm] > out[challenger])
    out[arm] = out[challenger] = sample.compute_pooled_mean(arm, challenger);
}

// The structure that contains every mean vector.
class UnconstrainedStructure final : public Structure {
 public:
  static constexpr std::string_view id = "unconstrained";

  using Structure::Structure;

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override {
    for (int challenger = 0; challenger < arm_count_; ++challenger) {
      if (challenger == arm) continue;
      pool_pair(sample, arm, challenger, lambda_);
      visit_alternative(lambda_);
    }
  }

  void project(WeightedSample sample, Vector& projection) override {
    projection.assign(sample.means.begin(), sample.means.end());
  }
};

}  // namespace regretlab::structured
