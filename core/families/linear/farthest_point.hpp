#pragma once

#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/linalg/factorise.hpp"
#include "core/numeric/linalg/inverse_gram_factor.hpp"

namespace regretlab::linear {

// Finds the point of a confidence ellipsoid that is farthest from 0. LinUCB on the unit ball plays
// that point's direction.
class FarthestPointSolver {
 public:
  explicit FarthestPointSolver(int dimension)
      : axes_(dimension),
        squared_lengths_(dimension),
        centre_products_(dimension),
        steps_(dimension) {}

  // Writes the farthest point of {x : (x - centre)'V (x - centre) <= radius^2} to `out`.
  void find_farthest_point(const InverseGramFactor& precision, VectorView centre, double radius,
                           Ties ties, Rng& rng, std::span<double> out);

 private:
  double compute_steps(double excess);

  EllipsoidAxes axes_;
  // For each axis: its squared length, its inner product with the centre, and its step coefficient.
  Vector squared_lengths_;
  Vector centre_products_;
  Vector steps_;
  double max_squared_length_ = 0;
};

}  // namespace regretlab::linear
