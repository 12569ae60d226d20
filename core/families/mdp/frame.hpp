#pragma once

#include <array>
#include <vector>

#include "core/catalogue/frame.hpp"

namespace regretlab::mdp {

// One episode. In a line or grid layout, action 0 is left and 1 is right, even if the agent's
// labels are swapped.
struct MdpFrame {
  struct Row {
    double visits;
    // For each observed or possible transition: next state, true probability, and posterior mean,
    // lower and upper bound. The last entry, with next state -1, represents every other state.
    std::vector<std::array<double, 5>> moves;
    FIELDS(visits, moves)
  };

  Choice<"mdp"> view;
  Choice<"table", "line", "grid"> layout;
  int actions;
  Vector visits;          // Visit count of each state before this episode.
  std::vector<Row> rows;  // One per state-action pair, in order, up to the display limit.
  bool own_posterior;
  // Optimal value of the start state in each model sampled from the posterior.
  Vector start_values;
  double optimal_value;
  Choice<"sampled", "dithered", "optimistic", "estimated", "unknown"> plan;
  double planned_value;
  Matrix policy, optimal_policy;         // By step, then state or grid column. -1 is a tie.
  std::vector<std::array<int, 3>> path;  // State, action and next state.
  double reward;
  FIELDS(view, layout, actions, visits, rows, own_posterior, start_values, optimal_value, plan,
         planned_value, policy, optimal_policy, path, reward)
};

}  // namespace regretlab::mdp
