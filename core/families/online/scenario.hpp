#pragma once

#include <memory>

#include "core/bandit/model/loss_schedule.hpp"
#include "core/families/online/policy.hpp"

namespace regretlab::online {

// The scenario of online linear optimisation against the loss vectors of `losses`.
std::unique_ptr<Scenario> create_scenario(GroundTruth truth,
                                          std::shared_ptr<const bandit::LossSchedule> losses);

}  // namespace regretlab::online
