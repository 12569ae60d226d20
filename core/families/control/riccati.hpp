#pragma once

#include "core/numeric/linalg/dense.hpp"

namespace regretlab::control {

// Solves P = Q + F'P F - F'P G K with K = (R + G'P G)^-1 G'P F. The control u = -K x then
// minimises the average of x'Q x + u'R u under x <- F x + G u + noise.
class RiccatiSolver {
 public:
  // Maximum dimension of the state and of the control.
  static constexpr int max_dimension = 20;

  // Limits at which the iteration from P = Q is treated as divergent.
  struct IterationLimits {
    int max_doublings;       // The iteration takes at most 2^max_doublings steps.
    double max_entry_ratio;  // Upper limit on max |P| / max |Q|.
  };
  static constexpr IterationLimits sampled_system_limits{.max_doublings = 10,
                                                         .max_entry_ratio = 1e10};
  static constexpr IterationLimits true_system_limits{.max_doublings = 40,
                                                      .max_entry_ratio = 1e150};

  RiccatiSolver(Matrix q, Matrix r);

  // `system` is [F G]. Returns false if the iteration does not converge within `limits`. Performs
  // no heap allocation.
  bool solve_equation(const Matrix& system, IterationLimits limits = sampled_system_limits);

  const Matrix& q() const { return q_; }
  const Matrix& r() const { return r_; }
  const Matrix& p() const { return p_; }
  const Matrix& gain() const { return gain_; }

 private:
  Matrix q_;
  Matrix r_;
  Matrix p_;
  Matrix gain_;
};

}  // namespace regretlab::control
