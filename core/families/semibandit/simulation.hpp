#pragma once

#include <memory>

#include "core/bandit/model/loss_schedule.hpp"
#include "core/catalogue/separate_runs.hpp"
#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {

// Creates one run, which accumulates regret and the learner's operation count. Regret compares mean
// losses with those of the best fixed action so far.
std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem,
                               std::shared_ptr<const bandit::LossSchedule> losses,
                               const Learner& prototype, Key run_key);

}  // namespace regretlab::semibandit
