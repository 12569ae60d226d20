#include "core/families/finite/algorithms/epsilon_greedy.hpp"

namespace regretlab::finite {
namespace {

// Pulls every arm once. Then, with probability `epsilon`, plays uniformly among all k arms, and
// otherwise greedily.
struct EpsilonGreedy : PolicyDefaults {
  double epsilon;
  std::optional<double> initial_value;
  std::optional<double> step_size;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "epsilon-greedy",
         .title = "ε-greedy",
         .summary =
             "Plays a random arm with probability ε, and otherwise the arm with the best average.",
         .source = "Sutton and Barto, Reinforcement Learning (2018)",
         .formulas =
             {{.tex =
                   R"(\begin{cases} \text{any arm} & \text{with probability } \varepsilon \\ \operatorname{argmax}_a\ \hat\mu_a & \text{otherwise} \end{cases})"}}},
        {bind_field(epsilon, declare_number("epsilon", "Exploration ε", 0.1, {0, 1}, {0, 1},
                                            "The probability of playing a uniformly random arm.")),
         bind_field(initial_value, make_initial_estimate_parameter()),
         bind_field(step_size, make_step_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_greedy_learners(ValueEstimates(problem.arm_count, initial_value, step_size),
                                {.constant = epsilon}, ties);
  }
};

}  // namespace

PolicyKind declare_epsilon_greedy_policy() { return Policies::make_registration<EpsilonGreedy>(); }

}  // namespace regretlab::finite
