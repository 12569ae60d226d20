#pragma once

#include <optional>
#include <vector>

#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// Maximises c'x subject to A x <= b and x >= 0, by the simplex method. For A x >= b, negate the
// row. Each call of maximise() starts from the previous optimal vertex, and does not allocate.
class LinearProgram {
 public:
  LinearProgram(const Matrix& a, VectorView b);

  bool is_feasible() const { return is_feasible_; }

  // Writes a maximiser to `x` and returns the maximum; nullopt if it is unbounded. Requires
  // is_feasible().
  std::optional<double> maximise(VectorView c, std::span<double> x);

  // After maximise(): the increase in the maximum per unit increase of each entry of b.
  Vector get_dual_values() const;

 private:
  // Expresses each basic variable, and in the last row the objective, as the last column minus a
  // combination of the nonbasic variables. Variables are numbered x, then slacks, then one
  // artificial variable.
  struct Dictionary {
    Matrix table;
    std::vector<int> basic_variables;
    std::vector<int> nonbasic_variables;
  };

  bool find_feasible_vertex();
  void apply_pivot(int row, int col);
  bool run_simplex(int excluded_variable);
  int find_leaving_row(int col) const;

  int row_count_;
  int variable_count_;
  Dictionary dictionary_;
  Dictionary initial_dictionary_;
  Vector pivot_row_;
  Vector pivot_column_;
  Vector row_scales_;
  double objective_scale_ = 1;
  int pivot_count_ = 0;
  bool is_feasible_;
};

}  // namespace regretlab
