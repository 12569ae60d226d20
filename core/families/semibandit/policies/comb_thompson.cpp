#include "core/bandit/model/posteriors.hpp"
#include "core/families/semibandit/stochastic_learner.hpp"

namespace regretlab::semibandit {
namespace {

class CombThompsonLearner final : public StochasticLearner<CombThompsonLearner> {
 public:
  explicit CombThompsonLearner(const Problem& problem) : StochasticLearner(problem) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    compute_scores([&](const bandit::ArmStatistics& statistics) {
      const auto [alpha, beta] = bandit::update_prior(Beta{.alpha = 1, .beta = 1}, statistics);
      return -rng.beta(alpha, beta);
    });
    actions_->maximise(scores_, action);
  }

  void learn(const Action& action, VectorView losses, PolicyRng& rng) override {
    for (std::size_t index = 0; index < action.size(); ++index)
      statistics_[action[index]].add_reward(bandit::binarise_reward(losses[index], rng));
  }
};

struct CombThompson : PolicyDefaults {
  static PolicyDescriptor describe() {
    return {
        {.id = "comb-thompson",
         .title = "Combinatorial Thompson",
         .summary =
             "Draws each coordinate's mean loss from its Beta posterior, and plays the action "
             "with the smallest sum.",
         .formulas = {{.tex = R"(\operatorname{argmin}_a \textstyle\sum_{i \in a} \theta_i)"}}}};
  }

  static std::unique_ptr<Learner> make(const Problem& problem) {
    return std::make_unique<CombThompsonLearner>(problem);
  }
};

}  // namespace

PolicyKind declare_comb_thompson_policy() { return Policies::make_registration<CombThompson>(); }

}  // namespace regretlab::semibandit
