#include "core/families/finite/algorithms/kl_ucb_rule.hpp"

namespace regretlab::finite {
namespace {

struct KlUcb final : KlRule {
  enum class Form : std::uint8_t { inflated, plain } form;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "kl-ucb",
         .title = "KL-UCB",
         .summary = "Plays the highest upper confidence bound, computed from the KL divergence of "
                    "the reward distribution. "
                    "Attains the Lai–Robbins bound.",
         .source = "Garivier and Cappé (2011)",
         .formulas = {{R"(f = \ln(1 + t \ln^2 t)\ \text{ or plain }\ \ln t)"}}},
        {bind_field(
            form,
            declare_choice("budget", "Budget f", {"inflated", "plain"},
                           "Inflated is ln(1 + t ln² t). Plain is ln t, which explores less."))});
  }

  ExplorationFunction make_exploration_function(const Problem& /*problem*/) const override {
    if (form == Form::inflated) return {.round_term = compute_inflated_exploration};
    return {.round_term = [](double t) { return std::log(t); }};
  }
};

}  // namespace

PolicyKind declare_kl_ucb_policy() { return Policies::make_registration<KlUcb>(); }

}  // namespace regretlab::finite
