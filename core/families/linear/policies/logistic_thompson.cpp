#include "core/families/linear/algorithms/thompson_sampling.hpp"

namespace regretlab::linear {
namespace {

struct LogisticThompson final : LogisticSettings {
  PolicyDescriptor describe() {
    return {{.id = "logistic-thompson",
             .title = "Logistic Thompson",
             .summary = "Draws θ from a normal distribution centred on the posterior mode, whose "
                        "precision matrix is the Hessian H.",
             .source = "Chapelle and Li (2011)",
             .formulas = {{R"(\tilde\theta \sim \mathcal N(\hat\theta,\ H^{-1}))"},
                          {R"(\operatorname{argmax}_a \langle a, \tilde\theta \rangle)"}}},
            {make_lambda_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_thompson_learner(problem, make_model(problem), {1});
  }
};

}  // namespace

PolicyKind declare_logistic_thompson_policy() {
  return Policies::make_registration<LogisticThompson>();
}

}  // namespace regretlab::linear
