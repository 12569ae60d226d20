#pragma once

#include <cmath>
#include <span>

#include "core/families/linear/regression.hpp"

namespace regretlab::linear {

// Maintains each action's <a, estimate> and a'V^-1 a under least squares on a fixed list, in O(d)
// per action. Recomputes a'V^-1 a once it falls to 1e-3 of its last recomputed value, to limit
// cancellation error.
class TrackedWidths {
 public:
  TrackedWidths(const ActionList& actions, const Regression& regression)
      : centres_(actions.size()),
        squared_widths_(centres_),
        recompute_thresholds_(centres_),
        covariances_(centres_) {
    actions.compute_scores(regression.estimate, centres_);
  }

  void compute_scores(const ActionList& actions, InverseGramFactor& precision, double radius,
                      std::span<double> out) {
    const int action_count = actions.size();
    for (int arm = 0; arm < action_count; ++arm) {
      if (squared_widths_[arm] > recompute_thresholds_[arm]) continue;
      squared_widths_[arm] = precision.compute_squared_width(actions[arm]);
      recompute_thresholds_[arm] = squared_widths_[arm] > 0 ? 1e-3 * squared_widths_[arm] : -1;
    }
    for (int arm = 0; arm < action_count; ++arm)
      out[arm] = centres_[arm] + radius * std::sqrt(squared_widths_[arm]);
  }

  // Applies the Sherman-Morrison formula. Call after `regression` has learned this reward.
  void apply_update(const ActionList& actions, const Regression& regression, int arm,
                    double reward) {
    actions.compute_scores(regression.precision.gain(), covariances_);
    const double shrinkage = 1 / regression.determinant_ratio;
    const double scaled_residual = (reward - centres_[arm]) * shrinkage;
    for (std::size_t other_arm = 0; other_arm < covariances_.size(); ++other_arm) {
      centres_[other_arm] += covariances_[other_arm] * scaled_residual;
      squared_widths_[other_arm] -= covariances_[other_arm] * covariances_[other_arm] * shrinkage;
    }
  }

 private:
  Vector centres_;
  Vector squared_widths_;
  Vector recompute_thresholds_;
  Vector covariances_;  // Each action's covariance with the played action.
};

}  // namespace regretlab::linear
