#pragma once

#include <memory>

#include "core/catalogue/separate_runs.hpp"
#include "core/families/contextual/examples.hpp"
#include "core/families/contextual/policy.hpp"

namespace regretlab::contextual {

// Creates one run, which visits the rows in its own random order.
std::unique_ptr<Run> start_run(std::shared_ptr<const Examples> examples, int arm_count,
                               std::unique_ptr<Learner> learner, Key run_key);

}  // namespace regretlab::contextual
