// Tests of individual policies on cases with closed-form expected values.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/families/finite/algorithms/nonstationary_statistics.hpp"
#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::finite {
namespace {

using testing::SingleRunLearner;

const Problem bernoulli_problem{.arm_count = 2, .horizon = 1000};
const Problem gaussian_problem{
    .arm_count = 2, .horizon = 1000, .reward_family = RewardFamily::make_gaussian(4)};

BeliefSnapshot choose_and_inspect(SingleRunLearner& learner, double round) {
  learner.choose(round);
  return learner.inspect();
}

double measure_second_arm_frequency(SingleRunLearner& learner, double round) {
  int play_count = 0;
  for (int trial_index = 0; trial_index < 20'000; ++trial_index)
    play_count += learner.choose(round);
  return play_count / 20'000.0;
}

// Feeds the (arm, reward) pairs in `history` to the learner, ignoring its choices.
void feed_history(SingleRunLearner& learner, const std::vector<std::pair<int, double>>& history) {
  for (double round = 1; const auto& [arm, reward] : history) {
    learner.choose(round++);
    learner.learn(arm, reward);
  }
}

TEST(Estimates, StartFromAnInitialValueAndMoveByAStep) {
  SingleRunLearner initialised_learner({{"kind", "greedy"}, {"initial", 5}, {"step", 0.1}},
                                       gaussian_problem);
  feed_history(initialised_learner, {{0, 1}, {0, 2}});
  EXPECT_DOUBLE_EQ(choose_and_inspect(initialised_learner, 3).scores[0], 4.34);
  EXPECT_EQ(initialised_learner.inspect().scores[1], 5);

  SingleRunLearner fixed_step_learner({{"kind", "greedy"}, {"step", 0.5}}, gaussian_problem);
  feed_history(fixed_step_learner, {{0, 4}, {1, 1}, {0, 2}});
  EXPECT_EQ(choose_and_inspect(fixed_step_learner, 4).scores, (std::vector<double>{3, 1}));

  SingleRunLearner averaging_learner({{"kind", "optimistic-greedy"}}, gaussian_problem);
  feed_history(averaging_learner, {{0, 1}});
  EXPECT_EQ(choose_and_inspect(averaging_learner, 2).scores, (std::vector<double>{1, 10}));
}

TEST(Exploration, MatchesTheSpecifiedProbability) {
  SingleRunLearner decaying_learner({{"kind", "decaying-epsilon"}}, bernoulli_problem);
  SingleRunLearner uniform_learner({{"kind", "uniform"}}, bernoulli_problem);
  SingleRunLearner softmax_learner({{"kind", "softmax"}, {"temperature", 0.5}}, bernoulli_problem);
  for (SingleRunLearner* learner : {&decaying_learner, &uniform_learner, &softmax_learner})
    feed_history(*learner, {{0, 1}, {1, 0}});
  EXPECT_NEAR(measure_second_arm_frequency(decaying_learner, 5), 0.5, 0.015);
  EXPECT_NEAR(measure_second_arm_frequency(decaying_learner, 50), 0.1, 0.009);
  EXPECT_NEAR(measure_second_arm_frequency(uniform_learner, 50), 0.5, 0.015);
  EXPECT_NEAR(measure_second_arm_frequency(softmax_learner, 50), 1 / (1 + std::exp(2)), 0.01);
}

TEST(ExploreThenCommit, PlaysRoundRobinThenCommitsPermanently) {
  SingleRunLearner learner({{"kind", "explore-then-commit"}, {"m", 2}, {"ties", "first"}},
                           bernoulli_problem);
  for (int round = 1; round <= 20; ++round) {
    const int arm = learner.choose(round);
    ASSERT_EQ(arm, round <= 4 ? (round - 1) % 2 : 1);
    learner.learn(arm, round <= 4 ? 0.5 + 0.1 * arm : 0);
  }
}

TEST(Gradient, FollowsItsUpdateAndStaysFinite) {
  SingleRunLearner no_baseline_learner({{"kind", "gradient"}, {"step", 0.4}, {"baseline", false}},
                                       gaussian_problem);
  feed_history(no_baseline_learner, {{0, 2}});
  EXPECT_NEAR(choose_and_inspect(no_baseline_learner, 2).probabilities[0], 1 / (1 + std::exp(-0.8)),
              1e-12);

  // The first reward is its own baseline; the second is 1 below the average.
  SingleRunLearner baseline_learner({{"kind", "gradient"}, {"step", 0.4}}, gaussian_problem);
  feed_history(baseline_learner, {{0, 2}, {1, 0}});
  EXPECT_NEAR(choose_and_inspect(baseline_learner, 3).probabilities[0], 1 / (1 + std::exp(-0.4)),
              1e-12);

  SingleRunLearner large_step_learner({{"kind", "gradient"}, {"step", 4}, {"baseline", false}},
                                      gaussian_problem);
  feed_history(large_step_learner, {{1, 1e6}});
  EXPECT_EQ(choose_and_inspect(large_step_learner, 2).probabilities, (std::vector<double>{0, 1}));
  EXPECT_EQ(measure_second_arm_frequency(large_step_learner, 2), 1);
}

TEST(UcbV, UsesTheMeanSquaredDeviation) {
  SingleRunLearner learner({{"kind", "ucb-v"}}, bernoulli_problem);
  feed_history(learner, {{0, 1}, {0, 0}, {0, 0}, {0, 0}, {1, 0.2}, {1, 0.6}});
  const auto scores = choose_and_inspect(learner, std::numbers::e).scores;
  EXPECT_NEAR(scores[0], 0.25 + std::sqrt(2 * 0.1875 / 4) + 0.75, 1e-12);
  EXPECT_NEAR(scores[1], 0.4 + std::sqrt(2 * 0.04 / 2) + 1.5, 1e-12);
}

TEST(BayesUcb, ScoresAreQuantiles) {
  // Beta(4, 1) has cdf x^4, and Beta(1, 3) has tail (1 - x)^3.
  SingleRunLearner learner({{"kind", "bayes-ucb"}}, bernoulli_problem);
  feed_history(learner, {{0, 1}, {0, 1}, {0, 1}, {1, 0}, {1, 0}});
  for (const double round : {6.0, 1000.0, 1e9}) {
    const auto scores = choose_and_inspect(learner, round).scores;
    EXPECT_NEAR(scores[0], std::pow(1 - 1 / round, 0.25), 1e-11);
    EXPECT_NEAR(scores[1], 1 - std::cbrt(1 / round), 1e-11);
  }
  SingleRunLearner gaussian_learner({{"kind", "bayes-ucb"}, {"priorMean", 3}, {"priorVariance", 4}},
                                    gaussian_problem);
  EXPECT_NEAR(choose_and_inspect(gaussian_learner, 1).scores[0], 3, 1e-12);
  EXPECT_NEAR(choose_and_inspect(gaussian_learner, 40).scores[0], 3 + 2 * 1.959963984540054, 1e-11);
}

// Ten pulls with mean 0.3, against a leader with mean 0.5, give the index 10 kl + ln 10 = 3.125,
// between ln 22 and ln 24.
TEST(Imed, ExploresOnceTheLeaderHasEnoughPulls) {
  for (const auto& [count_per_outcome, expected_arm] : {std::pair{11, 0}, std::pair{12, 1}}) {
    SingleRunLearner learner({{"kind", "imed"}}, bernoulli_problem);
    learner.learn(0, 1, count_per_outcome);
    learner.learn(0, 0, count_per_outcome);
    learner.learn(1, 1, 3);
    learner.learn(1, 0, 7);
    EXPECT_EQ(learner.choose(99), expected_arm);
  }
}

TEST(PerturbedHistory, ScoresHaveTheBinomialsMeanAndVariance) {
  // 1.1 × 10 exceeds 11 in floating point. A `pull_count` of 20,000 uses the sampler's branch for
  // more than 16384 trials.
  for (const int pull_count : {10, 130, 20'000}) {
    SingleRunLearner learner({{"kind", "perturbed-history"}}, {.arm_count = 1, .horizon = 1e6});
    learner.learn(0, 1, pull_count);
    const double pseudo_reward_count = pull_count * 11.0 / 10;
    double sum = 0;
    double sum_of_squares = 0;
    for (int trial_index = 0; trial_index < 4000; ++trial_index) {
      const double success_count =
          choose_and_inspect(learner, 1).scores[0] * (pull_count + pseudo_reward_count) -
          pull_count;
      ASSERT_NEAR(success_count, std::round(success_count), 1e-9);
      const double z =
          (success_count - pseudo_reward_count / 2) / std::sqrt(pseudo_reward_count / 4);
      sum += z;
      sum_of_squares += z * z;
    }
    EXPECT_NEAR(sum / 4000, 0, 0.064);
    EXPECT_NEAR(sum_of_squares / 4000, 1, 0.09);
  }
}

// Feeds `statistics` in batches, and compares it with sums that weight each delivered pull by its
// age.
void check_statistics(NonstationaryStatistics statistics, int batch_size, Rng& rng,
                      const auto& get_weight) {
  std::vector<std::pair<int, double>> history;
  for (int round = 1; round <= 40; ++round) {
    statistics.begin_round(round);
    ArmStatistics expected_statistics;
    for (int past_round = 1; past_round <= (round - 1) / batch_size * batch_size; ++past_round) {
      const auto [arm, reward] = history[past_round - 1];
      expected_statistics.pull_count += arm * get_weight(round - 1 - past_round);
      expected_statistics.sum += arm * get_weight(round - 1 - past_round) * reward;
    }
    ASSERT_NEAR(statistics[1].pull_count, expected_statistics.pull_count, 1e-12);
    ASSERT_NEAR(statistics[1].sum, expected_statistics.sum, 1e-12);
    history.emplace_back(rng.uniform_int(2), rng.normal());
    for (int past_round = round - batch_size; round % batch_size == 0 && past_round < round;
         ++past_round)
      statistics.learn(history[past_round].first, history[past_round].second);
  }
}

TEST(NonstationaryStatistics, EqualsSumsOverTheDeliveredHistory) {
  Rng rng(Key(9));
  for (int trial_index = 0; trial_index < 40; ++trial_index) {
    const int batch_size = 1 + rng.uniform_int(7);
    const int window_length = 1 + rng.uniform_int(12);
    const double discount_factor = rng.uniform();
    check_statistics(NonstationaryStatistics::make_windowed(bernoulli_problem, window_length),
                     batch_size, rng, [=](int age) { return age < window_length ? 1.0 : 0.0; });
    check_statistics(NonstationaryStatistics::make_discounted(bernoulli_problem, discount_factor),
                     batch_size, rng, [=](int age) { return std::pow(discount_factor, age); });
  }
}

TEST(NonstationaryPolicies, ScoresUseWindowedOrDiscountedStatistics) {
  const std::vector<std::pair<int, double>> history{{0, 1}, {0, 0}, {1, 1}, {0, 1}};
  SingleRunLearner window_ucb({{"kind", "sliding-window-ucb"}, {"window", 3}}, bernoulli_problem);
  SingleRunLearner discounted_ucb({{"kind", "discounted-ucb"}, {"discount", 0.5}},
                                  bernoulli_problem);
  SingleRunLearner window_thompson({{"kind", "sliding-window-thompson"}, {"window", 3}},
                                   bernoulli_problem);
  SingleRunLearner discounted_thompson(
      {{"kind", "discounted-thompson"}, {"discount", 0.5}, {"alpha", 2}}, bernoulli_problem);
  for (SingleRunLearner* learner :
       {&window_ucb, &discounted_ucb, &window_thompson, &discounted_thompson})
    feed_history(*learner, history);
  EXPECT_NEAR(choose_and_inspect(window_ucb, 5).scores[0], 0.5 + std::sqrt(0.6 * std::log(3) / 2),
              1e-12);
  EXPECT_NEAR(choose_and_inspect(discounted_ucb, 5).scores[0],
              1.125 / 1.375 + 2 * std::sqrt(0.6 * std::log(1.875) / 1.375), 1e-12);
  EXPECT_EQ(std::get<Beta>(choose_and_inspect(window_thompson, 5).beliefs[0]), (Beta{2, 2}));
  EXPECT_EQ(std::get<Beta>(choose_and_inspect(discounted_thompson, 5).beliefs[0]),
            (Beta{3.125, 1.25}));
  // A Beta(2, 1) sample exceeds a Beta(2, 2) sample with probability 0.7.
  EXPECT_NEAR(measure_second_arm_frequency(window_thompson, 5), 0.7, 0.013);
  const std::vector<Beta> discounted_posteriors{{3.125, 1.25}, {2.5, 1}};
  EXPECT_NEAR(measure_second_arm_frequency(discounted_thompson, 5),
              compute_probability_of_best(discounted_posteriors)[1], 0.014);
}

TEST(ScoringPolicies, PullEachArmOnceAndShowBeliefsOnlyForObservedArms) {
  for (const char* kind : {"ucb-v", "imed", "perturbed-history"}) {
    SingleRunLearner learner({{"kind", kind}}, {.arm_count = 3, .horizon = 1000});
    feed_history(learner, {{2, 1}, {2, 0}});
    EXPECT_NEAR(measure_second_arm_frequency(learner, 3), 0.5, 0.015) << kind;
    const BeliefSnapshot snapshot = learner.inspect();
    EXPECT_TRUE(std::holds_alternative<Unknown>(snapshot.beliefs[0])) << kind;
    EXPECT_FALSE(std::holds_alternative<Unknown>(snapshot.beliefs[2])) << kind;
    learner.learn(0, 1);
    EXPECT_EQ(measure_second_arm_frequency(learner, 4), 1) << kind;
  }
}

}  // namespace
}  // namespace regretlab::finite
