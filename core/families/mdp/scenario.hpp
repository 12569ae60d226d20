#pragma once

#include <vector>

#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {

inline constexpr int max_state_count = 2500;
inline constexpr int max_action_count = 100;

Parameter make_states_parameter(double default_value);
Parameter make_length_parameter(double default_value);

// Appends the reward parameters to `parameters`. `read_ground_truth` builds the remaining ground
// truth from a validated environment.
EnvironmentKind make_mdp_kind(const KindMetadata& metadata, std::vector<Parameter> parameters,
                              GroundTruth (*read_ground_truth)(JsonReader input),
                              bool knows_rewards = true);

}  // namespace regretlab::mdp
