#include "core/families/finite/algorithms/exp3.hpp"

namespace regretlab::finite {
namespace {

struct Exp3 : LossSettings {
  PolicyDescriptor describe() {
    return {{.id = "exp3",
             .title = "Exp3",
             .summary = "Exponential weights on each arm's total loss, estimated by "
                        "dividing each observed loss by the probability of playing that arm.",
             .source = "Auer, Cesa-Bianchi, Freund and Schapire (2002)",
             .formulas = {{.tex = R"(P_a \propto \exp(-\eta \hat L_a))"}},
             .required_trait = bounded},
            {bind_field(
                 eta, make_rate_parameter("√(2 ln k / nk), or √(8 ln k / n) under full feedback")),
             bind_field(feedback, make_feedback_parameter())}};
  }

  void resolve(const Problem& problem) { eta.set_default(compute_exp3_rate(problem, feedback)); }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    if (eta.is_specified()) return {};
    return {compute_exp3_bound(problem, feedback)};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return create_exp3_learners(problem.arm_count, feedback, eta.value, /*gamma=*/0);
  }
};

}  // namespace

PolicyKind declare_exp3_policy() { return Policies::make_registration<Exp3>(); }

}  // namespace regretlab::finite
