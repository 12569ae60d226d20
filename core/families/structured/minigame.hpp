#pragma once

#include <memory>

#include "core/families/structured/players.hpp"

namespace regretlab::structured {

// The lower bound as a zero-sum game, with known means and gaps of at least `epsilon`. One player
// chooses pull proportions; the other chooses an alternative against which those proportions give
// little evidence.
class Minigame {
 public:
  // Requires a unique best arm and at least one competing arm.
  Minigame(std::shared_ptr<Structure> structure, Vector means, double epsilon,
           Player learning_player);

  void play_step();

  const Vector& proportions() const { return proportions_; }
  const Vector& total_proportions() const { return total_proportions_; }
  const Vector& alternative() const { return alternative_; }

  // Returns each arm's fraction of the regret of the pull proportions `fractions`.
  Vector compute_regret_fractions(Vector fractions) const;
  Player learning_player() const { return learning_player_; }

  // R, the total regret of all steps so far, and I, their evidence against the most likely
  // alternative.
  double regret() const { return regret_; }
  double evidence() const { return evidence_; }
  // S, the maximum evidence that a single arm would have gained for the same regret. R/S <= V <=
  // R/I.
  double get_max_gain() const { return std::ranges::max(total_gains_); }
  // The arm learner's regret B, and AdaHedge's mixability gap G; B <= 2G.
  double get_learner_regret() const { return get_max_gain() - learner_gain_; }
  double get_mixability_gap() const { return arm_learner_.gap(); }

 private:
  double compute_best_response(Vector weights, Vector& alternative);
  void step_arm_learner();
  void step_alternative_learner();

  std::shared_ptr<Structure> structure_;
  Vector means_;
  int best_arm_;
  Vector gaps_;
  Player learning_player_;
  AdaHedge arm_learner_;
  AlternativeLearner alternative_learner_;
  Vector proportions_;
  Vector total_proportions_;
  Vector alternative_;
  Vector yields_;  // Each arm's evidence per unit of regret, in this step.
  Vector total_gains_;
  Vector scratch_;
  double regret_ = 0;
  double evidence_ = 0;
  double learner_gain_ = 0;
};

}  // namespace regretlab::structured
