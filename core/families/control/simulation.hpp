#pragma once

#include <memory>

#include "core/catalogue/separate_runs.hpp"
#include "core/families/control/policy.hpp"

namespace regretlab::control {

// Creates one run, which accumulates regret and cost. The run ends early if its state diverges.
std::unique_ptr<Run> start_run(std::shared_ptr<const GroundTruth> truth,
                               std::unique_ptr<Controller> controller, Key run_key);

}  // namespace regretlab::control
