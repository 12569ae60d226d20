#pragma once

#include <algorithm>
#include <limits>

#include "core/families/mdp/buffer.hpp"
#include "core/families/mdp/problem.hpp"
#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::mdp {

// An agent's Q for each step and state-action pair. Stored in single precision, so that values that
// differ only by rounding tie.
class ActionValues {
 public:
  explicit ActionValues(const Problem& problem)
      : problem_(problem),
        stride_(problem.get_padded_pair_count()),
        table_(static_cast<std::size_t>(stride_) * problem.episode_length),
        next_values_(problem.state_count),
        current_values_(problem.state_count) {}

  // Q of every pair at `step`, padded to a multiple of four pairs.
  std::span<float> get_step_values(int step) { return table_.get_span(step * stride_, stride_); }

  std::span<const float> get_state_values(int step, int state) const {
    return table_.get_span(step * stride_ + state * problem_.action_count, problem_.action_count);
  }

  // Backward induction over `step_range`; all later steps must be backed up already.
  // make_backup(step, V at step + 1) returns the function from a pair index to its Q.
  void back_up_steps(IndexRange step_range, auto make_backup) {
    if (step_range.end == problem_.episode_length) std::ranges::fill(next_values_, 0);
    for (int step = step_range.end - 1; step >= step_range.first; --step) {
      auto compute_backup = make_backup(step, VectorView(next_values_));
      const auto values = get_step_values(step);
      for (int pair_index = 0; double& state_value : current_values_) {
        state_value = std::numeric_limits<double>::lowest();
        for (int action = 0; action < problem_.action_count; ++action, ++pair_index) {
          const double value = compute_backup(pair_index);
          values[pair_index] = static_cast<float>(value);
          state_value = std::max(state_value, value);
        }
      }
      next_values_.swap(current_values_);
    }
  }

  [[gnu::always_inline]] int select_best_action(int step, int state, Ties ties, Rng& rng) const {
    const auto values = get_state_values(step, state);
    if (values.size() == 2 && values[0] != values[1]) [[likely]] {
      return values[1] > values[0] ? 1 : 0;
    }
    return select_argmax(values, ties, rng);
  }

 private:
  [[gnu::noinline]] static int select_argmax(std::span<const float> values, Ties ties, Rng& rng) {
    const float max_value = std::ranges::max(values);
    int tie_rank = break_tie(static_cast<int>(std::ranges::count(values, max_value)), ties, rng);
    int action = 0;
    while (values[action] != max_value || tie_rank-- > 0) ++action;
    return action;
  }

  Problem problem_;
  int stride_;
  Buffer<float> table_;
  Vector next_values_;
  Vector current_values_;
};

}  // namespace regretlab::mdp
