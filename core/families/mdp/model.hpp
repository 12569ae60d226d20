#pragma once

#include <vector>

#include "core/families/mdp/buffer.hpp"
#include "core/families/mdp/problem.hpp"
#include "core/families/mdp/sparse_rows.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::mdp {

// The transitions, mean rewards and optimal values of one true MDP.
struct Model {
  SparseRows transitions;
  Vector rewards;
  // 1 for each state whose labels for left and right are exchanged.
  std::vector<int> swap_masks;
  // Set by solve_steps(): `gaps` is V* - Q* by step and then pair, and `values` is V* at the
  // earliest solved step.
  Buffer<double> gaps;
  Vector values;

  explicit Model(const Problem& problem);
  // Action 0 (left) moves down with probability 1. Action 1 (right) moves down, stays or moves up
  // with the given probabilities. Next states are clamped to the ends of the line.
  void add_line_state(int state, double down_probability, double stay_probability,
                      double up_probability);
  // Backward induction over `step_range`. All later steps must be solved already.
  void solve_steps(const Problem& problem, IndexRange step_range);
  VectorView get_gaps(int step) const {
    return gaps.get_span(step * rewards.size(), rewards.size());
  }

  [[gnu::always_inline]] int draw_next_state(int pair_index, Rng& rng) const {
    const auto row = transitions[pair_index];
    if (row.size() == 1) return row.front().next_state;
    double remaining_mass = rng.uniform();
    std::size_t entry_index = 0;
    for (const RowEntry& entry : row.first(row.size() - 1)) {
      remaining_mass -= entry.weight;
      entry_index += static_cast<std::size_t>(remaining_mass > 0);
    }
    return row[entry_index].next_state;
  }
};

}  // namespace regretlab::mdp
