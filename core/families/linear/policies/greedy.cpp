#include "core/families/linear/algorithms/epsilon_greedy.hpp"

namespace regretlab::linear {
namespace {

struct LinearGreedy final : RidgeSettings {
  PolicyDescriptor describe() {
    return {{.id = "greedy",
             .title = "Linear greedy",
             .summary = "Follows the leader: plays the best action for the ridge estimate.",
             .formulas = {{R"(\operatorname{argmax}_a \langle a, \hat\theta \rangle)"}}},
            {make_lambda_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_greedy_learner(problem, make_model(problem), 0);
  }
};

}  // namespace

PolicyKind declare_greedy_policy() { return Policies::make_registration<LinearGreedy>(); }

}  // namespace regretlab::linear
