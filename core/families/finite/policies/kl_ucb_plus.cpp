#include "core/families/finite/algorithms/kl_ucb_rule.hpp"

namespace regretlab::finite {
namespace {

struct KlUcbPlus final : KlRule {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "kl-ucb-plus",
         .title = "KL-UCB+",
         .summary = "KL-UCB with a smaller exploration term f for arms that it has played often.",
         .source = "Garivier and Cappé (2011)",
         .formulas = {{R"(f = \ln(t / T_a))"}}});
  }

  ExplorationFunction make_exploration_function(const Problem& /*problem*/) const override {
    return {.round_term = [](double t) { return std::log(t); },
            .pull_term = [](double pull_count) { return -std::log(pull_count); }};
  }
};

}  // namespace

PolicyKind declare_kl_ucb_plus_policy() { return Policies::make_registration<KlUcbPlus>(); }

}  // namespace regretlab::finite
