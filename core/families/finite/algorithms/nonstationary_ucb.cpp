#include "core/families/finite/algorithms/nonstationary_ucb.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "core/bandit/learners/index.hpp"

namespace regretlab::finite {
namespace {

class NonstationaryUcbLearner {
 public:
  NonstationaryUcbLearner(int arm_count, NonstationaryStatistics statistics, double weight,
                          Ties ties)
      : statistics_(std::move(statistics)), weight_(weight), scorer_(arm_count, ties) {}

  int choose(double round, Rng& rng) {
    statistics_.begin_round(round);
    const auto compute_index =
        [this, exploration = weight_ * log_plus(statistics_.get_effective_round_count())](int arm) {
          const ArmStatistics& arm_statistics = statistics_[arm];
          return arm_statistics.pull_count > 0
                     ? arm_statistics.mean() + std::sqrt(exploration / arm_statistics.pull_count)
                     : infinite_score;
        };
    return scorer_.argmax(compute_index, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) { statistics_.learn(arm, reward); }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(
        {}, [this](int arm) { return make_symmetric_interval(statistics_[arm], scorer_[arm]); });
  }

 private:
  NonstationaryStatistics statistics_;
  double weight_;
  ArmScorer scorer_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_nonstationary_ucb(int arm_count,
                                                     const NonstationaryStatistics& statistics,
                                                     double weight, Ties ties) {
  return make_learner_batch(NonstationaryUcbLearner(arm_count, statistics, weight, ties));
}

Parameter make_nonstationary_c_parameter() {
  return declare_number("c", "Exploration c", 0.6, {0, 1e7}, {0, 2}, "Larger values explore more.");
}

}  // namespace regretlab::finite
