#pragma once

// Dense and sparse samplers that draw every transition row from Dirichlet(alpha + counts), and plan
// in the sampled model.
#include <vector>

#include "core/families/mdp/action_values.hpp"
#include "core/families/mdp/kernels/gammas.hpp"
#include "core/families/mdp/sparse_rows.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::mdp {

// Draws one gamma variate per entry, four rows at a time, in single precision.
class DenseDirichletSampler {
 public:
  DenseDirichletSampler(const Problem& problem, double alpha);

  // `pair_range.first` must be a multiple of four.
  void draw_rows(const SparseRows& counts, IndexRange pair_range, PolicyRng& rng);
  double get_probability(int pair_index, int next_state) const {
    return probabilities_[get_index(pair_index, next_state)];
  }
  void back_up_steps(VectorView rewards, IndexRange step_range, ActionValues& q);

 private:
  // The layout is blocks of four pairs, each block ordered by next state.
  int get_index(int pair_index, int next_state) const {
    return ((pair_index / lane_count) * problem_.state_count + next_state) * lane_count +
           pair_index % lane_count;
  }

  void draw_observed_entries(const SparseRows& counts, IndexRange pair_range, PolicyRng& rng);
  // Converts the gamma variates of the block that starts at `first_pair_index` into probabilities.
  void normalise_block(const SparseRows& counts, int first_pair_index, Rng& rng);
  void redraw_underflowed_row(const SparseRows& counts, int pair_index, Rng& rng);

  Problem problem_;
  double alpha_;
  Buffer<float> probabilities_;
  GammaPool prior_gammas_;
  FloatColumn rewards_;
  // V of each state, stored at the index of its first pair: one half for even steps, one for odd
  // steps.
  FloatColumn values_;
};

// When is_sparse() holds, few entries of a sample exceed the single-precision epsilon. Observed
// transitions get their mass from Beta draws. The prior's mass is a Dirichlet process of
// concentration S alpha on uniform states, sampled by stick-breaking (Sethuraman, 1994).
class SparseDirichletSampler {
 public:
  SparseDirichletSampler(const Problem& problem, double alpha, int count_capacity);

  // A sample needs more sticks than this with probability below 1e-12.
  static int compute_max_sticks(double concentration) {
    return static_cast<int>(32 + 34 * concentration);
  }

  void draw_rows(const SparseRows& counts, IndexRange pair_range, Rng& rng);
  const SparseRows& probabilities() const { return probabilities_; }
  void back_up_steps(VectorView rewards, IndexRange step_range, ActionValues& q) const;

 private:
  int state_count_;
  double concentration_;
  SparseRows probabilities_;
};

}  // namespace regretlab::mdp
