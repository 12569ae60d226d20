#include "core/families/linear/algorithms/epsilon_greedy.hpp"

namespace regretlab::linear {
namespace {

struct LinearEpsilonGreedy final : RidgeSettings {
  double epsilon;

  PolicyDescriptor describe() {
    return {
        {.id = "epsilon-greedy",
         .title = "Linear ε-greedy",
         .summary = "Plays the best action for the ridge-regression estimate, or with probability "
                    "ε a random action.",
         .formulas = {{R"(\operatorname{argmax}_a \langle a, \hat\theta \rangle)"},
                      {R"(\text{or, with probability } \varepsilon \text{, at random})"}}},
        {bind_field(epsilon, declare_number("epsilon", "Exploration ε", 0.1, {0, 1}, {0, 1},
                                            "The probability of a random action: a uniform choice "
                                            "from a list, or otherwise the best action for a "
                                            "random direction.")),
         make_lambda_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_greedy_learner(problem, make_model(problem), epsilon);
  }
};

}  // namespace

PolicyKind declare_epsilon_greedy_policy() {
  return Policies::make_registration<LinearEpsilonGreedy>();
}

}  // namespace regretlab::linear
