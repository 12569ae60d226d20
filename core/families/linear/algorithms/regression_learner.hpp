#pragma once

#include <utility>

#include "core/families/linear/models.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::linear {

// The base of learners that update a regression and maximise a score over the actions.
class RegressionLearner : public Learner {
 public:
  RegressionLearner(int action_count, PosteriorModel model)
      : regression_(std::move(model.regression)),
        deviation_(model.deviation),
        ties_(model.ties),
        weights_(regression_->estimate.size()),
        scores_(action_count) {}

  void learn(const ActionList& actions, int arm, double reward) override {
    regression_->learn(actions, arm, reward);
  }
  void learn_from_action(VectorView action, double reward) override {
    regression_->add_observation(action, reward);
  }

 protected:
  int select_best_arm(VectorView weights, const ActionList& actions, Rng& rng) {
    actions.compute_scores(weights, scores_);
    return argmax(scores_, ties_, rng);
  }

  ClonePtr<Regression> regression_;
  double deviation_;
  Ties ties_;
  Vector weights_;
  Vector scores_;
};

}  // namespace regretlab::linear
