#pragma once

#include <memory>

#include "core/catalogue/follower.hpp"
#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {

// Returns null unless `agent` plans each episode in one posterior sample and acts greedily on that
// plan.
std::unique_ptr<Follower> make_follower(const GroundTruth& truth, std::unique_ptr<Agent> agent,
                                        Key run_key);

}  // namespace regretlab::mdp
