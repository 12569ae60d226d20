#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/families/finite/algorithms/variance_index.hpp"

namespace regretlab::finite {
namespace {

// `inverse_count` is 1/T.
struct UcbTunedWidth {
  double range;

  double operator()(double variance, double inverse_count, double log_t) const {
    const double variance_bound = variance + range * range * std::sqrt(2 * log_t * inverse_count);
    return std::sqrt(log_t * inverse_count * std::min(range * range / 4, variance_bound));
  }
};

struct UcbTuned : PolicyDefaults {
  Auto range;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "ucb-tuned",
             .title = "UCB-Tuned",
             .summary = "UCB1 with an upper estimate V of each arm's variance. It does well in "
                        "practice, and has no guarantee.",
             .source = "Auer, Cesa-Bianchi and Fischer (2002)",
             .formulas = {{.tex = R"(\hat\mu_a + \sqrt{\frac{\ln t}{T_a} \min(b^2/4, V_a)})",
                           .is_score = true},
                          {.tex = R"(V_a = \hat v_a + b^2 \sqrt{2 \ln t / T_a})"}}},
            {bind_field(range, make_range_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { range.set_default(problem.get_reward_width()); }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(VarianceIndex(problem.arm_count, UcbTunedWidth{range}, ties));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return add_variance_skip_ahead(make(problem), problem, UcbTunedWidth{range}, ties);
  }
};

}  // namespace

PolicyKind declare_ucb_tuned_policy() { return Policies::make_registration<UcbTuned>(); }

}  // namespace regretlab::finite
