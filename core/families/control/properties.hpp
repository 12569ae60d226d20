#pragma once

#include "core/catalogue/properties.hpp"

namespace regretlab::control {

struct ControlProperties : ScenarioProperties {
  using Base = ScenarioProperties;
  // The optimal controller's mean cost per round.
  double average_cost;
  FIELDS(average_cost)
};

}  // namespace regretlab::control
