#include "core/families/linear/frame.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace regretlab::linear {
namespace {

constexpr int max_displayed_actions = 60;
// -2 ln 0.05: 95% of a bivariate standard normal distribution lies within this squared distance.
constexpr double chi_squared_95 = 5.991464547107982;

// Returns the fraction of `sample_count` samples from N(estimate, deviation^2 V^-1) in which each
// action is optimal.
Vector estimate_best_probabilities(const ActionList& actions, const Regression& regression,
                                   double deviation, int sample_count) {
  InverseGramFactor precision = regression.precision;
  Rng rng{Key(0)};
  Vector theta(regression.estimate.size());
  Vector scores(actions.size());
  Vector probabilities(actions.size());
  for (int sample_index = 0; sample_index < sample_count; ++sample_index) {
    precision.draw_gaussian(regression.estimate, deviation, rng, theta);
    actions.compute_scores(theta, scores);
    probabilities[argmax(scores, Ties::random, rng)] += 1;
  }
  for (double& probability : probabilities) probability /= sample_count;
  return probabilities;
}

// Returns at most `max_count` arms: `played_arm` and `best_arm` first, then the others by
// decreasing priority.
std::vector<int> select_displayed_arms(Vector priorities, int played_arm, int best_arm,
                                       int max_count) {
  priorities[played_arm] = priorities[best_arm] = 1e300;
  std::vector<int> arms;
  while (std::ssize(arms) < std::min<std::ptrdiff_t>(max_count, std::ssize(priorities))) {
    const auto highest_priority = std::ranges::max_element(priorities);
    arms.push_back(static_cast<int>(highest_priority - priorities.begin()));
    *highest_priority = -1;
  }
  return arms;
}

std::vector<ActionBelief> compute_action_beliefs(const RoundSnapshot& snapshot,
                                                 const LinearBeliefSnapshot& belief,
                                                 int max_count) {
  const Problem& problem = snapshot.problem;
  InverseGramFactor precision = belief.regression.precision;
  const auto best_arm =
      static_cast<int>(std::ranges::max_element(snapshot.means) - snapshot.means.begin());
  const double width_multiplier = belief.rule == SelectionRule::optimism ? 1 : 1.959963984540054;
  std::vector<ActionBelief> beliefs;
  Vector priorities = to_vector(snapshot.pulls);
  if (belief.rule == SelectionRule::information)
    priorities[belief.mixture.first_action] = priorities[belief.mixture.second_action] = 1e200;
  for (const int arm : select_displayed_arms(priorities, snapshot.arm, best_arm, max_count)) {
    const double centre = dot(snapshot.actions[arm], belief.regression.estimate);
    const double width =
        belief.width_scale * std::sqrt(precision.compute_squared_width(snapshot.actions[arm]));
    beliefs.push_back({arm, snapshot.pulls[arm], snapshot.means[arm], problem.apply_link(centre),
                       width, problem.apply_link(centre - width_multiplier * width),
                       problem.apply_link(centre + width_multiplier * width)});
    if (!snapshot.pending.empty()) beliefs.back().pending = snapshot.pending[arm];
    if (!belief.explored && !belief.scores.empty())
      beliefs.back().score = problem.apply_link(belief.scores[arm]);
  }
  return beliefs;
}

bandit::ArmBelief make_arm_belief(const ActionBelief& action_belief, SelectionRule rule,
                                  const Problem& problem) {
  if (rule == SelectionRule::greedy || action_belief.width == 0)
    return bandit::Point{action_belief.estimate};
  if (rule == SelectionRule::optimism || problem.is_logistic)
    return bandit::Interval{action_belief.low, action_belief.estimate, action_belief.high};
  return Gaussian{action_belief.estimate, action_belief.width * action_belief.width};
}

void add_actions(const RoundSnapshot& snapshot, const LinearBeliefSnapshot& belief,
                 LinearFrame& linear_frame) {
  const double cost_per_sample =
      snapshot.problem.dimension * (snapshot.problem.dimension + 1.0 * snapshot.actions.size());
  const int sample_count = 100 * static_cast<int>(std::clamp(1e5 / cost_per_sample, 1.0, 20.0));
  const Vector best_probabilities = estimate_best_probabilities(snapshot.actions, belief.regression,
                                                                belief.deviation, sample_count);
  linear_frame.played = snapshot.arm;
  linear_frame.arm_count = snapshot.actions.size();
  linear_frame.draws = sample_count;
  auto& arms = linear_frame.arms.emplace();
  for (const ActionBelief& action_belief :
       compute_action_beliefs(snapshot, belief, max_displayed_actions)) {
    arms.push_back(
        {action_belief, to_vector(snapshot.actions[action_belief.arm]),
         best_probabilities[action_belief.arm],
         bandit::to_frame_shape(make_arm_belief(action_belief, belief.rule, snapshot.problem))});
    if (belief.rule != SelectionRule::information) continue;
    arms.back().expected_regret = belief.regrets[action_belief.arm];
    arms.back().information = belief.information_gains[action_belief.arm];
    arms.back().probability = belief.mixture.get_probability(action_belief.arm);
  }
}

// Returns the theta in the confidence ellipsoid that maximises <action, theta>.
Vector compute_optimistic_theta(const LinearFrame& linear_frame) {
  Vector theta(linear_frame.action.size());
  multiply(linear_frame.ellipse, linear_frame.action, theta);
  const double squared_width = dot(theta, linear_frame.action);
  scale_vector(theta, squared_width > 0 ? 1 / std::sqrt(squared_width) : 0);
  add_scaled(theta, 1, linear_frame.estimate);
  return theta;
}

}  // namespace

