#include <gtest/gtest.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/experiment/execution/replay.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

constexpr const char* thompson_json = R"({"kind": "thompson"})";

Json get_properties(const std::string& environment) {
  return make_experiment(environment, thompson_json, 10).scenario->get_properties();
}

Json get_bernoulli_properties(const Json& means) {
  return get_properties(Json{{"kind", "bernoulli"}, {"means", means}}.dump());
}

TEST(LaiRobbins, MatchesReferenceValues) {
  for (const Json& entry : find_references("lai_robbins/")) {
    EXPECT_NEAR(get_bernoulli_properties(parse_numbers(entry["name"]))["lowerBound"]["constant"],
                entry["value"], 1e-9);
  }
  const Json gaussian_properties =
      get_properties(R"({"kind": "gaussian", "means": [1, 0.5, 1, 0], "variance": 3})");
  EXPECT_EQ(gaussian_properties["lowerBound"].dump(),
            R"({"constant":18.0,"allocation":[null,24.0,null,6.0]})");
  EXPECT_FALSE(
      get_properties(R"({"kind": "gaussian", "arms": 2, "prior": {}})").contains("lowerBound"));
}

TEST(Means, GeneratorsProduceExpectedValues) {
  EXPECT_EQ(get_bernoulli_properties(
                {{"kind", "evenly-spaced"}, {"arms", 4}, {"from", 0.1}, {"to", 0.7}})["means"]
                .dump(),
            "[0.1,0.3,0.5,0.7]");
  EXPECT_EQ(get_bernoulli_properties({{"kind", "evenly-spaced"}, {"arms", 1}})["means"].dump(),
            "[0.05]");
  EXPECT_EQ(
      get_bernoulli_properties({{"kind", "one-best"}, {"arms", 3}, {"best", 0.3}})["means"].dump(),
      "[0.3,0.2,0.2]");
  // Saved links depend on these exact values, which come from SplitMix64 alone.
  const Json random_means = get_bernoulli_properties(
      {{"kind", "random"}, {"arms", 2}, {"low", 0}, {"high", 1}, {"seed", 7}})["means"];
  EXPECT_NEAR(random_means[0], 0.3727004975297107, 1e-15);
  EXPECT_NEAR(random_means[1], 0.4495074553391728, 1e-15);
}

TEST(Regret, MatchesExactValuesOverTwentyRounds) {
  const std::map<std::string, std::string> policies{
      {"ts_uniform", thompson_json},
      {"ts_pessimistic", R"({"kind": "thompson", "beta": [10, 1]})"},
      {"ts_optimistic", R"({"kind": "thompson", "alpha": 10})"},
      {"ucb_delta", R"({"kind": "ucb"})"},
      {"ucb1", R"({"kind": "ucb1"})"},
      {"klucb_plus", R"({"kind": "kl-ucb-plus"})"}};
  for (const auto& [reference_name, policy] : policies) {
    const auto fixed_regret = estimate_final_value(
        make_experiment(R"({"kind": "bernoulli", "means": [0.9, 0.8]})", policy, 20, 4000));
    EXPECT_NEAR(fixed_regret.mean,
                get_reference_value("exact_regret/" + reference_name + "/n=20/(0.9"),
                4 * fixed_regret.standard_error)
        << reference_name;
    const auto bayesian_regret = estimate_final_value(
        make_experiment(R"({"kind": "bernoulli", "arms": 2, "prior": {}})", policy, 20, 4000));
    EXPECT_NEAR(bayesian_regret.mean,
                get_reference_value("exact_bayes_regret/" + reference_name + "/n=20"),
                4 * bayesian_regret.standard_error)
        << reference_name;
  }
}

TEST(Regret, IsExactlyZeroWhenOnlyTheBestArmIsPlayed) {
  const auto experiment =
      make_experiment(R"({"kind": "gaussian", "means": [0.1, 0.7]})",
                      R"({"kind": "thompson", "priorMean": [-1000, 0]})", 300, 5);
  EXPECT_EQ(estimate_final_value(experiment).mean, 0);
  EXPECT_EQ(estimate_final_value(experiment, 2).mean, 300);
}

// The expected larger of two N(m, v) draws is m + sqrt(v/pi).
TEST(Priors, GaussianMeansAreResampledInEachRun) {
  const auto regret_estimate = estimate_final_value(
      make_experiment(R"({"kind": "gaussian", "arms": 2, "prior": {"mean": 5, "variance": 9}})",
                      thompson_json, 1, 20'000));
  EXPECT_NEAR(regret_estimate.mean, 3 * std::numbers::inv_sqrtpi,
              4 * regret_estimate.standard_error);
}

// Correlated noise between runs, or between rounds, would change the variance of the total.
TEST(Rewards, AreIndependentBetweenRunsAndRounds) {
  const auto reward_estimate =
      estimate_final_value(make_experiment(R"({"kind": "gaussian", "means": [2], "variance": 9})",
                                           thompson_json, 25, 4000),
                           1);
  EXPECT_NEAR(reward_estimate.mean, 50, 4 * reward_estimate.standard_error);
  EXPECT_NEAR(reward_estimate.standard_error * std::sqrt(4000), 15, 0.7);
}

TEST(Rewards, AreTheSameForEveryPolicyPullByPull) {
  std::map<std::pair<int, double>, double> rewards_by_pull;
  int common_pull_count = 0;
  for (const char* policy : {thompson_json, R"({"kind": "ucb1"})"}) {
    Replay replay(make_experiment(R"({"kind": "gaussian", "arms": 3, "prior": {}})", policy, 40), 0,
                  5);
    for (int round = 1; round <= 40; ++round) {
      replay.seek(round, 1000);
      const Json frame = replay.get_frame();
      const int arm = frame["played"];
      const auto [entry, is_new] = rewards_by_pull.emplace(
          std::pair<int, double>{arm, frame["arms"][arm]["pulls"]}, frame["reward"]);
      EXPECT_EQ(entry->second, frame["reward"]);
      common_pull_count += is_new ? 0 : 1;
    }
  }
  EXPECT_GT(common_pull_count, 10);
}

TEST(Frames, WithManyArmsIncludeThePlayedAndTheBestArm) {
  const Json frame = get_frame(
      make_experiment(R"({"kind": "bernoulli", "means": {"kind": "evenly-spaced", "arms": 500}})",
                      R"({"kind": "ucb", "ties": "first"})", 400),
      300);
  ASSERT_EQ(frame["arms"].size(), 20);
  EXPECT_EQ(frame["arms"][18]["arm"], 299);
  EXPECT_EQ(frame["arms"][19]["arm"], 499);
}

}  // namespace
}  // namespace regretlab::testing
