#include "core/bandit/stopping/optimal_weights.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

// Pull counts include pulls whose rewards are pending, so that a feedback batch is spread over the
// arms.
class TrackingLearner {
 public:
  TrackingLearner(const Problem& problem, Ties ties)
      : statistics_(problem.arm_count),
        means_(problem.arm_count),
        pull_counts_(problem.arm_count),
        weight_solver_(problem.arm_count, problem.reward_family),
        scorer_(problem.arm_count, ties) {}

  int choose(double round, Rng& rng) {
    const double t = round - 1;
    is_forced_ = !statistics_.unobserved.empty() ||
                 std::ranges::min(pull_counts_) <
                     std::sqrt(t) - static_cast<double>(pull_counts_.size()) / 2;
    if (!is_forced_ && std::exchange(is_stale_, false)) weight_solver_.solve(means_, 3e-3);
    const double target_total = is_forced_ ? 0 : t;
    const int arm = scorer_.argmax(
        [&](int a) { return target_total * weight_solver_.weights()[a] - pull_counts_[a]; }, rng);
    pull_counts_[arm] += 1;
    return arm;
  }

  void learn(int arm, double reward, Rng& /*rng*/) {
    statistics_.add_reward(arm, reward);
    means_[arm] = statistics_[arm].mean();
    is_stale_ = true;
  }

  BeliefSnapshot inspect() const {
    return inspect_averages(statistics_.per_arm,
                            is_forced_ ? "it has had too few pulls"
                                       : "it is furthest below its estimated optimal allocation");
  }

 private:
  ArmObservations statistics_;
  Vector means_;
  Vector pull_counts_;
  OptimalWeights weight_solver_;
  ArmScorer scorer_;
  bool is_stale_ = true;
  bool is_forced_ = true;
};

struct TrackAndStop : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "track-and-stop",
             .title = "Track-and-Stop",
             .summary = "Pulls the arms in the proportions w that would be optimal if the true "
                        "means were their "
                        "averages. As δ falls, its stopping time approaches the lower bound.",
             .source = "Garivier and Kaufmann (2016)",
             .formulas = {{.tex = R"(\operatorname{argmax}_a\ t\, w_a(\hat\mu) - T_a)"},
                          {.tex = R"(\text{unless some } T_a < \sqrt{t} - k/2)"}}},
            {bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.bytes = 56.0 * problem.arm_count, .relative_cost = 5, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(TrackingLearner(problem, ties));
  }
};

}  // namespace

PolicyKind declare_track_and_stop_policy() { return Policies::make_registration<TrackAndStop>(); }

}  // namespace regretlab::finite
