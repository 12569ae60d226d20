#include "core/families/finite/algorithms/epsilon_greedy.hpp"

namespace regretlab::finite {
namespace {

// Pulls every arm once, then plays the best average.
struct Greedy : PolicyDefaults {
  std::optional<double> initial_value;
  std::optional<double> step_size;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "greedy",
         .title = "Greedy",
         .summary = "Always plays the arm with the best average so far, so a few low early "
                    "rewards can make it abandon the best arm permanently.",
         .formulas = {{.tex = R"(\operatorname{argmax}_a\ \hat\mu_a)"}}},
        {bind_field(initial_value, make_initial_estimate_parameter()),
         bind_field(step_size, make_step_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_greedy_learners(ValueEstimates(problem.arm_count, initial_value, step_size), {},
                                ties);
  }
};

}  // namespace

PolicyKind declare_greedy_policy() { return Policies::make_registration<Greedy>(); }

}  // namespace regretlab::finite
