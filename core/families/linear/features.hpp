#pragma once

#include <cstdint>
#include <vector>

#include "core/families/linear/scenario.hpp"

namespace regretlab::linear {

// Declares and reads the document parameters for the actions and theta.

// The action set kinds. Only the first, "random", is a fixed list.
std::vector<Kind> list_action_sets();
std::vector<Parameter> make_feature_parameters(std::vector<Kind> action_set_kinds);
// Reads a validated environment. Throws InputError.
GroundTruth read_features(JsonReader input, std::int64_t horizon);

}  // namespace regretlab::linear
