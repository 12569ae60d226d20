#include "core/families/finite/algorithms/exp3.hpp"

namespace regretlab::finite {
namespace {

struct Exp3Ix : LossSettings {
  PolicyDescriptor describe() {
    return {{.id = "exp3-ix",
             .title = "Exp3-IX",
             .summary = "Exp3 with loss estimates that are biased slightly downwards, which "
                        "greatly reduces their variance.",
             .source = "Neu (2015)",
             .formulas = {{.tex = R"(P_a \propto \exp(-\eta \hat L_a))"},
                          {.tex = R"(\hat y = y / (P_a + \eta/2))"}},
             .required_trait = bounded},
            {bind_field(eta, make_rate_parameter("√(2 ln(k + 1) / nk)")),
             bind_field(feedback, make_feedback_parameter())}};
  }

  void resolve(const Problem& problem) {
    eta.set_default(compute_exponential_rate(problem, problem.arm_count + 1));
  }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    if (eta.is_specified() || feedback == Feedback::full) return {};
    const double horizon_times_arms = problem.horizon * problem.arm_count;
    const double log_arm_count = std::log(problem.arm_count + 1);
    const double log_inverse_delta = std::log(20);
    const double bound = std::sqrt(8 * horizon_times_arms * log_arm_count) +
                         std::sqrt(horizon_times_arms / (2 * log_arm_count)) * log_inverse_delta +
                         log_arm_count + log_inverse_delta;
    return {make_worst_case_bound("A bound on a single run at the horizon, with probability 0.95.",
                                  [bound](double) { return bound; })};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return create_exp3_learners(problem.arm_count, feedback, eta.value, /*gamma=*/eta / 2);
  }
};

}  // namespace

PolicyKind declare_exp3_ix_policy() { return Policies::make_registration<Exp3Ix>(); }

}  // namespace regretlab::finite
