#include "core/families/linear/algorithms/linucb.hpp"

namespace regretlab::linear {
namespace {

struct LogisticUcb final : LogisticSettings {
  double c;

  PolicyDescriptor describe() {
    return {{.id = "logistic-ucb",
             .title = "Logistic UCB",
             .summary = "Scores each action at the posterior mode, and adds a confidence width "
                        "computed from the Hessian H. It has no regret guarantee.",
             .formulas = {{R"(\langle a, \hat\theta \rangle + c \sqrt{a^\top H^{-1} a})"}}},
            {bind_field(c, declare_number("c", "Width c", 1.0, {0, 1e6}, {0, 5},
                                          "Larger values explore more.")),
             make_lambda_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_ucb_learner(problem, make_model(problem), {c});
  }
};

}  // namespace

PolicyKind declare_logistic_ucb_policy() { return Policies::make_registration<LogisticUcb>(); }

}  // namespace regretlab::linear
