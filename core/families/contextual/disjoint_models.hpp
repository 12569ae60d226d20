#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "core/families/contextual/policy.hpp"
#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/linalg/inverse_gram_factor.hpp"

namespace regretlab::contextual {

struct DisjointSettings : PolicyDefaults {
  double lambda;
  Ties ties;

  PolicyDescriptor describe_as(const KindMetadata& metadata, const Field& policy_field) {
    return {metadata,
            {policy_field,
             bind_field(lambda, declare_number("lambda", "Regulariser λ", 1.0, {1e-6, 1e6},
                                               {0.01, 100}, "Each arm's V starts at λI.")),
             bind_field(ties, make_ties_parameter())}};
  }
};

// A ridge regression for each arm, updated only when that arm is played (Li and others, 2010).
template <class Self>
class DisjointModels : public Learner {
 public:
  void learn(VectorView context, int arm, double reward, Rng& /*rng*/) final {
    InverseGramFactor& precision = precisions_[arm];
    precision.update_estimate(weights_.column(arm), context, reward,
                              precision.add_outer_product(context));
  }

  VectorView get_estimates() const final { return estimates_; }
  VectorView get_scores() const final { return scores_; }
  std::unique_ptr<Learner> clone() const final {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  friend Self;

  DisjointModels(const Problem& problem, const DisjointSettings& settings)
      : ties_(settings.ties),
        precisions_(problem.arm_count, InverseGramFactor(problem.dimension, settings.lambda)),
        weights_(problem.dimension, problem.arm_count),
        estimates_(problem.arm_count),
        scores_(problem.arm_count) {}

  // Returns sqrt(x'V^-1 x) for x = `context` and the V of `arm`.
  double compute_width(int arm, VectorView context) {
    return std::sqrt(precisions_[arm].compute_squared_width(context));
  }

  // Sets each arm's score to its predicted reward plus compute_bonus(arm).
  void compute_scores(VectorView context, auto compute_bonus) {
    multiply_transposed(weights_, context, estimates_);
    argmax_.clear();
    for (int arm = 0; arm < weights_.cols(); ++arm)
      argmax_.add_candidate(arm, scores_[arm] = estimates_[arm] + compute_bonus(arm));
  }

  int select_best_arm(Rng& rng) { return argmax_.pick_item(ties_, rng); }

  Ties ties_;
  std::vector<InverseGramFactor> precisions_;
  Matrix weights_;  // A column for each arm.
  Vector estimates_;
  Vector scores_;
  Argmax argmax_;
};

}  // namespace regretlab::contextual
