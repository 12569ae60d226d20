#pragma once

// Distributions transformed to a scale z on which they are smooth, for quadrature.
// compute_log_density_drop(z) is the peak log-density minus the log-density at z, and scale(z) is a
// length over which a polynomial approximates the density.
#include <algorithm>
#include <cmath>

#include "core/numeric/distributions/distributions.hpp"

namespace regretlab {

// The distribution of ln(x/(1 - x)) for a Beta variate x.
class LogOddsDensity {
 public:
  // Precomputed functions of z, shared by all distributions.
  struct Point {
    explicit Point(double log_odds) : z(log_odds) {
      const double odds = std::exp(-std::abs(z));
      const double excess = std::log1p(odds);
      x = (z < 0 ? odds : 1) / (1 + odds);
      complement = (z < 0 ? 1 : odds) / (1 + odds);
      log_x = std::min(z, 0.0) - excess;
      log_complement = std::min(-z, 0.0) - excess;
    }

    double z, x, complement, log_x, log_complement;  // `complement` is 1 - x.
  };

  explicit LogOddsDensity(Beta distribution)
      : distribution_(distribution), mode_(std::log(distribution.alpha / distribution.beta)) {}

  double mode() const { return mode_.z; }

  double density(const Point& point) const {
    if (peak_density_ == 0)
      peak_density_ = (mode_.z < 0 ? distribution_.density(mode_.x)
                                   : get_reflection().density(mode_.complement)) *
                      mode_.x * mode_.complement;
    return peak_density_ * std::exp(-compute_log_density_drop(point));
  }

  double compute_log_density_drop(const Point& point) const {
    return distribution_.alpha * (mode_.log_x - point.log_x) +
           distribution_.beta * (mode_.log_complement - point.log_complement);
  }

  double cdf(const Point& point) const {
    // Where x would underflow, the tails are exponential.
    if (point.z < -100) return density(point) / distribution_.alpha;
    if (point.z > 100) return 1 - density(point) / distribution_.beta;
    return point.z < 0 ? distribution_.cdf(point.x) : 1 - get_reflection().cdf(point.complement);
  }

  // The density's poles are at z = ±i pi.
  double scale(const Point& point) const {
    const double slope = distribution_.alpha * point.complement - distribution_.beta * point.x;
    const double curvature =
        (distribution_.alpha + distribution_.beta) * point.x * point.complement;
    return std::min(1 / (std::abs(slope) / 4 + std::sqrt(curvature)), 1 + std::abs(point.z) / 2);
  }

 private:
  Beta get_reflection() const { return {.alpha = distribution_.beta, .beta = distribution_.alpha}; }

  Beta distribution_;
  Point mode_;
  mutable double peak_density_ = 0;  // Computed lazily; 0 until the first call of density().
};

struct GaussianDensity : Gaussian {
  using Point = double;

  double mode() const { return mean; }
  double compute_log_density_drop(double z) const {
    return (z - mean) * (z - mean) / (2 * variance);
  }
  double scale(double z) const { return variance / (std::abs(z - mean) / 4 + std::sqrt(variance)); }
};

// The distribution of ln x for a Gamma variate x. With u = ln(gamma variate/shape), the log-density
// is shape (e^u - 1 - u) below its peak.
struct LogGammaDensity : Gamma {
  using Point = double;

  double mode() const { return std::log(from_standard_gamma(shape)); }
  double compute_mode_offset(double z) const { return is_inverse ? mode() - z : z - mode(); }
  double compute_log_density_drop(double z) const {
    return shape * (std::expm1(compute_mode_offset(z)) - compute_mode_offset(z));
  }
  double density(double z) const { return peak_density * std::exp(-compute_log_density_drop(z)); }

  double cdf(double z) const {
    // Where x would underflow, the tail is exponential.
    return !is_inverse && compute_mode_offset(z) < -100 ? density(z) / shape
                                                        : Gamma::cdf(std::exp(z));
  }

  double scale(double z) const {
    const double u = compute_mode_offset(z);
    return std::min(1 / (shape * std::abs(std::expm1(u)) / 4 + std::sqrt(shape * std::exp(u))),
                    1 + std::abs(u) / 2);
  }

  double peak_density = Gamma::density(from_standard_gamma(shape)) * from_standard_gamma(shape);
};

// Student's t density, which is not log-concave, but is smooth on a scale that grows with the
// distance from its centre.
struct StudentDensity {
  using Point = double;

  double mode() const { return distribution.centre; }
  double get_shifted_square(double z) const {
    return distribution.degrees_of_freedom +
           std::pow((z - distribution.centre) / distribution.scale, 2);
  }
  double compute_log_density_drop(double z) const {
    return (distribution.degrees_of_freedom + 1) / 2 *
           std::log(get_shifted_square(z) / distribution.degrees_of_freedom);
  }
  double density(double z) const { return peak_density * std::exp(-compute_log_density_drop(z)); }
  double cdf(double z) const { return distribution.cdf(z); }

  double scale(double z) const {
    const double curvature = (distribution.degrees_of_freedom + 1) / get_shifted_square(z);
    return distribution.scale /
           (curvature * std::abs(z - distribution.centre) / distribution.scale / 4 +
            std::sqrt(curvature));
  }

  Student distribution;
  double peak_density = distribution.density(distribution.centre);
};

}  // namespace regretlab
