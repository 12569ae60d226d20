#pragma once

#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/linalg/factorise.hpp"

namespace regretlab::linear {

struct Graph {
  // Means drawn from a prior have the precision matrix (L + prior_lambda I)/v.
  static constexpr double prior_lambda = 0.1;

  int node_count = 0;
  // Column count if the graph is a grid; otherwise 0.
  int column_count = 0;
  // One row per edge: two 0-based node indices and a weight.
  Matrix edges;

  // Returns a square root of (smoothing L + lambda I)^-1, where the Laplacian L is the degree
  // matrix minus the weight matrix.
  Matrix compute_prior_root(double smoothing, double lambda) const {
    Matrix precision(node_count, node_count);
    precision.set_scaled_identity(lambda);
    for (int edge_index = 0; edge_index < edges.rows(); ++edge_index) {
      const auto i = static_cast<int>(edges(edge_index, 0));
      const auto j = static_cast<int>(edges(edge_index, 1));
      const double weight = smoothing * edges(edge_index, 2);
      precision(i, i) += weight;
      precision(j, j) += weight;
      precision(i, j) -= weight;
      precision(j, i) -= weight;
    }
    // `lambda` can be lost to rounding against the edge weights, so retry with 16 * `lambda` if the
    // factorisation fails.
    const auto root = compute_inverse_root(precision);
    return root ? *root : compute_prior_root(smoothing, 16 * lambda);
  }
};

}  // namespace regretlab::linear
