#include "core/numeric/statistics/significance.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace regretlab {
namespace {

TEST(Significance, LowerNeedsThreeCombinedStandardErrors) {
  // 2 * 10 + 3 * hypot(2 * 1.5, 4) = 35.
  EXPECT_TRUE(is_significantly_lower({10, 1.5}, {35.01, 4}, 2));
  EXPECT_FALSE(is_significantly_lower({10, 1.5}, {34.99, 4}, 2));
}

TEST(Significance, DifferenceMatchesTheSelfNormalisedSum) {
  // For 100 differences of +1 or -1, the test is |sum d| > 50.
  const auto is_significant = [](double sum) {
    const double mean = sum / 100;
    return is_significant_difference({mean, std::sqrt((1 - mean * mean) / 99)}, 100, 0);
  };
  EXPECT_TRUE(is_significant(52));
  EXPECT_TRUE(is_significant(-52));
  EXPECT_FALSE(is_significant(48));
  EXPECT_FALSE(is_significant_difference({1, 0}, 100, 1));
}

TEST(Significance, NanFailsTheClaim) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  EXPECT_FALSE(is_significantly_lower({not_a_number, 1}, {10, 1}, 1));
  EXPECT_TRUE(is_significant_difference({not_a_number, 1}, 100, 0));
}

}  // namespace
}  // namespace regretlab
