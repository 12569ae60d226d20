#pragma once

// The Graves-Lai bound: the minimum of the sum of c_k gap_k over allocations c whose evidence
// against every alternative, the sum of c_k d(mean_k, alternative_k), is at least 1.
#include <optional>
#include <vector>

#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

struct ConfusingAlternative {
  Vector means;
  double fraction;  // The fraction of the bound's constant that is spent on ruling out `means`.
};

struct Allocation {
  double constant = 0;
  Vector pulls;  // Per unit of ln n. Infinite for a best arm.
  std::vector<ConfusingAlternative> confusing_alternatives;  // Sorted by decreasing `fraction`.
  double relative_error = 0;  // A bound on the constant's relative error.
};

struct SolverOptions {
  // Lower limit on every gap. If positive, pulls of the best arm also have a cost.
  double gap_floor = 0;
  // If true, every gap is 1, and the constant is the characteristic time of best-arm
  // identification.
  bool counts_pulls = false;
  double tolerance = 1e-7;
  // If false, the solver accesses the structure only through its oracle.
  bool uses_closed_forms = true;
};

// `means` must lie in `structure`. Returns nullopt if distinct arms tie for the best mean.
std::optional<Allocation> compute_optimal_allocation(Structure& structure, VectorView means,
                                                     SolverOptions options = {});

// True if a distinct arm's mean is within rounding error of the best mean.
bool has_tied_best(const Structure& structure, VectorView means);

}  // namespace regretlab::structured
