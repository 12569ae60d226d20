#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/catalogue/frame.hpp"

namespace regretlab {

// The comparator in the definition of regret: the best mean, the best fixed action in hindsight, or
// the best average cost.
enum class RegretKind : std::uint8_t { pseudo, hindsight, excess };

// The properties that depend only on the environment. A family with more properties extends this
// struct and sets Family::describe_properties. The TypeScript type has every family's fields.
struct ScenarioProperties {
  // Empty if the scenario has no regret.
  std::optional<Choice<"pseudo", "hindsight", "excess">> regret_kind;
  // The unit of the horizon; empty for rounds.
  std::optional<std::string_view> unit;
  std::optional<int> arm_count;
  std::optional<int> dimension;
  std::optional<Vector> means;
  FIELDS(regret_kind, unit, arm_count, dimension, means)
};

}  // namespace regretlab
