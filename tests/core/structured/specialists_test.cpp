#include <gtest/gtest.h>

#include "core/families/structured/structure_reader.hpp"
#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::structured {
namespace {

using testing::SingleRunLearner;

// Rewards are Gaussian with variance 1, unless `variance` is empty.
SingleRunLearner make_specialist(const Json& policy, const char* structure_json, int arm_count,
                                 std::optional<double> variance = 1) {
  const Json declaration = check_object({{"structure", Json::parse(structure_json)}},
                                        {make_structure_parameter()}, {})["structure"];
  const RewardFamily reward_family =
      variance ? RewardFamily::make_gaussian(*variance) : RewardFamily{};
  const GroundTruth ground_truth{
      {{.arm_count = arm_count, .horizon = 1000, .reward_family = reward_family},
       read_structure(declaration, arm_count, reward_family),
       declaration["kind"]}};
  return SingleRunLearner(
      testing::read_policy(get_policies(), policy, ground_truth).make(ground_truth));
}

// The leader's index is 1 + sqrt(f/50), and its left neighbour's is sqrt(f/2), which is higher once
// f > 3.125. With c = 3, f is 3.04 in the leader's fifth round and 3.54 in its sixth; with c = 0 it
// exceeds 3.125 in the 23rd. Arms 0 and 4 have the highest indices, but are not the leader's
// neighbours.
TEST(Specialists, OsubComparesTheLeaderWithItsNeighbours) {
  for (const auto [c, first_switch_round] : {std::pair{3, 6}, {0, 23}}) {
    SingleRunLearner learner =
        make_specialist({{"kind", "osub"}, {"c", c}}, R"({"kind": "unimodal"})", 5);
    learner.learn(0, 0.9);
    learner.learn(1, 0, 4);
    learner.learn(2, 1, 100);
    learner.learn(3, 0, 50);
    learner.learn(4, 0.9);
    for (int leader_count = 1; leader_count <= 30; ++leader_count)
      EXPECT_EQ(learner.choose(500),
                leader_count >= first_switch_round && leader_count % 3 != 1 ? 1 : 2)
          << "c " << c << ", round " << leader_count;
  }
}

// Raising the leader to 1 + x costs 37x^2, and raising the last arm to 1 + x costs 2(1 + x)^2 +
// 10x^2. The costs are equal at x = 0.37394, where both are 5.1737. That is ln 176.57; with c = 1
// the exploration level reaches it between rounds 46 and 47.
TEST(Specialists, CklUcbCountsTheNeighboursEvidence) {
  for (const auto [c, last_leader_round] : {std::pair{0, 176}, {1, 46}}) {
    SingleRunLearner learner =
        make_specialist({{"kind", "ckl-ucb"}, {"c", c}}, R"({"kind": "lipschitz", "L": 1})", 3);
    learner.learn(0, 1, 50);
    learner.learn(1, 0.5, 20);
    learner.learn(2, 0, 4);
    EXPECT_EQ(learner.choose(last_leader_round), 0);
    EXPECT_EQ(learner.choose(last_leader_round + 1), 2);
  }
}

// A Beta(3, 1) sample exceeds two Beta(1, 2) samples with probability 3 (4/5 - 4/6 + 1/7) = 29/35.
TEST(Specialists, RankOneThompsonSamplesLeadersRowAndColumn) {
  SingleRunLearner learner = make_specialist(
      {{"kind", "rank1-thompson"}}, R"({"kind": "rank1", "rows": 2, "cols": 2})", 4, std::nullopt);
  learner.learn(0, 1, 2);
  for (const int arm : {1, 2, 3}) learner.learn(arm, 0);
  learner.learn(3, 1);
  constexpr int draw_count = 8000;
  std::array<double, 4> frequencies{};
  for (int draw_index = 0; draw_index < draw_count; ++draw_index) {
    frequencies[learner.choose(10)] += 1.0 / draw_count;
    ASSERT_EQ(learner.choose(10), 0);
  }
  EXPECT_NEAR(frequencies[0], 29.0 / 35, 0.017);
  EXPECT_NEAR(frequencies[1], 3.0 / 35, 0.013);
  EXPECT_EQ(frequencies[3], 0);
}

// At n = 1000 the warm-up is 3 pulls of each arm. A gap of 1 has the allocation 2, and
// F(n) = 21.07, so that arm gets 22 pulls. F(ln n) = 9.676, so the estimate may drift by 3.592.
TEST(Specialists, AllocationMatchingPullsItsAllocationUnlessTheEstimateDrifts) {
  const auto play_rounds = [](int round_count) {
    std::pair learner_and_pulls(
        make_specialist({{"kind", "allocation-matching"}},
                        R"({"kind": "linear", "arms": [[1, 0], [0, 1]]})", 2),
        0);
    for (int round = 1; round <= round_count; ++round) {
      const int arm = learner_and_pulls.first.choose(round);
      learner_and_pulls.first.learn(arm, 1 - arm);
      learner_and_pulls.second += arm;
    }
    return learner_and_pulls;
  };
  EXPECT_EQ(play_rounds(6).second, 3);
  EXPECT_EQ(play_rounds(200).second, 22);
  for (const double drift : {3.58, 3.6}) {
    SingleRunLearner learner = play_rounds(6).first;
    learner.choose(7);
    learner.learn(0, 1 + 4 * drift);
    learner.choose(8);
    EXPECT_EQ(learner.inspect().reason.contains("failed"), drift > 3.592);
  }
}

// After 3 sweeps, rho^2 = 2 ln(8t)/3. Two groups of two arms whose means differ by 3 are separated
// while rho sqrt(2) < 3, which holds up to round 106.
TEST(Specialists, CatSeResumesSweepsWhenConfidenceBallsOverlap) {
  SingleRunLearner learner =
      make_specialist({{"kind", "cat-se"}, {"ties", "first"}},
                      R"({"kind": "categorised", "categories": [0, 0, 1, 1]})", 4);
  for (int arm = 0; arm < 4; ++arm) learner.learn(arm, arm < 2 ? 3 : 0, 3);
  for (int repeat_index = 0; repeat_index < 4; ++repeat_index) EXPECT_EQ(learner.choose(106), 0);
  for (int arm = 0; arm < 4; ++arm) EXPECT_EQ(learner.choose(107), arm);
}

}  // namespace
}  // namespace regretlab::structured
