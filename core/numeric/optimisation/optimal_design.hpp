#pragma once

#include <vector>

#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// A G-optimal design: the weights pi on a set of points that minimise g = max a'V^-1 a, where V =
// sum pi(a) a a' is inverted on their span. The minimum is the dimension of the span (Kiefer and
// Wolfowitz, 1960).
class OptimalDesign {
 public:
  // optimise_weights() stops once g is at most this multiple of the minimum.
  static constexpr double tolerance = 1.01;
  // Limit on the number of points times the squared dimension.
  static constexpr double max_size = 5e6;

  // Initially all `point_count` points are included.
  OptimalDesign(int dimension, int point_count);

  // `points` holds the points contiguously. None of these three methods allocates. compute_basis()
  // finds rank() without optimising the weights.
  void load_points(VectorView points);
  void compute_basis(VectorView points);
  void optimise_weights(VectorView points);

  // Retains only the coordinates of the span, and at least one. optimise_weights() must not be
  // called afterwards.
  void reduce_to_span();

  void exclude_point(int point_index) { is_included_[point_index] = 0; }
  bool is_included(int point_index) const { return is_included_[point_index] != 0; }

  int rank() const { return rank_; }
  double compute_max_width() const { return max_abs(widths_); }
  const Vector& weights() const { return weights_; }
  // A column for each point, in coordinates where V is the identity. An excluded point is 0.
  const Matrix& get_whitened_points() const { return points_; }

 private:
  void add_weight(int point_index, double mass);

  Matrix points_;
  std::vector<char> is_included_;
  Vector weights_;
  Vector widths_;  // a'V^-1 a.
  Vector row_;
  Vector column_;
  std::vector<char> is_pivot_;  // One flag for each coordinate.
  int rank_ = 0;
};

}  // namespace regretlab
