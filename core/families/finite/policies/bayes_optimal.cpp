#include "core/families/finite/algorithms/bayes_optimal.hpp"
#include "core/families/finite/algorithms/planning_limits.hpp"
#include "core/families/finite/algorithms/priors.hpp"

namespace regretlab::finite {
namespace {

class BayesOptimalLearner {
 public:
  BayesOptimalLearner(const PriorSettings& priors, int horizon)
      : ties_(priors.ties),
        posteriors_(2, priors),
        table_(BayesOptimalTable::get_cached_table({posteriors_[0], posteriors_[1]}, horizon)) {}

  int choose(double /*round*/, PolicyRng& rng) {
    const auto best_arm = table_->get_best_arm(get_counts(0), get_counts(1));
    is_tie_ = best_arm == BayesOptimalTable::BestArm::tie;
    if (is_tie_) return break_tie(2, ties_, rng);
    return best_arm == BayesOptimalTable::BestArm::first ? 0 : 1;
  }

  void learn(int arm, double reward, PolicyRng& rng) { posteriors_.learn(arm, reward, rng); }

  BeliefSnapshot inspect() const {
    return {.beliefs = {posteriors_[0], posteriors_[1]},
            .reason = is_tie_ ? "both arms promise the same total reward"
                              : "it promises the most reward over the rounds left"};
  }

 private:
  BayesOptimalTable::ArmCounts get_counts(int arm) const {
    return {.success_count = static_cast<int>(posteriors_.statistics(arm).sum),
            .pull_count = static_cast<int>(posteriors_.statistics(arm).pull_count)};
  }

  Ties ties_;
  bool is_tie_ = false;
  Posteriors<BetaModel> posteriors_;
  std::shared_ptr<const BayesOptimalTable> table_;
};

// Maximises the expected total reward under its prior, by backward induction.
struct BayesOptimal : PriorSettings {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "bayes-optimal",
         .title = "Bayes-optimal",
         .summary = "Maximises the expected total reward by dynamic programming, so no policy has "
                    "less Bayesian "
                    "regret under its prior. It is limited to two arms and 250 rounds.",
         .formulas = {{.tex =
                           R"(V = \max_a\ m_a (1 + V_{\text{win}}) + (1 - m_a) V_{\text{loss}})"}},
         .required_trait = bounded});
  }

  static void resolve(const Problem& problem) {
    check_two_arm_problem("bayes-optimal", problem, BayesOptimalTable::max_horizon);
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(BayesOptimalLearner(*this, static_cast<int>(problem.horizon)));
  }
};

}  // namespace

PolicyKind declare_bayes_optimal_policy() { return Policies::make_registration<BayesOptimal>(); }

}  // namespace regretlab::finite
