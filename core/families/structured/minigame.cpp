#include "core/families/structured/minigame.hpp"

namespace regretlab::structured {

Minigame::Minigame(std::shared_ptr<Structure> structure, Vector means, double epsilon,
                   Player learning_player)
    : structure_(std::move(structure)),
      means_(std::move(means)),
      best_arm_(find_best_arm(means_)),
      learning_player_(learning_player),
      arm_learner_(structure_->arm_count()),
      total_proportions_(means_.size()),
      yields_(means_.size()),
      total_gains_(means_.size()) {
  for (const double mean : means_) gaps_.push_back(std::max(means_[best_arm_] - mean, epsilon));
}

void Minigame::play_step() {
  if (learning_player_ == Player::k) {
    step_arm_learner();
  } else {
    step_alternative_learner();
  }
  const double step_regret = dot(proportions_, gaps_);
  regret_ += step_regret;
  add_scaled(total_gains_, step_regret, yields_);
  add_scaled(total_proportions_, 1, proportions_);
  evidence_ = compute_best_response(total_proportions_, scratch_);
}

Vector Minigame::compute_regret_fractions(Vector fractions) const {
  const double regret = dot(fractions, gaps_);
  for (std::size_t k = 0; k < fractions.size(); ++k) fractions[k] *= gaps_[k] / regret;
  return fractions;
}

double Minigame::compute_best_response(Vector weights, Vector& alternative) {
  structure_->reward_family().scale_by_precision(weights);
  return structure_->find_best_response({means_, weights}, best_arm_, alternative);
}

void Minigame::step_arm_learner() {
  compute_pull_proportions(arm_learner_.weights(), gaps_, proportions_);
  compute_best_response(proportions_, alternative_);
  for (std::size_t k = 0; k < means_.size(); ++k) {
    yields_[k] = structure_->reward_family().compute_information(static_cast<int>(k), means_[k],
                                                                 alternative_[k]) /
                 gaps_[k];
  }
  scratch_ = yields_;
  scale_vector(scratch_, -dot(proportions_, gaps_));
  learner_gain_ -= dot(arm_learner_.weights(), scratch_);
  arm_learner_.learn(scratch_);
}

void Minigame::step_alternative_learner() {
  // Adds 1e-3 pulls to each arm, so that every weight is positive and every alternative is defined.
  scratch_ = total_proportions_;
  for (double& weight : scratch_) weight += 1e-3;
  structure_->reward_family().scale_by_precision(scratch_);
  alternative_learner_.collect_alternatives(*structure_, {means_, scratch_}, best_arm_);
  alternative_ = alternative_learner_.get_max_weight_alternative();
  for (int k = 0; k < structure_->arm_count(); ++k) {
    yields_[k] = alternative_learner_.compute_expected_divergence(structure_->reward_family(), k,
                                                                  means_[k]) /
                 gaps_[k];
  }
  const int arm = find_best_arm(yields_);
  proportions_.assign(means_.size(), 0);
  proportions_[arm] = 1;
  alternative_learner_.learn(structure_->reward_family(), arm, means_[arm]);
}

}  // namespace regretlab::structured
