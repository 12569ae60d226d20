#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/catalogue/frame.hpp"

namespace regretlab::bandit {

// A density curve, as points [x, density].
using Density = std::vector<std::array<double, 2>>;

struct NoShape {
  Choice<"unknown"> kind;
  FIELDS(kind)
};

struct PointShape : Point {
  Choice<"point"> kind;
  FIELDS(kind, estimate)
};

struct IntervalShape : Interval {
  Choice<"interval"> kind;
  FIELDS(kind, low, estimate, high)
};

struct BetaShape {
  Choice<"beta"> kind;
  double alpha, beta;
  Density density;
  FIELDS(kind, alpha, beta, density)
};

struct GaussianShape {
  Choice<"gaussian"> kind;
  double mean, variance;
  Density density;
  FIELDS(kind, mean, variance, density)
};

// Any other posterior.
struct DensityShape {
  Choice<"density"> kind;
  std::string_view law;
  double median;
  Density density;
  FIELDS(kind, law, median, density)
};

using FrameShape =
    std::variant<NoShape, PointShape, IntervalShape, BetaShape, GaussianShape, DensityShape>;

FrameShape to_frame_shape(const ArmBelief& belief);

struct ShownArm {
  int arm;
  double pulls;  // Pulls whose rewards the policy has observed.
  double total;  // Sum of the observed rewards.
  double mean;   // The true mean.
  bool optimal;
  double chance_best;
  FrameShape shape;
  std::optional<double> score;
  // The arm's probability of being played, if the policy samples from explicit probabilities.
  std::optional<double> probability;
  // For a follow-the-leader policy: eta times the arm's estimated loss above the minimum, and the
  // arm's perturbation.
  std::optional<double> cost, noise;
  // For a policy that trades expected regret against information.
  std::optional<double> expected_regret, information;
  // With batched or delayed feedback: the number of earlier pulls whose rewards have not arrived.
  std::optional<double> pending;
  FIELDS(arm, pulls, total, mean, optimal, chance_best, shape, score, probability, cost, noise,
         expected_regret, information, pending)
};

// The test statistic against one arm, or under a structure against all arms but the leader.
struct EvidenceCurve {
  std::optional<int> arm;
  Vector evidence;  // One value for each of Search::rounds.
  double threshold;
  FIELDS(arm, evidence, threshold)
};

// The state of best-arm identification, after the round's rewards.
struct Search {
  int recommended;
  bool is_right;
  std::optional<double> stopped_at;
  bool is_undecided;  // The policy's own test ended with no winner.
  bool has_ended;     // The run stopped before this round, which was not simulated.
  bool has_own_rule;
  // Each shown arm's fraction of the pulls. `optimal_shares` is empty if the best arm is tied.
  Vector shares;
  std::optional<Vector> optimal_shares;
  std::vector<int> eliminated;  // The shown arms that are eliminated.
  // Up to the stopping time. `thresholds` are those of the closest competing arm.
  Vector rounds, thresholds;
  std::vector<EvidenceCurve> curves;
  FIELDS(recommended, is_right, stopped_at, is_undecided, has_ended, has_own_rule, shares,
         optimal_shares, eliminated, rounds, thresholds, curves)
};

// Beliefs and pull counts are as they were when the policy chose.
struct ArmsRound {
  bool bounded;
  int arm_count;
  int played;
  double reward;
  std::string_view reason, score_name;
  Choice<"own", "flat"> chance_prior;
  // With many arms, only the played arm, the best arm and the most pulled arms.
  std::vector<ShownArm> arms;
  std::optional<Search> search;
  FIELDS(bounded, arm_count, played, reward, reason, score_name, chance_prior, arms, search)
};

struct ArmsFrame : ArmsRound {
  using Base = ArmsRound;
  Choice<"arms"> view;
  FIELDS(view)
};

// One arm's values at each of a WeightsFrame's rounds.
struct ArmCurves {
  int arm;
  Vector chances, estimates, truths;
  // With three arms: the arm's probability under the corresponding FTRL or FTPL learner.
  std::optional<Vector> counterpart;
  FIELDS(arm, chances, estimates, truths, counterpart)
};

// Mirror descent's regret at each of a frame's rounds, and two terms whose sum is an upper bound on
// it.
struct BoundTerms {
  Vector divergence, stability, regret;
  FIELDS(divergence, stability, regret)

  void append_terms(double divergence_term, double stability_term, double regret_value) {
    divergence.push_back(divergence_term);
    stability.push_back(stability_term);
    regret.push_back(regret_value);
  }
};

struct WeightsFrame : ArmsRound {
  using Base = ArmsRound;
  Choice<"weights"> view;
  Vector rounds;
  std::vector<ArmCurves> curves;
  int kept_arms;
  bool sees_all, is_perturbed;
  Choice<"negentropy", "tsallis", "log-barrier", "quadratic"> potential;
  Choice<"gumbel", "laplace", "frechet", "gaussian"> noise;
  // With three arms: closed contours of the potential, as lists of probability triples.
  std::optional<std::vector<std::vector<Vector>>> contours;
  // Present if there is a potential, the rate is positive and there are few enough arms.
  std::optional<BoundTerms> terms;
  FIELDS(view, rounds, curves, kept_arms, sees_all, is_perturbed, potential, noise, contours, terms)
};

struct MinimaxFrame : ArmsRound {
  using Base = ArmsRound;
  // The least favourable prior, as [first mean, second mean, mass].
  std::vector<std::array<double, 3>> prior;
  // After each step of the game: a prior's Bayes-optimal regret, and a policy's worst regret.
  Vector lower, upper;
  Choice<"minimax"> view;
  FIELDS(view, prior, lower, upper)
};

// The record of one round of one run.
struct RoundRecord {
  BeliefSnapshot snapshot;
  std::vector<ArmStatistics> statistics;
  // For each arm, the number of earlier pulls that `statistics` does not include yet. Empty if
  // there are none.
  std::vector<double> pending_counts;
  int played_arm = 0;
  double reward = 0;
  std::vector<double> means;
  // Describes the identification state for the shown `arms`. Empty if the goal is regret.
  std::function<Search(const std::vector<int>& arms)> describe_search;
};

// The posterior of an arm's success rate given observed counts, under a uniform prior.
struct ObservedArm {
  FrameShape shape;
  double low, high;  // Endpoints of a 95% credible interval.
  double chance_best;
  FIELDS(shape, low, high, chance_best)
};

std::vector<ObservedArm> summarise_observed_arms(VectorView success_rates, VectorView trial_counts);

void write_frame(const RoundRecord& round_record, const Problem& problem, Json& frame);

}  // namespace regretlab::bandit
