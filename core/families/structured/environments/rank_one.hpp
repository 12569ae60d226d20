#pragma once

#include <array>

#include <string_view>
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// Arm a * cols + b has mean u_a v_b, with u and v in [0, 1]. Fits alternate between u and v. For
// Bernoulli rewards that finds the global minimum; for Gaussian ones it is a heuristic.
class RankOneStructure final : public Structure {
 public:
  static constexpr std::string_view id = "rank1";

  RankOneStructure(const RewardFamily& reward_family, int row_count, int column_count)
      : Structure(row_count * column_count, reward_family), sizes_{row_count, column_count} {}

  bool have_same_row_or_column(int a, int b) const {
    return get_line(0, a) == get_line(0, b) || get_line(1, a) == get_line(1, b);
  }

  void visit_alternatives(WeightedSample sample, int arm,
                          const AlternativeVisitor& visit_alternative) override;
  void project(WeightedSample sample, Vector& projection) override;
  std::optional<std::vector<Vector>> list_confusing_alternatives(VectorView means,
                                                                 int best_arm) const override;

 private:
  // Axis 0 is the rows, and axis 1 the columns. The factor of `challenger_line` must be at least
  // that of `arm_line`.
  struct OrderConstraint {
    int axis = 0;
    int arm_line = 0;
    int challenger_line = 0;
  };

  int get_line(int axis, int arm) const { return axis == 0 ? arm / sizes_[1] : arm % sizes_[1]; }
  int get_arm(int axis, int line, int cross_line) const {
    return axis == 0 ? line * sizes_[1] + cross_line : cross_line * sizes_[1] + line;
  }

  // The optimal common factor of `lines`, given the factors of the other axis.
  double fit_common_factor(WeightedSample sample, int axis, std::initializer_list<int> lines) const;
  void fit_alternating(WeightedSample sample, OrderConstraint constraint, Vector& fitted_means);

  std::array<int, 2> sizes_;
  std::array<Vector, 2> factors_;
};

}  // namespace regretlab::structured
