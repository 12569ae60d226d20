#pragma once

#include <memory>
#include <optional>

#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// Wrappers of Eigen's factorisations, so that their templates are compiled and shipped only once.

// Returns the upper triangular S with S S' = V^-1; nullopt unless V is positive definite.
std::optional<Matrix> compute_inverse_root(const Matrix& v);

// Computes the axes of the ellipsoid {S z : |z| <= 1}: the eigenvectors of S S', each scaled by the
// square root of its eigenvalue.
class EllipsoidAxes {
 public:
  explicit EllipsoidAxes(int dimension);
  EllipsoidAxes(const EllipsoidAxes& other) : EllipsoidAxes(other.axes_.rows()) {}
  ~EllipsoidAxes();

  const Matrix& compute_axes(const Matrix& root);

 private:
  struct Solver;

  std::unique_ptr<Solver> solver_;
  Matrix axes_;
};

}  // namespace regretlab
