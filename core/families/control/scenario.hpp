#pragma once

#include <memory>

#include "core/families/control/policy.hpp"

namespace regretlab::control {

// The scenario of the linear-quadratic system `truth`.
std::unique_ptr<Scenario> create_scenario(GroundTruth truth);

}  // namespace regretlab::control
