#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {

// Stores each coordinate's loss statistics, for a policy that assumes stochastic losses.
template <class Self>
class StochasticLearner : public Learner {
 public:
  void learn(const Action& action, VectorView losses, PolicyRng& /*rng*/) override {
    for (std::size_t index = 0; index < action.size(); ++index)
      statistics_[action[index]].add_reward(losses[index]);
  }

  Vector get_estimates(double /*round_count*/) const final {
    Vector means;
    for (const bandit::ArmStatistics& statistics : statistics_)
      means.push_back(statistics.pull_count > 0 ? statistics.mean() : 0);
    return means;
  }

  std::unique_ptr<Learner> clone() const final {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  friend Self;

  explicit StochasticLearner(const Problem& problem)
      : actions_(problem.actions),
        statistics_(problem.coordinate_count),
        scores_(problem.coordinate_count) {}

  void compute_scores(auto score_function) {
    operation_count += static_cast<double>(statistics_.size());
    std::ranges::transform(statistics_, scores_.begin(), score_function);
  }

  void select_best_action(Ties ties, PolicyRng& rng, Action& action) {
    if (ties == Ties::first) return actions_->maximise(scores_, action);
    actions_->maximise_with_random_ties(scores_, rng, action);
  }

  std::shared_ptr<ActionSet> actions_;
  std::vector<bandit::ArmStatistics> statistics_;
  Vector scores_;
};

}  // namespace regretlab::semibandit
