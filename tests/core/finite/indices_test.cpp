#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "core/numeric/distributions/divergence.hpp"
#include "tests/core/finite/single_run_learner.hpp"
#include "tests/core/support.hpp"

namespace regretlab::finite {
namespace {

using testing::SingleRunLearner;

// The index of an arm with 20 pulls and mean 0.4, in round 100.
double compute_index(const Json& policy, const Problem& problem) {
  SingleRunLearner learner(policy, problem);
  learner.learn(0, 1, 8);
  learner.learn(0, 0, 12);
  learner.learn(1, 0, 79);
  learner.choose(100);
  return learner.inspect().scores.front();
}

TEST(Indices, MatchReferenceValues) {
  const std::map<std::string, std::string> policy_kinds{{"ucb_delta", "ucb"},
                                                        {"ucb1", "ucb1"},
                                                        {"moss", "moss"},
                                                        {"klucb", "kl-ucb"},
                                                        {"klucb_plus", "kl-ucb-plus"},
                                                        {"klucb_star", "kl-ucb-star"},
                                                        {"klucb_plusplus", "kl-ucb-plus-plus"},
                                                        {"greedy", "greedy"}};
  const Json expected_indices = testing::get_reference_value("index/all_rules");
  for (const auto& [reference_name, expected_index] : expected_indices.items()) {
    EXPECT_NEAR(compute_index({{"kind", policy_kinds.at(reference_name)}},
                              {.arm_count = 2, .horizon = 1000}),
                expected_index, 1e-9)
        << reference_name;
  }
}

TEST(Indices, GaussianFormsUseTheVariance) {
  const Problem problem{
      .arm_count = 2, .horizon = 1000, .reward_family = RewardFamily::make_gaussian(4)};
  const auto expect_index = [&](const Json& policy, double squared_bonus) {
    EXPECT_NEAR(compute_index(policy, problem), 0.4 + std::sqrt(squared_bonus / 20), 1e-12)
        << policy.dump();
  };
  expect_index({{"kind", "ucb"}}, 8 * std::log(1000));
  expect_index({{"kind", "ucb"}, {"delta", 0.1}, {"noiseVariance", 1}}, 2 * std::numbers::ln10);
  expect_index({{"kind", "ucb1"}}, 32 * std::log(100));
  expect_index({{"kind", "ucb1"}, {"c", 2}}, 4 * std::log(100));
  expect_index({{"kind", "moss"}}, 16 * std::log(25));
  expect_index({{"kind", "kl-ucb"}}, 8 * std::log(1 + 100 * std::pow(std::log(100), 2)));
  expect_index({{"kind", "kl-ucb"}, {"budget", "plain"}}, 8 * std::log(100));
  expect_index({{"kind", "kl-ucb-plus"}}, 8 * std::log(5));
  expect_index({{"kind", "kl-ucb-star"}}, 8 * std::log(50));
  expect_index({{"kind", "kl-ucb-plus-plus"}}, 8 * std::log(25 * (1 + std::pow(std::log(25), 2))));
}

// inspect() evaluates every index by the plain formula, in doubles. Returns the largest amount by
// which the played arm's index was below the highest index.
double compute_max_shortfall(const Json& policy, const Problem& problem,
                             const std::vector<double>& means) {
  SingleRunLearner learner(policy, problem);
  Rng rng(Key(means.size()));
  double max_shortfall = 0;
  for (int round = 1; round <= problem.horizon; ++round) {
    const int arm = learner.choose(round);
    if (round > problem.arm_count) {
      const auto indices = learner.inspect().scores;
      const auto max_index_iterator = std::ranges::max_element(indices);
      max_shortfall = std::max(max_shortfall, *max_index_iterator - indices[arm]);
      if (policy.contains("ties"))
        EXPECT_EQ(arm, max_index_iterator - indices.begin()) << "in round " << round;
    }
    learner.learn(arm, problem.is_gaussian() ? means[arm] + rng.normal()
                                             : static_cast<double>(rng.uniform() < means[arm]));
  }
  return max_shortfall;
}

std::vector<std::vector<double>> make_instances() {
  std::vector<double> many_arm_means(70, 0.4);
  many_arm_means.back() = 0.5;
  return {{0.5, 0.4}, {0.02, 0, 0.01, 0.001}, {1, 0.99, 0.999, 1, 0.9}, many_arm_means};
}

TEST(Indices, LazyKlKernelsMatchExactIndices) {
  for (const char* kind : {"kl-ucb", "kl-ucb-plus", "kl-ucb-star", "kl-ucb-plus-plus"}) {
    for (const auto& means : make_instances()) {
      SCOPED_TRACE(::testing::Message() << kind << " on " << means.size() << " arms");
      const Problem problem{.arm_count = static_cast<int>(means.size()), .horizon = 2500};
      EXPECT_EQ(compute_max_shortfall({{"kind", kind}}, problem, means), 0);
      EXPECT_EQ(compute_max_shortfall({{"kind", kind}, {"ties", "first"}}, problem, means), 0);
    }
  }
}

TEST(Indices, VectorRulesPlayTheHighestIndexWithAnOffsetOf1e9) {
  for (const char* kind : {"ucb", "ucb1", "moss", "kl-ucb-plus", "greedy"}) {
    for (auto means : make_instances()) {
      Problem problem{.arm_count = static_cast<int>(means.size()), .horizon = 1000};
      EXPECT_LT(compute_max_shortfall({{"kind", kind}}, problem, means), 1e-6) << kind;
      for (double& mean : means) mean -= 1e9;
      problem.reward_family = RewardFamily::make_gaussian(1);
      EXPECT_LT(compute_max_shortfall({{"kind", kind}}, problem, means), 3e-6) << kind;
    }
  }
}

}  // namespace
}  // namespace regretlab::finite
