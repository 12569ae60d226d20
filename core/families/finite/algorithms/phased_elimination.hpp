#pragma once

#include <functional>
#include <memory>

#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// A phase lasts until each active arm has `pull_count` rewards. Then the `retained_count` arms with
// the best averages remain active.
struct Phase {
  double pull_count;
  int retained_count;
};

// Elimination on a fixed schedule. If `resets_statistics`, each phase uses only its own rewards.
std::unique_ptr<LearnerBatch> make_phased_elimination(
    int arm_count, std::function<Phase(int active_count)> schedule, bool resets_statistics,
    Ties ties);

}  // namespace regretlab::finite
