#include "core/numeric/optimisation/optimal_design.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab {

OptimalDesign::OptimalDesign(int dimension, int point_count)
    : points_(dimension, point_count),
      is_included_(point_count, 1),
      weights_(point_count),
      widths_(point_count),
      row_(point_count),
      column_(dimension),
      is_pivot_(dimension) {}

// Each coordinate is scaled to a largest magnitude of 1.
void OptimalDesign::load_points(VectorView points) {
  const int dimension = points_.rows();
  const int point_count = points_.cols();
  for (int i = 0; i < dimension; ++i) {
    for (int a = 0; a < point_count; ++a) row_[a] = is_included(a) ? points[a * dimension + i] : 0;
    const double row_scale = max_abs(row_);
    for (int a = 0; a < point_count; ++a) points_(i, a) = row_scale > 0 ? row_[a] / row_scale : 0;
    is_pivot_[i] = 0;
  }
}

// Gauss-Jordan elimination with full pivoting maps a basis of well-separated points to the unit
// vectors. The initial design is uniform on that basis.
void OptimalDesign::compute_basis(VectorView points) {
  load_points(points);
  const int dimension = points_.rows();
  const int point_count = points_.cols();
  scale_vector(weights_, 0);
  for (rank_ = 0;; ++rank_) {
    double pivot = 1e-9;
    int pivot_coordinate = -1;
    int pivot_point = 0;
    for (int a = 0; a < point_count; ++a) {
      for (int i = 0; i < dimension; ++i) {
        if (is_pivot_[i] != 0 || std::abs(points_(i, a)) <= std::abs(pivot)) continue;
        pivot = points_(i, a);
        pivot_coordinate = i;
        pivot_point = a;
      }
    }
    if (pivot_coordinate < 0) break;
    for (int a = 0; a < point_count; ++a) row_[a] = points_(pivot_coordinate, a) / pivot;
    std::ranges::copy(points_.column(pivot_point), column_.begin());
    column_[pivot_coordinate] -= 1;
    add_outer(points_, -1, column_, row_);
    is_pivot_[pivot_coordinate] = 1;
    weights_[pivot_point] = 1;
  }
  for (int i = 0; i < dimension; ++i) {
    for (int a = 0; a < point_count; ++a) points_(i, a) *= is_pivot_[i] * std::sqrt(rank_);
  }
  if (rank_ == 0) weights_[std::ranges::find(is_included_, 1) - is_included_.begin()] = 1;
  scale_vector(weights_, 1.0 / std::max(rank_, 1));
}

// The Frank-Wolfe method on ln det V, with exact line search towards the widest point or away from
// the narrowest point in the support (Todd, 2016).
void OptimalDesign::optimise_weights(VectorView points) {
  compute_basis(points);
  for (;;) {
    int widest_index = 0;
    int narrowest_index = -1;
    for (int a = 0; a < points_.cols(); ++a) {
      widths_[a] = dot(points_.column(a), points_.column(a));
      if (widths_[a] > widths_[widest_index]) widest_index = a;
      if (weights_[a] > 0 && (narrowest_index < 0 || widths_[a] < widths_[narrowest_index]))
        narrowest_index = a;
    }
    if (!(widths_[widest_index] > tolerance * rank_)) return;
    const int a = widths_[widest_index] + widths_[narrowest_index] < 2 * rank_ ? narrowest_index
                                                                               : widest_index;
    add_weight(a, std::max(-weights_[a], (widths_[a] - rank_) / (widths_[a] * (rank_ - 1))));
  }
}

void OptimalDesign::reduce_to_span() {
  Matrix reduced_points(std::max(rank_, 1), points_.cols());
  for (int i = 0, row = 0; i < points_.rows(); ++i) {
    if (is_pivot_[i] == 0) continue;
    for (int a = 0; a < points_.cols(); ++a) reduced_points(row, a) = points_(i, a);
    ++row;
  }
  points_ = reduced_points;
}

// V becomes (I + mass z z')/(1 + mass), so every point is multiplied by that to the power -1/2.
void OptimalDesign::add_weight(int point_index, double mass) {
  const double width = widths_[point_index];
  std::ranges::copy(points_.column(point_index), column_.begin());
  multiply_transposed(points_, column_, row_);
  add_outer(points_, (1 / std::sqrt(1 + mass * width) - 1) / width, column_, row_);
  scale_vector(points_.entries(), std::sqrt(1 + mass));
  weights_[point_index] += mass;
  scale_vector(weights_, 1 / (1 + mass));
}

}  // namespace regretlab
