#include "core/numeric/optimisation/linear_program.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regretlab {
namespace {

// Rows and objectives are scaled to a largest entry of 1, so a single tolerance suffices.
constexpr double zero_tolerance = 1e-10;
constexpr int pivots_before_restart = 500;

double compute_scale(VectorView x) {
  const double max_magnitude = max_abs(x);
  return max_magnitude > 0 ? max_magnitude : 1;
}

}  // namespace

LinearProgram::LinearProgram(const Matrix& a, VectorView b)
    : row_count_(a.rows()),
      variable_count_(a.cols()),
      dictionary_{Matrix(row_count_ + 1, variable_count_ + 2), std::vector<int>(row_count_),
                  std::vector<int>(variable_count_ + 1)},
      pivot_row_(variable_count_ + 2),
      pivot_column_(row_count_ + 1) {
  const Matrix constraints = a.transposed();
  for (int row = 0; row < row_count_; ++row) {
    const double row_scale = row_scales_.emplace_back(compute_scale(constraints.column(row)));
    for (int col = 0; col < variable_count_; ++col)
      dictionary_.table(row, col) = a(row, col) / row_scale;
    dictionary_.table(row, variable_count_) = -1;
    dictionary_.table(row, variable_count_ + 1) = b[row] / row_scale;
    dictionary_.basic_variables[row] = variable_count_ + row;
  }
  for (int col = 0; col < variable_count_; ++col) dictionary_.nonbasic_variables[col] = col;
  dictionary_.nonbasic_variables.back() = variable_count_ + row_count_;
  is_feasible_ = find_feasible_vertex();
  initial_dictionary_ = dictionary_;
}

// Phase one: relaxes every row by the artificial variable, and minimises that variable to zero.
bool LinearProgram::find_feasible_vertex() {
  const VectorView right_hand_sides =
      dictionary_.table.column(variable_count_ + 1).first(row_count_);
  const auto most_violated_entry = std::ranges::min_element(right_hand_sides);
  if (most_violated_entry == right_hand_sides.end() || *most_violated_entry >= 0) return true;
  const double tolerance = zero_tolerance * -*most_violated_entry;
  dictionary_.table(row_count_, variable_count_) = 1;
  apply_pivot(static_cast<int>(most_violated_entry - right_hand_sides.begin()), variable_count_);
  run_simplex(-1);
  if (dictionary_.table(row_count_, variable_count_ + 1) < -tolerance) return false;
  for (int row = 0; row < row_count_; ++row) {
    if (dictionary_.basic_variables[row] != variable_count_ + row_count_) continue;
    int pivot_col = 0;
    for (int col = 1; col <= variable_count_; ++col) {
      if (std::abs(dictionary_.table(row, col)) > std::abs(dictionary_.table(row, pivot_col)))
        pivot_col = col;
    }
    apply_pivot(row, pivot_col);
  }
  return true;
}

void LinearProgram::apply_pivot(int row, int col) {
  Matrix& table = dictionary_.table;
  const double inverse_pivot = 1 / table(row, col);
  std::ranges::copy(table.column(col), pivot_column_.begin());
  std::ranges::fill(table.column(col), 0);
  table(row, col) = 1;
  for (int j = 0; j < table.cols(); ++j) pivot_row_[j] = table(row, j) * inverse_pivot;
  add_outer(table, -1, pivot_column_, pivot_row_);
  for (int j = 0; j < table.cols(); ++j) table(row, j) = pivot_row_[j];
  std::swap(dictionary_.basic_variables[row], dictionary_.nonbasic_variables[col]);
  ++pivot_count_;
}

int LinearProgram::find_leaving_row(int col) const {
  int best_row = -1;
  double min_ratio = 0;
  for (int row = 0; row < row_count_; ++row) {
    if (dictionary_.table(row, col) <= zero_tolerance) continue;
    const double ratio =
        std::max(0.0, dictionary_.table(row, variable_count_ + 1)) / dictionary_.table(row, col);
    if (best_row < 0 || ratio < min_ratio ||
        (ratio == min_ratio &&
         dictionary_.basic_variables[row] < dictionary_.basic_variables[best_row])) {
      best_row = row;
      min_ratio = ratio;
    }
  }
  return best_row;
}

// Returns false if the objective is unbounded. `excluded_variable` never enters the basis. The
// variable with the steepest reduced cost enters, except after a degenerate pivot: then Bland's
// rule, which cannot cycle, is used.
bool LinearProgram::run_simplex(int excluded_variable) {
  for (bool is_degenerate = false;;) {
    int entering_col = -1;
    for (int col = 0; col <= variable_count_; ++col) {
      if (dictionary_.nonbasic_variables[col] == excluded_variable ||
          dictionary_.table(row_count_, col) >= -zero_tolerance)
        continue;
      if (entering_col < 0 || (is_degenerate ? dictionary_.nonbasic_variables[col] <
                                                   dictionary_.nonbasic_variables[entering_col]
                                             : dictionary_.table(row_count_, col) <
                                                   dictionary_.table(row_count_, entering_col))) {
        entering_col = col;
      }
    }
    if (entering_col < 0) return true;
    const int row = find_leaving_row(entering_col);
    if (row < 0) return false;
    is_degenerate = dictionary_.table(row, variable_count_ + 1) <= zero_tolerance;
    apply_pivot(row, entering_col);
  }
}

std::optional<double> LinearProgram::maximise(VectorView c, std::span<double> x) {
  if (pivot_count_ >
      pivots_before_restart) {  // Restart, so that rounding errors cannot accumulate.
    dictionary_ = initial_dictionary_;
    pivot_count_ = 0;
  }
  const double objective_scale = objective_scale_ = compute_scale(c);
  const auto get_cost = [&](int variable_index) {
    return variable_index < variable_count_ ? c[variable_index] / objective_scale : 0;
  };
  for (int row = 0; row < row_count_; ++row)
    pivot_column_[row] = get_cost(dictionary_.basic_variables[row]);
  for (int col = 0; col <= variable_count_; ++col) {
    dictionary_.table(row_count_, col) =
        dot(dictionary_.table.column(col).first(row_count_), pivot_column_) -
        get_cost(dictionary_.nonbasic_variables[col]);
  }
  if (!run_simplex(variable_count_ + row_count_)) return std::nullopt;
  std::ranges::fill(x, 0);
  for (int row = 0; row < row_count_; ++row) {
    if (dictionary_.basic_variables[row] < variable_count_)
      x[dictionary_.basic_variables[row]] = dictionary_.table(row, variable_count_ + 1);
  }
  return dot(c, x);
}

Vector LinearProgram::get_dual_values() const {
  Vector dual_values(row_count_);
  for (int col = 0; col <= variable_count_; ++col) {
    const int row = dictionary_.nonbasic_variables[col] - variable_count_;
    if (row < 0 || row == row_count_) continue;
    dual_values[row] =
        std::max(0.0, dictionary_.table(row_count_, col)) * objective_scale_ / row_scales_[row];
  }
  return dual_values;
}

}  // namespace regretlab
