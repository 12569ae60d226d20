#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class PerturbedHistoryLearner {
 public:
  PerturbedHistoryLearner(int arm_count, double a, Ties ties)
      : a_(a), statistics_(arm_count), scorer_(arm_count, ties) {}

  int choose(double /*round*/, Rng& rng) {
    const auto draw_perturbed_average = [&](int arm) {
      const ArmStatistics& statistics = statistics_[arm];
      const double pseudo_reward_count = std::ceil(a_ * statistics.pull_count - 1e-9);
      return (statistics.sum + rng.binomial_half(static_cast<std::int64_t>(pseudo_reward_count))) /
             (statistics.pull_count + pseudo_reward_count);
    };
    return scorer_.choose_arm(statistics_.unobserved, draw_perturbed_average, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) { statistics_.add_reward(arm, reward); }

  BeliefSnapshot inspect() const {
    return scorer_.inspect({"perturbed average", "its perturbed average was the highest"},
                           [this](int arm) { return make_average_belief(statistics_[arm]); });
  }

 private:
  double a_;
  ArmObservations statistics_;
  ArmScorer scorer_;
};

struct PerturbedHistory : PolicyDefaults {
  double a;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "perturbed-history",
             .title = "Perturbed history",
             .summary = "In every round, adds random pseudo-rewards of 0 or 1 to each arm's "
                        "history, and plays the best resulting average.",
             .source = "Kveton, Szepesvári, Ghavamzadeh and Boutilier (2019)",
             .formulas = {{.tex = R"(\frac{T_a \hat\mu_a + \mathrm{Binomial}(j, 1/2)}{T_a + j})",
                           .is_score = true},
                          {.tex = R"(j = \lceil a T_a \rceil)"}},
             .required_trait = bounded},
            {bind_field(a, declare_number("a", "Tosses per pull a", 1.1, {0, 1000}, {0, 4},
                                          "Larger values explore more.")),
             bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(PerturbedHistoryLearner(problem.arm_count, a, ties));
  }
};

}  // namespace

PolicyKind declare_perturbed_history_policy() {
  return Policies::make_registration<PerturbedHistory>();
}

}  // namespace regretlab::finite
