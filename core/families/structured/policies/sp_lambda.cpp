#include "core/families/structured/algorithms/saddle_point.hpp"

namespace regretlab::structured {
namespace {

// Player::lambda selects the exploration step SaddlePointLearner::step_alternative_learner().
struct SpLambda : SaddlePointLearner::Settings {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "sp-lambda",
         .title = "SP-λ",
         .summary =
             "Explores by playing the lower bound's game, with AdaHedge choosing the alternatives. "
             "The cited talk gives only the idea; the details are specific to this implementation, "
             "and have no regret guarantee.",
         .formulas = {
             {.tex =
                  R"(\text{else } \operatorname{argmax}_a\ \mathrm{E}_{\lambda \sim q}\, d(\mu_a, \lambda_a) / \tilde\Delta_a)"}}});
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(SaddlePointLearner(problem.structure, Player::lambda, *this));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_skip_ahead_learners(SaddlePointLearner(problem.structure, Player::lambda, *this),
                                    problem);
  }
};

}  // namespace

PolicyKind declare_sp_lambda_policy() { return Policies::make_registration<SpLambda>(); }

}  // namespace regretlab::structured
