// Dense algebra and the square-root regression, against Eigen's decompositions.
#include "core/numeric/linalg/inverse_gram_factor.hpp"

#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <cmath>
#include "core/numeric/linalg/factorise.hpp"

namespace regretlab {
namespace {

Eigen::MatrixXd to_eigen(const Matrix& m) {
  return Eigen::Map<const Eigen::MatrixXd>(m.entries().data(), m.rows(), m.cols());
}

Matrix make_random_matrix(int row_count, int column_count, Rng& rng) {
  Matrix m(row_count, column_count);
  for (double& entry : m.entries()) entry = rng.normal();
  return m;
}

// Checks the largest entry of S'V S - I, and the error in ln det V, after `update_count` updates
// with actions whose coordinate scales range from 1 to about 1e-3.
void expect_accurate_factor(int dimension, int update_count) {
  Rng rng{Key(dimension)};
  Matrix actions = make_random_matrix(dimension, 2 * dimension, rng);
  for (int col = 0; col < actions.cols(); ++col) {
    for (int i = 0; i < dimension; ++i) actions(i, col) *= std::pow(1e-3, 1.0 * i / dimension);
  }
  InverseGramFactor gram_factor(dimension, 0.5);
  Vector pull_counts(actions.cols());
  for (int update_index = 0; update_index < update_count; ++update_index) {
    const int arm = rng.uniform() < 0.9 ? 0 : rng.uniform_int(actions.cols());
    gram_factor.add_outer_product(actions.column(arm));
    pull_counts[arm] += 1;
  }
  Eigen::MatrixXd v = 0.5 * Eigen::MatrixXd::Identity(dimension, dimension);
  for (int arm = 0; arm < actions.cols(); ++arm) {
    for (int i = 0; i < dimension; ++i) {
      for (int j = 0; j < dimension; ++j)
        v(i, j) += pull_counts[arm] * actions(i, arm) * actions(j, arm);
    }
  }
  const Eigen::MatrixXd factor = v.llt().matrixL();
  const Eigen::MatrixXd whitened_root =
      factor.transpose().lazyProduct(to_eigen(gram_factor.root()));
  EXPECT_TRUE(whitened_root.transpose().lazyProduct(whitened_root).eval().isIdentity(1e-8));
  EXPECT_NEAR(gram_factor.get_log_determinant_ratio(),
              2 * factor.diagonal().array().log().sum() - dimension * std::log(0.5), 1e-8);
}

TEST(InverseGramFactor, MatchesCholeskyAfterAMillionUpdates) {
  expect_accurate_factor(4, 1'000'000);
}
TEST(InverseGramFactor, MatchesCholeskyInDimension63) { expect_accurate_factor(63, 15'000); }

TEST(InverseGramFactor, DrawsHaveThePosteriorCovariance) {
  InverseGramFactor gram_factor(2, 1);
  for (int pull_index = 0; pull_index < 9; ++pull_index)
    gram_factor.add_outer_product(Vector{1, 2});
  gram_factor.add_outer_product(Vector{3, 0});
  // V = [19 18; 18 37], whose determinant is 379.
  Rng rng{Key(1)};
  Vector draw(2);
  Matrix second_moments(2, 2);
  constexpr int draw_count = 40'000;
  for (int i = 0; i < draw_count; ++i) {
    gram_factor.draw_gaussian(Vector{0, 0}, 2, rng, draw);
    add_outer(second_moments, 379.0 / 4 / draw_count, draw, draw);
  }
  EXPECT_NEAR(second_moments(0, 0), 37, 1.1);
  EXPECT_NEAR(second_moments(0, 1), -18, 0.7);
  EXPECT_NEAR(second_moments(1, 1), 19, 0.6);
}

TEST(Dense, ProductsMatchEigenAtEverySize) {
  Rng rng{Key(2)};
  for (int row_count = 1; row_count <= 19; ++row_count) {
    const Matrix m = make_random_matrix(row_count, 3, rng);
    const Matrix x = make_random_matrix(3, 2, rng);
    Matrix product(row_count, 2);
    multiply(m, x, product);
    EXPECT_TRUE(to_eigen(product).isApprox(to_eigen(m).lazyProduct(to_eigen(x))));
    Matrix transposed_product(3, 2);
    multiply_transposed(m, product, transposed_product);
    EXPECT_TRUE(to_eigen(transposed_product)
                    .isApprox(to_eigen(m).transpose().lazyProduct(to_eigen(product))));
  }
}

TEST(Dense, EllipsoidAxesOfInverseRootAreOrthogonalAndInvertGram) {
  Rng rng{Key(3)};
  const Matrix design_matrix = make_random_matrix(12, 9, rng);
  Matrix v(9, 9);
  multiply_transposed(design_matrix, design_matrix, v);
  const Eigen::MatrixXd s =
      to_eigen(EllipsoidAxes(9).compute_axes(compute_inverse_root(v).value_or(Matrix(9, 9))));
  EXPECT_TRUE(s.transpose().lazyProduct(s).eval().isDiagonal(1e-10));
  EXPECT_TRUE(
      to_eigen(v).lazyProduct(s.lazyProduct(s.transpose()).eval()).eval().isIdentity(1e-10));
  v(4, 4) = 0;
  EXPECT_FALSE(compute_inverse_root(v));
}

}  // namespace
}  // namespace regretlab
