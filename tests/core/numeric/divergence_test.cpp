#include "core/numeric/distributions/divergence.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/numeric/distributions/divergence_lanes.hpp"
#include "tests/core/support.hpp"

namespace regretlab {
namespace {

// Reference implementation of kl_upper(): bisection in extended precision.
double bisect_kl_upper(long double p, long double max_divergence) {
  const auto compute_kl_term = [](long double x, long double y) {
    return x > 0 ? x * std::log(x / y) : 0;
  };
  long double low = p;
  long double high = 1;
  for (int iteration = 0; iteration < 62; ++iteration) {
    const long double q = (low + high) / 2;
    (compute_kl_term(p, q) + compute_kl_term(1 - p, 1 - q) > max_divergence ? high : low) = q;
  }
  return static_cast<double>(low);
}

TEST(KlUpper, MatchesReferenceValues) {
  for (const Json& entry : testing::find_references("kl_index/")) {
    const auto setting_text = entry["setting"].get<std::string>();
    const auto arguments = testing::parse_numbers(setting_text.substr(setting_text.find(';')));
    EXPECT_NEAR(kl_upper(arguments[0], arguments[2] / arguments[1]), entry["value"], 1e-9)
        << setting_text;
  }
}

TEST(KlUpper, IsExactAtMeanZero) {
  EXPECT_DOUBLE_EQ(kl_upper(0, std::log(100) / 10), 1 - std::pow(100, -0.1));
}

TEST(KlUpper, AgreesWithBisectionAndLiesBetweenItsBounds) {
  Rng rng(Key(1));
  for (int trial_index = 0; trial_index < 5000; ++trial_index) {
    const double pull_count = std::round(std::pow(1e9, rng.uniform()));
    const double p = std::round(pull_count * rng.beta(0.2, 0.2)) / pull_count;
    const double max_divergence = 30 * std::pow(1e-3, rng.uniform()) / pull_count;
    const double q = kl_upper(p, max_divergence);
    ASSERT_NEAR(q, bisect_kl_upper(p, max_divergence), 1e-11) << p << " " << max_divergence;
    const auto broadcast_value = [](double x) { return Floats(static_cast<float>(x)); };
    const auto [low, high] = bracket_kl_upper(broadcast_value(p), broadcast_value(1 - p),
                                              broadcast_value(max_divergence));
    ASSERT_LE(p + low.first(), q + 1e-15) << p << " " << max_divergence;
    ASSERT_GE(p + high.first(), q - 1e-15) << p << " " << max_divergence;
    ASSERT_LE(high.first() - low.first(), 0.06 * (q - p) + 1e-8) << p << " " << max_divergence;
  }
}

TEST(BernoulliKl, HandlesEndpointsAndCloseMeans) {
  EXPECT_EQ(bernoulli_kl(0, 0), 0);
  EXPECT_DOUBLE_EQ(bernoulli_kl(0, 0.5), std::numbers::ln2);
  EXPECT_DOUBLE_EQ(bernoulli_kl(1, 0.5), std::numbers::ln2);
  EXPECT_TRUE(std::isinf(bernoulli_kl(0.5, 1)));
  EXPECT_NEAR(bernoulli_kl(0.5, 0.5 + 0x1p-50) / 0x1p-99, 1, 1e-12);
}

TEST(Divergence, IntervalContainsMeanAtZeroDivergence) {
  for (const double mean : {0.1, 0.3, 1.0 / 3, 1e-20}) {
    EXPECT_LE(kl_lower(mean, 0), mean);
    EXPECT_GE(kl_upper(mean, 0), mean);
  }
}

}  // namespace
}  // namespace regretlab
