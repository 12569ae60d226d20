#include "core/families/finite/algorithms/kl_ucb_rule.hpp"

namespace regretlab::finite {
namespace {

struct KlUcbStar final : KlRule {
  PolicyDescriptor describe() {
    return describe_as({.id = "kl-ucb-star",
                        .title = "KL-UCB*",
                        .summary = "KL-UCB+ with the horizon in place of the current round.",
                        .source = "Lai (1987)",
                        .formulas = {{R"(f = \ln(n / T_a))"}}});
  }

  ExplorationFunction make_exploration_function(const Problem& problem) const override {
    return {
        .pull_term = [n = problem.horizon](double pull_count) { return log_plus(n / pull_count); }};
  }
};

}  // namespace

PolicyKind declare_kl_ucb_star_policy() { return Policies::make_registration<KlUcbStar>(); }

}  // namespace regretlab::finite
