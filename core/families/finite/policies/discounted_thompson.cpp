#include "core/families/finite/algorithms/nonstationary_thompson.hpp"

namespace regretlab::finite {
namespace {

struct DiscountedThompson final : NonstationaryThompson {
  Auto discount;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "discounted-thompson",
         .title = "Discounted Thompson",
         .summary =
             "Thompson sampling that gives older rewards less weight, so that its posteriors "
             "drift back to the prior.",
         .formulas = {{.tex = R"(\theta_a \sim \text{posterior with weights } \gamma^{\text{age}})",
                       .is_score = true}}},
        {bind_field(discount, make_discount_parameter())});
  }

  void resolve(const GroundTruth& ground_truth) {
    PriorSettings::resolve(ground_truth);
    discount.set_default(compute_default_discount(ground_truth));
  }

  NonstationaryStatistics make_statistics(const Problem& problem) const override {
    return NonstationaryStatistics::make_discounted(problem, discount);
  }
};

}  // namespace

PolicyKind declare_discounted_thompson_policy() {
  return Policies::make_registration<DiscountedThompson>();
}

}  // namespace regretlab::finite
