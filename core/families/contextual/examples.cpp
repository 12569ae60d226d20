#include "core/families/contextual/examples.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace regretlab::contextual {

Examples::Examples(Matrix table, bool should_standardise, bool has_intercept)
    : table_(std::move(table)),
      should_standardise_(should_standardise),
      has_intercept_(has_intercept) {}

const Matrix& Examples::contexts() const {
  if (!contexts_.empty()) return contexts_;
  Matrix feature_columns(get_row_count(), get_dimension());
  for (int feature_index = 0; feature_index < get_dimension(); ++feature_index) {
    const std::span<double> values = feature_columns.column(feature_index);
    for (int row_index = 0; row_index < get_row_count(); ++row_index)
      values[row_index] =
          feature_index < get_feature_count() ? get_feature(row_index, feature_index) : 1;
    if (!should_standardise_ || feature_index == get_feature_count()) continue;
    // Sum the offsets from the first value, so that a constant feature becomes exactly 0.
    double offset_sum = 0;
    for (const double value : values) offset_sum += value - values.front();
    const double mean = values.front() + offset_sum / get_row_count();
    for (double& value : values) value -= mean;
    const double variance = dot(values, values) / get_row_count();
    if (variance > 0) scale_vector(values, 1 / std::sqrt(variance));
  }
  contexts_ = feature_columns.transposed();
  return contexts_;
}

Matrix generate_clusters(int row_count, int label_count, double spread, Rng rng) {
  Matrix table(row_count, 3);
  for (int row_index = 0; row_index < row_count; ++row_index) {
    const int label = row_index % label_count;
    const double angle = 2 * std::numbers::pi * label / label_count;
    table(row_index, 0) = label + 1;
    table(row_index, 1) = std::cos(angle) + spread * rng.normal();
    table(row_index, 2) = std::sin(angle) + spread * rng.normal();
  }
  return table;
}

}  // namespace regretlab::contextual
