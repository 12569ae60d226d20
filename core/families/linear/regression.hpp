#pragma once

#include <memory>
#include <utility>

#include "core/families/linear/actions.hpp"
#include "core/numeric/linalg/inverse_gram_factor.hpp"

namespace regretlab::linear {

// Least squares: V = V0 + sum a a', and the estimate is V^-1 (V0 centre + sum a x).
class Regression {
 public:
  Regression(InverseGramFactor prior, Vector centre)
      : precision(std::move(prior)), estimate(std::move(centre)) {}
  virtual ~Regression() = default;

  virtual void learn(const ActionList& actions, int arm, double reward);

  void add_observation(VectorView action, double reward) {
    determinant_ratio = precision.add_outer_product(action);
    precision.update_estimate(estimate, action, reward, determinant_ratio);
  }

  virtual std::unique_ptr<Regression> clone() const { return std::make_unique<Regression>(*this); }

  InverseGramFactor precision;
  Vector estimate;
  double determinant_ratio = 1;  // The factor by which det V grew in the latest add_observation().
};

// The Laplace approximation for logistic rewards on a fixed list: the estimate minimises log-loss +
// lambda |theta|^2 / 2, and V is the Hessian there. Stores only each action's pull and success
// counts, so a round's cost does not grow with the horizon.
class LogisticRegression final : public Regression {
 public:
  LogisticRegression(int arm_count, int dimension, double lambda);

  void learn(const ActionList& actions, int arm, double reward) override;
  std::unique_ptr<Regression> clone() const override {
    return std::make_unique<LogisticRegression>(*this);
  }

 private:
  double compute_loss(const ActionList& actions, VectorView theta);

  double lambda_;
  Vector pull_counts_;
  Vector success_counts_;
  // Each pulled action's success probability at the theta of the latest compute_loss().
  Vector success_probabilities_;
  Vector gradient_;
  Vector newton_step_;
};

}  // namespace regretlab::linear
