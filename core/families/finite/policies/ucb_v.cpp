#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/families/finite/algorithms/variance_index.hpp"

namespace regretlab::finite {
namespace {

// `inverse_count` is 1/T.
struct UcbVWidth {
  double range;

  double operator()(double variance, double inverse_count, double log_t) const {
    return std::sqrt(2 * variance * inverse_count * log_t) + 3 * range * inverse_count * log_t;
  }
};

struct UcbV : PolicyDefaults {
  Auto range;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "ucb-v",
         .title = "UCB-V",
         .summary = "UCB that uses each arm's sample variance, so arms whose rewards vary little "
                    "get narrower confidence intervals.",
         .source = "Audibert, Munos and Szepesvári (2009)",
         .formulas =
             {{.tex = R"(\hat\mu_a + \sqrt{\frac{2 \hat v_a \ln t}{T_a}} + \frac{3 b \ln t}{T_a})",
               .is_score = true}}},
        {bind_field(range, make_range_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { range.set_default(problem.get_reward_width()); }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(VarianceIndex(problem.arm_count, UcbVWidth{range}, ties));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return add_variance_skip_ahead(make(problem), problem, UcbVWidth{range}, ties);
  }
};

}  // namespace

PolicyKind declare_ucb_v_policy() { return Policies::make_registration<UcbV>(); }

}  // namespace regretlab::finite
