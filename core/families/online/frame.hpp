#pragma once

#include "core/bandit/model/frame.hpp"
#include "core/catalogue/frame.hpp"

namespace regretlab::online {

struct OnlineFrame {
  Choice<"online"> view;
  Choice<"ball", "cube"> set;
  // This round's point and loss vector, the next point, and the best point in hindsight.
  Vector point, loss, next, best;
  double paid;
  // After each round in `rounds`: the next point's first two coordinates, and the bound's terms.
  Vector rounds, across, up;
  bandit::BoundTerms terms;
  FIELDS(view, set, point, loss, next, best, paid, rounds, across, up, terms)
};

}  // namespace regretlab::online
