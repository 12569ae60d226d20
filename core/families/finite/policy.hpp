#pragma once

#include "core/bandit/learners/policy.hpp"

namespace regretlab::finite {

// This family's problems, learners and scenarios are those of the base library.
using namespace bandit;

const Policies& get_policies();

}  // namespace regretlab::finite
