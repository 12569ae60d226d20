#include "core/families/finite/algorithms/confidence_intervals.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class LucbLearner {
 public:
  static constexpr std::array abilities{Ability::elimination, Ability::stopping};

  LucbLearner(const Problem& problem, Ties ties)
      : intervals_(problem),
        active_arms_(problem.arm_count, ties),
        scorer_(problem.arm_count, ties) {}

  int choose(double round, Rng& rng) {
    if (has_stopped(round - 1, rng))
      return record_reason(active_arms_.choose_next_arm(rng), "it is the answer");
    if (!intervals_.statistics().unobserved.empty())
      return record_reason(active_arms_.choose_next_arm(rng),
                           "arms are pulled in turn until each has an observed reward");
    is_mid_step_ = !is_mid_step_;
    return is_mid_step_
               ? record_reason(leader_, "it is the leader")
               : record_reason(challenger_, "it is the challenger with the highest upper bound");
  }

  void learn(int arm, double reward, Rng& /*rng*/) {
    intervals_.add_reward(arm, reward);
    is_stale_ = true;
  }

  // Between steps, also selects the next leader and challenger.
  bool has_stopped(double /*round*/, Rng& rng) {
    if (active_arms_.size() == 1) return true;
    if (is_mid_step_ || !intervals_.statistics().unobserved.empty() ||
        !std::exchange(is_stale_, false))
      return false;
    leader_ = scorer_.argmax([this](int arm) { return intervals_.statistics()[arm].mean(); }, rng);
    challenger_ = scorer_.argmax(
        [this](int arm) {
          return arm == leader_ ? -infinite_score : intervals_.get_upper_bound(arm);
        },
        rng);
    if (intervals_.get_lower_bound(leader_) > scorer_[challenger_])
      active_arms_.remove_if([this](int arm) { return arm != leader_; });
    return active_arms_.size() == 1;
  }

  const ActiveArmSet& get_active_arms() const { return active_arms_; }
  BeliefSnapshot inspect() const { return intervals_.inspect(reason_); }

 private:
  int record_reason(int arm, std::string_view reason) {
    reason_ = reason;
    return arm;
  }

  ConfidenceIntervals intervals_;
  ActiveArmSet active_arms_;
  ArmScorer scorer_;
  int leader_ = 0;
  int challenger_ = 0;
  bool is_mid_step_ = false;
  bool is_stale_ = false;
  std::string_view reason_;
};

struct KlLucb : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "kl-lucb",
             .title = "KL-LUCB",
             .summary = "Pulls the leader (the best average) and the other arm with the highest "
                        "upper bound, and stops "
                        "when their confidence intervals no longer overlap. The goal's threshold f "
                        "sets their width; "
                        "without one, δ is 1/n.",
             .source = "Kaufmann and Kalyanakrishnan (2013)",
             .formulas = {{.tex = R"(\{q : T_a\, d(\hat\mu_a, q) \le f\})"}}},
            {bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) {
    return {.relative_cost = 4, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(LucbLearner(problem, ties));
  }
};

}  // namespace

PolicyKind declare_kl_lucb_policy() { return Policies::make_registration<KlLucb>(); }

}  // namespace regretlab::finite
