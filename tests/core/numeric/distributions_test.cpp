#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/statistics/intervals.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/numeric/statistics/moment_accumulator.hpp"
#include "tests/core/support.hpp"

namespace regretlab {
namespace {

double compute_first_best_probability(const std::vector<Beta>& distributions) {
  return compute_probability_of_best(distributions).front();
}

// P(Beta(a, b) > Beta(c, d)) for an integer a, as a finite sum.
double compute_exact_probability(int a, double b, double c, double d) {
  const auto compute_log_beta = [](long double x, long double y) {
    return std::lgamma(x) + std::lgamma(y) - std::lgamma(x + y);
  };
  long double sum = 0;
  for (int i = 0; i < a; ++i)
    sum += std::exp(compute_log_beta(c + i, b + d) - compute_log_beta(1 + i, b) -
                    compute_log_beta(c, d)) /
           (b + i);
  return static_cast<double>(sum);
}

TEST(ProbabilityOfBest, MatchesReferenceValues) {
  using testing::get_reference_value;
  EXPECT_NEAR(compute_first_best_probability({{9, 8}, {5, 8}}),
              get_reference_value("prob_best/slide_table"), 1e-9);
  EXPECT_NEAR(compute_first_best_probability({{8, 7}, {4, 7}}),
              get_reference_value("prob_best/counts_as_parameters"), 1e-9);
  EXPECT_NEAR(compute_first_best_probability({{9, 5}, {8, 8}}),
              get_reference_value("prob_best/transposed"), 1e-9);
  EXPECT_NEAR(compute_first_best_probability({{8, 9}, {8, 5}}),
              get_reference_value("prob_best/columns_swapped"), 1e-9);
  EXPECT_NEAR(compute_first_best_probability({{8.5, 7.5}, {4.5, 7.5}}),
              get_reference_value("prob_best/jeffreys"), 1e-9);
  const auto three_arm_probabilities =
      compute_probability_of_best(std::vector<Beta>{{9, 8}, {5, 8}, {1, 1}});
  for (int arm = 0; arm < 3; ++arm)
    EXPECT_NEAR(three_arm_probabilities[arm], get_reference_value("prob_best/three_arms")[arm],
                1e-9);
  EXPECT_NEAR(compute_probability_of_best(std::vector<Gaussian>{{0.4, 0.2}, {0.1, 0.5}})[0],
              get_reference_value("prob_best/gaussian"), 1e-9);
}

TEST(ProbabilityOfBest, MatchesTheFiniteSumForAnyShapes) {
  Rng rng(Key(1));
  const auto draw_shape = [&] { return 1e-6 * std::pow(1e12, rng.uniform()); };
  for (int trial_index = 0; trial_index < 150; ++trial_index) {
    const int a = 1 + rng.uniform_int(40);
    const double b = draw_shape();
    const double c = draw_shape();
    const double d = draw_shape();
    ASSERT_NEAR(compute_first_best_probability({{static_cast<double>(a), b}, {c, d}}),
                compute_exact_probability(a, b, c, d), 1e-8)
        << a << " " << b << " " << c << " " << d;
  }
}

TEST(ProbabilityOfBest, HandlesConcentratedAndDiffuseDistributions) {
  EXPECT_NEAR(compute_first_best_probability({{7e8, 3e8}, {1, 1}, {1, 1}}), 0.49, 1e-6);
  EXPECT_NEAR(compute_probability_of_best(std::vector<Gaussian>{{1e9 + 1, 1e-21}, {1e9, 1}})[0],
              0.841344746069, 1e-9);
}

// Beta(a, 1) has cdf x^a, so each arm's probability is its a divided by the sum of all a.
TEST(ProbabilityOfBest, MatchesClosedFormForManyArms) {
  std::vector<Beta> distributions(30'000, {.alpha = 1, .beta = 1});
  distributions.front().alpha = 10'001;
  EXPECT_NEAR(compute_first_best_probability(distributions), 10'001 / 40'000.0, 1e-8);

  distributions.resize(500);
  for (double alpha = 1; Beta& distribution : distributions) distribution.alpha = alpha++;
  const auto probabilities = compute_probability_of_best(distributions);
  for (int arm = 0; arm < 500; ++arm) ASSERT_NEAR(probabilities[arm], (arm + 1) / 125'250.0, 1e-10);
}

Moments compute_moments(const std::vector<double>& values) {
  MomentAccumulator accumulator;
  accumulator.add_values(values);
  return accumulator.get_moments();
}

TEST(Moments, MergedMomentsEqualPooledSampleMoments) {
  Moments merged_moments;
  merged_moments.merge(compute_moments({1e9 + 1, 1e9 + 2}));
  merged_moments.merge(compute_moments({1e9 + 3, 1e9 + 4, 1e9 + 10}));
  EXPECT_DOUBLE_EQ(merged_moments.mean, 1e9 + 4);
  EXPECT_NEAR(merged_moments.standard_error(), std::sqrt(12.5 / 5), 1e-7);
  EXPECT_EQ(compute_moments({0.1, 0.1, 0.1}).standard_error(), 0);
}

TEST(Moments, CriticalValuesMatchStudentT) {
  EXPECT_NEAR(compute_critical_value(2), 12.7062, 1e-4);
  EXPECT_NEAR(compute_critical_value(11), 2.2281, 1e-4);
  EXPECT_NEAR(compute_critical_value(1e7), 1.95996, 1e-4);
}

}  // namespace
}  // namespace regretlab
