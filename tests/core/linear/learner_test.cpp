#include <gtest/gtest.h>

#include "core/families/control/riccati.hpp"
#include "core/families/linear/policy.hpp"
#include "tests/core/support.hpp"
#include "tests/core/tables.hpp"

namespace regretlab::linear {
namespace {

using testing::get_reference_value;
using testing::parse_matrix;

Problem make_problem(const char* actions_json, double variance = 1) {
  const Matrix action_rows = parse_matrix(actions_json);
  return {.dimension = action_rows.cols(),
          .horizon = 1000,
          .actions = ActionList(action_rows),
          .variance = variance};
}

// Drives one run of a policy with rewards that the test supplies, and reads its state from its
// frames.
class LearnerDriver {
 public:
  LearnerDriver(const Json& policy, const Problem& problem,
                const Policies& policy_list = get_policies(), int run_index = 1)
      : truth_{problem, Vector(problem.dimension, 1)},
        learner_(testing::read_policy(policy_list, policy, truth_).make(problem)),
        rng_(Key(run_index)),
        action_(problem.dimension),
        zeros_(problem.actions.size()) {}

  int choose_arm() { return learner_->choose(1, truth_.actions, rng_); }
  void learn_reward(int arm, double reward) { learner_->learn(truth_.actions, arm, reward); }
  double draw_noise() { return rng_.normal(); }

  const Vector& choose_in_region() {
    learner_->choose_in_region(truth_.region, rng_, action_);
    return action_;
  }
  void learn_in_region(double reward) { learner_->learn_from_action(action_, reward); }

  // Pulls arms 0, 1, 2, 0, ... with `rewards`, the sequence that the reference values use.
  LearnerDriver& feed_rewards(const Vector& rewards) {
    for (int pull_index = 0; const double reward : rewards) {
      choose_arm();
      learn_reward(pull_index++ % 3, reward);
    }
    choose_arm();
    return *this;
  }

  // Returns the frame. If `has_arms` is false, the frame omits "arms", which saves computation.
  Json get_frame(bool has_arms = true) const {
    Json frame;
    const ActionList empty_actions;
    learner_->describe({truth_,
                        truth_.theta,
                        has_arms ? truth_.actions : empty_actions,
                        zeros_,
                        zeros_,
                        {},
                        0,
                        action_,
                        0},
                       frame);
    return frame;
  }

