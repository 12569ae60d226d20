#include <gtest/gtest.h>

#include <array>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

#include "core/families/mdp/kernels/dirichlet.hpp"
#include "core/families/mdp/model.hpp"
#include "core/families/mdp/policy.hpp"
#include "core/numeric/distributions/distributions.hpp"
#include "tests/core/support.hpp"
#include "tests/core/tables.hpp"

namespace regretlab::mdp {
namespace {

using testing::get_reference_value;

double compute_optimal_value(Model model, const Problem& problem) {
  model.solve_steps(problem, {0, problem.episode_length});
  return model.values[problem.start_state];
}

TEST(MdpModels, OptimalValuesMatchTheReference) {
  const auto get_frame_optimal_value = [](const Json& environment) {
    return testing::get_frame(
               testing::make_experiment(environment.dump(), R"({"kind": "ucbvi"})", 1),
               1)["optimalValue"]
        .get<double>();
  };
  const Json values_by_start = get_reference_value("riverswim/optimal_value_by_start");
  EXPECT_NEAR(get_frame_optimal_value({{"kind", "riverswim"}}), values_by_start[0], 1e-8);
  Problem riverswim_problem{.state_count = 6, .episode_length = 20, .branching_factor = 3};
  Model model(riverswim_problem);
  model.add_line_state(0, 0, 0.4, 0.6);
  for (int state = 1; state < 5; ++state) model.add_line_state(state, 0.05, 0.6, 0.35);
  model.add_line_state(5, 0.4, 0.6, 0);
  model.rewards.front() = 0.005;
  model.rewards.back() = 1;
  for (const double expected_value : values_by_start) {
    EXPECT_NEAR(compute_optimal_value(model, riverswim_problem), expected_value, 1e-8);
    ++riverswim_problem.start_state;
  }
  EXPECT_NEAR(get_frame_optimal_value({{"kind", "chain"}}),
              get_reference_value("chain/optimal_value"), 1e-8);
  for (const int size : {1, 2, 12, 25})
    EXPECT_NEAR(get_frame_optimal_value({{"kind", "deep-sea"}, {"size", size}}), 0.99, 1e-8);
}

// Kolmogorov-Smirnov test at a significance level near 1e-4, at points that single precision
// resolves.
void expect_beta_distribution(const Vector& draws, Beta distribution) {
  const auto sample_count = static_cast<double>(draws.size());
  const double deviation = std::sqrt(distribution.variance());
  for (const double x : {1e-5, 1e-3, 0.03, 0.5, 0.999, distribution.mean() - deviation / 4,
                         distribution.mean(), distribution.mean() + deviation}) {
    if (x < 1e-5 || x > 0.999) continue;
    const auto count_below = std::ranges::count_if(draws, [x](double draw) { return draw <= x; });
    EXPECT_NEAR(static_cast<double>(count_below) / sample_count, distribution.cdf(x),
                2.2 / std::sqrt(sample_count))
        << "Beta(" << distribution.alpha << ", " << distribution.beta << ") at " << x;
  }
}

// Each count must be within four standard errors, so that the tails are tested as strictly as the
// centre.
TEST(MdpPosterior, PooledVariatesHaveGammaDistribution) {
  for (const double shape : {0.01, 1.0 / 6, 0.9, 1.0, 1.2, 40.0}) {
    GammaPool pool(shape);
    PolicyRng rng{Key(3)};
    std::vector<float> draws(100'000);
    pool.fill_draws(draws, rng);
    for (const float x : {1e-30F, 1e-8F, 0.01F, 0.3F, 1.0F, 2.4F, 2.6F, 4.0F, 6.0F, 40.0F}) {
      const double probability = boost::math::gamma_p(shape, double{x});
      double count_below = 0;
      for (const float draw : draws) count_below += draw <= x ? 1 : 0;
      EXPECT_NEAR(count_below, 1e5 * probability,
                  4 * std::sqrt(1e5 * probability * (1 - probability)) + 0.5)
          << shape << " at " << x;
    }
  }
}

TEST(MdpPosterior, BothSamplersHaveDirichletMarginals) {
  const Problem problem{.state_count = 5, .action_count = 1, .episode_length = 1};
  SparseRows transition_counts(5, 3);
  transition_counts.add_weight(1, 0, 1);
  transition_counts.add_weight(1, 2, 3);
  transition_counts.add_weight(2, 0, 0.003);
  transition_counts.add_weight(3, 1, 0.4);
  transition_counts.add_weight(4, 0, 4e6);
  transition_counts.add_weight(4, 1, 6e6);
  for (const double alpha : {0.002, 0.2, 1.5}) {
    DenseDirichletSampler dense_sampler(problem, alpha);
    SparseDirichletSampler sparse_sampler(problem, alpha, 3);
    PolicyRng rng{Key(2)};
    constexpr int draw_count = 16'000;
    Matrix dense_draws(draw_count, 10);
    Matrix sparse_draws(draw_count, 10);
    for (int draw_index = 0; draw_index < draw_count; ++draw_index) {
      dense_sampler.draw_rows(transition_counts, {0, 5}, rng);
      sparse_sampler.draw_rows(transition_counts, {0, 5}, rng);
      for (int entry_index = 0; entry_index < 10; ++entry_index) {
        dense_draws(draw_index, entry_index) =
            dense_sampler.get_probability(entry_index / 2, entry_index % 2);
        for (const auto& [next_state, probability] :
             sparse_sampler.probabilities()[entry_index / 2])
          sparse_draws(draw_index, entry_index) += next_state == entry_index % 2 ? probability : 0;
      }
    }
    for (int entry_index = 0; entry_index < 10; ++entry_index) {
      const double marginal_alpha =
          alpha + transition_counts.get_weight(entry_index / 2, entry_index % 2);
      for (const Matrix* samples : {&dense_draws, &sparse_draws}) {
        expect_beta_distribution(
            {samples->column(entry_index).begin(), samples->column(entry_index).end()},
            {.alpha = marginal_alpha,
             .beta = 5 * alpha + transition_counts.get_total(entry_index / 2) - marginal_alpha});
      }
    }
  }
}

TEST(MdpPosterior, SimdBackupMatchesScalarBackup) {
  for (const int action_count : {1, 2, 3, 5, 6}) {
    const Problem problem{.state_count = 7, .action_count = action_count, .episode_length = 6};
    DenseDirichletSampler dense_sampler(problem, 0.5);
    PolicyRng rng{Key(action_count)};
    Vector rewards(problem.get_pair_count());
    for (double& reward : rewards) reward = rng.normal();
    dense_sampler.draw_rows(SparseRows(problem.get_pair_count(), 1), {0, problem.get_pair_count()},
                            rng);
    ActionValues simd_values(problem);
    dense_sampler.back_up_steps(rewards, {2, 6}, simd_values);
    dense_sampler.back_up_steps(rewards, {0, 2}, simd_values);
    ActionValues scalar_values(problem);
    scalar_values.back_up_steps({0, 6}, [&](int /*step*/, VectorView next_values) {
      return [&, next_values](int pair_index) {
        double value = rewards[pair_index];
        for (int next_state = 0; next_state < 7; ++next_state)
          value += dense_sampler.get_probability(pair_index, next_state) * next_values[next_state];
        return value;
      };
    });
    for (int pair_index = 0; pair_index < problem.get_pair_count(); ++pair_index)
      EXPECT_NEAR(simd_values.get_step_values(0)[pair_index],
                  scalar_values.get_step_values(0)[pair_index], 1e-5);
  }
}

std::unique_ptr<Agent> make_agent(const Json& policy, const Problem& problem) {
  return testing::read_policy(get_policies(), policy, GroundTruth{problem}).make(problem);
}

// Two states, one action, two steps. State 0 has reward 0.2 and state 1 has reward 0.9. Of 100
// transitions from state 0, 70 returned to state 0.
double compute_start_value(const Json& policy, const Problem& problem) {
  Experience experience{SparseRows(2, 2), {20, 90}};
  if (problem.knows_rewards) experience.known_rewards = {0.2, 0.9};
  experience.counts.add_weight(0, 0, 70);
  experience.counts.add_weight(0, 1, 30);
  experience.counts.add_weight(1, 1, 100);
  ActionValues q(problem);
  PolicyRng rng{Key(1)};
  const auto agent = make_agent(policy, problem);
  agent->prepare(experience, {0, 2}, rng);
  agent->back_up(experience, {0, 2}, rng, q);
  return q.get_state_values(0, 0)[0];
}

TEST(MdpAgents, BackupsMatchClosedForms) {
  Problem problem{.state_count = 2,
                  .action_count = 1,
                  .episode_length = 2,
                  .episode_count = 5,
                  .branching_factor = 2};
  EXPECT_NEAR(compute_start_value({{"kind", "epsilon-greedy"}}, problem),
              0.2 + 0.7 * 0.2 + 0.3 * 0.9, 1e-6);
  EXPECT_NEAR(compute_start_value({{"kind", "ucbvi"}}, problem), 0.3 + 0.7 * 0.3 + 0.3, 1e-6);
  EXPECT_NEAR(
      compute_start_value({{"kind", "ucbvi"}, {"bonus", "full"}, {"scale", 0.001}}, problem),
      0.61 + 2 * 0.001 * 14 * std::log(2000) / 10, 1e-6);

  const double moved_mass = std::sqrt(2 * std::log(4 * 20 / 0.05) / 100) / 2;
  EXPECT_NEAR(compute_start_value({{"kind", "ucrl2"}}, problem), 0.61 + moved_mass * 0.7, 1e-6);
  problem.knows_rewards = false;
  const double optimistic_reward = 0.2 + std::sqrt(std::log(2 * 20 / 0.05) / 200);
  EXPECT_NEAR(compute_start_value({{"kind", "ucrl2"}}, problem),
              optimistic_reward + (0.7 - moved_mass) * optimistic_reward + (0.3 + moved_mass),
              1e-6);
}

TEST(MdpAgents, RlsviSamplesFromRegressionPosterior) {
  const Problem problem{.state_count = 1, .action_count = 2, .episode_length = 1};
  for (const bool is_one_hot : {true, false}) {
    Json policy{{"kind", "rlsvi"}, {"noiseVariance", 4}, {"lambda", 2}};
    if (!is_one_hot) policy["features"] = {{0.6, 0.8}, {-0.8, 0.6}};
    const auto agent = make_agent(policy, problem);
    for (const double reward : {1, 2, 7})
      agent->learn(
          std::array{Transition{.step = 0, .pair_index = 0, .next_state = 0, .reward = reward}});
    ActionValues q(problem);
    PolicyRng rng{Key(1)};
    double mean = 0;
    double mean_square = 0;
    for (int draw_index = 0; draw_index < 20'000; ++draw_index) {
      agent->back_up({}, {0, 1}, rng, q);
      mean += q.get_state_values(0, 0)[0] / 20'000.0;
      mean_square += q.get_state_values(0, 0)[0] * q.get_state_values(0, 0)[0] / 20'000.0;
    }
    EXPECT_NEAR(mean, 10.0 / 5, 0.026);
    EXPECT_NEAR(mean_square - mean * mean, 4.0 / 5, 0.032);
  }
}

}  // namespace
}  // namespace regretlab::mdp
