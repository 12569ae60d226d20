// Compares the non-stationary Thompson kernels on 128 arms with the plain learner.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <variant>

#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::finite {
namespace {

// Both learners receive the same history, `delay` rounds late. Each choice is binned by its
// posterior's success and failure counts, which would reveal a stale dominating distribution.
// Returns the z-score of Pearson's statistic.
double compute_disagreement(const Json& policy, const Json& kernel_policy, int delay) {
  const Problem problem{.arm_count = 128, .horizon = 6000};
  testing::SingleRunLearner plain_learner(
      testing::read_finite_policy(policy, problem).make_plain(problem), 1);
  testing::SingleRunLearner kernel_learner(
      testing::read_finite_policy(kernel_policy, problem).make_accelerated(problem), 2);
  testing::SingleRunLearner behaviour_policy(policy, problem, 3);
  std::array<std::array<double, 2>, 16> bin_counts{};
  std::deque<std::pair<int, double>> pending_feedback;
  Rng rng{Key(0)};
  for (int round = 1; round <= problem.horizon; ++round) {
    const std::array choices{plain_learner.choose(round), kernel_learner.choose(round)};
    const auto beliefs = plain_learner.inspect().beliefs;
    for (const int learner_index : {0, 1}) {
      const auto [alpha, beta] = std::get<Beta>(beliefs[choices[learner_index]]);
      const auto get_bin_index = [](double pull_count) {
        return std::ranges::count_if(std::array{0.05, 0.3, 1.5},
                                     [&](double edge) { return pull_count > edge; });
      };
      bin_counts[4 * get_bin_index(alpha - 1) + get_bin_index(beta - 1)][learner_index] += 1;
    }
    if (round % 50 == 0 && policy == kernel_policy) {
      const BeliefSnapshot snapshot = kernel_learner.inspect();
      EXPECT_EQ(snapshot.scores[choices[1]], std::ranges::max(snapshot.scores));
      for (int arm = 0; arm < problem.arm_count; ++arm) {
        EXPECT_NEAR(std::get<Beta>(snapshot.beliefs[arm]).alpha, std::get<Beta>(beliefs[arm]).alpha,
                    1e-9);
        EXPECT_NEAR(std::get<Beta>(snapshot.beliefs[arm]).beta, std::get<Beta>(beliefs[arm]).beta,
                    1e-9);
      }
    }
    const int arm = behaviour_policy.choose(round);
    pending_feedback.emplace_back(arm, rng.bernoulli(0.1 + 0.1 * (arm % 8)));
    if (std::ssize(pending_feedback) <= delay) continue;
    for (auto* learner : {&plain_learner, &kernel_learner, &behaviour_policy})
      learner->learn(pending_feedback.front().first, pending_feedback.front().second);
    pending_feedback.pop_front();
  }
  double statistic = 0;
  double degrees_of_freedom = -1;
  for (const auto [plain_count, kernel_count] : bin_counts) {
    if (plain_count + kernel_count == 0) continue;
    statistic +=
        (plain_count - kernel_count) * (plain_count - kernel_count) / (plain_count + kernel_count);
    degrees_of_freedom += 1;
  }
  return (statistic - degrees_of_freedom) / std::sqrt(2 * degrees_of_freedom);
}

TEST(NonstationaryThompson, KernelMatchesPlainLearnerOnManyArms) {
  const auto make_discounted_policy = [](double discount) {
    return Json{{"kind", "discounted-thompson"}, {"discount", discount}};
  };
  const Json windowed_policy{{"kind", "sliding-window-thompson"}, {"window", 300}};
  for (const auto& [policy, delay] :
       {std::pair{make_discounted_policy(0.99), 0}, std::pair{make_discounted_policy(0.998), 7},
        std::pair{windowed_policy, 0}, std::pair{windowed_policy, 7}})
    EXPECT_LT(compute_disagreement(policy, policy, delay), 4) << policy.dump();
  EXPECT_GT(compute_disagreement(make_discounted_policy(0.99), make_discounted_policy(0.985), 0),
            4);
}

}  // namespace
}  // namespace regretlab::finite
