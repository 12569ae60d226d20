#pragma once

#include <memory>

#include "core/catalogue/separate_runs.hpp"
#include "core/families/linear/policy.hpp"

namespace regretlab::linear {

// Creates one run. On a fixed list each action has its own noise stream, as each arm has in the
// finite family, so both families use common random numbers.
std::unique_ptr<Run> start_run(std::shared_ptr<const GroundTruth> truth, const Learner& prototype,
                               Key run_key);

}  // namespace regretlab::linear
