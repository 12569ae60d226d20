// Tests of the dynamic-programming policies, and of Lai's constant.
#include <gtest/gtest.h>

#include "core/bandit/scenarios/bounds.hpp"
#include "core/families/finite/algorithms/bayes_optimal.hpp"
#include "core/families/finite/algorithms/gittins_index.hpp"
#include "tests/core/finite/single_run_learner.hpp"
#include "tests/core/support.hpp"

namespace regretlab::finite {
namespace {

constexpr Beta uniform_prior{.alpha = 1, .beta = 1};

TEST(BayesOptimalTable, MatchesReferenceRewards) {
  for (const Json& entry : testing::find_references("bayes_optimal_reward/")) {
    const auto horizon = static_cast<int>(testing::parse_numbers(entry["name"]).front());
    EXPECT_NEAR(BayesOptimalTable({uniform_prior, uniform_prior}, horizon).expected_reward(),
                entry["value"], 1e-8);
  }
}

// The Bellman recursion, without a table. A negative `forced_arm` selects the better arm.
double compute_value(std::array<Beta, 2> distributions, int round_count, int forced_arm = -1) {
  if (round_count == 0) return 0;
  if (forced_arm < 0)
    return std::max(compute_value(distributions, round_count, 0),
                    compute_value(distributions, round_count, 1));
  auto after_success = distributions;
  auto after_failure = distributions;
  after_success[forced_arm].alpha += 1;
  after_failure[forced_arm].beta += 1;
  const double mean = distributions[forced_arm].mean();
  return mean * (1 + compute_value(after_success, round_count - 1)) +
         (1 - mean) * compute_value(after_failure, round_count - 1);
}

TEST(BayesOptimalTable, AgreesWithThePlainRecursionOnRandomStates) {
  Rng rng(Key(4));
  for (int trial_index = 0; trial_index < 60; ++trial_index) {
    std::array<Beta, 2> distributions{};
    for (Beta& distribution : distributions)
      distribution = {.alpha = 3 * rng.uniform(), .beta = 3 * rng.uniform()};
    std::array<BayesOptimalTable::ArmCounts, 2> arm_counts{};
    for (auto& counts : arm_counts) {
      counts.pull_count = rng.uniform_int(5);
      counts.success_count = rng.uniform_int(counts.pull_count + 1);
    }
    const BayesOptimalTable table(distributions,
                                  arm_counts[0].pull_count + arm_counts[1].pull_count + 5);
    for (int arm = 0; arm < 2; ++arm) {
      distributions[arm].alpha += arm_counts[arm].success_count;
      distributions[arm].beta += arm_counts[arm].pull_count - arm_counts[arm].success_count;
    }
    const bool is_first_better =
        compute_value(distributions, 5, 0) > compute_value(distributions, 5, 1);
    EXPECT_EQ(
        table.get_best_arm(arm_counts[0], arm_counts[1]),
        is_first_better ? BayesOptimalTable::BestArm::first : BayesOptimalTable::BestArm::second);
  }
  EXPECT_EQ(BayesOptimalTable({uniform_prior, uniform_prior}, 9).get_best_arm({1, 2}, {1, 2}),
            BayesOptimalTable::BestArm::tie);
}

TEST(BayesOptimal, RejectsUnsupportedProblemsWithACause) {
  const auto get_error = [](const std::string& environment_fields, int horizon) {
    return testing::get_validation_error(
        R"({"policies": [{"kind": "bayes-optimal"}], "horizon": )" + std::to_string(horizon) +
        R"(, "environment": {"kind": "bernoulli", )" + environment_fields + "}}");
  };
  EXPECT_EQ(get_error(R"("means": [0, 1])", 250), "accepted");
  EXPECT_TRUE(get_error(R"("means": [0, 1])", 251).contains("at most 250, not 251"));
  EXPECT_TRUE(get_error(R"("means": [0, 1, 0])", 9).contains("needs 2 arms, not 3"));
  EXPECT_TRUE(get_error(R"("means": [0, 1], "batch": 2)", 9).contains("not in batches"));
}

TEST(Gittins, MatchesReferenceIndices) {
  for (const Json& entry : testing::find_references("gittins/")) {
    const auto arguments = testing::parse_numbers(entry["name"]);
    EXPECT_NEAR(compute_gittins_index({arguments[0], arguments[1]}, static_cast<int>(arguments[2])),
                entry["value"], 1e-8);
  }
}

// Returns the optimal expected gain at `price` per pull, by backward induction over every state.
double compute_gain(Beta distribution, int round_count, double price) {
  std::vector<double> gains(round_count + 1);
  for (int pull_count = round_count - 1; pull_count >= 0; --pull_count) {
    for (int success_count = 0; success_count <= pull_count; ++success_count) {
      const double mean = (distribution.alpha + success_count) /
                          (distribution.alpha + distribution.beta + pull_count);
      const double gain =
          mean - price + mean * gains[success_count + 1] + (1 - mean) * gains[success_count];
      gains[success_count] = pull_count > 0 ? std::max(gain, 0.0) : gain;
    }
  }
  return gains[0];
}

TEST(Gittins, IndexIsTheBreakEvenPrice) {
  Rng rng(Key(1));
  for (int trial_index = 0; trial_index < 150; ++trial_index) {
    const Beta distribution{std::exp(11 * rng.uniform() - 4), std::exp(11 * rng.uniform() - 4)};
    const int round_count = trial_index < 2 ? 2000 : 1 + rng.uniform_int(trial_index * 2);
    const double index = compute_gittins_index(distribution, round_count);
    EXPECT_GT(compute_gain(distribution, round_count, index - 1e-10), 0) << trial_index;
    EXPECT_LT(compute_gain(distribution, round_count, index + 1e-10), 0) << trial_index;
  }
}

// Both kernels skip most index computations. inspect() computes all indices.
TEST(LazyPolicies, PlayAHighestIndexInEveryRound) {
  for (const auto& [kind, horizon] : {std::pair{"gittins", 60}, std::pair{"bayes-ucb", 300}}) {
    for (int run_index = 0; run_index < 6; ++run_index) {
      testing::SingleRunLearner learner({{"kind", kind}, {"alpha", 0.5 + run_index}},
                                        {.arm_count = 4, .horizon = 1.0 * horizon}, run_index);
      Rng rng{Key(run_index)};
      for (int round = 1; round <= horizon; ++round) {
        const int arm = learner.choose(round);
        const auto scores = learner.inspect().scores;
        ASSERT_NEAR(scores[arm], std::ranges::max(scores), 1e-12) << kind << " in round " << round;
        learner.learn(arm, rng.uniform() < 0.3 + 0.1 * arm ? 1 : 0);
      }
    }
  }
}

TEST(Lai, ConstantMatchesClosedForms) {
  for (const Json& entry : testing::find_references("lai_bayes_constant/")) {
    const auto arm_count = static_cast<int>(testing::parse_numbers(entry["name"]).front());
    EXPECT_NEAR(compute_lai_constant(arm_count, uniform_prior), entry["value"], 1e-8);
  }
  // For two arms the constant is B(2a, 2b)/B(a, b)^2.
  EXPECT_NEAR(compute_lai_constant(2, {.alpha = 2, .beta = 3}), 144.0 / 504, 1e-8);
  EXPECT_NEAR(compute_lai_constant(100'000, uniform_prior), 99'999.0 / 200'002, 1e-8);
}

}  // namespace
}  // namespace regretlab::finite
