#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/families/semibandit/marginals.hpp"
#include "core/families/semibandit/policy.hpp"
#include "core/numeric/statistics/moment_accumulator.hpp"
#include "tests/core/support.hpp"

namespace regretlab::semibandit {
namespace {

const std::vector<Edge>& get_diamond_edges() {
  static const std::vector<Edge> edges{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}};
  return edges;
}

// Compares the oracle of `action_set` with a brute-force search over every bitmask that satisfies
// `is_action`.
void expect_matches_brute_force(ActionSet& action_set, int coordinate_count,
                                const std::function<bool(unsigned)>& is_action) {
  std::vector<Action> all_actions;
  for (unsigned mask = 0; mask < 1U << coordinate_count; ++mask) {
    if (!is_action(mask)) continue;
    all_actions.emplace_back();
    for (int coordinate = 0; coordinate < coordinate_count; ++coordinate) {
      if (((mask >> coordinate) & 1U) != 0) all_actions.back().push_back(coordinate);
    }
  }
  EXPECT_EQ(
      enumerate_actions(action_set, coordinate_count, 100).value_or(std::vector<Action>{}).size(),
      all_actions.size());
  EXPECT_FALSE(
      enumerate_actions(action_set, coordinate_count, static_cast<int>(all_actions.size()) - 1)
          .has_value());
  Rng rng(Key(1));
  Vector scores(coordinate_count);
  for (int trial_index = 0; trial_index < 100; ++trial_index) {
    for (double& score : scores) score = rng.normal();
    Action actual_action;
    action_set.maximise(scores, actual_action);
    std::ranges::sort(actual_action);
    ASSERT_EQ(actual_action, std::ranges::max(all_actions, {}, [&](const Action& action) {
                return sum_over_action(scores, action);
              }));
  }
}

TEST(ActionSets, AgreeWithBruteForce) {
  expect_matches_brute_force(*make_m_sets(7, 3), 7,
                             [](unsigned mask) { return std::popcount(mask) == 3; });
  expect_matches_brute_force(*make_paths(4, get_diamond_edges()), 5, [](unsigned mask) {
    return mask == 0b01001 || mask == 0b10010 || mask == 0b10101;
  });
  // Three edges are a tree unless they are one of the two triangles.
  expect_matches_brute_force(*make_spanning_trees(4, get_diamond_edges()), 5, [](unsigned mask) {
    return std::popcount(mask) == 3 && mask != 0b00111 && mask != 0b11100;
  });
  expect_matches_brute_force(*make_matchings(4), 16, [](unsigned mask) {
    for (int line_index = 0; line_index < 4; ++line_index) {
      if (std::popcount(mask & (0xfU << (4 * line_index))) != 1 ||
          std::popcount(mask & (0x1111U << line_index)) != 1)
        return false;
    }
    return true;
  });
}

TEST(Marginals, MatchReferenceValues) {
  Vector weights{8, 3, 1, 0.5, 0.5};
  project_capped_weights(weights, 3);
  const Problem problem{.coordinate_count = 5, .node_count = 4, .edges = get_diamond_edges()};
  const Vector costs{0.2, 1.0, 0.3, 1.5, 0.4};
  Vector log_sums;
  Vector marginals;
  push_weights(problem, costs, log_sums);
  compute_edge_marginals(problem, costs, log_sums, marginals);
  const Json expected_values = testing::get_reference_value("dag_weight_pushing");
  EXPECT_NEAR(log_sums.front(), expected_values["log_partition"], 1e-9);
  for (int coordinate = 0; coordinate < 5; ++coordinate) {
    EXPECT_NEAR(weights[coordinate], testing::get_reference_value("capped_projection")[coordinate],
                1e-12);
    EXPECT_NEAR(marginals[coordinate], expected_values["edge_marginals"][coordinate], 1e-9);
  }
}

TEST(Marginals, DependentRoundingPreservesMarginals) {
  const Vector fractions{0.3, 1, 0.7, 0, 0.45, 0.15, 0.4};
  Rng rng(Key(2));
  Vector frequencies(fractions.size());
  Action action;
  for (int trial_index = 0; trial_index < 20'000; ++trial_index) {
    round_dependently(fractions, rng, action);
    ASSERT_EQ(action.size(), 3);
    for (const int coordinate : action) frequencies[coordinate] += 1 / 20'000.0;
  }
  for (std::size_t coordinate = 0; coordinate < frequencies.size(); ++coordinate)
    EXPECT_NEAR(frequencies[coordinate], fractions[coordinate], 0.015);
}

TEST(ActionSets, PathsAndTreesAgreeWithBruteForceOnRandomGraphs) {
  Rng rng(Key(5));
  for (int trial_index = 0; trial_index < 8; ++trial_index) {
    // A chain through all five nodes puts every edge on some source-to-sink path.
    std::vector<Edge> edges;
    for (int tail = 0; tail < 4; ++tail) {
      edges.push_back({tail, tail + 1});
      edges.push_back({tail, tail + 1 + rng.uniform_int(4 - tail)});
    }
    expect_matches_brute_force(*make_paths(5, edges), 8, [&](unsigned mask) {
      int node = 0;
      for (int edge_index = 0; edge_index < 8; ++edge_index) {
        if (((mask >> edge_index) & 1U) != 0)
          node = node == edges[edge_index].tail ? edges[edge_index].head : -1;
      }
      return node == 4;
    });
    expect_matches_brute_force(*make_spanning_trees(5, edges), 8, [&](unsigned mask) {
      unsigned reached_mask = 1;
      for (int step_index = 0; step_index < 4 * 8; ++step_index) {
        const unsigned endpoint_mask =
            1U << edges[step_index % 8].tail | 1U << edges[step_index % 8].head;
        if (((mask >> (step_index % 8)) & 1U) != 0 && (reached_mask & endpoint_mask) != 0)
          reached_mask |= endpoint_mask;
      }
      return std::popcount(mask) == 4 && reached_mask == 0b11111;
    });
  }
}

std::unique_ptr<Learner> make_learner(const Problem& problem, const Json& policy) {
  return testing::read_policy(get_policies(), policy, GroundTruth{problem}).make(problem);
}

Problem make_m_set_problem(int m, int coordinate_count) {
  return {.set_kind = Problem::SetKind::m_sets,
          .coordinate_count = coordinate_count,
          .actions = make_m_sets(coordinate_count, m),
          .m = m};
}

// Returns the fraction of `draw_count` choices that contain each coordinate.
Vector measure_frequencies(Learner& learner, int coordinate_count, double round, int draw_count) {
  PolicyRng rng{Key(1)};
  Vector frequencies(coordinate_count);
  Action action;
  for (int draw_index = 0; draw_index < draw_count; ++draw_index) {
    learner.choose(round, rng, action);
    for (const int coordinate : action) frequencies[coordinate] += 1.0 / draw_count;
  }
  return frequencies;
}

void feed_losses(Learner& learner, int coordinate, double loss, int repeat_count) {
  PolicyRng rng{Key(2)};
  for (int repeat_index = 0; repeat_index < repeat_count; ++repeat_index)
    learner.learn({coordinate}, Vector{loss}, rng);
}

// 0.3 - sqrt(1.5 ln(t)/100) equals 1 - sqrt(1.5 ln(t)/4) at t = 7.7.
TEST(StochasticSemibandits, CombUcbPlaysTheLowestOptimisticLosses) {
  const auto learner = make_learner(make_m_set_problem(2, 3), {{"kind", "comb-ucb"}});
  feed_losses(*learner, 0, 0.1, 100);
  feed_losses(*learner, 1, 0.3, 100);
  EXPECT_EQ(measure_frequencies(*learner, 3, 1, 1)[2], 1)
      << "an unobserved coordinate must be chosen first";
  feed_losses(*learner, 2, 1, 4);
  EXPECT_EQ(measure_frequencies(*learner, 3, 7, 1), (Vector{1, 1, 0}));
  EXPECT_EQ(measure_frequencies(*learner, 3, 8, 1), (Vector{1, 0, 1}));
}

// A Beta(1, 2) sample is below a Beta(2, 1) sample with probability 5/6.
TEST(StochasticSemibandits, CombThompsonPlaysTheLowestDraws) {
  const auto learner = make_learner(make_m_set_problem(1, 2), {{"kind", "comb-thompson"}});
  feed_losses(*learner, 0, 0, 1);
  feed_losses(*learner, 1, 1, 1);
  EXPECT_NEAR(measure_frequencies(*learner, 2, 3, 10'000)[0], 5.0 / 6, 0.015);
}

// At eta = 1 the resampling cap is 1, so both learners add each loss unweighted.
TEST(PerturbedMSet, KernelMatchesReferenceSelectionFrequencies) {
  for (const int coordinate_count : {5, 19}) {
    const Problem problem = make_m_set_problem(2, coordinate_count);
    const auto parsed_policy =
        testing::read_policy(get_policies(), {{"kind", "ftpl"}, {"eta", 1}}, GroundTruth{problem});
    std::vector<Vector> frequencies;
    for (const auto& learner :
         {parsed_policy.make_plain(problem), parsed_policy.make_accelerated(problem)}) {
      for (int coordinate = 0; coordinate < coordinate_count; ++coordinate)
        feed_losses(*learner, coordinate, coordinate % 5 / 4.0, 2);
      frequencies.push_back(measure_frequencies(*learner, coordinate_count, 1, 4000));
    }
    for (int coordinate = 0; coordinate < coordinate_count; ++coordinate)
      EXPECT_NEAR(frequencies[0][coordinate], frequencies[1][coordinate], 1e-3);
  }
}

// Checks each coordinate's mean estimate after one round in which every loss is 1.
void expect_estimates(const Learner& prototype, int coordinate_count, double expected_mean) {
  constexpr int run_count = 4000;
  std::vector<MomentAccumulator> accumulators(coordinate_count);
  for (int run_index = 0; run_index < run_count; ++run_index) {
    const auto learner = prototype.clone();
    PolicyRng rng{Key(run_index)};
    Action action;
    learner->choose(1, rng, action);
    learner->learn(action, Vector(action.size(), 1), rng);
    const Vector estimates = learner->get_estimates(1);
    for (int coordinate = 0; coordinate < coordinate_count; ++coordinate)
      accumulators[coordinate].add_values({&estimates[coordinate], 1});
  }
  for (const MomentAccumulator& accumulator : accumulators)
    EXPECT_NEAR(accumulator.get_moments().mean, expected_mean,
                4 * std::sqrt(accumulator.get_moments().sum_of_squares) / run_count);
}

TEST(Estimates, AreUnbiasedExceptForResamplingCap) {
  const Problem m_set_problem = make_m_set_problem(2, 5);
  const Problem path_problem{.set_kind = Problem::SetKind::paths,
                             .coordinate_count = 5,
                             .actions = make_paths(4, get_diamond_edges()),
                             .node_count = 4,
                             .edges = get_diamond_edges(),
                             .m = 3};
  expect_estimates(*make_learner(m_set_problem, {{"kind", "osmd"}, {"eta", 0.1}}), 5, 1);
  expect_estimates(*make_learner(path_problem, {{"kind", "exponential-weights"}, {"eta", 0.1}}), 5,
                   1);
  expect_estimates(*make_learner(path_problem, {{"kind", "ftpl"}, {"eta", 1e-4}}), 5, 1);
  expect_estimates(*make_learner(m_set_problem, {{"kind", "ftpl"}, {"eta", 1e-4}}), 5, 1);
  // Selection probability 0.1 and resampling cap 20.
  const Problem capped_problem = make_m_set_problem(2, 20);
  expect_estimates(*make_learner(capped_problem, {{"kind", "ftpl"}, {"eta", 0.0249}}), 20,
                   0.1 * testing::get_reference_value("geometric_resampling/mean").get<double>());
}

}  // namespace
}  // namespace regretlab::semibandit
