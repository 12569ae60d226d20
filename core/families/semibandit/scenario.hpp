#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/families/semibandit/graph.hpp"
#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {

// The environment-specific part of a scenario. make_semibandit_kind() adds the losses.
struct ActionSetSpecification {
  Problem::SetKind set_kind = Problem::SetKind::other;
  Graph graph;  // Empty unless coordinates are edges.
  // Creates the action set for a coordinate count.
  std::function<std::unique_ptr<ActionSet>(int coordinate_count)> make_action_set;
};

// Appends the loss parameters to `parameters`.
EnvironmentKind make_semibandit_kind(
    const KindMetadata& metadata, std::vector<Parameter> parameters,
    ActionSetSpecification (*read_action_set)(const JsonReader& input));

}  // namespace regretlab::semibandit
