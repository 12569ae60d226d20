#include "core/experiment/execution/summary.hpp"

#include <algorithm>
#include "core/numeric/statistics/intervals.hpp"

namespace regretlab {

Summary Summary::deserialise(std::span<const double> flat_values) {
  Summary summary(std::vector<Moments>(flat_values.size() / 3));
  for (std::size_t offset = 1; Moments& cell : summary.cells_) {
    cell = {.count = flat_values.front(),
            .mean = flat_values[offset],
            .sum_of_squares = flat_values[offset + 1],
            .value_range = flat_values[offset + 2]};
    offset += 3;
  }
  return summary;
}

std::vector<double> Summary::serialise() const {
  std::vector<double> flat_values(1 + 3 * cells_.size(), get_run_count());
  for (std::size_t offset = 1; const Moments& cell : cells_) {
    flat_values[offset++] = cell.mean;
    flat_values[offset++] = cell.sum_of_squares;
    flat_values[offset++] = cell.value_range;
  }
  return flat_values;
}

void Summary::merge(const Summary& later_summary) {
  for (std::size_t cell_index = 0; cell_index < cells_.size(); ++cell_index)
    cells_[cell_index].merge(later_summary.cells_.at(cell_index));
}

std::vector<double> Summary::get_means() const {
  std::vector<double> means(cells_.size());
  // A mean that is negligible relative to the spread is rounding error from cancellation, so it is
  // set to 0.
  std::ranges::transform(cells_, means.begin(), [](const Moments& cell) {
    return cell.mean * cell.mean * cell.count < 1e-24 * cell.sum_of_squares ? 0 : cell.mean;
  });
  return means;
}

std::vector<double> Summary::get_standard_errors() const {
  std::vector<double> standard_errors(cells_.size());
  const double unobserved_error = bound_unobserved_probability(get_run_count()) /
                                  compute_critical_value(std::max(get_run_count(), 2.0));
  std::ranges::transform(cells_, standard_errors.begin(), [&](const Moments& cell) {
    return cell.count > 1 && cell.value_range > 0 && !cell.has_variance()
               ? unobserved_error * cell.value_range
               : cell.standard_error();
  });
  return standard_errors;
}

}  // namespace regretlab
