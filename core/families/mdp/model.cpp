#include "core/families/mdp/model.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab::mdp {

Model::Model(const Problem& problem)
    : transitions(problem.get_pair_count(), problem.branching_factor),
      rewards(problem.get_pair_count()),
      swap_masks(problem.state_count),
      gaps(rewards.size() * problem.episode_length),
      values(problem.state_count) {}

void Model::solve_steps(const Problem& problem, IndexRange step_range) {
  for (int step = step_range.end - 1; step >= step_range.first; --step) {
    const auto q = gaps.get_span(step * rewards.size(), rewards.size());
    for (int pair_index = 0; pair_index < problem.get_pair_count(); ++pair_index)
      q[pair_index] = rewards[pair_index] + transitions.compute_weighted_sum(pair_index, values);
    for (int state = 0; state < problem.state_count; ++state) {
      const auto action_values = q.subspan(state * problem.action_count, problem.action_count);
      const double max_value = values[state] = std::ranges::max(action_values);
      // A gap within rounding error is set to 0.
      for (double& gap : action_values)
        gap = max_value - gap > 1e-13 * std::abs(max_value) ? max_value - gap : 0;
    }
  }
}

void Model::add_line_state(int state, double down_probability, double stay_probability,
                           double up_probability) {
  const int lower_state = std::max(state - 1, 0);
  transitions.add_weight(2 * state, lower_state, 1);
  if (stay_probability > 0) transitions.add_weight(2 * state + 1, state, stay_probability);
  if (up_probability > 0)
    transitions.add_weight(2 * state + 1,
                           std::min(state + 1, static_cast<int>(swap_masks.size()) - 1),
                           up_probability);
  if (down_probability > 0) transitions.add_weight(2 * state + 1, lower_state, down_probability);
}

}  // namespace regretlab::mdp
