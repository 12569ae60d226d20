#pragma once

#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab {

// A regression's Gram matrix V = V0 + sum a a', stored as a square root S with S S' = V^-1.
// Potter's update changes S in O(d^2), and rounding cannot make S S' indefinite, so it is never
// refactorised.
class InverseGramFactor {
 public:
  // `root` is a square root of V0^-1.
  explicit InverseGramFactor(Matrix root);
  // V0 = lambda I.
  InverseGramFactor(int dimension, double lambda);
  void reset(double lambda);

  // V += weight a a'. Returns the ratio of the new det V to the previous one.
  double add_outer_product(VectorView a, double weight = 1);

  // V^-1 a, with V as it was before the latest add_outer_product(a).
  VectorView gain() const { return gain_; }

  // Updates `estimate` with the observation y = <a, theta> + noise. `growth` is the result of
  // add_outer_product(a).
  void update_estimate(std::span<double> estimate, VectorView a, double y, double growth) const;

  // ln(det V / det V0).
  double get_log_determinant_ratio() const;

  // a'V^-1 a.
  double compute_squared_width(VectorView a);

  // out = V^-1 b.
  void solve_system(VectorView b, std::span<double> out);

  // out ~ N(centre, deviation^2 V^-1).
  void draw_gaussian(VectorView centre, double deviation, Rng& rng, std::span<double> out);
  // out = centre + deviation S z, where `normals` holds z: one standard normal variate per
  // dimension.
  void draw_gaussian(VectorView centre, double deviation, const double* normals,
                     std::span<double> out) const;

  const Matrix& root() const { return root_; }

 private:
  Matrix root_;
  Vector whitened_vector_;
  Vector gain_;
  double growth_ = 1;
  double accumulated_log_growth_ = 0;
};

}  // namespace regretlab
