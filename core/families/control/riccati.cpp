#include "core/families/control/riccati.hpp"

#include <Eigen/LU>
#include <utility>

namespace regretlab::control {
namespace {

// Dynamically sized matrix with fixed-capacity stack storage.
using StackMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign,
                                  RiccatiSolver::max_dimension, RiccatiSolver::max_dimension>;

StackMatrix copy_columns(const Matrix& matrix, int first_column, int column_count) {
  return Eigen::Map<const StackMatrix>(matrix.column(first_column).data(), matrix.rows(),
                                       column_count);
}

void store_matrix(const StackMatrix& values, Matrix& destination) {
  Eigen::Map<StackMatrix>(destination.entries().data(), destination.rows(), destination.cols()) =
      values;
}

// noinline, so that each operation is compiled once. Neither allocates on the heap.
[[gnu::noinline]] StackMatrix multiply_matrices(const StackMatrix& a, const StackMatrix& b) {
  return a.lazyProduct(b);
}

[[gnu::noinline]] StackMatrix solve_lu(const Eigen::PartialPivLU<StackMatrix>& factors,
                                       StackMatrix b) {
  for (int column_index = 0; column_index < b.cols(); ++column_index)
    b.col(column_index) = factors.solve(b.col(column_index)).eval();
  return b;
}

}  // namespace

RiccatiSolver::RiccatiSolver(Matrix q, Matrix r)
    : q_(std::move(q)), r_(std::move(r)), p_(q_), gain_(r_.rows(), q_.rows()) {}

// The doubling algorithm (Anderson, 1978): after k passes, P is the iteration's 2^k-th step. From
// A = F and C = G R^-1 G', with W = (I + C P)^-1, a pass makes
//
//   P += A'P W A,   C += A W C A',   A = A W A.
bool RiccatiSolver::solve_equation(const Matrix& system, IterationLimits limits) {
  using LuFactors = Eigen::PartialPivLU<StackMatrix>;
  const int state_dimension = q_.rows();
  const StackMatrix f = copy_columns(system, 0, state_dimension);
  const StackMatrix g = copy_columns(system, state_dimension, r_.rows());
  const StackMatrix r = copy_columns(r_, 0, r_.rows());
  const double entry_limit = limits.max_entry_ratio * max_abs(q_.entries());
  StackMatrix a = f;
  StackMatrix c = multiply_matrices(g, solve_lu(LuFactors(r), g.transpose()));
  StackMatrix p = copy_columns(q_, 0, state_dimension);
  for (int doubling_index = 0; doubling_index <= limits.max_doublings; ++doubling_index) {
    const LuFactors w(StackMatrix(StackMatrix::Identity(state_dimension, state_dimension) +
                                  multiply_matrices(c, p)));
    const StackMatrix w_times_a = solve_lu(w, a);
    const StackMatrix increment = multiply_matrices(a.transpose(), multiply_matrices(p, w_times_a));
    c += multiply_matrices(multiply_matrices(a, solve_lu(w, c)), a.transpose());
    a = multiply_matrices(a, w_times_a);
    p += (increment + increment.transpose()) / 2;
    const double max_entry = p.cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
    if (!(max_entry <= entry_limit)) return false;
    if (increment.cwiseAbs().maxCoeff() > 1e-7 * max_entry) continue;
    const StackMatrix g_transpose_p = multiply_matrices(g.transpose(), p);
    store_matrix(p, p_);
    store_matrix(solve_lu(LuFactors(StackMatrix(r + multiply_matrices(g_transpose_p, g))),
                          multiply_matrices(g_transpose_p, f)),
                 gain_);
    return true;
  }
  return false;
}

}  // namespace regretlab::control
