#pragma once

// Losses that are fixed before play. Regret is against the best arm in hindsight.
#include <memory>

#include "core/bandit/environments/environment.hpp"
#include "core/bandit/learners/learners.hpp"
#include "core/bandit/model/loss_schedule.hpp"

namespace regretlab::bandit {

// Regret accumulates mean losses. A noisy loss depends only on the run, round and arm.
std::unique_ptr<Environment> make_oblivious_adversary(LossSchedule schedule);

// Simulates `policy_copy`, and gives a loss of 1 to the arm that the copy chooses. The copy has an
// independent random stream, so it predicts only a deterministic policy.
std::unique_ptr<Environment> make_mimicking_adversary(int arm_count,
                                                      std::unique_ptr<LearnerBatch> policy_copy);

}  // namespace regretlab::bandit
