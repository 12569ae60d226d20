#pragma once

#include "core/catalogue/frame.hpp"

namespace regretlab::control {

struct ControlFrame {
  Choice<"control"> view;
  double last_round;  // The last round played: a run ends early if its state diverges.
  bool blown_up;
  Matrix path;  // Recent values of each state coordinate.
  Vector control;
  double epoch_length;
  Matrix gain, optimal_gain;
  Matrix estimate, system;  // Estimated and true [F G].
  double average_cost;
  FIELDS(view, last_round, blown_up, path, control, epoch_length, gain, optimal_gain, estimate,
         system, average_cost)
};

}  // namespace regretlab::control
