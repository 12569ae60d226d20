#pragma once

#include <cmath>
#include <cstdint>

namespace regretlab::mdp {

enum class Layout : std::uint8_t {
  table,
  line,  // Action 0 is left, and 1 is right.
  grid,  // As `line`, and step u of an episode is always in row u of a square grid of states.
};

// The half-open range [first, end) of states, state-action pairs or steps.
struct IndexRange {
  int first;
  int end;
};

// The problem parameters that an agent may read before episode 1.
struct Problem {
  int state_count = 0;
  int action_count = 2;
  // The number of steps in an episode, h.
  int episode_length = 0;
  int start_state = 0;
  double episode_count = 0;
  bool knows_rewards = true;
  double reward_variance = 0;
  // The maximum number of next states of one pair. Used only to size storage.
  int branching_factor = 1;
  // Used only by the watch view.
  Layout layout = Layout::table;

  int get_pair_count() const { return state_count * action_count; }
  // The pair count rounded up to a multiple of the SIMD width, four.
  int get_padded_pair_count() const { return (get_pair_count() + 3) / 4 * 4; }

  // Memory use of one row of a SparseRows, in bytes.
  double estimate_row_bytes() const { return 20 + 16.0 * branching_factor; }

  // ln(S A n h / delta).
  double compute_log_union_bound(double delta) const {
    return std::log(get_pair_count() * episode_count * episode_length) - std::log(delta);
  }
};

}  // namespace regretlab::mdp
