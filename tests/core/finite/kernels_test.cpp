#include <gtest/gtest.h>

#include <set>

#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::finite {
namespace {

// Feeds the same history to a run batch of the plain learner and one of its kernel. Returns the
// z-score of Pearson's statistic for their choices over all rounds. If the plain learner is
// deterministic, any disagreement gives more than 4.
double compute_disagreement(const Policies::Policy& policy, const Problem& problem) {
  constexpr int run_count = 24;
  const std::array learners{policy.make_plain(problem), policy.make_accelerated(problem)};
  for (std::uint64_t seed = 0; const auto& batch : learners) {
    std::vector<Key> keys(run_count, Key(0));
    for (Key& key : keys) key = Key(++seed);
    batch->start(keys);
  }
  Rng rng{Key(0)};
  double statistic = 0;
  double degrees_of_freedom = 0;
  std::vector<int> choices(run_count);
  for (int round = 1; round <= problem.horizon; ++round) {
    std::vector<std::array<double, 2>> choice_counts(problem.arm_count);
    for (const int learner_index : {1, 0}) {
      learners[learner_index]->choose(round, choices);
      for (const int arm : choices) choice_counts[arm][learner_index] += 1;
    }
    degrees_of_freedom -= 1;
    for (const auto [plain_count, kernel_count] : choice_counts) {
      if (plain_count + kernel_count == 0) continue;
      statistic += (plain_count - kernel_count) * (plain_count - kernel_count) /
                   (plain_count + kernel_count);
      degrees_of_freedom += 1;
    }
    const int arm = choices.front();
    const double mean = 0.3 + 0.1 * (arm % 4);
    const double reward =
        problem.is_gaussian() ? 50 + mean + rng.normal() / 2 : rng.bernoulli(mean);
    for (const auto& batch : learners)
      batch->learn(std::vector(run_count, arm), std::vector(run_count, reward));
  }
  return (statistic - degrees_of_freedom) / std::sqrt(2 * degrees_of_freedom + 1);
}

TEST(Kernels, MatchThePlainLearners) {
  const std::vector<Problem> problems{
      {.arm_count = 5, .horizon = 120},
      {.arm_count = 2, .horizon = 120},
      {.arm_count = 66, .horizon = 100},
      {.arm_count = 5, .horizon = 120, .reward_family = RewardFamily::make_gaussian(0.25)}};
  std::set<std::string_view> accelerated_ids;
  for (const Kind& kind : get_policies().get_kinds()) {
    const auto has_parameter = [&](std::string_view key) {
      return std::ranges::count(kind.parameters, key, &Parameter::key) > 0;
    };
    if (!has_parameter("ties") || kind.metadata.id == "bayes-optimal") continue;
    for (const Problem& problem : problems) {
      if (!matches_trait(kind.metadata.required_trait, testing::get_traits(problem))) continue;
      std::vector<Json> policy_variants{{{"ties", "first"}}, {{"ties", "random"}}};
      if (has_parameter("beta") && has_parameter("alpha") && !problem.is_gaussian())
        policy_variants.back()["alpha"] = 0.5;
      // The plain Bayes-UCB learner is too slow to test with more than 5 arms.
      if (kind.metadata.id == "bayes-ucb" && problem.arm_count > 5) continue;
      for (Json& policy : policy_variants) {
        policy["kind"] = kind.metadata.id;
        const auto parsed_policy = testing::read_finite_policy(policy, problem);
        if (!parsed_policy.make_accelerated(problem)) continue;
        accelerated_ids.insert(kind.metadata.id);
        EXPECT_LT(compute_disagreement(parsed_policy, problem), 4)
            << policy.dump() << " on " << problem.arm_count;
      }
    }
  }
  EXPECT_EQ(accelerated_ids.size(), 15);
}

TEST(Kernels, MismatchedKernelIsDetected) {
  const Problem problem{.arm_count = 5, .horizon = 120};
  for (const Json& kernel_policy : {Json{{"kind", "ucb1"}, {"ties", "first"}, {"c", 1.3}},
                                    Json{{"kind", "thompson"}, {"alpha", 5}}}) {
    auto mismatched_policy =
        testing::read_finite_policy({{"kind", kernel_policy["kind"]}, {"ties", "first"}}, problem);
    mismatched_policy.make_accelerated =
        testing::read_finite_policy(kernel_policy, problem).make_accelerated;
    EXPECT_GT(compute_disagreement(mismatched_policy, problem), 4) << kernel_policy.dump();
  }
}

}  // namespace
}  // namespace regretlab::finite
