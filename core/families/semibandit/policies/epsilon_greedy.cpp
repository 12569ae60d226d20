#include "core/families/semibandit/stochastic_learner.hpp"

namespace regretlab::semibandit {
namespace {

class EpsilonGreedyLearner final : public StochasticLearner<EpsilonGreedyLearner> {
 public:
  EpsilonGreedyLearner(const Problem& problem, double epsilon, Ties ties)
      : StochasticLearner(problem), epsilon_(epsilon), ties_(ties) {}

  // In an exploration round every score is 0, so the action is chosen by random tie-breaking.
  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    const bool should_explore = rng.uniform() < epsilon_;
    compute_scores([should_explore](const bandit::ArmStatistics& statistics) {
      return should_explore || statistics.pull_count == 0 ? 0 : -statistics.mean();
    });
    select_best_action(should_explore ? Ties::random : ties_, rng, action);
  }

 private:
  double epsilon_;
  Ties ties_;
};

struct EpsilonGreedy : PolicyDefaults {
  double epsilon;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "epsilon-greedy",
             .title = "Combinatorial ε-greedy",
             .summary =
                 "Plays the action with the smallest sum of average losses, or with probability ε "
                 "a random action. An unobserved coordinate's average is 0.",
             .formulas = {{R"(\operatorname{argmin}_a \textstyle\sum_{i \in a} \hat\mu_i)"},
                          {R"(\text{or, with probability } \varepsilon \text{, at random})"}}},
            {bind_field(epsilon, declare_number("epsilon", "Exploration ε", 0.1, {0, 1}, {0, 1},
                                                "The probability of a random action.")),
             bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<EpsilonGreedyLearner>(problem, epsilon, ties);
  }
};

}  // namespace

PolicyKind declare_epsilon_greedy_policy() { return Policies::make_registration<EpsilonGreedy>(); }

}  // namespace regretlab::semibandit
