#include "core/families/finite/algorithms/nonstationary_ucb.hpp"

namespace regretlab::finite {
namespace {

struct DiscountedUcb : PolicyDefaults {
  Auto discount;
  double c;
  Auto range;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "discounted-ucb",
         .title = "Discounted UCB",
         .summary =
             "UCB that gives older rewards less weight, so that it can follow means that change.",
         .source = "Garivier and Moulines (2011)",
         .formulas = {{.tex = R"(\hat\mu_a + 2b \sqrt{\frac{c \ln_+ \sum_j T_j}{T_a}})",
                       .is_score = true}}},
        {bind_field(discount, make_discount_parameter()),
         bind_field(c, make_nonstationary_c_parameter()), bind_field(range, make_range_parameter()),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    discount.set_default(compute_default_discount(problem));
    range.set_default(problem.get_reward_width());
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_nonstationary_ucb(problem.arm_count,
                                  NonstationaryStatistics::make_discounted(problem, discount),
                                  4 * range * range * c, ties);
  }
};

}  // namespace

PolicyKind declare_discounted_ucb_policy() { return Policies::make_registration<DiscountedUcb>(); }

}  // namespace regretlab::finite
