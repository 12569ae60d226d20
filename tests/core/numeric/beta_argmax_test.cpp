#include "core/numeric/distributions/beta_argmax.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/numeric/statistics/moment_accumulator.hpp"

namespace regretlab {
namespace {

// Uniform, increasing, decreasing and concentrated densities, many with a small probability of
// being the maximum.
std::vector<std::vector<Beta>> make_distribution_sets() {
  std::vector<std::vector<Beta>> distribution_sets(3);
  for (int item_index = 0; item_index < 66; ++item_index) {
    distribution_sets[0].push_back({1 + item_index % 3 / 2.0, 1.0 + item_index % 4});
    distribution_sets[1].push_back({40.0 + item_index % 9, 66});
    distribution_sets[2].push_back({1.0 + item_index % 2, 50.0 + 10 * item_index});
  }
  distribution_sets[1][5] = {5000, 5000};
  return distribution_sets;
}

// A chi-squared test against quadrature. The distributions are assigned through set_distribution()
// after the threshold has adapted to different ones.
TEST(BetaArgmax, ArgmaxDistributionMatchesQuadrature) {
  for (const auto& distributions : make_distribution_sets()) {
    const auto item_count = static_cast<int>(distributions.size());
    BetaArgmax sampler(std::vector<Beta>(item_count, {3, 3}));
    PolicyRng rng(Key(1));
    for (int round = 0; round < 500; ++round) sampler.argmax(Ties::random, rng);
    for (int item_index = 0; item_index < item_count; ++item_index)
      sampler.set_distribution(item_index, distributions[item_index]);
    constexpr int round_count = 150'000;
    std::vector<double> win_counts(item_count);
    for (int round = 0; round < round_count; ++round)
      win_counts[sampler.argmax(Ties::random, rng)] += 1;
    const auto probabilities = compute_probability_of_best(distributions);
    double chi_squared = 0;
    double cell_count = 0;
    for (int item_index = 0; item_index < item_count; ++item_index) {
      const double expected_count = round_count * probabilities[item_index];
      if (expected_count < 10) {
        EXPECT_LT(win_counts[item_index], 25);
        continue;
      }
      chi_squared += std::pow(win_counts[item_index] - expected_count, 2) / expected_count;
      cell_count += 1;
    }
    EXPECT_LT(chi_squared, cell_count + 4 * std::sqrt(2 * cell_count));
  }
}

TEST(BetaArgmax, CompletedDrawsMatchArgmaxAndMarginalMeans) {
  const auto distributions = make_distribution_sets()[1];
  BetaArgmax sampler(distributions);
  PolicyRng rng(Key(2));
  constexpr int round_count = 3000;
  std::vector<MomentAccumulator> accumulators(distributions.size());
  for (int round = 0; round < round_count; ++round) {
    const int winner_index = sampler.argmax(Ties::random, rng);
    const auto draws = sampler.complete_draws();
    ASSERT_EQ(draws[winner_index], std::ranges::max(draws));
    for (std::size_t item_index = 0; item_index < distributions.size(); ++item_index)
      accumulators[item_index].add_values({&draws[item_index], 1});
  }
  for (std::size_t item_index = 0; item_index < distributions.size(); ++item_index) {
    EXPECT_NEAR(accumulators[item_index].get_moments().mean, distributions[item_index].mean(),
                4 * std::sqrt(distributions[item_index].variance() / round_count));
  }
}

}  // namespace
}  // namespace regretlab
