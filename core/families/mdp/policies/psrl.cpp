#include "core/families/mdp/algorithms/psrl.hpp"
#include "core/families/mdp/confidence_settings.hpp"

namespace regretlab::mdp {
namespace {

struct Psrl : ModelPrior {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "psrl",
         .title = "PSRL",
         .summary = "Draws one MDP from the posterior, and follows its best policy for a "
                    "whole episode.",
         .source = "Osband, Russo and Van Roy (2013)",
         .formulas = {
             {R"(\tilde P(s, a) \sim \operatorname{Dirichlet}(\alpha + N(s, a, \cdot)))"}}});
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = estimate_bytes(problem)};
  }

  std::vector<Bound> compute_bounds(const GroundTruth& truth) const {
    if (!truth.has_known_unit_rewards() || !pseudo_counts.empty() || alpha != truth.alpha)
      return {};
    return {
        {.label = "Bayesian bound",
         .assumptions = "It bounds the regret averaged over MDPs, since the prior is the true one.",
         .evaluate = make_optimistic_regret_bound(
             truth, 1 / (truth.episode_count * truth.episode_length))}};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<PosteriorSampler>(problem, *this);
  }
};

}  // namespace

PolicyKind declare_psrl_policy() { return Policies::make_registration<Psrl>(); }

}  // namespace regretlab::mdp
