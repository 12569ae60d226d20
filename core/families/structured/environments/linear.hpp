#pragma once

#include <string_view>
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// Arm k has mean x_k . theta, for known vectors x_k. Gaussian rewards only.
class LinearStructure final : public Structure {
 public:
  static constexpr std::string_view id = "linear";

  // `vectors` has one row per arm. The rows need not span their space, nor be distinct.
  LinearStructure(const RewardFamily& reward_family, const Matrix& vectors);

  int get_rank() const { return basis_.cols(); }
  bool are_equivalent(int a, int b) const override {
    return first_equivalent_arms_[a] == first_equivalent_arms_[b];
  }

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override;
  void project(WeightedSample sample, Vector& projection) override;

  // Returns get_rank() arms such that every arm is a combination of them with coefficients in [-1,
  // 1].
  std::vector<int> find_barycentric_spanner() const;

  // The largest x' G^-1 x over the arms, where G is the sum of weight * x x'.
  double compute_max_squared_width(VectorView weights);

 private:
  void whiten_basis(VectorView weights);

  Matrix basis_;           // Orthonormal columns that span all possible mean vectors.
  Matrix whitened_basis_;  // A basis of the same span, in which G is the identity.
  std::vector<int> first_equivalent_arms_;
  Vector projection_;
};

}  // namespace regretlab::structured
