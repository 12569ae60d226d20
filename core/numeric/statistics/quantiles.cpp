#include "core/numeric/statistics/quantiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace regretlab {

std::vector<double> compute_quantiles(std::vector<double> values, std::span<const double> levels) {
  std::sort(values.begin(), values.end());  // NOLINT(modernize-use-ranges): precompiled in libc++.
  std::vector<double> quantile_values;
  for (const double level : levels) {
    const double position = level * static_cast<double>(values.size() - 1);
    const auto lower_index = static_cast<std::size_t>(position);
    quantile_values.push_back(std::lerp(values[lower_index],
                                        values[std::min(lower_index + 1, values.size() - 1)],
                                        position - static_cast<double>(lower_index)));
  }
  return quantile_values;
}

std::vector<double> compute_quantile_curves(std::span<const float> curves, std::size_t point_count,
                                            std::span<const double> levels) {
  std::vector<double> quantile_curves(levels.size() * point_count);
  std::vector<double> values(curves.size() / point_count);
  for (std::size_t index = 0; index < point_count; ++index) {
    for (std::size_t run_index = 0; run_index < values.size(); ++run_index)
      values[run_index] = curves[run_index * point_count + index];
    for (std::size_t level_index = 0; const double quantile : compute_quantiles(values, levels))
      quantile_curves[level_index++ * point_count + index] = quantile;
  }
  return quantile_curves;
}

BoxPlot compute_box_plot(const std::vector<double>& values) {
  const auto quartiles = compute_quantiles(values, std::array{0.25, 0.5, 0.75});
  BoxPlot box{quartiles[0], quartiles[0], quartiles[1], quartiles[2], quartiles[2]};
  const double max_whisker_length = 1.5 * (box.upper_quartile - box.lower_quartile);
  for (const double value : values) {
    if (value >= box.lower_quartile - max_whisker_length) box.low = std::min(box.low, value);
    if (value <= box.upper_quartile + max_whisker_length) box.high = std::max(box.high, value);
  }
  return box;
}

std::vector<double> compute_histogram(std::span<const double> values, double first_edge,
                                      double bin_width, int bin_count) {
  // Regret is a sum of gaps, so it often equals a bin edge up to rounding error.
  constexpr double edge_tolerance = 1e-7;
  std::vector<double> fractions(bin_count);
  for (const double value : values) {
    fractions[static_cast<int>(
        std::clamp((value - first_edge) / bin_width + edge_tolerance, 0.0, bin_count - 1.0))] += 1;
  }
  for (double& fraction : fractions) fraction /= static_cast<double>(values.size());
  return fractions;
}

}  // namespace regretlab
