#include "core/numeric/statistics/quantiles.hpp"

#include <gtest/gtest.h>

#include <array>

namespace regretlab {
namespace {

TEST(Quantiles, InterpolateBetweenOrderStatistics) {
  EXPECT_EQ(compute_quantiles({10, 2, 1, 4}, std::array{0.0, 0.25, 0.5, 0.75, 1.0}),
            (std::vector<double>{1, 1.75, 3, 5.5, 10}));
  EXPECT_EQ(compute_quantiles({7}, std::array{0.05}), std::vector{7.0});
}

TEST(Quantiles, CurvesAreComputedPointwise) {
  const std::array<float, 6> curves{1, 30, 3, 10, 2, 50};
  EXPECT_EQ(compute_quantile_curves(curves, 2, std::array{0.0, 0.75}),
            (std::vector<double>{1, 10, 2.5, 40}));
}

TEST(BoxPlot, WhiskersEndAtTheLastValueWithinTheFences) {
  const BoxPlot box = compute_box_plot({-9, 1, 3, 4, 5, 6, 7, 13, 13.5});
  EXPECT_EQ((std::array{box.low, box.lower_quartile, box.median, box.upper_quartile, box.high}),
            (std::array<double, 5>{1, 3, 5, 7, 13}));
}

TEST(Histogram, AValueOnAnEdgeIsInTheUpperBinDespiteRounding) {
  EXPECT_EQ(compute_histogram(std::array{0.0, 0.7 - 0.4, 0.3, 0.4}, 0, 0.1, 4),
            (std::vector{0.25, 0.0, 0.0, 0.75}));
}

}  // namespace
}  // namespace regretlab
