#include "core/families/finite/algorithms/phased_elimination.hpp"

namespace regretlab::finite {
namespace {

class PhasedLearner {
 public:
  static constexpr std::array abilities{Ability::elimination, Ability::recommendation};

  PhasedLearner(int arm_count, std::function<Phase(int)> schedule, bool resets_statistics,
                Ties ties)
      : schedule_(std::move(schedule)),
        resets_statistics_(resets_statistics),
        active_arms_(arm_count, ties),
        statistics_(arm_count),
        previous_statistics_(arm_count) {
    begin_phase();
  }

  int choose(double /*round*/, Rng& rng) { return active_arms_.choose_next_arm(rng); }

  void learn(int arm, double reward, Rng& rng) {
    statistics_[arm].add_reward(reward);
    if (statistics_[arm].pull_count == phase_.pull_count && active_arms_.contains(arm))
      --incomplete_arm_count_;
    while (incomplete_arm_count_ == 0 && active_arms_.size() > 1) {
      active_arms_.retain_best(
          phase_.retained_count, [this](int arm_index) { return statistics_[arm_index].mean(); },
          rng);
      begin_phase();
    }
  }

  const ActiveArmSet& get_active_arms() const { return active_arms_; }

  // Returns the active arm with the best average. If each phase discards earlier rewards, the
  // previous phase's average is used until the current phase has as many rewards.
  int recommend(Rng& rng) const {
    Argmax leaders;
    for (const int arm : active_arms_.arms()) {
      const ArmStatistics& statistics =
          statistics_[arm].pull_count >= previous_statistics_[arm].pull_count
              ? statistics_[arm]
              : previous_statistics_[arm];
      leaders.add_candidate(arm, statistics.pull_count > 0 ? statistics.mean() : -infinite_score);
    }
    return leaders.pick_item(Ties::random, rng);
  }

  BeliefSnapshot inspect() const {
    return inspect_averages(statistics_, "it is the next of the survivors");
  }

 private:
  void begin_phase() {
    if (active_arms_.size() == 1) return;
    phase_ = schedule_(active_arms_.size());
    phase_.pull_count = std::max(phase_.pull_count, 1.0);
    for (const int arm : active_arms_.arms()) {
      if (resets_statistics_) previous_statistics_[arm] = std::exchange(statistics_[arm], {});
      incomplete_arm_count_ += statistics_[arm].pull_count < phase_.pull_count ? 1 : 0;
    }
  }

  std::function<Phase(int)> schedule_;
  bool resets_statistics_;
  ActiveArmSet active_arms_;
  std::vector<ArmStatistics> statistics_;
  std::vector<ArmStatistics> previous_statistics_;
  Phase phase_{};
  int incomplete_arm_count_ = 0;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_phased_elimination(int arm_count,
                                                      std::function<Phase(int)> schedule,
                                                      bool resets_statistics, Ties ties) {
  return make_learner_batch(PhasedLearner(arm_count, std::move(schedule), resets_statistics, ties));
}

}  // namespace regretlab::finite
