#pragma once

#include <algorithm>
#include <cmath>

#include "core/numeric/linalg/dense.hpp"

namespace regretlab::structured {

// Exponential weights with eta = ln(experts)/G, where G sums the mixability gaps so far
// (de Rooij, van Erven, Grünwald and Koolen, 2014). Its regret is at most 2G.
class AdaHedge {
 public:
  explicit AdaHedge(int expert_count = 0)
      : total_losses_(expert_count), weights_(expert_count, 1.0 / std::max(expert_count, 1)) {}

  const Vector& weights() const { return weights_; }
  double gap() const { return gap_; }

  void learn(VectorView losses) {
    const double expected_loss = dot(weights_, losses);
    const double previous_potential = update_weights();
    add_scaled(total_losses_, 1, losses);
    gap_ += std::max(0.0, expected_loss - (update_weights() - previous_potential));
    update_weights();
  }

  // Multiplies the total losses and the mixability gap by `discount_factor`.
  void apply_discount(double discount_factor) {
    scale_vector(total_losses_, discount_factor);
    gap_ = std::max(initial_gap, discount_factor * gap_);
    update_weights();
  }

  // Replaces the experts' total losses.
  void set_total_losses(VectorView total_losses) {
    total_losses_.assign(total_losses.begin(), total_losses.end());
    update_weights();
  }

 private:
  static constexpr double initial_gap = 0.01;

  // Sets the weights, and returns the potential min L - ln(sum of exp(-eta (L - min L)))/eta.
  double update_weights() {
    const double eta = std::log(std::max(static_cast<double>(total_losses_.size()), 2.0)) / gap_;
    const double min_loss = std::ranges::min(total_losses_);
    double weight_sum = 0;
    for (std::size_t k = 0; k < total_losses_.size(); ++k)
      weight_sum += weights_[k] = std::exp(-eta * (total_losses_[k] - min_loss));
    scale_vector(weights_, 1 / weight_sum);
    return min_loss - std::log(weight_sum) / eta;
  }

  Vector total_losses_;
  Vector weights_;
  double gap_ = initial_gap;
};

}  // namespace regretlab::structured
