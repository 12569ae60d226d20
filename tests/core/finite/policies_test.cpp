#include <gtest/gtest.h>

#include <cmath>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/catalogue/input_error.hpp"
#include "tests/core/finite/single_run_learner.hpp"
#include "tests/core/support.hpp"

namespace regretlab::finite {
namespace {

using testing::SingleRunLearner;

// Calls check_policy(policy, problem) for every policy, with each reward family that it accepts.
void for_each_policy(int arm_count, double horizon, const auto& check_policy) {
  for (const Kind& kind : get_policies().get_kinds()) {
    for (const std::string_view trait : {bounded, gaussian}) {
      SCOPED_TRACE(::testing::Message() << kind.metadata.id << " with " << trait << " rewards");
      Problem problem{.arm_count = arm_count, .horizon = horizon};
      if (trait == gaussian) problem.reward_family = RewardFamily::make_gaussian(1);
      if (!matches_trait(kind.metadata.required_trait, testing::get_traits(problem))) continue;
      // The dynamic-programming policies support only two arms, and minimax is tested through the
      // catalogue.
      if ((kind.metadata.id == "bayes-optimal" && arm_count != 2) || kind.metadata.id == "minimax")
        continue;
      check_policy(Json{{"kind", kind.metadata.id}}, problem);
    }
  }
}

TEST(EveryFinitePolicy, PlaysValidArms) {
  for (const int arm_count : {1, 2, 5, 67}) {
    for_each_policy(arm_count, 150, [arm_count](const Json& policy, const Problem& problem) {
      SingleRunLearner learner(policy, problem);
      for (int round = 1; round <= 150; ++round) {
        const int arm = learner.choose(round);
        ASSERT_TRUE(arm >= 0 && arm < arm_count);
        learner.learn(arm, problem.is_gaussian() ? -50 - arm : (round + arm) % 3 / 2.0);
      }
    });
  }
}

TEST(EveryFinitePolicy, PlaysThreeEqualArmsEquallyOften) {
  for (const int rewards_per_arm : {0, 2}) {
    for_each_policy(3, 100, [rewards_per_arm](Json policy, const Problem& problem) {
      // Under a discount, arms that were pulled in different rounds are not equal.
      if (policy["kind"].get<std::string>().starts_with("discounted")) policy["discount"] = 1;
      std::array<int, 3> play_counts{};
      for (int run_index = 0; run_index < 450; ++run_index) {
        SingleRunLearner learner(policy, problem, run_index);
        for (int reward_index = 0; reward_index < 3 * rewards_per_arm; ++reward_index)
          learner.learn(reward_index % 3, reward_index < 3 ? 1 : 0);
        ++play_counts.at(learner.choose(3 * rewards_per_arm + 1));
      }
      for (const int play_count : play_counts) EXPECT_NEAR(play_count, 150, 42);
    });
  }
}

TEST(IndexPolicies, PullEveryArmOnceAndInOrderWhenTiesIsFirst) {
  for (const char* kind : {"ucb", "kl-ucb", "greedy", "epsilon-greedy"}) {
    SingleRunLearner ordered_learner({{"kind", kind}, {"ties", "first"}},
                                     {.arm_count = 9, .horizon = 9});
    SingleRunLearner shuffled_learner({{"kind", kind}}, {.arm_count = 9, .horizon = 9});
    std::array<int, 9> pull_counts{};
    for (int round = 1; round <= 9; ++round) {
      ASSERT_EQ(ordered_learner.choose(round), round - 1);
      ordered_learner.learn(round - 1, 1);
      const int arm = shuffled_learner.choose(round);
      ASSERT_EQ(++pull_counts.at(arm), 1);
      shuffled_learner.learn(arm, 1);
    }
  }
}

double measure_first_arm_frequency(SingleRunLearner& learner) {
  int play_count = 0;
  for (int trial_index = 0; trial_index < 40'000; ++trial_index)
    play_count += learner.choose(100) == 0 ? 1 : 0;
  return play_count / 40'000.0;
}

TEST(Thompson, PlaysEachArmWithItsProbabilityOfBeingBest) {
  for (const auto& [prior_shape, reference_name] :
       {std::pair{1.0, "prob_best/slide_table"}, std::pair{0.5, "prob_best/jeffreys"}}) {
    SingleRunLearner learner({{"kind", "thompson"}, {"alpha", prior_shape}, {"beta", prior_shape}},
                             {.arm_count = 2, .horizon = 100});
    learner.learn(0, 1, 8);
    learner.learn(0, 0, 7);
    learner.learn(1, 1, 4);
    learner.learn(1, 0, 7);
    EXPECT_NEAR(measure_first_arm_frequency(learner), testing::get_reference_value(reference_name),
                0.008);
  }
  for (const double offset : {0.0, 1e9}) {
    SingleRunLearner learner(
        {{"kind", "thompson"}, {"priorMean", offset}},
        {.arm_count = 2, .horizon = 100, .reward_family = RewardFamily::make_gaussian(1)});
    learner.learn(0, offset + 0.5, 4);
    learner.learn(1, offset + 0.2);
    EXPECT_NEAR(measure_first_arm_frequency(learner),
                testing::get_reference_value("prob_best/gaussian"), 0.0096);
  }
}

TEST(Thompson, BinarisesRewardsAndRejectsThoseOutOfRange) {
  SingleRunLearner learner({{"kind", "thompson"}}, {.arm_count = 1, .horizon = 1e5});
  learner.learn(0, 0.7, 40'000);
  learner.choose(40'001);
  const auto posterior = std::get<Beta>(learner.inspect().beliefs.front());
  EXPECT_NEAR(posterior.mean(), 0.7, 0.01);
  EXPECT_EQ(posterior.alpha, std::round(posterior.alpha));
  for (const double reward : {1.01, -0.01, std::nan("")})
    EXPECT_THROW(learner.learn(0, reward), InputError);
}

TEST(Thompson, FourRewardsOfVarianceFourGiveUnitPosteriorVariance) {
  SingleRunLearner learner(
      {{"kind", "thompson"}, {"priorVariance", 1e12}},
      {.arm_count = 1, .horizon = 10, .reward_family = RewardFamily::make_gaussian(4)});
  learner.learn(0, 3, 4);
  double sum_of_squares = 0;
  for (int trial_index = 0; trial_index < 10'000; ++trial_index) {
    learner.choose(5);
    sum_of_squares += std::pow(learner.inspect().scores.front() - 3, 2);
  }
  EXPECT_NEAR(std::get<Gaussian>(learner.inspect().beliefs.front()).variance, 1, 1e-9);
  EXPECT_NEAR(sum_of_squares / 10'000, 1, 0.06);
}

TEST(EpsilonGreedy, ExploresAmongAllArms) {
  SingleRunLearner learner({{"kind", "epsilon-greedy"}, {"epsilon", 0.4}},
                           {.arm_count = 2, .horizon = 100});
  learner.learn(0, 1);
  learner.learn(1, 0);
  EXPECT_NEAR(measure_first_arm_frequency(learner), 0.8, 0.008);
}

TEST(Scripted, PlaysItsListAndRejectsInvalidArms) {
  SingleRunLearner learner({{"kind", "scripted"}, {"plays", {3, 1}}},
                           {.arm_count = 3, .horizon = 10});
  EXPECT_EQ(learner.choose(1), 2);
  EXPECT_EQ(learner.choose(2), 0);
  for (const double arm : {4.0, 1.5}) {
    EXPECT_THROW(SingleRunLearner({{"kind", "scripted"}, {"plays", {1, arm}}},
                                  {.arm_count = 3, .horizon = 10}),
                 InputError);
  }
}

TEST(ArmStatistics, CompensatedSumPreservesSmallDifferences) {
  ArmStatistics statistics{.pull_count = 1e8, .sum = 1e17};
  for (int i = 0; i < 1600; ++i) statistics.add_reward(1e9 + 0.25);
  EXPECT_EQ(statistics.sum, 1e17 + 1600e9 + 400);
}

}  // namespace
}  // namespace regretlab::finite
