#include <gtest/gtest.h>

#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

// Evaluates the policy's first bound at a horizon of 100; 0 if the policy has no bound.
double evaluate_bound(const std::string& environment, const std::string& policy) {
  const Experiment experiment = make_experiment(environment, policy, 100);
  const auto& bounds = experiment.plans.front().bounds;
  return bounds.empty() ? 0 : bounds.front().evaluate(100);
}

TEST(FamilyBounds, LinearBoundsRequireTheirAssumptions) {
  const std::string fixed_environment =
      R"({"kind": "linear", "actions": [[1, 0], [0, 1]], "theta": [0.6, 0]})";
  const std::string random_environment =
      R"({"kind": "linear", "actions": [[1, 0], [0, 1]], "prior": {}})";
  // J = 2 ln 51 = 7.8637 and the radius is 5.1321, so 5.1321 sqrt(800 J) and sqrt(200 J / ln 2).
  EXPECT_NEAR(
      evaluate_bound(fixed_environment, R"({"kind": "linucb", "lambda": 1, "normBound": 1})"),
      407.0517, 1e-4);
  EXPECT_NEAR(evaluate_bound(random_environment, R"({"kind": "linear-thompson"})"), 47.6337, 1e-4);
  EXPECT_EQ(evaluate_bound(fixed_environment, R"({"kind": "linucb", "normBound": 0.5})"), 0);
  EXPECT_EQ(evaluate_bound(fixed_environment, R"({"kind": "linear-thompson"})"), 0);
  EXPECT_EQ(evaluate_bound(random_environment, R"({"kind": "linear-thompson", "lambda": 2})"), 0);
}

TEST(FamilyBounds, MdpBoundsRequireTheirAssumptions) {
  const std::string riverswim_environment = R"({"kind": "riverswim"})";
  const std::string random_environment = R"({"kind": "random-mdp", "length": 20})";
  // With 12 pairs and 20 steps, 9600 + 80 sqrt(24000 G) + 4000 delta. G is 17.2404 at delta = 0.05,
  // and 21.8456 at 1/2000. UCBVI's logarithm is 17.6867.
  EXPECT_NEAR(evaluate_bound(riverswim_environment, R"({"kind": "ucrl2"})"), 61'259.977, 1e-3);
  EXPECT_NEAR(evaluate_bound(random_environment, R"({"kind": "psrl"})"), 67'528.534, 1e-3);
  EXPECT_NEAR(evaluate_bound(riverswim_environment, R"({"kind": "ucbvi", "bonus": "full"})"),
              2'253'398'321.5, 0.1);
  EXPECT_EQ(evaluate_bound(riverswim_environment, R"({"kind": "psrl"})"), 0);
  EXPECT_EQ(evaluate_bound(riverswim_environment, R"({"kind": "ucbvi"})"), 0);
  EXPECT_EQ(
      evaluate_bound(R"({"kind": "riverswim", "knownRewards": false})", R"({"kind": "ucrl2"})"), 0);
}

}  // namespace
}  // namespace regretlab::testing
