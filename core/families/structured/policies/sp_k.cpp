#include "core/families/structured/algorithms/saddle_point.hpp"

namespace regretlab::structured {
namespace {

// Player::k selects the exploration step SaddlePointLearner::step_arm_learner().
struct SpK : SaddlePointLearner::Settings {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "sp-k",
         .title = "SP-k",
         .summary = "Explores by playing the lower bound's game, with AdaHedge choosing the arms. "
                    "Its test, schedules, memory and ledger are specific to this implementation, "
                    "and have no regret guarantee.",
         .formulas = {{.tex = R"(\text{else track } w_a \propto p_a / \tilde\Delta_a)"}}});
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(SaddlePointLearner(problem.structure, Player::k, *this));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_skip_ahead_learners(SaddlePointLearner(problem.structure, Player::k, *this),
                                    problem);
  }
};

}  // namespace

PolicyKind declare_sp_k_policy() { return Policies::make_registration<SpK>(); }

}  // namespace regretlab::structured
