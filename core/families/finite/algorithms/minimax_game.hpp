#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/numeric/linalg/dense.hpp"

namespace regretlab::finite {

// The game between a policy for two Bernoulli arms and a prior on a grid of their means. By Sion's
// theorem, the minimum worst-case regret equals the maximum Bayes-optimal regret.
struct MinimaxGame {
  static constexpr int max_horizon = 30;

  // Each call of the returned function runs one iteration. It returns the game once it is solved or
  // cached, and null until then. The last `lower` and `upper` values are then within 0.5%.
  static std::function<const MinimaxGame*()> make_solver(int horizon);

  // Maps one arm's pull and success counts to a state index.
  static int get_state_index(int pull_count, int success_count) {
    return pull_count * (pull_count + 1) / 2 + success_count;
  }

  // The probability of playing the first arm, indexed by the two arms' state indices.
  Matrix probabilities;
  // The least favourable prior found, as {first mean, second mean, mass}.
  std::vector<std::array<double, 3>> prior;
  // After each step: the best prior's Bayes-optimal regret, and the mixed policy's worst regret.
  Vector lower, upper;
};

}  // namespace regretlab::finite
