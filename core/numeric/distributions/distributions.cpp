#include "core/numeric/distributions/distributions.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "core/numeric/distributions/divergence.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab {
namespace {

// An infinite density at 0 or 1 is returned as a value, not raised as an error.
using IgnoreOverflow = boost::math::policies::policy<
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

// The probability that a gamma variate is below `draw` if `is_below`, and otherwise above it.
// Boost's series fail for very large `shape`, so from 1e8 this uses the Wilson-Hilferty cube root,
// which is normal to within 1e-10.
double compute_gamma_tail(double shape, double draw, bool is_below) {
  if (shape < 1e8) {
    return is_below ? boost::math::gamma_p(shape, draw, IgnoreOverflow{})
                    : boost::math::gamma_q(shape, draw, IgnoreOverflow{});
  }
  const double z =
      (std::expm1(std::log(draw / shape) / 3) + 1 / (9 * shape)) * std::sqrt(9 * shape);
  return Gaussian{0, 1}.cdf(is_below ? z : -z);
}

}  // namespace

double Beta::density(double x) const {
  return boost::math::ibeta_derivative(alpha, beta, x, IgnoreOverflow{});
}

double Beta::cdf(double x) const { return boost::math::ibeta(alpha, beta, x, IgnoreOverflow{}); }

double Beta::tail(double x) const { return Beta{.alpha = beta, .beta = alpha}.cdf(1 - x); }

double Beta::upper_quantile(double tail_probability) const {
  return find_root([&](double x) { return tail_probability - tail(x); }, 0, 1);
}

double Gaussian::upper_quantile(double tail_probability) const {
  return is_flat() ? variance
                   : mean + std::sqrt(2 * variance) *
                                boost::math::erfc_inv(2 * tail_probability, IgnoreOverflow{});
}

double Gaussian::density(double x) const {
  return std::exp(-(x - mean) * (x - mean) / (2 * variance)) /
         std::sqrt(2 * std::numbers::pi * variance);
}

double Gaussian::cdf(double x) const { return std::erfc((mean - x) / std::sqrt(2 * variance)) / 2; }

Gamma Gamma::with_moments(Gaussian moments, bool is_inverse) {
  const double shape = moments.mean * moments.mean / moments.variance;
  if (is_inverse) return {shape + 2, moments.mean * (shape + 1), true};
  return {shape, shape / moments.mean};
}

double Gamma::density(double x) const {
  if (x <= 0) return 0;
  const double draw = is_inverse ? rate / x : rate * x;
  return boost::math::gamma_p_derivative(shape, draw, IgnoreOverflow{}) * draw / x;
}

double Gamma::cdf(double x) const {
  if (x <= 0) return 0;
  return compute_gamma_tail(shape, is_inverse ? rate / x : rate * x, !is_inverse);
}

// Solves for the logarithm of the gamma variate, bracketed by the Chernoff bounds on its two tails.
double Gamma::upper_quantile(double tail_probability) const {
  if (is_flat()) return std::numeric_limits<double>::infinity();
  const auto compute_excess = [&](double log_draw) {
    const double tail = compute_gamma_tail(shape, std::exp(log_draw), is_inverse);
    return is_inverse ? tail - tail_probability : tail_probability - tail;
  };
  const double level = -std::log(std::min(tail_probability, 1 - tail_probability)) / shape;
  return from_standard_gamma(std::exp(
      find_root(compute_excess, std::log(std::max(shape * solve_lower_ratio(level), 1e-300)),
                std::log(shape * solve_upper_ratio(level)))));
}

// With v degrees of freedom, v/(v + t^2) is Beta(v/2, 1/2), whose normalising constant gives the
// peak density.
double Student::density(double x) const {
  const double t = (x - centre) / scale;
  const double peak_density =
      1 / (std::sqrt(degrees_of_freedom) *
           boost::math::beta(degrees_of_freedom / 2, 0.5, IgnoreOverflow{}));
  return peak_density / scale *
         std::exp(-(degrees_of_freedom + 1) / 2 * std::log1p(t * t / degrees_of_freedom));
}

double Student::cdf(double x) const {
  const double t = (x - centre) / scale;
  const double tail =
      Beta{degrees_of_freedom / 2, 0.5}.cdf(degrees_of_freedom / (degrees_of_freedom + t * t)) / 2;
  return t < 0 ? tail : 1 - tail;
}

}  // namespace regretlab
