#include "core/bandit/learners/index.hpp"

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace regretlab::bandit {
namespace {

class IndexFollower final : public Follower {
 public:
  IndexFollower(int arm_count, IndexFunction index_function)
      : arm_count_(arm_count), index_function_(std::move(index_function)), statistics_(arm_count) {}

  std::optional<Decision> decide(double round, VectorView /*round_input*/, double tolerance,
                                 Rng& /*rng*/) override {
    if (!statistics_.unobserved.empty())
      return decide_unobserved(arm_count_,
                               [this](int arm) { return statistics_[arm].pull_count == 0; });
    Vector means(arm_count_);
    for (int arm = 0; arm < arm_count_; ++arm) means[arm] = statistics_[arm].mean();
    Decision decision = decide_by_index(compute_indices(round), means, tolerance);
    // Textbooks differ on whether t counts this round, and on whether it counts from 0.
    for (const double t : {round - 1, round + 1}) {
      const Decision shifted_decision = decide_by_index(compute_indices(t), means, tolerance);
      for (int arm = 0; arm < arm_count_; ++arm) {
        if (shifted_decision.is_leader[arm]) decision.is_leader[arm] = true;
      }
    }
    return decision;
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    statistics_.add_reward(arm, reward);
  }

 private:
  Vector compute_indices(double t) const {
    Vector indices(arm_count_);
    for (int arm = 0; arm < arm_count_; ++arm)
      indices[arm] = index_function_({statistics_[arm], arm}, t);
    return indices;
  }

  int arm_count_;
  IndexFunction index_function_;
  ArmObservations statistics_;
};

class IndexLearner {
 public:
  static constexpr std::array abilities{Ability::decision_test};

  IndexLearner(int arm_count, IndexFunction index_function, IndexFunction lower_bound, Ties ties)
      : index_function_(std::move(index_function)),
        lower_bound_(std::move(lower_bound)),
        statistics_(arm_count),
        scorer_(arm_count, ties) {}

  int choose(double round, Rng& rng) {
    round_ = round;
    return scorer_.choose_arm(
        statistics_.unobserved,
        [&](int arm) { return index_function_({statistics_[arm], arm}, round); }, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) { statistics_.add_reward(arm, reward); }

  BeliefSnapshot inspect() const {
    return scorer_.inspect({}, [this](int arm_index) -> ArmBelief {
      const IndexedArmStatistics arm{statistics_[arm_index], arm_index};
      if (!lower_bound_ || arm.pull_count == 0)
        return make_symmetric_interval(arm, index_function_(arm, round_));
      return Interval{lower_bound_(arm, round_), arm.mean(), index_function_(arm, round_)};
    });
  }

  std::unique_ptr<Follower> create_follower() const {
    return std::make_unique<IndexFollower>(static_cast<int>(statistics_.per_arm.size()),
                                           index_function_);
  }

 private:
  IndexFunction index_function_;
  IndexFunction lower_bound_;
  double round_ = 1;
  ArmObservations statistics_;
  ArmScorer scorer_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_index_policy(int arm_count, IndexFunction index_function,
                                                Ties ties, IndexFunction lower_bound) {
  return make_learner_batch(
      IndexLearner(arm_count, std::move(index_function), std::move(lower_bound), ties));
}

}  // namespace regretlab::bandit
