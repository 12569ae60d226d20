#include "core/families/structured/environments/lipschitz.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace regretlab::structured {
namespace {

// Karush-Kuhn-Tucker conditions: for some tilt t >= 0 on the two arms, the sum of the gradients up
// to arm k is positive only if the fit rises at the maximum slope from k to k + 1, and negative
// only if it falls at the maximum slope.
void expect_kkt_conditions(const LipschitzStructure& structure, WeightedSample sample, int arm,
                           int challenger, const Vector& fit) {
  constexpr double tolerance = 1e-5;
  double min_tilt = 0;
  double max_tilt = fit[challenger] > fit[arm] + 1e-9 ? 0 : std::numeric_limits<double>::infinity();
  const auto require_non_positive = [&](double gradient_sum, int tilt_sign) {
    if (tilt_sign == 0) EXPECT_LE(gradient_sum, tolerance);
    if (tilt_sign > 0) max_tilt = std::min(max_tilt, -gradient_sum);
    if (tilt_sign < 0) min_tilt = std::max(min_tilt, gradient_sum);
  };
  double gradient_sum = 0;
  for (int k = 0; k < structure.arm_count(); ++k) {
    gradient_sum += sample.weights[k] * (fit[k] - sample.means[k]) /
                    structure.reward_family().compute_variance(fit[k]);
    if (k + 1 == structure.arm_count()) break;
    const int tilt_sign = (k >= arm ? 1 : 0) - (k >= challenger ? 1 : 0);
    const double relative_slope = (fit[k + 1] - fit[k]) / structure.get_max_difference(k, k + 1);
    EXPECT_LE(std::abs(relative_slope), 1 + 1e-8);
    if (relative_slope < 1 - 1e-7) require_non_positive(gradient_sum, tilt_sign);
    if (relative_slope > -1 + 1e-7) require_non_positive(-gradient_sum, -tilt_sign);
  }
  EXPECT_NEAR(gradient_sum, 0, tolerance);
  EXPECT_LE(min_tilt, max_tilt + tolerance);
  EXPECT_GE(fit[challenger], fit[arm] - 1e-9);
}

TEST(LipschitzOracle, IsOptimalOnLongChains) {
  constexpr int arm_count = 40;
  Rng rng(Key(1));
  for (int trial_index = 0; trial_index < 24; ++trial_index) {
    SCOPED_TRACE(trial_index);
    Vector positions(arm_count);
    Vector means(arm_count);
    Vector weights(arm_count);
    for (int k = 0; k < arm_count; ++k) {
      positions[k] = (k + 0.8 * rng.uniform()) / arm_count;
      means[k] = 0.05 + 0.9 * rng.uniform();
      weights[k] = std::exp(4 * rng.uniform());
    }
    LipschitzStructure structure(
        trial_index % 2 == 0 ? RewardFamily::make_gaussian(0.25) : RewardFamily{},
        std::pow(4, trial_index % 3 - 1), positions);
    const WeightedSample sample{means, weights};
    const int arm = rng.uniform_int(arm_count);
    std::vector<Vector> fits;
    structure.visit_alternatives(sample, arm, [&](VectorView fit) {
      fits.emplace_back(fit.begin(), fit.end());
      return std::numeric_limits<double>::infinity();
    });
    ASSERT_EQ(fits.size(), arm_count - 1);

    double min_cost = std::numeric_limits<double>::infinity();
    auto fit = fits.begin();
    for (int distance = 1; distance < arm_count; ++distance) {
      for (const int challenger : {arm - distance, arm + distance}) {
        if (challenger < 0 || challenger >= arm_count) continue;
        expect_kkt_conditions(structure, sample, arm, challenger, *fit);
        min_cost = std::min(min_cost, structure.compute_cost(sample, *fit++));
      }
    }
    Vector alternative;
    EXPECT_NEAR(structure.find_best_response(sample, arm, alternative), min_cost, 1e-9);
  }
}

// The minimum cost over means on a grid of step 1/cell_count, with neighbours at most one step
// apart, and `arm` and `challenger` both at grid index z.
double compute_min_grid_cost(WeightedSample sample, int cell_count, int arm, int challenger,
                             int z) {
  Vector min_costs(cell_count + 1);
  for (int k = 0; k < std::ssize(sample.means); ++k) {
    const Vector previous_costs = min_costs;
    for (int cell_index = 0; cell_index <= cell_count; ++cell_index) {
      min_costs[cell_index] =
          std::min({previous_costs[std::max(cell_index - 1, 0)], previous_costs[cell_index],
                    previous_costs[std::min(cell_index + 1, cell_count)]}) +
          sample.weights[k] * bernoulli_kl(sample.means[k], 1.0 * cell_index / cell_count);
      if ((k == arm || k == challenger) && cell_index != z)
        min_costs[cell_index] = std::numeric_limits<double>::infinity();
    }
  }
  return std::ranges::min(min_costs);
}

void expect_no_worse_than_grid(const Vector& means, const Vector& weights, int cell_count,
                               int arm) {
  const auto arm_count = static_cast<int>(means.size());
  Vector positions(arm_count);
  for (int k = 0; k < arm_count; ++k) positions[k] = 1.0 * k / arm_count;
  LipschitzStructure structure({}, 1.0 * arm_count / cell_count, positions);
  const WeightedSample sample{means, weights};
  Vector fit;
  const double cost = structure.find_best_response(sample, arm, fit);
  for (int k = 1; k < arm_count; ++k)
    EXPECT_LE(std::abs(fit[k] - fit[k - 1]), 1.0 / cell_count + 1e-12);
  EXPECT_GE(fit[structure.find_challenger(fit, arm)], fit[arm] - 1e-9);
  for (int challenger = 0; challenger < arm_count; ++challenger) {
    for (int z = 0; z <= cell_count && challenger != arm; ++z)
      EXPECT_LE(cost, compute_min_grid_cost(sample, cell_count, arm, challenger, z) + 1e-5);
  }
}

// Averages of 0 and 1 make the slopes discontinuous, and the optimal fits then often lie on the
// grid.
TEST(LipschitzOracle, IsNoWorseThanAGridWhereAveragesAreZeroOrOne) {
  // In these two cases the root search converges to within rounding error of a discontinuity.
  expect_no_worse_than_grid({0, 0, 1, 0, 1, 1, 0}, {1e4, 1, 1, 1, 1, 1, 1}, 28, 2);
  expect_no_worse_than_grid({1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0},
                            {1e4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, 13, 2);
  Rng rng(Key(2));
  for (int trial_index = 0; trial_index < 40; ++trial_index) {
    SCOPED_TRACE(trial_index);
    Vector means(8);
    Vector weights(8);
    for (int k = 0; k < 8; ++k) {
      weights[k] = 1 + rng.uniform_int(1 + trial_index % 4 * 3);
      means[k] =
          rng.binomial(static_cast<int>(weights[k]), trial_index % 3 * 0.4 + 0.1) / weights[k];
    }
    expect_no_worse_than_grid(means, weights, 12, find_best_arm(means));
  }
}

}  // namespace
}  // namespace regretlab::structured
