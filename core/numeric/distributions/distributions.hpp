#pragma once

#include <compare>
#include <limits>
#include <span>
#include <vector>

namespace regretlab {

struct Beta {
  double alpha;
  double beta;

  double mean() const { return alpha / (alpha + beta); }
  double variance() const { return mean() * (beta / (alpha + beta)) / (alpha + beta + 1); }
  double density(double x) const;
  double cdf(double x) const;
  double tail(double x) const;                           // 1 - cdf(x).
  double upper_quantile(double tail_probability) const;  // The inverse of tail().
  auto operator<=>(const Beta&) const = default;
};

struct Gaussian {
  double mean;
  double variance;

  // The improper uniform distribution on the real line.
  static constexpr Gaussian flat() {
    return {.mean = 0, .variance = std::numeric_limits<double>::infinity()};
  }
  bool is_flat() const { return variance == flat().variance; }

  double density(double x) const;
  double cdf(double x) const;
  double upper_quantile(double tail_probability) const;

  auto operator<=>(const Gaussian&) const = default;
};

// The distribution of G/rate for a unit-scale gamma variate G with this `shape`; or of rate/G if
// `is_inverse`.
struct Gamma {
  double shape;
  double rate;
  bool is_inverse = false;

  static Gamma with_moments(Gaussian moments, bool is_inverse);
  bool is_flat() const { return rate == 0; }

  double from_standard_gamma(double draw) const { return is_inverse ? rate / draw : draw / rate; }
  double density(double x) const;
  double cdf(double x) const;
  double upper_quantile(double tail_probability) const;
  auto operator<=>(const Gamma&) const = default;
};

// Student's t, shifted and scaled.
struct Student {
  double centre;
  double scale;
  double degrees_of_freedom;

  double density(double x) const;
  double cdf(double x) const;
  auto operator<=>(const Student&) const = default;
};

// For independent draws, one from each of `distributions`: the probability that each is the
// largest.
std::vector<double> compute_probability_of_best(std::span<const Beta> distributions);
std::vector<double> compute_probability_of_best(std::span<const Gaussian> distributions);
std::vector<double> compute_probability_of_best(std::span<const Gamma> distributions);
std::vector<double> compute_probability_of_best(std::span<const Student> distributions);

}  // namespace regretlab
