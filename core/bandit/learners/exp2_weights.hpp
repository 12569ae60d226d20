#pragma once

#include <cstdint>
#include <memory>

#include "core/numeric/linalg/inverse_gram_factor.hpp"
#include "core/numeric/optimisation/optimal_design.hpp"
#include "core/numeric/random/softmax_sampler.hpp"

namespace regretlab {

// Exp2: exponential weights on points whose rewards are linear and at most 1 in magnitude.
//
//   P(a) = (1 - gamma) exp(eta S(a))/Z + gamma pi(a),   gamma = eta g,
//
// for the G-optimal design pi. A reward x of the point A adds x a'Q^-1 A to each S(a), where Q =
// sum P(a) a a'.
class Exp2Weights {
 public:
  // `points` holds the points contiguously. At most `max_pending_count` rewards may be outstanding
  // at once.
  Exp2Weights(VectorView points, int dimension, double eta, int max_pending_count = 1);

  // sqrt(ln k/(3dn)), for k points that span d dimensions.
  static double compute_tuned_rate(VectorView points, int dimension, double horizon);

  int draw_point(Rng& rng);
  // `reward` belongs to the oldest pending draw.
  void learn(double reward);

  const OptimalDesign& design() const { return *design_; }
  double gamma() const { return gamma_; }
  // The probabilities used by the latest draw.
  const Vector& probabilities() const { return probabilities_; }
  double estimate_mean(int point_index) const {
    return reward_count_ > 0 ? total_scores_[point_index] / static_cast<double>(reward_count_) : 0;
  }

 private:
  void update_probabilities();
  std::span<double> get_pending_column(std::int64_t draw_index) {
    return pending_directions_.column(static_cast<int>(draw_index % pending_directions_.cols()));
  }

  std::shared_ptr<const OptimalDesign> design_;
  double eta_;
  double gamma_;
  Vector estimate_;  // S(a) is the dot product of this with the whitened a.
  Vector total_scores_;
  Vector probabilities_;
  SoftmaxSampler softmax_;
  InverseGramFactor gram_factor_;
  Matrix pending_directions_;  // Ring buffer of Q^-1 A for each pending draw.
  std::int64_t draw_count_ = 0;
  std::int64_t reward_count_ = 0;
  bool is_stale_ = true;
};

}  // namespace regretlab
