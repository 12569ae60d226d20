#include <gtest/gtest.h>

#include "core/families/structured/kernels/exploit_rule.hpp"
#include "core/families/structured/minigame.hpp"
#include "tests/core/structured/instances.hpp"

namespace regretlab::structured {
namespace {

TEST(AdaHedge, MatchesAWorkedExample) {
  AdaHedge hedge(3);
  for (const Vector& losses :
       {Vector{1, 0, 0.5}, Vector{0, 1, 0.5}, Vector{0.2, 0.9, 0}, Vector{1, 0, 0.3}})
    hedge.learn(losses);
  EXPECT_NEAR(hedge.gap(), 0.844956, 1e-6);
  const Vector expected_weights{0.175450, 0.259151, 0.565399};
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(hedge.weights()[k], expected_weights[k], 1e-6);
}

void expect_regret_bounds(const testing::ReferenceInstance& instance, Player learner) {
  // The reference value has five significant digits.
  const double reference_value = instance.entry["eps_constant"]["0.1"];
  const double max_value = reference_value * (1 + 1e-4);
  Minigame game(instance.structure, instance.means, 0.1, learner);
  for (int step = 1; step <= 400; ++step) {
    game.play_step();
    ASSERT_LE(game.regret(), max_value * game.get_max_gain()) << "step " << step;
    ASSERT_GE(game.regret(), reference_value * (1 - 1e-4) * game.evidence()) << "step " << step;
    if (learner != Player::k) continue;
    ASSERT_LE(game.regret(), max_value * (game.evidence() + game.get_learner_regret()))
        << "step " << step;
    ASSERT_LE(game.get_learner_regret(), 2 * game.get_mixability_gap()) << "step " << step;
  }
  EXPECT_LT(game.regret() / game.evidence(), 1.2 * reference_value);
}

TEST(Minigame, TheNoiseFreeTheoremHoldsAtEveryStep) {
  for (const auto& instance : testing::load_reference_instances()) {
    if (!instance.entry.contains("eps_constant")) continue;
    for (const Player learner : {Player::k, Player::lambda}) {
      SCOPED_TRACE(instance.name + (learner == Player::k ? ", k learns" : ", lambda learns"));
      expect_regret_bounds(instance, learner);
    }
  }
}

TEST(Tracker, StaysWithinItsBound) {
  Rng rng(Key(1));
  for (const int arm_count : {2, 5, 30}) {
    AllocationTracker tracker(arm_count);
    Vector draws(arm_count);
    Vector proportions;
    for (int step = 0; step < 2000; ++step) {
      for (double& draw : draws) draw = std::pow(rng.uniform(), 8);
      compute_pull_proportions(draws, Vector(arm_count, 1), proportions);
      tracker.choose_arm(proportions, Ties::random, rng);
      ASSERT_GE(std::ranges::min(tracker.surpluses()), -std::log(arm_count) - 1e-9);
      ASSERT_LE(std::ranges::max(tracker.surpluses()), 1 + 1e-9);
    }
  }
}

// max A - min A, with one oracle call for each arm.
double compute_reference_evidence(const LearnerHistory& history) {
  Vector values;
  Vector alternative;
  for (int arm = 0; arm < history.get_arm_count(); ++arm)
    values.push_back(
        history.structure().find_best_response(history.get_sample(), arm, alternative));
  return std::ranges::max(values) - std::ranges::min(values);
}

TEST(ExploitRule, MatchesEvidenceRecomputedInEveryRound) {
  Rng rng(Key(2));
  for (const auto& instance : testing::load_reference_instances()) {
    // These structures have iterative oracles, which are too slow to call in 800 rounds under the
    // sanitizers.
    const bool is_slow =
        instance.name.starts_with("rank1") || instance.name.starts_with("lipschitz");
    SCOPED_TRACE(instance.name);
    const RewardFamily reward_family = instance.structure->reward_family();
    LearnerHistory history(instance.structure, Ties::random);
    ExploitRule rule(true);
    const auto pull_arm = [&](int arm) {
      const double mean = instance.means[arm];
      history.add_reward(arm, reward_family.draw_reward(arm, mean, rng));
      rule.record_pull(arm);
    };
    for (int round = 0; round < 150 * history.get_arm_count(); ++round)
      pull_arm(round % history.get_arm_count());
    // The threshold starts 1.2 below the evidence and increases each round, so that an invalid
    // bound changes the decision.
    double threshold = 0;
    for (int round = 0; round < (is_slow ? 60 : 800); ++round) {
      const double evidence = compute_reference_evidence(history);
      if (round % 50 == 0) threshold = std::max(0.01, evidence - 1.2);
      threshold += 0.03;
      const auto leader = rule.find_confident_leader(history, threshold);
      ASSERT_EQ(leader.has_value(), evidence > threshold) << "round " << round;
      pull_arm(leader.value_or(round % history.get_arm_count()));
    }
  }
}

}  // namespace
}  // namespace regretlab::structured
