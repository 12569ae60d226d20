#include "core/families/finite/algorithms/kernels/posterior_grid.hpp"
#include "core/families/finite/algorithms/priors.hpp"
#include "core/numeric/optimisation/information_ratio.hpp"

namespace regretlab::finite {
namespace {

template <class Model>
class InformationLearner {
 public:
  InformationLearner(int arm_count, const PriorSettings& priors)
      : reward_family_(priors.reward_family),
        ties_(priors.ties),
        posteriors_(arm_count, priors),
        unobserved_arms_(std::holds_alternative<Unknown>(to_belief(posteriors_[0])) ? arm_count
                                                                                    : 0),
        grid_(arm_count) {
    for (int arm = 0; arm < arm_count && unobserved_arms_.empty(); ++arm)
      grid_.set_posterior(arm, posteriors_[arm]);
  }

  int choose(double /*round*/, Rng& rng) {
    if (!unobserved_arms_.empty()) return unobserved_arms_.choose_arm(ties_, rng);
    if (std::exchange(is_stale_, false)) grid_.compute_integrals();
    information_gains_ = grid_.variances();
    reward_family_.scale_by_precision(information_gains_);
    mixture_ = minimise_information_ratio(grid_.regrets(), information_gains_, ties_, rng);
    return mixture_.draw_action(rng);
  }

  void learn(int arm, double reward, Rng& rng) {
    if (!unobserved_arms_.empty() && posteriors_.statistics(arm).pull_count == 0)
      unobserved_arms_.remove_arm(arm);
    posteriors_.learn(arm, reward, rng);
    grid_.set_posterior(arm, posteriors_[arm]);
    is_stale_ = true;
  }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot =
        inspect_arms(posteriors_.get_arm_count(), !unobserved_arms_.empty(),
                     {"", "it was drawn from the mixture with the least information ratio"},
                     posteriors_.get_beliefs(), [](int) { return 0.0; });
    if (!unobserved_arms_.empty()) return snapshot;
    for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm)
      snapshot.probabilities.push_back(mixture_.get_probability(arm));
    snapshot.regrets = grid_.regrets();
    snapshot.information_gains = information_gains_;
    return snapshot;
  }

 private:
  RewardFamily reward_family_;
  Ties ties_;
  Posteriors<Model> posteriors_;
  UnobservedArms unobserved_arms_;
  PosteriorGrid<std::invoke_result_t<Model, int, ArmStatistics>> grid_;
  bool is_stale_ = true;
  Vector information_gains_;
  ActionMixture mixture_{};
};

// Variance-based information-directed sampling. The information gain equals that of the
// mutual-information form to second order.
struct Ids : PriorSettings {
  static constexpr int max_arm_count = 100;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "ids",
         .title = "Information-directed sampling",
         .summary =
             "Randomises between two arms to minimise the squared expected regret Δ per unit of "
             "information v about which arm A* is the best.",
         .source = "Russo and Van Roy (2018)",
         .formulas = {
             {.tex = R"(\operatorname{argmin}_P\ \frac{(\sum_a P_a \Delta_a)^2}{\sum_a P_a v_a})"},
             {.tex = R"(v_a = \mathrm{Var}\ \mathbb{E}[\mu_a \mid A^*])"}}});
  }

  void resolve(const GroundTruth& ground_truth) {
    if (!ground_truth.reward_family.is_bernoulli_or_gaussian())
      throw InputError("kind", "`ids` needs rewards in [0, 1], or Gaussian ones");
    if (ground_truth.arm_count > max_arm_count)
      throw InputError("kind", "`ids` allows at most " + to_text(max_arm_count) + " arms, not " +
                                   to_text(ground_truth.arm_count));
    PriorSettings::resolve(ground_truth);
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.bytes = 1e4 + 8e3 * problem.arm_count, .relative_cost = 15.0 + 2 * problem.arm_count};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    if (problem.is_gaussian())
      return make_learner_batch(InformationLearner<GaussianModel>(problem.arm_count, *this));
    return make_learner_batch(InformationLearner<BetaModel>(problem.arm_count, *this));
  }
};

}  // namespace

PolicyKind declare_ids_policy() { return Policies::make_registration<Ids>(); }

}  // namespace regretlab::finite
