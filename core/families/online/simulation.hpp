#pragma once

#include <memory>

#include "core/bandit/model/loss_schedule.hpp"
#include "core/catalogue/separate_runs.hpp"
#include "core/families/online/policy.hpp"

namespace regretlab::online {

// Creates one run. A noisy loss is 1 or -1, with the schedule's mean. Regret is against the best
// fixed point so far, on the realised losses.
std::unique_ptr<Run> start_run(const Problem& problem,
                               std::shared_ptr<const bandit::LossSchedule> losses,
                               std::unique_ptr<Learner> learner, Key run_key);

}  // namespace regretlab::online
