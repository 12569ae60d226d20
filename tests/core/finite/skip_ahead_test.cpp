#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/bandit/simulation/batch_simulation.hpp"
#include "core/bandit/simulation/kernels/skip_ahead_simulation.hpp"
#include "core/families/finite/arms/unbounded_arms.hpp"
#include "core/families/structured/structure_reader.hpp"
#include "core/numeric/statistics/moments.hpp"
#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::finite {
namespace {

std::unique_ptr<Environment> make_environment(const Vector& means, const Problem& problem) {
  const auto copy_means = [means](Rng&, std::span<double> out) {
    std::ranges::copy(means, out.begin());
  };
  if (problem.is_bounded())
    return std::make_unique<StationaryArms<BernoulliNoise>>(problem.arm_count, copy_means,
                                                            BernoulliNoise{});
  return std::make_unique<StationaryArms<FamilyNoise>>(problem.arm_count, copy_means,
                                                       FamilyNoise{problem.reward_family});
}

// Returns the plain simulation and the skip-ahead simulation, both started.
std::array<std::unique_ptr<Simulation>, 2> start_both_simulations(const auto& parsed_policy,
                                                                  const auto& problem,
                                                                  const Vector& means,
                                                                  int run_count) {
  std::array<std::unique_ptr<Simulation>, 2> simulations{
      std::make_unique<BatchSimulation>(problem, parsed_policy.make_plain(problem),
                                        make_environment(means, problem)),
      make_skip_ahead_simulation(
          problem, parsed_policy.make_accelerated(problem)->make_skip_ahead().prototype,
          [](Key key) { return PolicyRng(key); }, make_environment(means, problem))};
  std::vector<Key> keys;
  keys.reserve(run_count);
  for (int run_index = 0; run_index < run_count; ++run_index) keys.emplace_back(run_index);
  for (const auto& simulation : simulations) {
    simulation->enable_play_counts();
    simulation->start(keys);
  }
  return simulations;
}

void expect_same_plays(const auto& parsed_policy, const auto& problem, const Vector& means) {
  const auto simulations = start_both_simulations(parsed_policy, problem, means, 2);
  Rng split_rng(Key(1));
  for (std::int64_t first_round = 1; first_round <= static_cast<std::int64_t>(problem.horizon);) {
    const std::int64_t last_round =
        first_round + split_rng.uniform_int(first_round < 300 ? 3 : 700);
    for (const auto& simulation : simulations) simulation->play(first_round, last_round);
    for (int arm = 0; arm < problem.arm_count; ++arm)
      ASSERT_TRUE(std::ranges::equal(simulations[0]->get_play_counts(arm),
                                     simulations[1]->get_play_counts(arm)))
          << "by round " << last_round;
    first_round = last_round + 1;
  }
  EXPECT_NEAR(simulations[0]->get_totals(Measure::reward)[1],
              simulations[1]->get_totals(Measure::reward)[1], 1e-6);
}

void expect_same_plays(const Json& policy, const Vector& means, const RewardFamily& reward_family,
                       int batch_size, double horizon = 5000) {
  SCOPED_TRACE(Json({policy, means, reward_family.variance, batch_size}).dump());
  const Problem problem{static_cast<int>(means.size()), horizon, reward_family, batch_size};
  auto parsed_policy = testing::read_finite_policy(policy, problem);
  // The plain learner's quantiles are too slow for this test; a separate test compares the kernel
  // with them.
  if (policy["kind"] == "bayes-ucb") parsed_policy.make_plain = parsed_policy.make_accelerated;
  expect_same_plays(parsed_policy, problem, means);
}

TEST(SkipAhead, IndexPoliciesMatchPerRoundSimulation) {
  const std::vector<Vector> instances{
      {0.5, 0.3}, {0.02, 0.1, 0}, {1, 1, 0.9}, {0.97, 0.97, 0.5}, {0, 0}};
  for (const std::string kind : {"ucb", "ucb1", "moss", "kl-ucb", "kl-ucb-plus", "kl-ucb-star",
                                 "kl-ucb-plus-plus", "imed", "bayes-ucb", "ucb-v", "ucb-tuned"}) {
    const Json policy{{"kind", kind}};
    for (const Vector& means : instances) {
      expect_same_plays(policy, means, {}, 1);
      if (!kind.starts_with("ucb-"))
        expect_same_plays(policy, means, RewardFamily::make_gaussian(0.05), 1);
    }
    for (const int batch_size : {2, 37}) expect_same_plays(policy, {0.6, 0.9, 0.3}, {}, batch_size);
  }
}

TEST(SkipAhead, MatchesPerRoundSimulationForOtherRewardsAndUnequalPriors) {
  using Kind = RewardFamily::Kind;
  for (const char* kind : {"kl-ucb", "kl-ucb-plus", "imed"}) {
    for (const Kind reward_kind : {Kind{PoissonRewards{}}, Kind{ExponentialRewards{}}})
      expect_same_plays({{"kind", kind}}, {0.1, 3, 1.5}, {reward_kind, 9}, 1, 3000);
  }
  // Quantiles that tie in every round of a batch, and quantiles that round to 1.
  expect_same_plays({{"kind", "bayes-ucb"}}, {0.9, 0.8}, {}, 200, 400);
  expect_same_plays({{"kind", "bayes-ucb"}, {"beta", 0.01}}, {0.9, 0.8, 0.5}, {}, 1, 400);
  for (const Vector& means : {Vector{0.8, 0.2}, Vector{0.01, 0.3}}) {
    expect_same_plays({{"kind", "bayes-ucb"}, {"alpha", {0.5, 60}}, {"beta", {4, 0.5}}}, means, {},
                      1);
    expect_same_plays({{"kind", "bayes-ucb"}, {"priorMean", {0, 1}}, {"priorVariance", {1, 0.002}}},
                      means, RewardFamily::make_gaussian(0.05), 1);
  }
}

// The kernel's lower and upper bounds ensure that no choice depends on single-precision rounding.
TEST(KlKernel, MatchesThePlainLearnerExactly) {
  for (const char* kind : {"kl-ucb", "kl-ucb-plus", "kl-ucb-plus-plus"}) {
    for (const int arm_count : {3, 13, 40}) {
      Vector means(arm_count);
      for (int arm = 0; arm < arm_count; ++arm)
        means[arm] = std::pow(arm / (arm_count - 0.9), arm_count % 3 + 1);
      const Problem problem{arm_count, 600};
      const auto parsed_policy =
          testing::read_finite_policy({{"kind", kind}, {"ties", "first"}}, problem);
      BatchSimulation plain_simulation(problem, parsed_policy.make_plain(problem),
                                       make_environment(means, problem));
      BatchSimulation kernel_simulation(problem, parsed_policy.make_accelerated(problem),
                                        make_environment(means, problem));
      for (BatchSimulation* simulation : {&plain_simulation, &kernel_simulation})
        simulation->start(std::array{Key(1), Key(2), Key(3), Key(4), Key(5)});
      for (int round = 1; round <= 600; ++round) {
        for (BatchSimulation* simulation : {&plain_simulation, &kernel_simulation})
          simulation->play(round, round);
        ASSERT_TRUE(std::ranges::equal(plain_simulation.get_totals(Measure::regret),
                                       kernel_simulation.get_totals(Measure::regret)))
            << kind << " on " << arm_count << " arms, in round " << round;
      }
    }
  }
}

TEST(KlKernel, MatchesThePlainLearnerForRewardsNearZeroAndOne) {
  const Problem problem{4, 300};
  const auto parsed_policy =
      testing::read_finite_policy({{"kind", "kl-ucb"}, {"ties", "first"}}, problem);
  for (const Vector& rewards :
       {Vector{0.5, 1 - 0x1p-53, 0.9, 0}, Vector{1e-300, 0.01, 1e-9, 1e-3}}) {
    const std::array learners{parsed_policy.make_plain(problem),
                              parsed_policy.make_accelerated(problem)};
    for (const auto& learner : learners) learner->start(std::array{Key(1)});
    for (int round = 1; round <= 300; ++round) {
      std::array<int, 2> arms{};
      for (const int learner_index : {0, 1}) {
        learners[learner_index]->choose(round, {&arms[learner_index], 1});
        learners[learner_index]->learn({&arms[learner_index], 1},
                                       {&rewards[arms[learner_index]], 1});
      }
      ASSERT_EQ(arms[0], arms[1]) << rewards[0] << " in round " << round;
    }
  }
}

TEST(SkipAhead, SaddlePointMatchesPerRoundSimulation) {
  for (const char* kind : {"sp-k", "sp-lambda"}) {
    for (const auto& [reward_family, batch_size] : {std::pair{RewardFamily{}, 1},
                                                    {RewardFamily::make_gaussian(0.25), 1},
                                                    {RewardFamily{}, 20}}) {
      const structured::GroundTruth ground_truth{
          {{3, 20000, reward_family, batch_size},
           structured::read_structure({{"kind", "unimodal"}}, 3, reward_family)}};
      expect_same_plays(
          testing::read_policy(structured::get_policies(), {{"kind", kind}}, ground_truth),
          ground_truth, {0.3, 0.8, 0.5});
    }
  }
}

// Compares, in paired runs, the pulls of suboptimal arms after round 400, when most rounds are
// skipped.
void expect_same_distribution(const Json& policy, const Vector& means,
                              const RewardFamily& reward_family = {}, int batch_size = 1) {
  SCOPED_TRACE(Json({policy, means}).dump());
  const Problem problem{static_cast<int>(means.size()), 3000, reward_family, batch_size};
  const auto simulations =
      start_both_simulations(testing::read_finite_policy(policy, problem), problem, means, 150);
  std::array<Vector, 2> negated_late_plays;
  for (const int simulation_index : {0, 1}) {
    simulations[simulation_index]->play(1, 400);
    const auto early_plays = simulations[simulation_index]->get_totals(Measure::optimal_plays);
    negated_late_plays[simulation_index].assign(early_plays.begin(), early_plays.end());
    simulations[simulation_index]->play(401, 3000);
    add_scaled(negated_late_plays[simulation_index], -1,
               simulations[simulation_index]->get_totals(Measure::optimal_plays));
  }
  Moments differences;
  for (std::size_t run_index = 0; run_index < negated_late_plays[0].size(); ++run_index)
    differences.merge({.count = 1,
                       .mean = std::sqrt(2600 + negated_late_plays[1][run_index]) -
                               std::sqrt(2600 + negated_late_plays[0][run_index])});
  EXPECT_NEAR(differences.mean, 0, 4 * differences.standard_error());
}

TEST(SkipAhead, ThompsonPreservesThePullDistribution) {
  expect_same_distribution({{"kind", "thompson"}}, {0.9, 0.3, 0.4});
  expect_same_distribution({{"kind", "thompson"}, {"alpha", {0.5, 6}}, {"beta", {4, 0.5}}},
                           {0.8, 0.2});
  expect_same_distribution({{"kind", "thompson"}, {"alpha", 0.5}}, {0.25, 0});
  expect_same_distribution({{"kind", "thompson"}}, {1, 0.9});
  expect_same_distribution({{"kind", "thompson"}}, {0.999, 0.998});
  expect_same_distribution({{"kind", "thompson"}}, {3, 1, 1.5}, RewardFamily::make_gaussian(1));
  expect_same_distribution({{"kind", "thompson"}}, {0.9, 0.3, 0.4}, {}, 10);
}

TEST(SkipAhead, ResultsAreIndependentOfCheckpoints) {
  for (const Problem& problem : {Problem{3, 1e5}, Problem{3, 1e5, RewardFamily::make_gaussian(0.1)},
                                 Problem{3, 1e5, {}, 7}}) {
    const auto parsed_policy = testing::read_finite_policy({{"kind", "thompson"}}, problem);
    const auto unsplit_simulation =
        std::move(start_both_simulations(parsed_policy, problem, {0.7, 0.3, 0.4}, 3)[1]);
    const auto split_simulation = unsplit_simulation->clone();
    unsplit_simulation->play(1, 100000);
    for (int last_round = 10; last_round <= 100000; last_round += 10)
      split_simulation->play(last_round - 9, last_round);
    for (const Measure measure : {Measure::regret, Measure::reward})
      EXPECT_TRUE(std::ranges::equal(unsplit_simulation->get_totals(measure),
                                     split_simulation->get_totals(measure)));
  }
}

TEST(BernoulliBits, HaveTheGivenProbabilityAndAreMonotonicInIt) {
  for (const double probability : {0.0, 1e-3, 0.1, 0.5, 0.7, 1 - 1e-3, 1.0}) {
    Rng rng(Key(5));
    Rng rng_copy = rng;
    Moments success_moments;
    for (int word_index = 0; word_index < 20000; ++word_index) {
      const std::uint64_t success_mask = rng.bernoulli_bits(probability);
      ASSERT_EQ(success_mask & ~rng_copy.bernoulli_bits(probability + 0.013), 0);
      success_moments.merge({.count = 1, .mean = static_cast<double>(std::popcount(success_mask))});
    }
    const double variance = 64 * probability * (1 - probability);
    EXPECT_NEAR(success_moments.mean, 64 * probability,
                4 * std::sqrt(variance / success_moments.count));
    EXPECT_NEAR(success_moments.sum_of_squares / success_moments.count, variance, 0.12 * variance);
  }
}

}  // namespace
}  // namespace regretlab::finite
