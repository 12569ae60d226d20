#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/families/finite/arms/dynamics.hpp"

namespace regretlab::finite {

// Shared code for environments whose means lie in [0, 1].

Parameter make_shape_parameter(std::string_view key, std::string_view label, std::string_view help,
                               double default_value = 1);
std::vector<Parameter> make_unit_arm_parameters();

// Reads the arms of a validated environment, and derives their ground truth.
std::pair<ArmSpecification, GroundTruth> read_unit_arms(const Json& environment,
                                                        std::int64_t horizon);

}  // namespace regretlab::finite
