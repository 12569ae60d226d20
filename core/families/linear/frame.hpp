#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/catalogue/frame.hpp"
#include "core/families/linear/policy.hpp"
#include "core/families/linear/regression.hpp"
#include "core/numeric/optimisation/information_ratio.hpp"
#include "core/numeric/optimisation/optimal_design.hpp"

namespace regretlab::linear {

enum class SelectionRule : std::uint8_t { greedy, sampling, optimism, information };

struct ActionBelief {
  int arm;
  double pulls;
  double mean;  // The true mean.
  double estimate;
  double width;  // A standard deviation, or the exploration bonus for a UCB rule.
  double low, high;
  std::optional<double> score;
  std::optional<double> pending;  // See RoundSnapshot::pending.
  FIELDS(arm, pulls, mean, estimate, width, low, high, score, pending)
};

struct PositionedAction : ActionBelief {
  using Base = ActionBelief;
  Vector point;
  double chance_best;
  bandit::FrameShape shape;
  std::optional<double> expected_regret, information, probability;
  FIELDS(point, chance_best, shape, expected_regret, information, probability)
};

struct BanditRound {
  Choice<"greedy", "sampling", "optimism", "information"> rule;
  bool inflated, explored;
  double reward;
  FIELDS(rule, inflated, explored, reward)
};

struct LinearFrame : BanditRound {
  using Base = BanditRound;
  Choice<"linear"> view;
  Choice<"list", "fresh", "ball", "cube", "polytope"> set;
  bool logistic;
  Vector theta, estimate;
  Matrix ellipse;  // A covariance matrix; for a UCB rule, rho^2 V^-1.
  Vector action;
  double ellipse_level;            // The view draws this multiple of `ellipse`.
  std::optional<Vector> guess;     // The theta that the action maximises; unset for a greedy rule.
  std::optional<Matrix> vertices;  // Set only for a two-dimensional polytope.
  // Set only for an action list. P(best) is estimated from `draws` samples. `arms` lists the played
  // and the optimal action first, then the others by pull count.
  std::optional<int> played, arm_count, draws;
  std::optional<std::vector<PositionedAction>> arms;
  FIELDS(view, set, logistic, theta, estimate, ellipse, action, ellipse_level, guess, vertices,
         played, arm_count, draws, arms)
};

struct GraphFrame : BanditRound {
  using Base = BanditRound;
  Choice<"graph"> view;
  Matrix edges;
  int columns, played;
  std::vector<ActionBelief> arms;
  FIELDS(view, edges, columns, played, arms)
};

struct DesignedAction {
  int arm;
  Vector point;
  double pulls, mean;
  double share;  // The action's weight in the design.
  bool is_active;
  std::optional<double> estimate, probability;
  std::optional<double> pending;  // See RoundSnapshot::pending.
  FIELDS(arm, point, pulls, mean, share, is_active, estimate, probability, pending)
};

struct Phase {
  int number;
  double accuracy, last_round;
  FIELDS(number, accuracy, last_round)
};

// Frame of a policy that explores by a G-optimal design.
struct DesignFrame {
  Choice<"design"> view;
  int played, arm_count, active_count, rank;
  double reward;
  // The entries xx, xy and yy of g V, for the first two coordinates. The ellipse contains every
  // active action.
  Vector ellipse;
  // The played and the optimal action first, then the others by design weight, then by pull count.
  std::vector<DesignedAction> arms;
  std::optional<Phase> phase;
  std::optional<double> exploration;
  FIELDS(view, played, arm_count, active_count, rank, reward, ellipse, arms, phase, exploration)
};

DesignFrame make_design_frame(const RoundSnapshot& snapshot, const OptimalDesign& design);

// A built-in learner's estimates and scores after choose().
struct LinearBeliefSnapshot {
  SelectionRule rule;
  const Regression& regression;
  double width_scale;  // The multiple of V^-1/2 used for sampling, or for the UCB bonus.
  double deviation;    // The multiple of V^-1/2 used to estimate P(best).
  VectorView scores, sampled_theta;
  bool inflated = false, explored = false;
  VectorView regrets, information_gains;
  ActionMixture mixture{};
};

void write_frame(const RoundSnapshot& snapshot, const LinearBeliefSnapshot& belief, Json& frame);

}  // namespace regretlab::linear