 private:
  GroundTruth truth_;
  std::unique_ptr<Learner> learner_;
  PolicyRng rng_;
  Vector action_;
  Vector zeros_;
};

void expect_near(const Json& actual, const Json& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  if (actual.is_number()) EXPECT_NEAR(actual, expected, 1e-8);
  for (std::size_t i = 0; actual.is_array() && i < actual.size(); ++i)
    expect_near(actual[i], expected[i]);
}

// Returns <a, estimate> + sqrt(a' ellipse a), from the values in `frame`.
double compute_index(const Json& frame, VectorView a) {
  Vector product(a.size());
  multiply(parse_matrix(frame["ellipse"].dump().c_str()), a, product);
  return dot(a, frame["estimate"].get<Vector>()) + std::sqrt(dot(a, product));
}

TEST(LinearLearner, MatchesTheReferencePosteriors) {
  for (const Json& entry : testing::find_references("linear_posterior/")) {
    const Vector parameters = testing::parse_numbers(entry["name"]);
    const double variance = parameters[1] * parameters[1];
    const Json& expected = entry["value"];
    const Problem problem = make_problem("[[1, 0], [0, 1], [0.6, 0.8]]", variance);
    const Vector rewards{1, -0.5, 0.3, 0.8};
    LearnerDriver thompson_driver({{"kind", "linear-thompson"}, {"lambda", parameters[0]}},
                                  problem);
    const Json posterior = thompson_driver.feed_rewards(rewards).get_frame(false);
    expect_near(posterior["estimate"], expected["mean"]);
    expect_near(posterior["ellipse"], expected["covariance"]);
    double first_best_fraction = 0;
    for (int draw_index = 0; draw_index < 10'000; ++draw_index) {
      thompson_driver.choose_arm();
      const Json sampled_theta = thompson_driver.get_frame(false)["guess"];
      first_best_fraction += sampled_theta[0] > sampled_theta[1] ? 1e-4 : 0;
    }
    EXPECT_NEAR(first_best_fraction, expected["p_first"].get<double>(), 0.016);

    const Json ucb_frame =
        LearnerDriver(
            {{"kind", "linucb"}, {"lambda", parameters[0]}, {"delta", 0.05}, {"normBound", 1}},
            problem)
            .feed_rewards(rewards)
            .get_frame();
    const double ellipse_ratio =
        ucb_frame["ellipse"][0][0].get<double>() / posterior["ellipse"][0][0].get<double>();
    expect_near(std::sqrt(ellipse_ratio * variance), expected["radius"]);
    expect_near(ucb_frame["arms"][2]["score"], expected["ucb"]);
  }
}

TEST(LinearLearner, SampleVarianceIsOneHundredthAfter99UnitPulls) {
  LearnerDriver driver({{"kind", "linear-thompson"}, {"lambda", 1}},
                       make_problem("[[1], [1], [1]]"));
  driver.feed_rewards(Vector(99));
  double variance = 0;
  for (int draw_index = 0; draw_index < 10'000; ++draw_index) {
    driver.choose_arm();
    variance += std::pow(driver.get_frame(false)["guess"][0].get<double>(), 2) / 10'000;
  }
  EXPECT_NEAR(variance, 0.01, 0.0006);
}

TEST(LinearLearner, TrackedIndicesMatchTheFormula) {
  LearnerDriver driver({{"kind", "linucb"}, {"lambda", 1e-6}},
                       make_problem("[[100, 0, 1], [0, 1, 0], [99, 0.1, 1], [0, 0, 0]]"));
  for (int round = 0; round < 20'000; ++round)
    driver.learn_reward(driver.choose_arm(), driver.draw_noise());
  driver.choose_arm();
  const Json frame = driver.get_frame();
  for (const Json& arm : frame["arms"]) expect_near(arm["score"], arm["high"]);
}

// The guarantee holds for all rounds simultaneously, so the confidence sets should fail in at most
// a fraction delta of the runs. At B = |theta| and delta = 0.5, over 5% of the runs fail.
TEST(LinearLearner, ConfidenceSetsCoverTheta) {
  const Problem problem = make_problem("[[1, 0], [0, 1], [0.6, 0.8]]");
  const Vector theta{0.06, -0.08};
  constexpr int run_count = 200;
  for (const double delta : {0.05, 0.5}) {
    int failure_count = 0;
    for (int run_index = 0; run_index < run_count; ++run_index) {
      LearnerDriver driver(
          {{"kind", "linucb"}, {"lambda", 1}, {"delta", delta}, {"normBound", 0.1}}, problem,
          get_policies(), run_index);
      bool has_failed = false;
      for (int round = 0; round < 60; ++round) {
        const int arm = driver.choose_arm();
        driver.learn_reward(arm, dot(problem.actions[arm], theta) + driver.draw_noise());
        const Json frame = driver.get_frame(false);
        const std::array<Vector, 2> ellipse = frame["ellipse"];
        const double x = theta[0] - frame["estimate"][0].get<double>();
        const double y = theta[1] - frame["estimate"][1].get<double>();
        has_failed |= ellipse[1][1] * x * x - 2 * ellipse[0][1] * x * y + ellipse[0][0] * y * y >
                      ellipse[0][0] * ellipse[1][1] - ellipse[0][1] * ellipse[0][1];
      }
      failure_count += has_failed ? 1 : 0;
    }
    EXPECT_LE(failure_count, delta * run_count);
    EXPECT_TRUE(delta < 0.5 || failure_count > 0.05 * run_count) << failure_count;
  }
}

TEST(LinearLearner, MatchesTheReferenceLaplaceApproximation) {
  Problem problem = make_problem("[[1, 0], [0, 1], [0.6, 0.8]]");
  problem.is_logistic = true;
  const Json frame = LearnerDriver({{"kind", "logistic-thompson"}, {"lambda", 1}}, problem,
                                   get_logistic_policies())
                         .feed_rewards({1, 0, 1, 1})
                         .get_frame(false);
  const Json expected = get_reference_value("logistic_laplace");
  expect_near(frame["estimate"], expected["mode"]);
  Matrix product(2, 2);
  multiply(parse_matrix(expected["hessian"].dump().c_str()),
           parse_matrix(frame["ellipse"].dump().c_str()), product);
  expect_near(Vector(product.entries().begin(), product.entries().end()), {1, 0, 0, 1});
}

TEST(LinearLearner, LogisticModeSolvesItsEquationOnSeparableData) {
  Problem problem = make_problem("[[30], [-30], [0]]");
  problem.is_logistic = true;
  const double mode =
      LearnerDriver({{"kind", "logistic-ucb"}, {"lambda", 1e-3}}, problem, get_logistic_policies())
          .feed_rewards({1, 0, 1, 1, 0, 0})
          .get_frame(false)["estimate"][0];
  EXPECT_NEAR(1e-3 * mode, 4 * 30 * sigmoid(-30 * mode), 1e-10);
}

TEST(LinearLearner, MatchesTheReferenceSpectralPosterior) {
  Problem problem{.dimension = 4, .horizon = 10, .actions = ActionList(Matrix::identity(4))};
  problem.graph = {.node_count = 4, .edges = parse_matrix("[[0, 1, 1], [1, 2, 1], [2, 3, 1]]")};
  LearnerDriver driver({{"kind", "spectral-thompson"}, {"lambda", 0.1}}, problem,
                       get_spectral_policies());
  driver.learn_reward(0, 1);
  driver.learn_reward(3, 0.2);
  const Json expected = get_reference_value("spectral_posterior");
  const Json frame = driver.get_frame();
  for (const Json& node : frame["arms"]) {
    expect_near(node["estimate"], expected["mean"][node["arm"].get<int>()]);
    expect_near(std::pow(node["width"].get<double>(), 2),
                expected["variance"][node["arm"].get<int>()]);
  }
}

TEST(LinearLearner, UcbActionOnBallMaximisesIndexOverAllDirections) {
  LearnerDriver driver({{"kind", "linucb"}},
                       {.dimension = 2, .horizon = 100, .region = {.kind = ActionSetKind::ball}});
  for (int round = 0; round < 20; ++round) {
    const Vector action = driver.choose_in_region();
    const Json frame = driver.get_frame(false);
    double max_index = 0;
    for (int degree = 0; degree < 360; ++degree) {
      const double angle = degree * std::numbers::pi / 180;
      max_index =
          std::max(max_index, compute_index(frame, Vector{std::cos(angle), std::sin(angle)}));
    }
    EXPECT_NEAR(dot(action, action), 1, 1e-12);
    EXPECT_GE(compute_index(frame, action), max_index - 1e-9) << "in round " << round;
    driver.learn_in_region(action[0] + driver.draw_noise());
  }
}

TEST(LinearActions, TheSimplexMethodFindsTheBestVertex) {
  Rng rng{Key(6)};
  for (int trial_index = 0; trial_index < 30; ++trial_index) {
    // A box that is offset from the origin, cut by four half-spaces that contain its centre.
    const int dimension = 1 + trial_index % 4;
    Matrix a(2 * dimension + 4, dimension);
    Vector b(a.rows());
    for (int row_index = 0; row_index < a.rows(); ++row_index) {
      b[row_index] = row_index < 2 * dimension ? 1 : 0.1 + rng.uniform();
      for (int i = 0; i < dimension; ++i) {
        a(row_index, i) = row_index < 2 * dimension
                              ? static_cast<double>(row_index / 2 == i) * (row_index % 2 * 2 - 1)
                              : rng.normal();
        b[row_index] += a(row_index, i) * (i - 2);
      }
    }
    const ActionList vertices(enumerate_vertices(a, b, 200).value_or(Matrix()));
    Polytope polytope(a, b);
    Vector direction(dimension);
    Vector maximiser(dimension);
    Vector scores(vertices.size());
    for (int objective_index = 0; objective_index < 200; ++objective_index) {
      draw_direction(rng, direction);
      vertices.compute_scores(direction, scores);
      ASSERT_TRUE(polytope.find_maximiser(direction, maximiser));
      ASSERT_NEAR(dot(maximiser, direction), std::ranges::max(scores), 1e-9);
    }
  }
}

TEST(Riccati, MatchesTheReferenceSolution) {
  control::RiccatiSolver riccati(Matrix::identity(2), Matrix::identity(1));
  ASSERT_TRUE(riccati.solve_equation(parse_matrix("[[1, 1, 0], [0, 1, 1]]")));
  const Json expected = get_reference_value("lq_riccati");
  const Matrix& p = riccati.p();
  expect_near({{p(0, 0), p(0, 1)}, {p(1, 0), p(1, 1)}}, expected["P"]);
  expect_near({riccati.gain()(0, 0), riccati.gain()(0, 1)}, expected["K"]);
  EXPECT_FALSE(riccati.solve_equation(parse_matrix("[[1.1, 0, 0], [0, 1, 1]]")));
}

}  // namespace
}  // namespace regretlab::linear
