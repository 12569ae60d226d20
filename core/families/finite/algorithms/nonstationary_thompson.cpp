#include "core/families/finite/algorithms/nonstationary_thompson.hpp"

#include <memory>
#include <utility>

#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/families/finite/algorithms/kernels/lazy_nonstationary.hpp"

namespace regretlab::finite {
namespace {

template <class Model>
class NonstationaryThompsonLearner {
 public:
  NonstationaryThompsonLearner(int arm_count, const PriorSettings& priors,
                               NonstationaryStatistics statistics)
      : model_{std::make_shared<const PriorSettings>(priors)},
        statistics_(std::move(statistics)),
        scorer_(arm_count, priors.ties) {}

  int choose(double round, Rng& rng) {
    statistics_.begin_round(round);
    return scorer_.argmax([&](int arm) { return draw_sample(model_(arm, statistics_[arm]), rng); },
                          rng);
  }

  void learn(int arm, double reward, Rng& rng) {
    statistics_.learn(arm, Model::to_observation(reward, rng));
  }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(draw_labels,
                           [this](int arm) { return to_belief(model_(arm, statistics_[arm])); });
  }

 private:
  Model model_;
  NonstationaryStatistics statistics_;
  ArmScorer scorer_;
};

}  // namespace

std::unique_ptr<LearnerBatch> NonstationaryThompson::make(const Problem& problem) const {
  return make_bayesian_learners<NonstationaryThompsonLearner>(problem, *this,
                                                              make_statistics(problem));
}

std::unique_ptr<LearnerBatch> NonstationaryThompson::accelerate(const Problem& problem) const {
  if (!problem.is_bounded()) return nullptr;
  if (auto lazy_learners =
          make_lazy_nonstationary_kernel(problem.arm_count, *this, make_statistics(problem)))
    return lazy_learners;
  return make_nonstationary_beta_kernel(problem.arm_count, *this, make_statistics(problem));
}

}  // namespace regretlab::finite
