#include "core/numeric/distributions/divergence.hpp"

#include <limits>

namespace regretlab {

namespace {

// x ln(x/y) + d, where y = x + d. The two terms cancel for small v = d/(x + y), so for |v| <= 0.1
// the result is summed as d v - 2x (v^3/3 + v^5/5 + ...), which also needs no logarithm (Loader,
// 2000).
double compute_deviance(double x, double y, double d) {
  if (x == 0) return y;
  const double v = d / (x + y);
  const double u = v * v;
  if (u > 0.01) return x * std::log(x / y) + d;
  const double u2 = u * u;
  const double series = (1.0 / 3 + u * (1.0 / 5)) + u2 * (1.0 / 7 + u * (1.0 / 9)) +
                        u2 * u2 * (1.0 / 11 + u * (1.0 / 13) + u2 * (1.0 / 15));
  return v * (d - 2 * x * u * series);
}

// An upper bound on kl_upper(p, max_divergence). kl(p, q) is the integral from p to q of (x -
// p)/v(x), where v(x) = x(1 - x). By Jensen's inequality, kl(p, p + d) >= d^2 / (2 v(p + 2d/3));
// this solves that for d.
double bound_kl_upper(double p, double max_divergence) {
  const double quadratic_term = 1 + 8.0 / 9 * max_divergence;
  const double half_linear_term = 2.0 / 3 * max_divergence * (1 - 2 * p);
  const double root = std::sqrt(half_linear_term * half_linear_term +
                                2 * quadratic_term * max_divergence * p * (1 - p));
  return std::min(1.0, p + (half_linear_term + root) / quadratic_term);
}

// Newton's method on the convex equation e^u - 1 - u = level, from a start `u` beyond the root.
// Returns e^u.
double solve_ratio(double u, double level) {
  for (int iteration = 0; iteration < 50 && level > 0 && std::isfinite(u); ++iteration) {
    const double slope = std::expm1(u);
    const double correction = (slope - u - level) / slope;
    u -= correction;
    if (!(std::abs(correction) > 1e-7 * std::abs(u))) break;
  }
  return std::exp(u);
}

}  // namespace

double bernoulli_kl(double p, double q) {
  if (p == q) return 0;
  if (q <= 0 || q >= 1) return std::numeric_limits<double>::infinity();
  if (p == 0) return -std::log1p(-q);
  return compute_deviance(p, q, q - p) + compute_deviance(1 - p, 1 - q, p - q);
}

double poisson_kl(double x, double y) {
  if (x == y) return 0;
  return y <= 0 ? std::numeric_limits<double>::infinity() : compute_deviance(x, y, y - x);
}

double solve_lower_ratio(double level) { return solve_ratio(-std::sqrt(2 * level) - level, level); }

double solve_upper_ratio(double level) {
  return solve_ratio(std::min(std::sqrt(2 * level), std::log(2 + 2 * level)), level);
}

double kl_upper(double p, double max_divergence) {
  if (max_divergence <= 0 || p >= 1) return p;
  if (p <= 0) return -std::expm1(-max_divergence);

  double q = bound_kl_upper(p, max_divergence);
  if (q > (1 + p) / 2) {
    // For q near 1, dropping the term -p ln q from kl gives a tighter initial estimate.
    q = std::min(q, 1 - (1 - p) * std::exp((p * std::log(p) - max_divergence) / (1 - p)));
  }
  // kl is convex and increasing in q, so Newton's iterates decrease monotonically to the root.
  while (q > p && q < 1) {
    const double step = (bernoulli_kl(p, q) - max_divergence) * q * (1 - q) / (q - p);
    const double next_q = q - step;
    if (next_q == q || step < 1e-6 * std::min(q - p, 1 - q)) return next_q;
    q = next_q;
  }
  return std::max(p, q);
}

}  // namespace regretlab
