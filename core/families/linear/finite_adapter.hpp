#pragma once

#include <memory>

#include "core/families/linear/policy.hpp"

namespace regretlab::linear {

// Builds the Plan of a finite-armed policy, which treats a fixed action list as independent arms.
Plan make_finite_plan(const std::shared_ptr<const GroundTruth>& truth, const Family& family,
                      const Json& policy);

}  // namespace regretlab::linear
