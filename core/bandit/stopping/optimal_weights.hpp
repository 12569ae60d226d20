#pragma once

#include "core/bandit/model/reward_family.hpp"

namespace regretlab::bandit {

// The allocation of pulls that identifies the best arm fastest (Garivier and Kaufmann, 2016). With
// x_a = w_a/w_best and c_a = (best + x_a mean_a)/(1 + x_a), every
//
//   g_a = d(best, c_a) + x_a d(mean_a, c_a)
//
// has the same value y, and the sum of d(best, c_a)/d(mean_a, c_a) is 1. Newton's method solves
// these equations jointly, starting from the previous call's solution.
class OptimalWeights {
 public:
  OptimalWeights(int arm_count, RewardFamily reward_family)
      : reward_family_(std::move(reward_family)), challengers_(arm_count), weights_(arm_count) {}

  // Returns the characteristic time T*. If the best arm is tied, T* is infinite and the tied arms
  // split the weight equally. Iteration stops at a relative step below `tolerance`, which leaves an
  // error of about its square.
  double solve(VectorView means, double tolerance);

  const Vector& weights() const { return weights_; }

 private:
  struct Challenger {
    double ratio = 0;  // x.
    double value = 0;  // g.
    double slope = 0;  // dg/dx.
  };

  void initialise_ratios(VectorView means);
  double take_newton_step(VectorView means, double max_factor);

  RewardFamily reward_family_;
  int best_arm_ = -1;
  double level_ = 0;  // y.
  std::vector<Challenger> challengers_;
  Vector weights_;
};

}  // namespace regretlab::bandit
