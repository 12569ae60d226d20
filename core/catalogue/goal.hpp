#pragma once

#include <cstdint>

#include "core/catalogue/parameter.hpp"

namespace regretlab {

// The objective of an experiment: regret minimisation or best-arm identification.
struct Goal {
  enum class Kind : std::uint8_t { regret, fixed_budget, fixed_confidence };

  Kind kind = Kind::regret;
  // For fixed confidence: the allowed probability of a wrong answer, and whether to use the proved
  // threshold rather than the heuristic one.
  double delta = 0;
  bool uses_proved_threshold = true;

  bool is_identification() const { return kind != Kind::regret; }
  bool is_fixed_confidence() const { return kind == Kind::fixed_confidence; }
};

Parameter make_goal_parameter();

// Reads a validated "goal" object.
Goal read_goal(const Json& validated_goal);

}  // namespace regretlab
