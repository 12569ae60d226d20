#include "core/families/finite/algorithms/epsilon_greedy.hpp"

namespace regretlab::finite {
namespace {

// Plays each arm with probability 1/k, regardless of the rewards.
struct Uniform : PolicyDefaults {
  static PolicyDescriptor describe() {
    return {{.id = "uniform",
             .title = "Uniform",
             .summary = "Plays an arm at random in every round, and never learns.",
             .formulas = {{.tex = R"(P_a = 1/k)"}}}};
  }

  static std::unique_ptr<LearnerBatch> make(const Problem& problem) {
    return make_greedy_learners(ValueEstimates(problem.arm_count, 0, {}), {.constant = 1},
                                Ties::random);
  }
};

}  // namespace

PolicyKind declare_uniform_policy() { return Policies::make_registration<Uniform>(); }

}  // namespace regretlab::finite
