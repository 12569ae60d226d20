#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>
#include <vector>

#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/random/beta_lanes.hpp"

namespace regretlab {
namespace {

using ScalarSampler = std::function<double()>;
using Cdf = std::function<double(double)>;

double compute_standard_normal_cdf(double x) { return Gaussian{.mean = 0, .variance = 1}.cdf(x); }

// Kolmogorov-Smirnov test at 500 order statistics. A correct sampler fails about once in 100,000
// seeds.
void expect_distribution(const ScalarSampler& draw_sample, const Cdf& cdf,
                         int sample_count = 20'000) {
  std::vector<double> sample(sample_count);
  std::ranges::generate(sample, draw_sample);
  std::ranges::sort(sample);
  double ks_distance = 0;
  for (int rank = 0; rank < sample_count; rank += sample_count / 500) {
    ks_distance = std::max(ks_distance, std::abs(cdf(sample[rank]) - (rank + 0.5) / sample_count));
  }
  EXPECT_LT(ks_distance * std::sqrt(sample_count), 2.5);
}

// The count above each of `thresholds` must be within 4.5 Poisson standard deviations of its
// expectation.
void expect_upper_tail(const ScalarSampler& draw_sample, const Cdf& cdf,
                       const std::vector<double>& thresholds) {
  constexpr int sample_count = 2'000'000;
  std::vector<double> tail_values;
  for (int i = 0; i < sample_count; ++i) {
    if (const double value = draw_sample(); value > thresholds.front())
      tail_values.push_back(value);
  }
  for (const double threshold : thresholds) {
    const double expected_count = sample_count * (1 - cdf(threshold));
    const auto observed_count =
        std::ranges::count_if(tail_values, [threshold](double value) { return value > threshold; });
    EXPECT_NEAR(static_cast<double>(observed_count), expected_count,
                4.5 * std::sqrt(expected_count))
        << "beyond " << threshold;
  }
}

ScalarSampler to_scalar_sampler(const std::function<Floats()>& draw_lanes) {
  return [draw_lanes, lanes = std::array<float, lane_count>{}, draw_index = 0]() mutable {
    if (draw_index % lane_count == 0) draw_lanes().store_unaligned(lanes.data());
    return lanes[draw_index++ % lane_count];
  };
}

// The cdf of a Beta draw's log-odds, with the exact exponential tails where a double underflows.
double compute_log_odds_cdf(Beta distribution, double z) {
  if (z > 0)
    return 1 - compute_log_odds_cdf({.alpha = distribution.beta, .beta = distribution.alpha},
                                    -std::max(z, 1e-300));
  if (z > -600) return distribution.cdf(1 / (1 + std::exp(-z)));
  const double log_beta = std::lgamma(distribution.alpha) + std::lgamma(distribution.beta) -
                          std::lgamma(distribution.alpha + distribution.beta);
  return std::exp(distribution.alpha * z - log_beta) / distribution.alpha;
}

TEST(Samplers, UniformsAreUniformOnTheOpenInterval) {
  PolicyRng rng(Key(1));
  const auto compute_uniform_cdf = [](double u) {
    EXPECT_TRUE(u > 0 && u < 1);
    return u;
  };
  expect_distribution([&] { return rng.uniform(); }, compute_uniform_cdf);
  expect_distribution(to_scalar_sampler([&] { return rng.lanes.uniform(); }), compute_uniform_cdf);
}

TEST(Samplers, UniformIntIsUniform) {
  Rng rng(Key(2));
  std::array<int, 7> value_counts{};
  for (int i = 0; i < 70'000; ++i) ++value_counts.at(rng.uniform_int(7));
  for (const int value_count : value_counts) EXPECT_NEAR(value_count, 10'000, 420);
}

TEST(Samplers, NeighbouringKeysGiveIndependentStreams) {
  std::uint64_t run_index = 0;
  const auto sum_first_draws = [&] {
    const Key key = Key(1).child(run_index++);
    return (Rng(key.child(0)).normal() + Rng(key.child(1)).normal() +
            Rng(Key(1).child(run_index).child(2)).normal() +
            Rng(Key(2).child(run_index).child(2)).normal()) /
           2;
  };
  expect_distribution(sum_first_draws, compute_standard_normal_cdf);
}

TEST(Samplers, ScalarNormalMatchesItsCdf) {
  Rng rng(Key(3));
  expect_distribution([&] { return rng.normal(); }, compute_standard_normal_cdf, 200'000);
  expect_upper_tail([&] { return rng.normal(); }, compute_standard_normal_cdf,
                    {2.5, 3.3, 3.66, 4.1});
  expect_upper_tail([&] { return -rng.normal(); }, compute_standard_normal_cdf,
                    {2.5, 3.3, 3.66, 4.1});
}

TEST(Samplers, VectorNormalMatchesItsCdf) {
  PolicyRng rng(Key(4));
  const ScalarSampler draw_normal = to_scalar_sampler([&] { return rng.lanes.normal(); });
  expect_distribution(draw_normal, compute_standard_normal_cdf, 200'000);
  expect_upper_tail(draw_normal, compute_standard_normal_cdf, {2.5, 3.3, 4.1});
  const ScalarSampler draw_rotated_normal = to_scalar_sampler([&] {
    const auto [x, y] = rng.lanes.normal_pair();
    return 0.6F * x - 0.8F * y;
  });
  expect_distribution(draw_rotated_normal, compute_standard_normal_cdf, 100'000);
}

TEST(Samplers, VectorExponentialMatchesItsCdf) {
  PolicyRng rng(Key(5));
  const ScalarSampler draw_exponential = to_scalar_sampler([&] { return rng.lanes.exponential(); });
  const auto compute_cdf = [](double x) { return -std::expm1(-x); };
  expect_distribution(draw_exponential, compute_cdf);
  // The tail is redrawn from 16 ln 2 = 11.09.
  expect_upper_tail(draw_exponential, compute_cdf, {6, 9, 11.1, 12});
}

TEST(Samplers, VectorLogarithmIsAccurate) {
  for (int step = -690; step < 690; ++step) {
    const auto x = static_cast<float>(std::exp(step / 8.0));
    const double expected_log = std::log(double{x});
    EXPECT_NEAR(positive_log(Floats(x)).first(), expected_log, 3e-7 * std::abs(expected_log));
  }
}

TEST(Samplers, VectorExpIsAccurateToRoundingError) {
  for (int step = -790; step <= 790; ++step) {
    const float x = static_cast<float>(step) / 10;
    EXPECT_NEAR(moderate_exp(Floats(x)).first() / std::exp(double{x}), 1, 3e-7);
  }
}

TEST(Samplers, GammaMatchesItsCdfAcrossShapes) {
  Rng rng(Key(6));
  for (const double shape : {0.05, 0.5, 1.0, 1.5, 10.0, 1e4, 1e8}) {
    SCOPED_TRACE(shape);
    expect_distribution([&] { return rng.gamma(shape); },
                        [shape](double x) { return boost::math::gamma_p(shape, x); });
  }
  expect_upper_tail([&] { return rng.gamma(1); }, [](double x) { return -std::expm1(-x); },
                    {6, 9, 11});
  // As the shape tends to 0, -shape * ln X tends to a unit-rate exponential.
  expect_distribution([&] { return 1e-6 * rng.log_gamma(1e-6); },
                      [](double x) { return std::exp(x); });
}

TEST(Samplers, ScalarBetaMatchesItsCdf) {
  Rng rng(Key(7));
  for (const Beta distribution :
       {Beta{1, 1}, Beta{0.3, 0.5}, Beta{9, 8}, Beta{2, 1e6}, Beta{1e8, 3e8}}) {
    SCOPED_TRACE(distribution.alpha);
    expect_distribution([&] { return rng.beta(distribution.alpha, distribution.beta); },
                        [distribution](double x) { return distribution.cdf(x); });
  }
  // With shapes near 1e-6 the distribution is approximately Bernoulli, and the sampler must not
  // compute 0/0.
  double draw_sum = 0;
  for (int i = 0; i < 10'000; ++i) draw_sum += rng.beta(1e-6, 3e-6);
  EXPECT_NEAR(draw_sum / 10'000, 0.25, 0.02);
}

ScalarSampler make_log_odds_sampler(Beta distribution, PolicyRng& rng) {
  const bool has_small_shapes = std::min(distribution.alpha, distribution.beta) < 1;
  BetaLanes sampler(lane_count, has_small_shapes);
  for (int lane = 0; lane < lane_count; ++lane)
    sampler.set_shapes(lane, distribution.alpha, distribution.beta);
  const ScalarSampler draw_odds =
      to_scalar_sampler([sampler, &rng] mutable { return sampler.draw_odds(0, rng); });
  return [draw_odds, has_small_shapes] {
    return has_small_shapes ? draw_odds() : std::log(draw_odds());
  };
}

TEST(Samplers, VectorBetaMatchesItsCdfAcrossShapes) {
  PolicyRng rng(Key(8));
  for (const Beta distribution : {Beta{1, 1}, Beta{1, 3}, Beta{9, 8}, Beta{0.5, 0.5}, Beta{0.2, 40},
                                  Beta{1e-6, 2e-6}, Beta{1, 1e9}, Beta{3e4, 1}, Beta{1e8, 3e8}}) {
    SCOPED_TRACE(::testing::Message() << distribution.alpha << ", " << distribution.beta);
    expect_distribution(
        make_log_odds_sampler(distribution, rng),
        [distribution](double z) { return compute_log_odds_cdf(distribution, z); }, 50'000);
  }
}

TEST(Samplers, VectorBetaMatchesItsUpperTail) {
  PolicyRng rng(Key(9));
  const Beta distribution{.alpha = 1, .beta = 2};
  expect_upper_tail(make_log_odds_sampler(distribution, rng),
                    [distribution](double z) { return compute_log_odds_cdf(distribution, z); },
                    {2, 3.5, 5});
}

}  // namespace
}  // namespace regretlab
