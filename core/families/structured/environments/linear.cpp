#include "core/families/structured/environments/linear.hpp"

#include "core/families/structured/kernels/gram_schmidt.hpp"
#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {
namespace {

Matrix compute_basis(const Matrix& vectors) {
  const Vector ones(vectors.rows(), 1);
  Matrix columns = vectors;
  int rank = 0;
  for (int column_index = 0; column_index < vectors.cols(); ++column_index) {
    std::ranges::copy(vectors.column(column_index), columns.column(rank).begin());
    const double residual_norm = orthogonalise_column(columns, rank, ones);
    if (residual_norm > 1e-9 * max_abs(vectors.column(column_index)))
      scale_vector(columns.column(rank++), 1 / residual_norm);
  }
  Matrix basis(vectors.rows(), rank);
  std::ranges::copy(columns.entries().first(basis.entries().size()), basis.entries().begin());
  return basis;
}

}  // namespace

LinearStructure::LinearStructure(const RewardFamily& reward_family, const Matrix& vectors)
    : Structure(vectors.rows(), reward_family), basis_(compute_basis(vectors)) {
  const auto have_equal_rows = [&](int a, int b) {
    for (int column_index = 0; column_index < get_rank(); ++column_index) {
      if (std::abs(basis_(a, column_index) - basis_(b, column_index)) > 1e-10) return false;
    }
    return true;
  };
  for (int arm = 0; arm < arm_count_; ++arm) {
    int first_match = 0;
    while (!have_equal_rows(first_match, arm)) ++first_match;
    first_equivalent_arms_.push_back(first_match == arm ? arm
                                                        : first_equivalent_arms_[first_match]);
  }
}

void LinearStructure::whiten_basis(VectorView weights) {
  whitened_basis_ = basis_;
  orthonormalise_columns(whitened_basis_, weights);
}

void LinearStructure::project(WeightedSample sample, Vector& projection) {
  whiten_basis(sample.weights);
  projection.assign(arm_count_, 0);
  for (int column_index = 0; column_index < get_rank(); ++column_index) {
    add_scaled(
        projection,
        compute_weighted_dot(sample.weights, sample.means, whitened_basis_.column(column_index)),
        whitened_basis_.column(column_index));
  }
}

// With a = x_arm - x_challenger, theta moves along G^-1 a until the two arms tie.
void LinearStructure::visit_alternatives(WeightedSample sample, int arm,
                                         const AlternativeVisitor& visit_alternative) {
  project(sample, projection_);
  for (int challenger = 0; challenger < arm_count_; ++challenger) {
    if (first_equivalent_arms_[challenger] != challenger || are_equivalent(arm, challenger))
      continue;
    const auto compute_difference = [&](int column_index) {
      return whitened_basis_(arm, column_index) - whitened_basis_(challenger, column_index);
    };
    double squared_distance = 0;
    for (int column_index = 0; column_index < get_rank(); ++column_index)
      squared_distance += compute_difference(column_index) * compute_difference(column_index);
    const double step =
        std::max(0.0, projection_[arm] - projection_[challenger]) / squared_distance;
    lambda_ = projection_;
    for (int column_index = 0; column_index < get_rank(); ++column_index)
      add_scaled(lambda_, -step * compute_difference(column_index),
                 whitened_basis_.column(column_index));
    visit_alternative(lambda_);
  }
}

double LinearStructure::compute_max_squared_width(VectorView weights) {
  whiten_basis(weights);
  const Matrix whitened_rows = whitened_basis_.transposed();
  double max_squared_width = 0;
  for (int arm = 0; arm < arm_count_; ++arm)
    max_squared_width =
        std::max(max_squared_width, dot(whitened_rows.column(arm), whitened_rows.column(arm)));
  return max_squared_width;
}

// Swaps in any arm whose coefficient exceeds 1. Each swap multiplies the determinant by that
// coefficient.
std::vector<int> LinearStructure::find_barycentric_spanner() const {
  Matrix coefficients = basis_;
  std::vector<int> spanner(get_rank(), -1);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (int slot_index = 0; slot_index < get_rank(); ++slot_index) {
      const auto column = coefficients.column(slot_index);
      const auto pivot = std::ranges::max_element(column, {}, [](double x) { return std::abs(x); });
      if (spanner[slot_index] >= 0 && std::abs(*pivot) <= 1 + 1e-9) continue;
      const int arm = spanner[slot_index] = static_cast<int>(pivot - column.begin());
      scale_vector(column, 1 / *pivot);
      for (int other_slot_index = 0; other_slot_index < get_rank(); ++other_slot_index) {
        if (other_slot_index != slot_index)
          add_scaled(coefficients.column(other_slot_index), -coefficients(arm, other_slot_index),
                     column);
      }
      has_changed = true;
    }
  }
  return spanner;
}

StructureKind declare_linear_structure() {
  return {
      {{.id = LinearStructure::id,
        .title = "Linear",
        .summary =
            "Each mean is the inner product of the arm's known vector with one unknown vector."},
       {declare_table("arms", "Vectors", Required{}, wide_range,
                      "One row for each arm. This structure needs Gaussian rewards.")}},
      [](const JsonReader& input, int arm_count,
         const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
        if (!reward_family.is_gaussian())
          throw InputError("kind", "`linear` needs Gaussian rewards");
        const Matrix vectors = input.get_table("arms");
        check_per_arm_length("arms", vectors.rows(), arm_count);
        if (vectors.cols() > max_arm_count)
          throw InputError("arms", "has more than " + to_text(max_arm_count) + " columns");
        return std::make_unique<LinearStructure>(reward_family, vectors);
      }};
}

}  // namespace regretlab::structured
