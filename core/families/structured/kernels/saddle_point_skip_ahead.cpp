#include "core/families/structured/algorithms/saddle_point.hpp"

namespace regretlab::structured {
namespace {

// ExploitRule's evidence floor gives the length of each skip, so the chosen arms equal those of
// round-by-round simulation.
class SaddlePointSkipAheadLearner final : public bandit::SkipAheadLearner {
 public:
  explicit SaddlePointSkipAheadLearner(SaddlePointLearner prototype)
      : learner_(std::move(prototype)) {}

  bandit::SkipInterval choose_interval(double round,
                                       std::span<const bandit::ArmStatistics> statistics,
                                       int previous_arm, PolicyRng& rng) override {
    if (previous_arm >= 0 && statistics[previous_arm].pull_count > 0)
      update_arm(previous_arm, statistics[previous_arm]);
    last_choice_round_ = round;
    return learner_.get_skip_interval(learner_.choose(round, rng), round);
  }

  void update_arm(int arm, const bandit::ArmStatistics& statistics) override {
    learner_.learn_all(arm, statistics);
  }

  bandit::BeliefSnapshot inspect(double round, std::span<const bandit::ArmStatistics> statistics,
                                 int arm) override {
    // Within a skip interval, choose() uses no random numbers.
    PolicyRng unused_rng(Key(0));
    if (round != last_choice_round_) choose_interval(round, statistics, arm, unused_rng);
    return learner_.inspect();
  }

  std::unique_ptr<SkipAheadLearner> clone() const override {
    return std::make_unique<SaddlePointSkipAheadLearner>(*this);
  }

 private:
  SaddlePointLearner learner_;
  double last_choice_round_ = 0;
};

}  // namespace

[[gnu::cold]] std::unique_ptr<LearnerBatch> make_skip_ahead_learners(
    const SaddlePointLearner& prototype, const Problem& problem) {
  const auto estimate_skip_cost = [reward_family = problem.reward_family](VectorView means,
                                                                          double horizon) {
    // Exploration rounds cost the same with and without skip-ahead.
    return std::min(0.99 * horizon, 2 * bandit::estimate_elimination_pulls(reward_family, means,
                                                                           std::log(horizon)));
  };
  return add_skip_ahead(make_learner_batch(prototype), [=] {
    return bandit::SkipAheadSupport{std::make_shared<SaddlePointSkipAheadLearner>(prototype),
                                    estimate_skip_cost};
  });
}

}  // namespace regretlab::structured
