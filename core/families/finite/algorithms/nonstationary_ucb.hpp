#pragma once

#include <memory>

#include "core/families/finite/algorithms/nonstationary_statistics.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Plays the highest average + sqrt(weight ln+(effective round count) / T).
std::unique_ptr<LearnerBatch> make_nonstationary_ucb(int arm_count,
                                                     const NonstationaryStatistics& statistics,
                                                     double weight, Ties ties);
Parameter make_nonstationary_c_parameter();

}  // namespace regretlab::finite
