#include "core/families/finite/algorithms/confidence_intervals.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class SuccessiveEliminationLearner {
 public:
  static constexpr std::array abilities{Ability::elimination, Ability::stopping};

  SuccessiveEliminationLearner(const Problem& problem, Ties ties)
      : intervals_(problem),
        active_arms_(problem.arm_count, ties),
        rewards_until_test_(problem.arm_count) {}

  int choose(double /*round*/, Rng& rng) { return active_arms_.choose_next_arm(rng); }

  // Tests for elimination after every active_arms_.size() rewards.
  void learn(int arm, double reward, Rng& /*rng*/) {
    intervals_.add_reward(arm, reward);
    if (active_arms_.size() == 1 || --rewards_until_test_ > 0 ||
        !intervals_.statistics().unobserved.empty())
      return;
    double threshold = -infinite_score;
    for (const int active_arm : active_arms_.arms())
      threshold = std::max(threshold, intervals_.get_lower_bound(active_arm));
    active_arms_.remove_if(
        [&](int active_arm) { return intervals_.get_upper_bound(active_arm) < threshold; });
    rewards_until_test_ = active_arms_.size();
  }

  bool has_stopped(double /*round*/, Rng& /*rng*/) const { return active_arms_.size() == 1; }
  const ActiveArmSet& get_active_arms() const { return active_arms_; }
  BeliefSnapshot inspect() const { return intervals_.inspect("it is the next of the survivors"); }

 private:
  ConfidenceIntervals intervals_;
  ActiveArmSet active_arms_;
  int rewards_until_test_;
};

struct SuccessiveElimination : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "successive-elimination",
         .title = "Successive elimination",
         .summary = "Pulls the remaining arms in turn, and eliminates an arm once its confidence "
                    "interval lies below "
                    "another's. The goal's threshold f sets their width; without one, δ is 1/n.",
         .source = "Even-Dar, Mannor and Mansour (2006)",
         .formulas = {{.tex = R"(\{q : T_a\, d(\hat\mu_a, q) \le f\})"}}},
        {bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) {
    return {.relative_cost = 3, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(SuccessiveEliminationLearner(problem, ties));
  }
};

}  // namespace

PolicyKind declare_successive_elimination_policy() {
  return Policies::make_registration<SuccessiveElimination>();
}

}  // namespace regretlab::finite
