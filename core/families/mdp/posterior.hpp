#pragma once

#include <string>

#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {

// Each row is Dirichlet(alpha + pseudo-counts), and each unknown mean reward is N(0, 1).
struct ModelPrior : PolicyDefaults {
  Auto alpha;
  Matrix pseudo_counts;  // Each row is a state, an action, a next state and a count.
  Auto noise_variance;
  Ties ties{};

  PolicyDescriptor describe_as(const KindMetadata& metadata);
  void resolve(const Problem& problem);
  std::string get_warning(const GroundTruth& truth) const;

  // Returns the pseudo-counts plus `observed_counts`, with capacity for every transition that can
  // still be observed.
  SparseRows combine_counts(const Problem& problem, const SparseRows& observed_counts) const;
  // Memory use of one PosteriorSampler, in bytes.
  double estimate_bytes(const Problem& problem) const;
};

// Whether transition rows are sampled by SparseDirichletSampler instead of DenseDirichletSampler.
bool is_sparse(const Problem& problem, const ModelPrior& prior);
// The maximum number of next states with a nonzero count, for one state and action.
int compute_row_capacity(const Problem& problem, const ModelPrior& prior);

}  // namespace regretlab::mdp
