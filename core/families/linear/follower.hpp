#pragma once

#include <memory>

#include "core/catalogue/follower.hpp"
#include "core/families/linear/policy.hpp"

namespace regretlab::linear {

// Wraps `learner` as the reference for custom code on an action list, through Learner::decide().
std::unique_ptr<Follower> make_follower(const Problem& problem, std::unique_ptr<Learner> learner);

}  // namespace regretlab::linear
