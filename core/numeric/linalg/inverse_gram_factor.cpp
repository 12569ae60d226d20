#include "core/numeric/linalg/inverse_gram_factor.hpp"

#include <cmath>
#include <utility>

#include "core/numeric/linalg/blocks.hpp"

namespace regretlab {
namespace {

// Loads one entry at a time, since they were just stored: a wider load would stall on those stores.
double compute_squared_norm(const double* entries, auto size) {
  double sum = 0;
  for (const double entry : std::span(entries, size)) sum += entry * entry;
  return sum;
}

}  // namespace

InverseGramFactor::InverseGramFactor(Matrix root)
    : root_(std::move(root)), whitened_vector_(root_.rows()), gain_(root_.rows()) {}

InverseGramFactor::InverseGramFactor(int dimension, double lambda)
    : InverseGramFactor(Matrix(dimension, dimension)) {
  reset(lambda);
}

void InverseGramFactor::reset(double lambda) {
  root_.set_scaled_identity(1 / std::sqrt(lambda));
  growth_ = 1;
  accumulated_log_growth_ = 0;
}

// With f = S'a and g = 1 + weight f'f, S becomes S - weight (S f) f' / (g + sqrt(g)).
double InverseGramFactor::add_outer_product(VectorView a, double weight) {
  const auto update_root = [] [[gnu::always_inline]] (auto d, const double* x, double w,
                                                      double* root, double* f, double* gain) {
    blocks::multiply_transposed(root, d, d, x, f);
    const double g = 1 + w * compute_squared_norm(f, d);
    blocks::multiply(root, d, d, f, gain);
    blocks::add_outer(root, d, d, -w / (g + std::sqrt(g)), gain, f);
    return g;
  };
  const double growth =
      blocks::call_unrolled(update_root, a.size(), a.data(), weight, root_.entries().data(),
                            whitened_vector_.data(), gain_.data());
  growth_ *= growth;
  if (growth_ > 1e100) accumulated_log_growth_ += std::log(std::exchange(growth_, 1));
  return growth;
}

void InverseGramFactor::update_estimate(std::span<double> estimate, VectorView a, double y,
                                        double growth) const {
  const auto update_theta = [] [[gnu::always_inline]] (auto d, double* theta, const double* x,
                                                       double observation, double inverse_growth,
                                                       const double* gain) {
    blocks::add_scaled(theta, (observation - blocks::dot(x, theta, d)) * inverse_growth, gain, d);
  };
  blocks::call_unrolled(update_theta, a.size(), estimate.data(), a.data(), y, 1 / growth,
                        gain_.data());
}

double InverseGramFactor::get_log_determinant_ratio() const {
  return accumulated_log_growth_ + std::log(growth_);
}

double InverseGramFactor::compute_squared_width(VectorView a) {
  multiply_transposed(root_, a, whitened_vector_);
  return compute_squared_norm(whitened_vector_.data(), whitened_vector_.size());
}

void InverseGramFactor::solve_system(VectorView b, std::span<double> out) {
  multiply_transposed(root_, b, whitened_vector_);
  multiply(root_, whitened_vector_, out);
}

void InverseGramFactor::draw_gaussian(VectorView centre, double deviation, Rng& rng,
                                      std::span<double> out) {
  for (double& z : whitened_vector_) z = rng.normal();
  draw_gaussian(centre, deviation, whitened_vector_.data(), out);
}

void InverseGramFactor::draw_gaussian(VectorView centre, double deviation, const double* normals,
                                      std::span<double> out) const {
  const auto multiply_root = [] [[gnu::always_inline]] (auto d, const double* root,
                                                        auto... arguments) {
    blocks::multiply(root, d, d, arguments...);
  };
  blocks::call_unrolled(multiply_root, out.size(), root_.entries().data(), normals, out.data(),
                        centre.empty() ? nullptr : centre.data(), deviation);
}

}  // namespace regretlab
