#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/bandit/learners/kernels/simplex_weights.hpp"
#include "core/families/finite/algorithms/loss_estimates.hpp"
#include "core/numeric/statistics/moment_accumulator.hpp"
#include "tests/core/finite/single_run_learner.hpp"

namespace regretlab::finite {
namespace {

TEST(SimplexWeights, MatchReferenceValues) {
  for (const auto& [potential, reference_name] :
       {std::pair{Potential::negentropy, "ftpl_probabilities/gumbel"},
        std::pair{Potential::tsallis, "ftrl_probabilities/tsallis"},
        std::pair{Potential::log_barrier, "ftrl_probabilities/log_barrier"},
        std::pair{Potential::quadratic, "ftrl_probabilities/quadratic"}}) {
    const auto probabilities = compute_ftrl_probabilities(potential, {100, 101, 104}, 0.5);
    for (int arm = 0; arm < 3; ++arm)
      EXPECT_NEAR(probabilities[arm], testing::get_reference_value(reference_name)[arm], 1e-8)
          << reference_name;
  }
}

void solve_weights(auto& weights, const Vector& losses, double eta) {
  while (!weights.refine(losses, eta)) {
  }
}

TEST(SimplexWeights, IncrementalUpdatesMatchAFullSolve) {
  Rng rng(Key(1));
  for (const Potential potential :
       {Potential::negentropy, Potential::tsallis, Potential::log_barrier, Potential::quadratic}) {
    visit_weights(potential, 4, [&](auto incremental_weights) {
      std::vector<double> losses(4);
      solve_weights(incremental_weights, losses, 1);
      for (int round = 0; round < 1500; ++round) {
        const auto [arm, probability] = incremental_weights.draw(rng);
        ASSERT_GT(probability, 0);
        ASSERT_EQ(probability, incremental_weights.get_probability(arm));
        losses[arm] += round % 100 == 0 ? 800 : rng.uniform();
        incremental_weights.update_arm(losses, 1, arm);
        solve_weights(incremental_weights, losses, 1);
        const auto expected_probabilities = compute_ftrl_probabilities(potential, losses, 1);
        for (int k = 0; k < 4; ++k)
          ASSERT_NEAR(incremental_weights.get_probability(k), expected_probabilities[k], 1e-8);
      }
    });
  }
}

TEST(SimplexWeights, DrawsFollowTheProbabilities) {
  Rng rng(Key(2));
  for (const Potential potential :
       {Potential::negentropy, Potential::tsallis, Potential::log_barrier, Potential::quadratic}) {
    for (const int arm_count : {3, 19}) {
      Vector losses(arm_count);
      for (double& loss : losses) loss = rng.uniform();
      visit_weights(potential, arm_count, [&](auto weights) {
        weights.reset(losses, 2);
        solve_weights(weights, losses, 2);
        constexpr int draw_count = 20'000;
        Vector frequencies(arm_count);
        for (int draw_index = 0; draw_index < draw_count; ++draw_index)
          frequencies[weights.draw(rng).first] += 1.0 / draw_count;
        for (int arm = 0; arm < arm_count; ++arm) {
          const double p = weights.get_probability(arm);
          EXPECT_NEAR(frequencies[arm], p, 4 * std::sqrt(p * (1 - p) / draw_count));
        }
      });
    }
  }
}

// Compares warm-started solutions with bisection on the same equation.
template <int Power>
void expect_warm_start_matches_bisection(int arm_count) {
  Rng rng(Key(3));
  PowerWeights<Power> weights(arm_count);
  std::vector<double> losses(arm_count);
  for (int round = 1; round <= 300; ++round) {
    const double eta = 1 / std::sqrt(round);
    weights.reset(losses, eta);
    solve_weights(weights, losses, eta);
    const double min_loss = std::ranges::min(losses);
    const auto compute_probability = [&](double loss, double nu) {
      return std::pow(eta * (loss - min_loss) + nu, -Power);
    };
    double nu = 1;
    for (double step = arm_count; step > 1e-13; step /= 2) {
      double probability_sum = 0;
      for (const double loss : losses) probability_sum += compute_probability(loss, nu + step);
      if (probability_sum > 1) nu += step;
    }
    for (int arm = 0; arm < arm_count; ++arm)
      ASSERT_NEAR(weights.get_probability(arm) / compute_probability(losses[arm], nu), 1, 1e-8);
    const auto [arm, probability] = weights.draw(rng);
    losses[arm] += rng.bernoulli(0.5) / probability;
  }
}

TEST(SimplexWeights, WarmStartsSolveForTheNormaliser) {
  for (const int arm_count : {1, 2, 7, 40}) {
    expect_warm_start_matches_bisection<1>(arm_count);
    expect_warm_start_matches_bisection<2>(arm_count);
  }
}

TEST(PerturbedLeader, ProbabilitiesAndDrawsMatchReferenceValues) {
  const std::vector costs{0.0, 0.5, 2.0};
  for (const auto& [noise, noise_name] :
       {std::pair{Perturbation::gumbel, "gumbel"}, std::pair{Perturbation::laplace, "laplace"},
        std::pair{Perturbation::frechet, "frechet2"},
        std::pair{Perturbation::gaussian, "gaussian"}}) {
    const Json expected_probabilities =
        testing::get_reference_value(std::string("ftpl_probabilities/") + noise_name);
    testing::SingleRunLearner learner({{"kind", "ftpl"},
                                       {"noise", perturbation_names[std::to_underlying(noise)]},
                                       {"eta", 1},
                                       {"feedback", "full"}},
                                      {.arm_count = 3, .horizon = 10});
    learner.learners().observe(0, costs);
    constexpr int draw_count = 40'000;
    std::array<double, 3> frequencies{};
    for (int draw_index = 0; draw_index < draw_count; ++draw_index)
      frequencies[learner.choose(1)] += 1.0 / draw_count;
    for (int arm = 0; arm < 3; ++arm) {
      const double p = expected_probabilities[arm];
      EXPECT_NEAR(compute_leader_probabilities(noise, costs)[arm], p, 1e-8) << noise_name;
      EXPECT_NEAR(frequencies[arm], p, 4 * std::sqrt(p * (1 - p) / draw_count)) << noise_name;
    }
  }
}

// Checks the mean, over runs, of each arm's estimate after 12 rounds of the same losses. The round
// number is 1e6, so the limit on redraws has no effect.
void expect_unbiased_estimates(const Json& policy) {
  const std::array losses{0.2, 0.5, 0.9};
  constexpr int run_count = 3000;
  const Problem problem{.arm_count = 3, .horizon = 1e6};
  const auto parsed_policy = testing::read_finite_policy(policy, problem);
  std::array<MomentAccumulator, 3> accumulators;
  for (int run_index = 0; run_index < run_count; ++run_index) {
    testing::SingleRunLearner learner(parsed_policy.make(problem), run_index);
    for (int round = 1; round <= 12; ++round) {
      const int arm = learner.choose(problem.horizon);
      learner.learn(arm, 1 - losses[arm]);
    }
    const Vector total_losses =
        learner.learners().get_ftrl_state().value_or(FtrlState{Vector(3)}).total_losses;
    for (int arm = 0; arm < 3; ++arm) accumulators[arm].add_values({&total_losses[arm], 1});
  }
  for (int arm = 0; arm < 3; ++arm) {
    const Moments moments = accumulators[arm].get_moments();
    EXPECT_NEAR(moments.mean, 12 * losses[arm], 4 * std::sqrt(moments.sum_of_squares) / run_count)
        << policy.dump();
  }
}

TEST(LossEstimates, AreUnbiased) {
  for (const char* potential : {"negentropy", "tsallis", "log-barrier"})
    expect_unbiased_estimates({{"kind", "mirror-descent"}, {"potential", potential}, {"eta", 0.1}});
  for (const char* noise : {"gumbel", "frechet", "gaussian"})
    expect_unbiased_estimates({{"kind", "ftpl"}, {"noise", noise}, {"eta", 0.05}});
  // Laplace noise caps its redraws at about 1/eta.
  expect_unbiased_estimates({{"kind", "ftpl"}, {"noise", "laplace"}, {"eta", 0.005}});
}

TEST(LossEstimates, PairEachRewardOfABatchWithItsOwnChoice) {
  LossEstimates losses(2, Feedback::bandit);
  for (const double weight : {2.0, 10.0}) losses.push_weight(weight);
  losses.learn(0, 0.25);
  losses.learn(1, 0.5);
  EXPECT_EQ(losses.totals(), (std::vector{1.5, 5.0}));
}

TEST(Adversaries, RegretIsAgainstTheBestArmInHindsight) {
  const std::string environment_json =
      R"({"kind": "losses", "table": [[0.5, 0], [0.25, 1], [0, 0.5]]})";
  EXPECT_EQ(testing::estimate_final_value(
                testing::make_experiment(environment_json,
                                         R"({"kind": "scripted", "plays": [1, 2, 2]})", 3))
                .mean,
            1.25);
  EXPECT_EQ(testing::estimate_final_value(
                testing::make_experiment(environment_json,
                                         R"({"kind": "scripted", "plays": [2, 1, 1]})", 3))
                .mean,
            -0.5);
  EXPECT_EQ(testing::get_validation_error(R"({"environment": )" + environment_json +
                                          R"(, "policies": [{"kind": "exp3"}], "horizon": 4})"),
            "environment.table has 3 rows, but the horizon needs 4");
}

// Returns each arm's loss in the first `round_count` rounds.
std::vector<Vector> collect_losses(const std::string& environment, int round_count) {
  const Experiment experiment =
      testing::make_experiment(environment, R"({"kind": "uniform"})", round_count);
  std::vector<Vector> losses;
  for (int round = 1; round <= round_count; ++round) {
    const Json frame = testing::get_frame(experiment, round);
    losses.resize(frame["arms"].size());
    for (const Json& arm : frame["arms"])
      losses[arm["arm"]].push_back(1 - arm["mean"].get<double>());
  }
  return losses;
}

TEST(Adversaries, SwitchingPhasesGrowAndSinusoidsArePhaseShifted) {
  const std::string environment_prefix = R"({"kind": "switching", "phases": [[0], [1], [0.5]], )";
  EXPECT_EQ(collect_losses(environment_prefix + R"("period": 2})", 7)[0],
            (Vector{0, 0, 1, 1, 0.5, 0.5, 0}));
  EXPECT_EQ(collect_losses(environment_prefix + R"("period": 1, "growth": 2})", 8)[0],
            (Vector{0, 1, 1, 0.5, 0.5, 0.5, 0.5, 0}));
  const auto sinusoid_losses =
      collect_losses(R"({"kind": "sinusoid", "centres": [0.5, 0.3], "period": 4})", 4);
  for (int round = 0; round < 4; ++round) {
    EXPECT_NEAR(sinusoid_losses[0][round], (Vector{0.8, 0.5, 0.2, 0.5}[round]), 1e-12);
    EXPECT_NEAR(sinusoid_losses[1][round], (Vector{0, 0.3, 0.6, 0.3}[round]), 1e-12);
  }
}

TEST(FullFeedback, SumsEveryLossAndAppliesItPerFeedbackBatch) {
  const auto get_estimates = [](const std::string& environment, int round) {
    const Json frame = testing::get_frame(
        testing::make_experiment(environment, R"({"kind": "exp3", "feedback": "full"})", round),
        round);
    return Vector{frame["curves"][0]["estimates"].back(), frame["curves"][1]["estimates"].back()};
  };
  EXPECT_EQ(get_estimates(R"({"kind": "losses", "table": [[0.5, 0], [0.25, 1], [0, 0]]})", 3),
            (Vector{0.75, 1}));
  EXPECT_EQ(get_estimates(R"({"kind": "bernoulli", "means": [1, 0]})", 12), (Vector{0, 11}));
  EXPECT_EQ(get_estimates(R"({"kind": "bernoulli", "means": [1, 0], "batch": 5})", 12),
            (Vector{0, 10}));
}

// With 1,000 arms, a delay of 100,000 rounds queues 8 * 1,000 * 100,000 bytes of losses: 800 MB.
TEST(FullFeedback, QueuedLossesCountTowardsTheMemoryLimitOfEveryPolicy) {
  const auto get_error = [](std::string_view kind, const char* feedback) {
    const Json environment{{"kind", "bernoulli"}, {"means", Vector(1000, 0.5)}, {"delay", 100000}};
    const Json policy{{"kind", kind}, {"feedback", feedback}};
    try {
      testing::make_experiment(environment.dump(), policy.dump(), 200000);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  int policy_count = 0;
  for (const Kind& kind : get_policies().get_kinds()) {
    const auto is_feedback = [](const Parameter& parameter) { return parameter.key == "feedback"; };
    if (std::ranges::none_of(kind.parameters, is_feedback)) continue;
    ++policy_count;
    EXPECT_TRUE(get_error(kind.metadata.id, "full").contains("MB for one run")) << kind.metadata.id;
    EXPECT_EQ(get_error(kind.metadata.id, "bandit"), "") << kind.metadata.id;
  }
  EXPECT_GE(policy_count, 5);
}

TEST(DelayedFeedback, ReasonForAnUnobservedArmHoldsAfterRepeatedPulls) {
  const auto get_reason = [](const char* kind) {
    testing::SingleRunLearner learner(Json{{"kind", kind}}, {.arm_count = 2, .horizon = 100});
    for (int round = 1; round <= 60; ++round) learner.choose(round);
    return learner.inspect().reason;
  };
  EXPECT_EQ(get_reason("ucb1"), "arms without an observed reward come first");
  EXPECT_EQ(get_reason("greedy"), "arms without an observed reward come first");
  EXPECT_EQ(get_reason("kl-lucb"), "arms are pulled in turn until each has an observed reward");
}

}  // namespace
}  // namespace regretlab::finite
