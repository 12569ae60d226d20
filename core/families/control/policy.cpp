#include "core/families/control/policy.hpp"

#include <cmath>
#include <span>
#include <string>
#include <utility>

namespace regretlab::control {

Field SystemPrior::make_lambda_field() {
  return bind_field(
      lambda, declare_number(
                  "lambda", "Regulariser λ",
                  Automatic{"σ²/B², where B is the largest entry of F and G in absolute value"},
                  {1e-6, 1e6}, {0.01, 100}, "The prior on each entry of F and G is N(0, σ²/λ)."));
}

void SystemPrior::resolve(const GroundTruth& truth) {
  const double max_entry = max_abs(truth.system.entries());
  noise_variance.set_default(truth.variance);
  lambda.set_default(max_entry > 0 ? noise_variance / (max_entry * max_entry) : 1);
}

std::string SystemPrior::get_warning(const GroundTruth& truth) const {
  return format_prior_warning("an entry of F or G",
                              max_abs(truth.system.entries()) * std::sqrt(lambda / noise_variance));
}

Controller::Controller(const Problem& problem, double lambda)
    : riccati_(problem.q, problem.r),
      gain_(riccati_.gain()),
      estimate_(gain_.cols() + gain_.rows(), gain_.cols()),
      sampled_system_(estimate_.transposed()),
      precision_(estimate_.rows(), lambda),
      sampled_row_(estimate_.rows()) {}

bool Controller::try_sample_gain(double deviation, Rng& rng) {
  for (int i = 0; i < sampled_system_.rows(); ++i) {
    precision_.draw_gaussian(estimate_.column(i), deviation, rng, sampled_row_);
    for (int j = 0; j < sampled_system_.cols(); ++j) sampled_system_(i, j) = sampled_row_[j];
  }
  if (!riccati_.solve_equation(sampled_system_)) return false;
  gain_ = riccati_.gain();
  return true;
}

void Controller::choose(double /*round*/, VectorView state, Rng& rng, std::span<double> control) {
  if (epoch_determinant_ratio_ > 2 || epoch_length_ > previous_epoch_length_) {
    update_gain(rng);
    previous_epoch_length_ = std::exchange(epoch_length_, 0);
    epoch_determinant_ratio_ = 1;
  }
  epoch_length_ += 1;
  multiply(gain_, state, control);
  scale_vector(control, -1);
}

void Controller::learn(VectorView input, VectorView next_state) {
  const double determinant_ratio = precision_.add_outer_product(input);
  epoch_determinant_ratio_ *= determinant_ratio;
  for (int i = 0; i < estimate_.cols(); ++i)
    precision_.update_estimate(estimate_.column(i), input, next_state[i], determinant_ratio);
}

}  // namespace regretlab::control
