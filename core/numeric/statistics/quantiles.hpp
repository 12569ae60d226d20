#pragma once

// Quantiles, box plots and histograms. Samples must not be empty.
#include <span>
#include <vector>

namespace regretlab {

// Returns the quantile at each of `levels`, interpolating between order statistics (Hyndman and
// Fan's definition 7).
std::vector<double> compute_quantiles(std::vector<double> values, std::span<const double> levels);

// `curves` are concatenated and each have `point_count` points. Returns the pointwise quantile
// curve for each of `levels`, also concatenated.
std::vector<double> compute_quantile_curves(std::span<const float> curves, std::size_t point_count,
                                            std::span<const double> levels);

// Tukey's box plot. The whiskers extend to the most extreme values within 1.5 interquartile ranges
// of the box.
struct BoxPlot {
  double low, lower_quartile, median, upper_quartile, high;
};

BoxPlot compute_box_plot(const std::vector<double>& values);

// Returns the fraction of `values` in each of `bin_count` bins of `bin_width`, beginning at
// `first_edge`. A bin includes its lower edge; the last bin includes both edges.
std::vector<double> compute_histogram(std::span<const double> values, double first_edge,
                                      double bin_width, int bin_count);

}  // namespace regretlab
