#include "core/families/finite/algorithms/epsilon_greedy.hpp"

namespace regretlab::finite {
namespace {

// Epsilon-greedy with epsilon = min(1, ck/t).
struct DecayingEpsilon : PolicyDefaults {
  double c;
  std::optional<double> initial_value;
  std::optional<double> step_size;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "decaying-epsilon",
         .title = "Decaying ε-greedy",
         .summary = "Plays a random arm with a probability that decreases over time, and "
                    "otherwise the arm with the best average.",
         .source = "Auer, Cesa-Bianchi and Fischer (2002)",
         .formulas = {{.tex = R"(\varepsilon_t = \min(1,\ c k / t))"}}},
        {bind_field(c, declare_number("c", "Exploration c", 5.0, {0, 1e9}, {0.1, 100},
                                      "Larger values explore more.")),
         bind_field(initial_value, make_initial_estimate_parameter()),
         bind_field(step_size, make_step_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_greedy_learners(ValueEstimates(problem.arm_count, initial_value, step_size),
                                {.decaying = c * problem.arm_count}, ties);
  }
};

}  // namespace

PolicyKind declare_decaying_epsilon_policy() {
  return Policies::make_registration<DecayingEpsilon>();
}

}  // namespace regretlab::finite
