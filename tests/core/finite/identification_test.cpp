#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/bandit/model/feedback_queue.hpp"
#include "core/bandit/stopping/kernels/stopping_screen.hpp"
#include "core/bandit/stopping/optimal_weights.hpp"
#include "core/numeric/statistics/moments.hpp"
#include "tests/core/finite/single_run_learner.hpp"
#include "tests/core/structured/instances.hpp"

namespace regretlab::finite {
namespace {

std::vector<RewardFamily> make_reward_families() {
  return {{},
          RewardFamily::make_gaussian(2),
          RewardFamily::make_gaussian({1, 9, 0.01, 4, 1}),
          {PoissonRewards{}},
          {ExponentialRewards{}}};
}

// Returns five means over many orders of magnitude, with spreads down to 1e-4 and occasional means
// at an endpoint of the range.
Vector draw_means(const RewardFamily& reward_family, Rng& rng) {
  Vector means(5);
  const double spread = std::pow(10, -4 * rng.uniform());
  const double centre = 8 * rng.normal() * rng.uniform();
  for (double& mean : means) {
    const double z = centre + 6 * spread * rng.normal();
    mean = reward_family.is_gaussian()  ? z
           : reward_family.is_bounded() ? 1 / (1 + std::exp(-z))
                                        : std::exp(z);
  }
  if (!std::holds_alternative<ExponentialRewards>(reward_family.kind) && rng.uniform() < 0.2)
    means[1] = 0;
  if (reward_family.is_bounded() && rng.uniform() < 0.2) means[2] = 1;
  return means;
}

TEST(RewardFamily, DivergencesMatchTheirFormulas) {
  for (const auto [x, y] : {std::pair{3.0, 2.5}, {0.1, 7.0}, {1.0, 1.01}}) {
    EXPECT_NEAR(RewardFamily{PoissonRewards{}}.compute_divergence(x, y),
                x * std::log(x / y) - x + y, 1e-14);
    EXPECT_NEAR(RewardFamily{ExponentialRewards{}}.compute_divergence(x, y),
                x / y - 1 - std::log(x / y), 1e-14);
  }
}

TEST(RewardFamily, IntervalEndpointsAttainTheMaxDivergence) {
  for (const RewardFamily& reward_family : make_reward_families()) {
    for (const double max_divergence : {1e-9, 0.01, 1.0}) {
      for (const double endpoint : {reward_family.get_lower_bound(0.3, max_divergence),
                                    reward_family.get_upper_bound(0.3, max_divergence)})
        EXPECT_NEAR(reward_family.compute_divergence(0.3, endpoint), max_divergence,
                    1e-6 * max_divergence);
    }
  }
}

TEST(RewardFamily, PosteriorsUpdateTheDefaultConjugatePrior) {
  using Posterior = RewardFamily::Posterior;
  const ArmStatistics statistics{.pull_count = 4, .sum = 3};
  EXPECT_EQ(RewardFamily{}.get_posterior(0, statistics), Posterior(Beta{4, 2}));
  EXPECT_EQ(RewardFamily::make_gaussian({8, 2}).get_posterior(1, statistics),
            Posterior(Gaussian{0.75, 0.5}));
  EXPECT_EQ(RewardFamily{PoissonRewards{}}.get_posterior(0, statistics), Posterior(Gamma{3.5, 4}));
  EXPECT_EQ(RewardFamily{ExponentialRewards{}}.get_posterior(0, statistics),
            Posterior(Gamma{4, 3, true}));
}

TEST(RewardFamily, DrawsHaveTheirMeanAndVariance) {
  Rng rng(Key(1));
  for (const RewardFamily& reward_family : make_reward_families()) {
    for (const double mean : {0.3, 29.0, 31.0, 4e6}) {
      if (reward_family.is_bounded() && mean > 1) continue;
      Moments moments;
      for (int draw_index = 0; draw_index < 20000; ++draw_index)
        moments.merge({.count = 1, .mean = reward_family.draw_reward(2, mean, rng)});
      const double variance = reward_family.compute_variance(mean) / reward_family.get_precision(2);
      EXPECT_NEAR(moments.mean, mean, 4 * std::sqrt(variance / moments.count));
      EXPECT_NEAR(moments.sum_of_squares / moments.count, variance, 0.08 * variance);
    }
  }
}

// For two Gamma distributions with the same shape s and rates a and b, the first is larger with the
// probability that a Beta(s, s) draw is below b/(a + b).
TEST(Distributions, ProbabilityOfBestMatchesClosedFormsForGammaAndStudent) {
  for (const double shape : {0.5, 3.0, 4000.0}) {
    const double probability = Beta{shape, shape}.cdf(2.05 / 4.05);
    EXPECT_NEAR(compute_probability_of_best(std::vector<Gamma>{{shape, 2}, {shape, 2.05}})[0],
                probability, 1e-8);
    EXPECT_NEAR(
        compute_probability_of_best(std::vector<Gamma>{{shape, 2, true}, {shape, 2.05, true}})[1],
        probability, 1e-8);
    for (const bool is_inverse : {false, true}) {
      const Gamma distribution{shape, 2, is_inverse};
      EXPECT_NEAR(distribution.cdf(distribution.upper_quantile(0.01)), 0.99, 1e-9);
    }
  }
  // With one degree of freedom the difference is Cauchy too.
  EXPECT_NEAR(compute_probability_of_best(std::vector<Student>{{1, 1, 1}, {0, 2, 1}})[0],
              0.5 + std::atan(1.0 / 3) / std::numbers::pi, 1e-6);
}

// The weights are optimal if and only if every competing arm gives the same evidence 1/T*, and
// moving weight between the best arm and the competing arms gains nothing.
TEST(OptimalWeights, SatisfyOptimalityConditionsFromAnyStart) {
  Rng rng(Key(2));
  for (const RewardFamily& reward_family : make_reward_families()) {
    OptimalWeights weight_solver(5, reward_family);
    for (int instance_index = 0; instance_index < 2000; ++instance_index) {
      const Vector means = draw_means(reward_family, rng);
      const double characteristic_time = weight_solver.solve(means, 1e-7);
      if (std::isinf(characteristic_time)) continue;
      SCOPED_TRACE(Json(means).dump());
      const auto best_arm = static_cast<int>(std::ranges::max_element(means) - means.begin());
      Vector weights = weight_solver.weights();
      reward_family.scale_by_precision(weights);
      double divergence_ratio_sum = 0;
      for (int arm = 0; arm < 5; ++arm) {
        if (arm == best_arm) continue;
        const double pooled_mean =
            means[best_arm] +
            (means[arm] - means[best_arm]) * (weights[arm] / (weights[arm] + weights[best_arm]));
        const double best_divergence =
            reward_family.compute_divergence(means[best_arm], pooled_mean);
        const double arm_divergence = reward_family.compute_divergence(means[arm], pooled_mean);
        ASSERT_NEAR(characteristic_time *
                        (weights[best_arm] * best_divergence + weights[arm] * arm_divergence),
                    1, 1e-4);
        divergence_ratio_sum += reward_family.get_precision(best_arm) * best_divergence /
                                (reward_family.get_precision(arm) * arm_divergence);
      }
      ASSERT_NEAR(divergence_ratio_sum, 1, 1e-4);
    }
  }
}

TEST(Threshold, HasTheStatedForms) {
  const auto compute_threshold = [](RewardFamily reward_family, bool is_proved,
                                    bool has_known_distribution) {
    const Goal goal{Goal::Kind::fixed_confidence, 0.1, is_proved};
    const Problem problem{.arm_count = 3,
                          .horizon = 9,
                          .reward_family = std::move(reward_family),
                          .goal = goal,
                          .has_known_distribution = has_known_distribution};
    return Threshold(problem).compute_level(std::array{4.0, 9.0}, 2, 20).current;
  };
  EXPECT_NEAR(compute_threshold({}, false, true), std::log((std::log(20) + 1) / 0.1), 1e-12);
  EXPECT_NEAR(compute_threshold({}, true, true), std::log(20 * 4 * 6), 1e-12);
  EXPECT_NEAR(compute_threshold(RewardFamily::make_gaussian(1), true, true),
              1.25 * std::log(20 * std::sqrt(50)), 1e-12);
  EXPECT_NEAR(compute_threshold({}, true, false), std::log(60 * 20 * 60 * 90), 1e-12);
  EXPECT_EQ(compute_threshold({PoissonRewards{}}, true, true), compute_threshold({}, true, false));
}

// Checks that the screen agrees with the plain rule in every round. Returns true if it stopped.
bool expect_screen_to_agree(const RewardFamily& reward_family, const Vector& means,
                            std::optional<Oracle> oracle, Rng& rng) {
  const auto arm_count = static_cast<int>(means.size());
  const Goal goal{Goal::Kind::fixed_confidence, 0.2, rng.uniform() < 0.5};
  const Threshold threshold(
      {.arm_count = arm_count, .horizon = 9, .reward_family = reward_family, .goal = goal});
  StoppingScreen screen(StoppingRule(arm_count, std::make_shared<const StoppingRule::Config>(
                                                    reward_family, threshold, std::move(oracle))));
  for (int round = 0; round < 400; ++round) {
    const int arm = std::min(rng.uniform_int(arm_count), rng.uniform_int(arm_count + 2));
    screen.add_reward(arm, reward_family.draw_reward(arm, means[arm], rng));
    const StoppingRule::GlrTestResult plain_test = screen.rule().find_weakest_test();
    const auto identified_arm = screen.find_identified_arm();
    EXPECT_EQ(identified_arm,
              plain_test.get_margin() > 0 ? std::optional(plain_test.leader) : std::nullopt);
    if (identified_arm) return true;
  }
  return false;
}

TEST(StoppingScreen, StopsExactlyWhenThePlainRuleDoes) {
  Rng rng(Key(3));
  int stop_count = 0;
  for (const RewardFamily& reward_family : make_reward_families()) {
    for (int run_index = 0; run_index < 40; ++run_index) {
      const double reward_scale = reward_family.is_bounded() ? 1 : 5;
      stop_count +=
          expect_screen_to_agree(reward_family,
                                 {0.3 * reward_scale, 0.85 * reward_scale, 0.2 * reward_scale,
                                  0.4 * reward_scale, 0.3 * reward_scale},
                                 {}, rng)
              ? 1
              : 0;
    }
  }
  EXPECT_GT(stop_count, 100);
  stop_count = 0;
  for (const testing::ReferenceInstance& instance : testing::load_reference_instances()) {
    if (instance.means.size() > 6) continue;
    structured::Structure& structure = *instance.structure;
    const Oracle oracle{
        [&](VectorView means, VectorView weights, Vector& projected_means) {
          structure.project({means, weights}, projected_means);
        },
        [&](VectorView means, VectorView weights, int arm, Vector& alternative_means) {
          return structure.find_best_response({means, weights}, arm, alternative_means);
        }};
    stop_count +=
        expect_screen_to_agree(structure.reward_family(), instance.means, oracle, rng) ? 1 : 0;
  }
  EXPECT_GT(stop_count, 2);
}

TEST(FeedbackQueue, DeliversEachBatchAfterItsDelay) {
  FeedbackQueue queue(3, 4);
  queue.start(2);
  std::vector<std::pair<int, double>> arrivals;
  for (int round = 1; round <= 10; ++round) {
    if (round == 6) queue.deactivate_run(0);
    // Run 1's reward is the round number. It moves to index 0 when run 0 is deactivated.
    const std::array reward_family{round < 6 ? 0.0 : round, 1.0 * round};
    queue.push_feedback(std::array{0, 0}, reward_family);
    queue.for_each_arrival([&](auto /*arms*/, auto arrived_rewards) {
      arrivals.emplace_back(round, arrived_rewards[0]);
    });
  }
  EXPECT_EQ(arrivals, (decltype(arrivals){{7, 1}, {7, 2}, {7, 3}, {10, 4}, {10, 5}, {10, 6}}));
}

std::vector<int> count_pulls(const std::string& kind, int horizon) {
  testing::SingleRunLearner learner({{"kind", kind}},
                                    {.arm_count = 5, .horizon = static_cast<double>(horizon)});
  std::vector<int> pull_counts(5);
  for (int round = 1; round <= horizon; ++round) {
    const int arm = learner.choose(round);
    ++pull_counts[arm];
    learner.learn(arm, arm / 5.0);
  }
  return pull_counts;
}

// Sequential halving has three phases, of 6, 11 and 16 pulls. For successive rejects L is 107/60,
// and 95/L is 53.3.
TEST(Elimination, FollowsItsSchedule) {
  EXPECT_EQ(count_pulls("sequential-halving", 100), (std::vector{6, 6, 17, 33, 38}));
  EXPECT_EQ(count_pulls("successive-rejects", 100), (std::vector{11, 14, 18, 27, 30}));
}

}  // namespace
}  // namespace regretlab::finite
