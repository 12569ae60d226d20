#pragma once

#include <memory>

#include "core/families/contextual/examples.hpp"
#include "core/families/contextual/policy.hpp"

namespace regretlab::contextual {

// Builds the Plan of a finite-armed policy, which gets the same rows without their features.
Plan make_finite_plan(std::shared_ptr<const Examples> examples, const Problem& problem,
                      const Family& family, const Json& policy);

}  // namespace regretlab::contextual
