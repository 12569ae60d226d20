#include "core/families/linear/regression.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab::linear {

[[gnu::flatten]] void Regression::learn(const ActionList& actions, int arm, double reward) {
  add_observation(actions[arm], reward);
}

LogisticRegression::LogisticRegression(int arm_count, int dimension, double lambda)
    : Regression(InverseGramFactor(dimension, lambda), Vector(dimension)),
      lambda_(lambda),
      pull_counts_(arm_count),
      success_counts_(arm_count),
      success_probabilities_(arm_count),
      gradient_(dimension),
      newton_step_(dimension) {}

double LogisticRegression::compute_loss(const ActionList& actions, VectorView theta) {
  double loss = lambda_ * dot(theta, theta) / 2;
  for (int arm = 0; arm < actions.size(); ++arm) {
    if (pull_counts_[arm] == 0) continue;
    const double score = dot(actions[arm], theta);
    const double odds = std::exp(-std::abs(score));
    success_probabilities_[arm] = (score > 0 ? 1 : odds) / (1 + odds);
    const double misclassified_count =
        score > 0 ? pull_counts_[arm] - success_counts_[arm] : success_counts_[arm];
    loss += pull_counts_[arm] * std::log1p(odds) + misclassified_count * std::abs(score);
  }
  return loss;
}

// Newton's method, with step halving.
void LogisticRegression::learn(const ActionList& actions, int played_arm, double reward) {
  pull_counts_[played_arm] += 1;
  success_counts_[played_arm] += reward;
  Vector& mode = estimate;
  InverseGramFactor& hessian = precision;
  constexpr int max_iterations = 100;
  double loss = compute_loss(actions, mode);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    hessian.reset(lambda_);
    std::ranges::copy(mode, gradient_.begin());
    scale_vector(gradient_, lambda_);
    for (int arm = 0; arm < actions.size(); ++arm) {
      if (pull_counts_[arm] == 0) continue;
      const double expected_successes = pull_counts_[arm] * success_probabilities_[arm];
      add_scaled(gradient_, expected_successes - success_counts_[arm], actions[arm]);
      hessian.add_outer_product(actions[arm],
                                expected_successes * (1 - success_probabilities_[arm]));
    }
    hessian.solve_system(gradient_, newton_step_);
    add_scaled(mode, -1, newton_step_);
    // The step's squared length, in posterior standard deviations.
    if (dot(gradient_, newton_step_) < 1e-15) return;
    const double previous_loss = loss;
    loss = compute_loss(actions, mode);
    for (int halving_count = 0;
         loss > previous_loss * (1 + 1e-12) && halving_count < max_iterations; ++halving_count) {
      scale_vector(newton_step_, 0.5);
      add_scaled(mode, 1, newton_step_);
      loss = compute_loss(actions, mode);
    }
  }
}

}  // namespace regretlab::linear
