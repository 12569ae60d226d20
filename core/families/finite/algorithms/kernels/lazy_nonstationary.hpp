#pragma once

#include <memory>

#include "core/families/finite/algorithms/nonstationary_statistics.hpp"
#include "core/families/finite/algorithms/priors.hpp"

namespace regretlab::finite {

// Non-stationary Thompson sampling that skips most draws. Returns null if `arm_count` is below 128,
// the discount gives a renewal period below 8 rounds, or a prior's shape is below 1.
std::unique_ptr<LearnerBatch> make_lazy_nonstationary_kernel(
    int arm_count, const PriorSettings& priors, const NonstationaryStatistics& statistics);

}  // namespace regretlab::finite
