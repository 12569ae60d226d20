#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "core/numeric/random/rng.hpp"

namespace regretlab {

// Draws an index with probability proportional to its weight, never one of weight 0. `weights` must
// sum to `total_weight`.
inline int draw_weighted_index(const std::vector<double>& weights, double total_weight, Rng& rng) {
  double remaining_mass = rng.uniform() * total_weight;
  int item_index = 0;
  if (weights.size() <= 16) {
    // Scanning to the end is cheaper than a mispredicted early exit.
    for (const double weight : std::span(weights).first(weights.size() - 1))
      item_index += (remaining_mass -= weight) > 0 ? 1 : 0;
  } else {
    while (item_index + 1 < std::ssize(weights) && remaining_mass > weights[item_index])
      remaining_mass -= weights[item_index++];
  }
  while (item_index > 0 && weights[item_index] == 0) --item_index;
  return item_index;
}

// Probabilities proportional to exp(score * inverse_temperature). The maximum score is subtracted
// first, to avoid overflow.
class SoftmaxSampler {
 public:
  explicit SoftmaxSampler(int size) : probabilities_(size, 1.0 / size) {}

  void set_scores(const auto& scores, double inverse_temperature) {
    const auto size = static_cast<int>(probabilities_.size());
    double max_score = -std::numeric_limits<double>::infinity();
    for (int item_index = 0; item_index < size; ++item_index)
      max_score = std::max(max_score, scores[item_index]);
    double total_weight = 0;
    for (int item_index = 0; item_index < size; ++item_index) {
      total_weight += probabilities_[item_index] =
          std::exp((scores[item_index] - max_score) * inverse_temperature);
    }
    for (double& probability : probabilities_) probability /= total_weight;
  }

  int draw_index(Rng& rng) const { return draw_weighted_index(probabilities_, 1, rng); }

  const std::vector<double>& probabilities() const { return probabilities_; }

 private:
  std::vector<double> probabilities_;
};

}  // namespace regretlab
