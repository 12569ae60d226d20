#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// Two arms' means differ by at most L times the distance between their positions.
class LipschitzStructure final : public Structure {
 public:
  static constexpr std::string_view id = "lipschitz";

  // `positions` must be increasing.
  LipschitzStructure(const RewardFamily& reward_family, double lipschitz_constant,
                     VectorView positions);

  // The maximum difference between the means of arms `a` and `b`.
  double get_max_difference(int a, int b) const { return std::abs(offsets_[a] - offsets_[b]); }

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override;
  void project(WeightedSample sample, Vector& projection) override;
  std::optional<std::vector<Vector>> list_confusing_alternatives(VectorView means,
                                                                 int best_arm) const override;

 private:
  struct Slope {
    double value = 0;
    double derivative = 0;  // The derivative of `value`.
  };

  // The per-arm inputs of a slope, stored together for locality.
  struct ArmTerm {
    double mean;
    double weight;
    double variance;  // Bernoulli variance at `mean`.
    double max_step;  // Maximum difference from the mean of the arm to the left.
    double tilt = 0;
  };

  // Dynamic programming along the arms. roots[k] is the optimal mean of arm k when only arm k and
  // the arms in `direction` from it are counted.
  struct SideRoots {
    int direction;
    Vector roots;
  };

  // An arm whose mean is fixed at some z, with the sides that it constrains.
  struct PinnedArm {
    int arm;
    std::array<const SideRoots*, 2> sides;
  };

  // Adds to `sum` the derivative in z of the cost of one arm at z, including its tilt.
  void add_arm_slope(Slope& sum, const ArmTerm& term, double z) const;
  // Adds to `sum` the derivative in z of the minimum cost of the arms on one side of arm k.
  void add_side_slope(Slope& sum, const SideRoots& side, int k, double z) const;
  Slope compute_slope(std::initializer_list<PinnedArm> pinned_arms, double z) const;
  // Returns a point of (low, high) next to a kink, where the constraint between arm k and another
  // arm becomes active.
  std::optional<double> find_point_near_kink(const SideRoots& side, int k, double low,
                                             double high) const;
  // Returns such a point for any of `pinned_arms`, or else the midpoint of (low, high).
  double choose_next_probe(std::initializer_list<PinnedArm> pinned_arms, double low,
                           double high) const;
  // Returns the common mean z of `pinned_arms` that minimises the cost.
  double find_slope_root(std::initializer_list<PinnedArm> pinned_arms, double initial_guess,
                         double low, double high) const;
  void update_root(SideRoots& side, int k, std::optional<double> initial_guess) const;
  void update_roots(SideRoots& side) const;
  // Writes the optimal means on one side of arm k to `fitted_means`, given fitted_means[k].
  void propagate_means(const SideRoots& side, int k, Vector& fitted_means) const;
  // Minimises the cost over M.
  void fit_projection(WeightedSample sample, Vector& fitted_means);
  // Minimises cost + tilt (lambda[arm] - lambda[challenger]) over M.
  void fit_tilted(int arm, int challenger, double tilt, Vector& fitted_means);
  // The change in the mean of `arm` per unit of tilt, counting the arms linked to it by active
  // constraints; 0 if `other_arm` is one of those.
  double compute_tilt_sensitivity(const Vector& fitted_means, int arm, int other_arm) const;
  // The cost of `fitted_means` minus the cost of `projection_`.
  double compute_excess_cost(WeightedSample sample, const Vector& fitted_means) const;
  // A fast lower bound on the excess cost when the mean of `arm` is moved to z.
  double bound_excess_cost(WeightedSample sample, int arm, double z) const;
  // True if fast lower bounds show that equalising the two arms costs more than `cost_limit`.
  bool exceeds_cost_limit(WeightedSample sample, int arm, int challenger, double cost_limit) const;
  // Computes the best fit in which the two arms are equal. Returns false if its cost must exceed
  // `cost_limit`.
  bool fit_equal_means(WeightedSample sample, int arm, int challenger, double cost_limit);
  // Like fit_equal_means(), by tilting `arm` down and `challenger` up, starting from the tilt
  // `initial_guess`.
  bool tilt_until_equal(WeightedSample sample, int arm, int challenger, double cost_limit,
                        double initial_guess);

  Vector offsets_;  // L times each position.
  std::vector<ArmTerm> terms_;
  SideRoots left_{-1};
  SideRoots right_{1};
  SideRoots tilted_left_{-1};
  SideRoots tilted_right_{1};
  // Every fitted mean lies in [min_mean_, max_mean_].
  double min_mean_ = 0;
  double max_mean_ = 0;
  double tolerance_ = 0;  // Absolute tolerance of a root.
  Vector projection_;
  Vector projection_costs_;
  double total_projection_cost_ = 0;
  Vector second_fit_;
  Vector trial_fit_;
};

}  // namespace regretlab::structured
