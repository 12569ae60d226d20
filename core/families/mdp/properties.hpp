#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/catalogue/properties.hpp"

namespace regretlab::mdp {

// The fields are set only for an MDP with at most 12 states and 6 actions that is the same in every
// run.
struct MdpProperties : ScenarioProperties {
  using Base = ScenarioProperties;
  // Each is [state, action, next state, probability].
  std::optional<std::vector<std::array<double, 4>>> transitions;
  // A row for each state and a column for each action.
  std::optional<Matrix> rewards;
  FIELDS(transitions, rewards)
};

}  // namespace regretlab::mdp