DesignFrame make_design_frame(const RoundSnapshot& snapshot, const OptimalDesign& design) {
  DesignFrame design_frame{
      {}, snapshot.arm, snapshot.actions.size(), 0, design.rank(), snapshot.reward, Vector(3)};
  Vector priorities = to_vector(snapshot.pulls);
  for (int arm = 0; arm < snapshot.actions.size(); ++arm) {
    const VectorView action = snapshot.actions[arm];
    const double x = action[0];
    const double y = action.size() > 1 ? action[1] : 0;
    add_scaled(design_frame.ellipse, design.compute_max_width() * design.weights()[arm],
               std::array{x * x, x * y, y * y});
    design_frame.active_count += design.is_included(arm) ? 1 : 0;
    priorities[arm] += 1e200 * design.weights()[arm] + (design.is_included(arm) ? 1e12 : 0);
  }
  const auto best_arm =
      static_cast<int>(std::ranges::max_element(snapshot.means) - snapshot.means.begin());
  for (const int arm :
       select_displayed_arms(priorities, snapshot.arm, best_arm, max_displayed_actions)) {
    design_frame.arms.push_back({arm, to_vector(snapshot.actions[arm]), snapshot.pulls[arm],
                                 snapshot.means[arm], design.weights()[arm],
                                 design.is_included(arm)});
    if (!snapshot.pending.empty()) design_frame.arms.back().pending = snapshot.pending[arm];
  }
  return design_frame;
}

void write_frame(const RoundSnapshot& snapshot, const LinearBeliefSnapshot& belief, Json& frame) {
  const Problem& problem = snapshot.problem;
  const BanditRound common_fields{belief.rule, belief.inflated, belief.explored, snapshot.reward};
  if (const Graph& graph = problem.graph; graph.node_count > 0)
    return write(GraphFrame{common_fields,
                            {},
                            graph.edges,
                            graph.column_count,
                            snapshot.arm,
                            compute_action_beliefs(snapshot, belief, graph.node_count)},
                 frame);
  const Matrix root = belief.regression.precision.root().transposed();
  LinearFrame linear_frame{common_fields,
                           {},
                           problem.get_action_set_kind(),
                           problem.is_logistic,
                           to_vector(snapshot.theta),
                           belief.regression.estimate,
                           root,
                           to_vector(snapshot.action),
                           belief.rule == SelectionRule::optimism ? 1 : chi_squared_95};
  multiply_transposed(root, root, linear_frame.ellipse);
  scale_vector(linear_frame.ellipse.entries(), belief.width_scale * belief.width_scale);
  if (belief.rule == SelectionRule::sampling || belief.rule == SelectionRule::optimism)
    linear_frame.guess = belief.rule == SelectionRule::sampling
                             ? to_vector(belief.sampled_theta)
                             : compute_optimistic_theta(linear_frame);
  if (problem.get_action_set_kind() == ActionSetKind::polytope && problem.dimension == 2)
    linear_frame.vertices =
        enumerate_vertices(problem.constraints, problem.limits, problem.constraints.rows())
            .value_or(Matrix());
  if (snapshot.actions.size() > 0) add_actions(snapshot, belief, linear_frame);
  write(linear_frame, frame);
}

}  // namespace regretlab::linear
