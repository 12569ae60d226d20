#include "core/numeric/linalg/factorise.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <memory>
#include <optional>

namespace regretlab {
namespace {

Eigen::Map<Eigen::MatrixXd> to_eigen_map(Matrix& matrix) {
  return {matrix.entries().data(), matrix.rows(), matrix.cols()};
}

Eigen::Map<const Eigen::MatrixXd> to_eigen_map(const Matrix& matrix) {
  return {matrix.entries().data(), matrix.rows(), matrix.cols()};
}

}  // namespace

// V = U'U, so S = U^-1.
std::optional<Matrix> compute_inverse_root(const Matrix& v) {
  const Eigen::LLT<Eigen::MatrixXd> cholesky(to_eigen_map(v));
  if (cholesky.info() != Eigen::Success) return std::nullopt;
  Matrix root = Matrix::identity(v.rows());
  for (int col = 0; col < root.cols(); ++col)
    cholesky.matrixU().solveInPlace(to_eigen_map(root).col(col));
  return root;
}

struct EllipsoidAxes::Solver : Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> {
  using SelfAdjointEigenSolver::SelfAdjointEigenSolver;
};

EllipsoidAxes::EllipsoidAxes(int dimension)
    : solver_(std::make_unique<Solver>(dimension)), axes_(dimension, dimension) {}

EllipsoidAxes::~EllipsoidAxes() = default;

const Matrix& EllipsoidAxes::compute_axes(const Matrix& root) {
  axes_.set_scaled_identity(0);
  for (int col = 0; col < root.cols(); ++col)
    add_outer(axes_, 1, root.column(col), root.column(col));
  solver_->compute(to_eigen_map(axes_));
  to_eigen_map(axes_) =
      solver_->eigenvectors() * solver_->eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
  return axes_;
}

}  // namespace regretlab
