#include "core/families/structured/kernels/gram_schmidt.hpp"

#include <gtest/gtest.h>

#include "core/numeric/linalg/factorise.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::structured {
namespace {

Matrix compute_weighted_gram(const Matrix& x, VectorView weights) {
  Matrix gram(x.cols(), x.cols());
  const Matrix rows = x.transposed();
  for (int row_index = 0; row_index < x.rows(); ++row_index)
    add_outer(gram, weights[row_index], rows.column(row_index), rows.column(row_index));
  return gram;
}

TEST(GramSchmidt, MatchesCholeskyAndHandlesIllConditionedWeights) {
  Rng rng{Key(3)};
  Matrix x(7, 4);
  for (double& entry : x.entries()) entry = rng.normal();
  const Vector moderate_weights{1, 2, 3, 4, 5, 6, 7};
  Matrix expected_whitened(7, 4);
  multiply(x,
           compute_inverse_root(compute_weighted_gram(x, moderate_weights)).value_or(Matrix(4, 4)),
           expected_whitened);
  Matrix actual_whitened = x;
  orthonormalise_columns(actual_whitened, moderate_weights);
  add_scaled(expected_whitened.entries(), -1, actual_whitened.entries());
  EXPECT_LT(max_abs(expected_whitened.entries()), 1e-12);

  // The Gram matrix of these weights is numerically singular.
  const Vector extreme_weights{1e12, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6};
  orthonormalise_columns(x, extreme_weights);
  Matrix residual = Matrix::identity(4);
  add_scaled(residual.entries(), -1, compute_weighted_gram(x, extreme_weights).entries());
  EXPECT_LT(max_abs(residual.entries()), 1e-10);
}

}  // namespace
}  // namespace regretlab::structured
