#pragma once

#include <memory>
#include <vector>

#include "core/families/finite/algorithms/mirror_descent_settings.hpp"

namespace regretlab::finite {

// Settings for mirror descent, with each potential's default rate and regret bound.
struct MirrorDescentSettings : LossSettings {
  Potential potential{};

  MirrorDescentSettings() = default;
  explicit MirrorDescentSettings(Potential fixed_potential) : potential(fixed_potential) {}

  void resolve(const Problem& problem);
  std::vector<Bound> compute_bounds(const Problem& problem) const;
  // FTRL (ftrl.hpp) with the weights that `potential` induces (simplex_weights.hpp).
  std::unique_ptr<LearnerBatch> make(const Problem& problem) const;
};

}  // namespace regretlab::finite
