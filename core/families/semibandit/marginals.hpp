#pragma once

#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {

// Dependent rounding: converts `fractions`, which sum to an integer m, to a random set of m
// coordinates with those marginals.
void round_dependently(Vector fractions, Rng& rng, Action& action);

// Scales weights to min(1, c w), summing to m.
void project_capped_weights(Vector& weights, int m);

// Weight pushing: sets `log_sums` to the logarithm of the sum of exp(-cost) over the paths from
// each node to the last.
void push_weights(const Problem& problem, VectorView costs, Vector& log_sums);

// Sets `marginals` to each edge's probability under those path weights.
void compute_edge_marginals(const Problem& problem, VectorView costs, VectorView log_sums,
                            Vector& marginals);

}  // namespace regretlab::semibandit
