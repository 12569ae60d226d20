#pragma once

#include <algorithm>
#include <cmath>

namespace regretlab {

// kl(p, q) = p ln(p/q) + (1 - p) ln((1 - p)/(1 - q)), with 0 ln 0 = 0. May be infinite.
double bernoulli_kl(double p, double q);

inline double gaussian_kl(double p, double q, double variance) {
  return (p - q) * (p - q) / (2 * variance);
}

// x ln(x/y) - x + y, the divergence between Poisson distributions with means `x` and `y`. Between
// exponential distributions the divergence is poisson_kl(y, x)/y.
double poisson_kl(double x, double y);

// The roots r <= 1 and r >= 1 of r - 1 - ln r = level, which give the endpoints of Poisson and
// exponential confidence intervals.
double solve_lower_ratio(double level);
double solve_upper_ratio(double level);

// The largest q in [p, 1] with kl(p, q) <= max_divergence.
double kl_upper(double p, double max_divergence);

// The smallest q in [0, p] with kl(p, q) <= max_divergence.
inline double kl_lower(double p, double max_divergence) {
  return std::min(p, 1 - kl_upper(1 - p, max_divergence));
}

}  // namespace regretlab
