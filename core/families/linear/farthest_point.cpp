#include "core/families/linear/farthest_point.hpp"

#include <algorithm>
#include <cmath>

#include "core/families/linear/actions.hpp"

namespace regretlab::linear {

// With axes s_i, the point is centre + sum u_i s_i, where |u| = radius and
// u_i = <s_i, centre> / (nu - |s_i|^2) for some nu = max |s_i|^2 + excess. Returns |u|.
double FarthestPointSolver::compute_steps(double excess) {
  for (std::size_t i = 0; i < steps_.size(); ++i)
    steps_[i] = centre_products_[i] / (max_squared_length_ - squared_lengths_[i] + excess);
  return std::sqrt(dot(steps_, steps_));
}

void FarthestPointSolver::find_farthest_point(const InverseGramFactor& precision, VectorView centre,
                                              double radius, Ties ties, Rng& rng,
                                              std::span<double> out) {
  const Matrix& axes = axes_.compute_axes(precision.root());
  multiply_transposed(axes, centre, centre_products_);
  for (int i = 0; i < axes.cols(); ++i) squared_lengths_[i] = dot(axes.column(i), axes.column(i));
  max_squared_length_ = max_abs(squared_lengths_);

  const double min_excess = score_tolerance * max_squared_length_;
  double excess = min_excess;
  // At the root, each |u_i| is at most `radius`, which gives a lower bound on `excess`.
  for (std::size_t i = 0; radius > 0 && i < out.size(); ++i)
    excess = std::max(excess, std::abs(centre_products_[i]) / radius -
                                  (max_squared_length_ - squared_lengths_[i]));
  double step_norm = compute_steps(excess);
  if (excess == min_excess && step_norm < radius) {
    // No root exists: the centre has no component along the longest axes, so the remaining length
    // is assigned to those axes.
    bool is_first_axis = true;
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = 0;
      if (squared_lengths_[i] < max_squared_length_ - min_excess) continue;
      out[i] = ties == Ties::random ? rng.normal() : static_cast<double>(is_first_axis);
      is_first_axis = false;
      steps_[i] = 0;
    }
    add_scaled(steps_, std::sqrt((radius * radius - dot(steps_, steps_)) / dot(out, out)), out);
  }
  // 1/|u| is concave in nu, so Newton's method converges to the root from below (More and Sorensen,
  // 1983).
  for (int iteration = 0; radius > 0 && step_norm > radius * (1 + 1e-12) && iteration < 100;
       ++iteration) {
    double slope = 0;
    for (std::size_t i = 0; i < steps_.size(); ++i)
      slope += steps_[i] * steps_[i] / (max_squared_length_ - squared_lengths_[i] + excess);
    excess += (step_norm / radius - 1) * step_norm * step_norm / slope;
    step_norm = compute_steps(excess);
  }
  if (radius == 0) scale_vector(steps_, 0);
  multiply(axes, steps_, out);
  add_scaled(out, 1, centre);
}

}  // namespace regretlab::linear
