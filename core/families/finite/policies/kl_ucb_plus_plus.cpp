#include "core/families/finite/algorithms/kl_ucb_rule.hpp"

namespace regretlab::finite {
namespace {

struct KlUcbPlusPlus final : KlRule {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "kl-ucb-plus-plus",
         .title = "KL-UCB++",
         .summary = "A variant of KL-UCB that is both asymptotically and minimax optimal.",
         .source = "Ménard and Garivier (2017)",
         .formulas = {{R"(f = \ln_+(y (1 + \ln_+^2 y)),\ \ y = \frac{n}{k T_a})"}}});
  }

  ExplorationFunction make_exploration_function(const Problem& problem) const override {
    return {.pull_term = [rounds_per_arm = problem.horizon / problem.arm_count](double pull_count) {
      const double y = rounds_per_arm / pull_count;
      return log_plus(y * (1 + log_plus(y) * log_plus(y)));
    }};
  }

  static std::vector<Bound> compute_bounds(const Problem& problem) {
    if (problem.is_gaussian()) return {};
    const double regret_bound =
        38 * std::sqrt(problem.arm_count * problem.horizon) + problem.arm_count;
    return {
        {.label = "worst-case bound",
         .assumptions = "38√(kn) + k, for rewards in [0, 1] and the horizon n that it is tuned to.",
         .evaluate = [regret_bound](double /*t*/) { return regret_bound; }}};
  }
};

}  // namespace

PolicyKind declare_kl_ucb_plus_plus_policy() {
  return Policies::make_registration<KlUcbPlusPlus>();
}

}  // namespace regretlab::finite
