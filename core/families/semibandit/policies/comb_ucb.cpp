#include "core/families/semibandit/stochastic_learner.hpp"

namespace regretlab::semibandit {
namespace {

class CombUcbLearner final : public StochasticLearner<CombUcbLearner> {
 public:
  CombUcbLearner(const Problem& problem, double c, Ties ties)
      : StochasticLearner(problem), c_(c), ties_(ties) {}

  void choose(double round, PolicyRng& rng, Action& action) override {
    const auto is_unobserved = [](const bandit::ArmStatistics& statistics) {
      return statistics.pull_count == 0;
    };
    if (std::ranges::any_of(statistics_, is_unobserved)) {
      compute_scores(is_unobserved);
    } else {
      compute_scores(
          [exploration_level = c_ * std::log(round)](const bandit::ArmStatistics& statistics) {
            return std::sqrt(exploration_level / statistics.pull_count) - statistics.mean();
          });
    }
    select_best_action(ties_, rng, action);
  }

 private:
  double c_;
  Ties ties_;
};

struct CombUcb : PolicyDefaults {
  double c;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "comb-ucb",
         .title = "CombUCB",
         .summary = "Observes every coordinate once, then plays the action whose lower confidence "
                    "bounds on the losses have the "
                    "smallest sum.",
         .formulas =
             {{.tex =
                   R"(\operatorname{argmin}_a \textstyle\sum_{i \in a} \hat\mu_i - \sqrt{c \ln t / T_i})"}}},
        {bind_field(c, declare_number("c", "Exploration c", 1.5, {.low = 0, .high = 100},
                                      {.low = 0, .high = 4}, "Larger values explore more.")),
         bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<CombUcbLearner>(problem, c, ties);
  }
};

}  // namespace

PolicyKind declare_comb_ucb_policy() { return Policies::make_registration<CombUcb>(); }

}  // namespace regretlab::semibandit
