#pragma once

#include <vector>

#include "core/catalogue/frame.hpp"

namespace regretlab::semibandit {

struct SemibanditFrame {
  Choice<"semibandit"> view;
  // Each coordinate's probability of being played, and estimated mean loss; empty if the policy has
  // none.
  Vector marginals, estimates;
  std::vector<int> action;
  Vector losses;  // Observed losses of the action's coordinates.
  Vector means;   // Each coordinate's average true loss so far.
  FIELDS(view, marginals, estimates, action, losses, means)
};

}  // namespace regretlab::semibandit
