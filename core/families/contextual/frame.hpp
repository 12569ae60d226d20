#pragma once

#include "core/catalogue/frame.hpp"

namespace regretlab::contextual {

struct ContextualFrame {
  Choice<"contextual"> view;
  int row;
  Vector features;  // The table's raw values, before standardisation.
  int label, arm;
  double earned;
  Vector label_counts;
  // Per-arm values for this round's choice; empty if the policy has none.
  Vector estimates, scores;
  FIELDS(view, row, features, label, arm, earned, label_counts, estimates, scores)
};

}  // namespace regretlab::contextual
