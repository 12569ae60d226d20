#pragma once

#include <functional>
#include <memory>

#include "core/bandit/environments/environment.hpp"
#include "core/bandit/learners/kernels/skip_ahead.hpp"
#include "core/catalogue/family.hpp"

namespace regretlab::bandit {

// Replaces BatchSimulation if the means are fixed and feedback has no delay. Each run advances from
// one skip interval to the next. An interval that a checkpoint splits resumes after it, so results
// do not depend on the checkpoints.
std::unique_ptr<Simulation> make_skip_ahead_simulation(
    Problem problem, std::shared_ptr<const SkipAheadLearner> prototype,
    std::function<PolicyRng(Key)> create_rng, std::unique_ptr<Environment> environment);

}  // namespace regretlab::bandit
